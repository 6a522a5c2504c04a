// Package post is the layout of hearsay's own report of a measurement, which is written to be pasted into a mail
// and read from one again:
//
//	select-only at scale 10, tps
//	clients  baseline  candidate  change  95% interval    runs
//	      8     20113      20740   +3.1%  +2.0% to +4.2%    12
//
//	baseline    master
//	            commit 0123456789ab
//	script      lookup.sql
//	  SELECT 1;
//
// It knows where things stand. What they mean is left to the parser and the planner.
package post

// Width is the most columns that a line takes, so that it still fits when it is quoted.
const Width = 71

// A Post is tables, and then the facts that it takes to measure them again.
type Post struct {
	Tables []Table
	Facts  []Fact
	// First and Last are the lines that it was read from.
	First, Last int
	// Headline is the line above it on which a replay's outcome starts, or -1.
	Headline int
}

// A Table is the rows of one workload, scale and metric.
type Table struct {
	Workload string
	Scale    int    // 0 if the data has none
	Metric   string // a key of Measures
	Rows     []Row
	// Head is the line of the columns' heads. The title is above it, and the rows are below.
	Head int
}

// Measures is how a title ends for each metric.
var Measures = map[string]string{
	"tps": "tps", "latency": "latency in ms", "wal": "WAL bytes per transaction",
	"checkpoints": "checkpoints per transaction", "autovacuums": "autovacuums per transaction",
}

// A Row is one number of clients on both sides.
type Row struct {
	Clients             int
	Baseline, Candidate float64
	Low, High           float64 // the ratio's interval, or 0
	Runs                int
}

// A Fact is a named list, or a named text that is kept line for line.
type Fact struct {
	Name  Name
	Items []string
	Text  string // of a Setup or a Script
}

// A Name is what a fact is about.
type Name string

// The facts. A Setup or a Script belongs to the Workload above it.
const (
	Baseline   Name = "baseline"
	Candidate  Name = "candidate"
	Settings   Name = "settings"
	Configure  Name = "configure"
	Servers    Name = "servers"
	Workload   Name = "workload"
	Setup      Name = "setup"
	Script     Name = "script"
	CPU        Name = "server CPU"
	Plans      Name = "plans"
	Claim      Name = "claim"
	Outcome    Name = "outcome"
	Machine    Name = "machine"
	Method     Name = "method"
	Deviations Name = "deviations"
	Unused     Name = "not used"
	Notes      Name = "notes"
	Run        Name = "hearsay"
)

var names = []Name{Baseline, Candidate, Settings, Configure, Servers, Workload, Setup, Script, CPU, Plans, Claim, Outcome, Machine, Method, Deviations, Unused, Notes, Run}

func (n Name) hasText() bool { return n == Setup || n == Script }

// Items returns the items of the first fact of a name.
func (p *Post) Items(name Name) []string {
	for _, f := range p.Facts {
		if f.Name == name {
			return f.Items
		}
	}
	return nil
}

// The columns, from the margin, at which things start.
const (
	margin  = 2
	textAt  = 2
	itemAt  = 12
	carryAt = 14 // the rest of an item that is too long for a line
)

// Sign stands in the text of every post.
const Sign = "95% interval"

var heads = []string{"clients", "baseline", "candidate", "change", Sign, "runs"}
