package parser

// Kind is what a result measures.
type Kind string

// The kinds of result.
const (
	Throughput Kind = "throughput" // higher is better
	Time       Kind = "time"       // lower is better
	Other      Kind = "other"      // such as WAL written
)

// Basis says where a result stands.
type Basis string

// The bases.
const (
	FromTool Basis = "tool"     // it is a speed or time in the output of a known benchmark or timer
	Compared Basis = "compared" // it is in a table or a list, or a sentence sets it against another
	Reported Basis = "reported" // it stands in a sentence, and is set against nothing
)

// Role is a variant's part in a comparison.
type Role string

// The roles. A variant has none when the mail makes neither side the reference.
const (
	Baseline  Role = "baseline"
	Candidate Role = "candidate"
)

// Aggregate is how an author reduced repeated runs to one figure.
type Aggregate string

// The aggregates.
const (
	Mean   Aggregate = "mean"
	Median Aggregate = "median"
	Best   Aggregate = "best"
)

// Separator says how a number such as 1.113 or 1,113 was read, which may have decimals or thousands.
type Separator string

// The readings. Any other number has none.
const (
	Customary Separator = "customary" // as in English, or as the decimal commas beside it show
	Guessed   Separator = "guessed"   // the continental way, which is only the likelier
)

// A Number is a number as it was written. Its Step is 0 if there is none.
type Number struct {
	Value float64
	Step  float64 // the value of its last digit: 1000 for 52k
}

// A Config is how a benchmark was run.
type Config struct {
	Tool     string
	Workload string
	Mode     string // pgbench's query mode
	Clients  int    // threads, for sysbench
	Threads  int
	Scale    int
	Duration float64 // in seconds
}

// Paired is two figures that were measured in the same rounds, with the printed 95% interval of Candidate over Baseline.
// It is narrower than either figure's own spread would give.
type Paired struct {
	Baseline, Candidate float64
	Low, High           float64
	Rounds              int
}

// A Result is one measured number.
type Result struct {
	ID  int
	Run int // results of one execution share it
	Number
	Spread  float64 // a printed ± or standard deviation
	Repeats int     // how many runs it is the mean of, where Spread is their standard deviation
	Paired  *Paired // set on both figures of a row that prints the interval of their ratio
	Unit    string
	Common  float64 // what one Unit is in seconds, or in events or bytes a second
	Kind    Kind
	Metric  string
	Basis   Basis
	// Confidence is the chance that it is a result, and Pairing that it is rightly set against the other sides of its
	// Setup. Both are 0 where no weights were asked, as in a reading from outside.
	Confidence, Pairing float64

	// Headline is false for a tool's lesser figures, and for a mean that is printed beside its runs.
	Headline  bool
	Aggregate Aggregate
	// KindAssumed is set when nothing near the number says whether higher is better.
	KindAssumed bool
	Separator   Separator

	Variant string
	Role    Role
	// RoleAssumed is set when the role rests on nothing but the order of the figures, and so cannot count against a claim.
	RoleAssumed bool
	// Setup is equal for the results that may be compared: those that differ in nothing but the variant.
	Setup int
	// Label holds the labels that tell this setup from the mail's others, beyond Config and Metric.
	Label string

	Config
	Source
	Conditions Conditions
}

// A Run is one execution, as a tool printed it.
type Run struct {
	ID      int
	Version string // the tool's
	Config
	Aborted    bool // it printed an abort message
	Reconnects bool // pgbench -C, where the output shows it
	Throttled  bool
	// WholeRun is set when Totals.Rate is over the whole run, as since pgbench 14. Before, that is the IncludingRate.
	WholeRun bool
	Totals   Totals
	Progress []Progress
	Parts    []RunPart
	Source
}

// Totals are the figures of a tool's summary that must agree with each other.
type Totals struct {
	Rate, IncludingRate             Number // a second; the latter with connection time
	Latency, LatencyStddev, Connect Number // in milliseconds
	LatencySum                      Number // in milliseconds
	Elapsed                         Number // in seconds
	PerClient, Expected             Number
	Processed, Failed, Skipped      Number
	Events                          Number
	Reads, Writes, Others, Queries  Number
}

// Progress is one progress line. It is part of its run and never a repeat.
type Progress struct{ Seconds, Rate, LatencyMS float64 }

// A RunPart is one script of a pgbench run, or one statement of its -r report.
type RunPart struct {
	Script, Statement      string
	Weight, TPS, LatencyMS float64
	Transactions           float64
}

// A PrintedChange is a change that the author worked out, as in a diff column.
type PrintedChange struct {
	Number
	Percent bool
	Column  int   // changes that were printed the same way share it
	Results []int // what it may have been worked out from
	Source
}
