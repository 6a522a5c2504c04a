package tool

import (
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// What the other tools print.
const (
	Elapsed       Field = "time"
	UserTime      Field = "user time"
	SystemTime    Field = "system time"
	ExecutionTime Field = "execution time"
	PlanningTime  Field = "planning time"
	NOPM          Field = "NOPM"
	TPM           Field = "tpm"
	NOTPM         Field = "NOTPM"
	Throughput    Field = "throughput"
	Goodput       Field = "goodput"
)

var (
	psql    = &dialect{signs: []string{"Time:"}, openers: []string{"time"}, read: readPsql, results: []Field{Elapsed}}
	explain = &dialect{
		signs:   []string{"time:", "runtime:"},
		openers: []string{"planning", "execution", "total"}, read: readExplain, results: []Field{ExecutionTime, PlanningTime}, chatty: true,
	}
	hammerdb  = &dialect{signs: []string{"achieved"}, openers: []string{"vuser", "test", "system", "0 active"}, read: readHammerDB, results: []Field{NOPM, TPM}}
	dbt2      = &dialect{signs: []string{"NOTPM)"}, openers: []string{"0 new", "throughput", "transaction", "0 minute", "duration"}, read: readDBT2, results: []Field{NOTPM}}
	benchbase = &dialect{signs: []string{"measuredRequests"}, openers: []string{"rate", "results"}, read: readBenchBase, results: []Field{Throughput, Goodput}}
)

var gnuTime = &dialect{signs: []string{"elapsed ", "u 0", "u 1", "u 2", "u 3", "u 4", "u 5", "u 6", "u 7", "u 8", "u 9"}, openers: []string{"0 user", "0 u"}, read: readGNUTime, results: []Field{Elapsed, UserTime, SystemTime}}

// gnuTimeLine is what GNU time and csh print.
type gnuTimeLine struct {
	User   *token.Figure `parser:"@@ ('user' | 'u')"`
	System *token.Figure `parser:"@@ ('system' | 's') Clock 'elapsed'? (Number '%' 'cpu'?)? ('(' (~')')* ')' 'k')?"`
}

var gnuTimeGrammar = token.NewGrammar[gnuTimeLine]()

func readGNUTime(s *scanner, l token.List) int {
	line, n := gnuTimeGrammar.Match(l)
	if line != nil {
		b, clock := s.block("time", 1), l[4]
		b.set(UserTime, line.User, l, "s")
		b.set(SystemTime, line.System, l, "s")
		b.Printed[Elapsed] = Reading{clock.Value, clock.Step, b.Printed[UserTime].Unit, clock.Start, clock.End}
	}
	return n
}

type psqlLine struct {
	Time *token.Figure `parser:"'time' ':' @@ 'ms' ('(' (Clock | Number | Version | ':' | ',')+ ')')?"`
}

var psqlGrammar = token.NewGrammar[psqlLine]()

func readPsql(s *scanner, l token.List) int {
	line, n := psqlGrammar.Match(l)
	if line == nil || s.text[l[0].Start] != 'T' || !s.startsLine() && line.Time.In(l).Step != 1e-3 {
		return 0
	}
	b := s.block("psql", 1)
	b.set(Elapsed, line.Time, l, "ms")
	if r := b.Printed[Elapsed]; line.Time.In(l).Style == token.EitherComma { // psql prints three decimals, in the user's locale
		r.Value, r.Step = token.Round(r.Value/1000, 1e-3), 1e-3
		b.Printed[Elapsed] = r
	}
	return n
}

type explainLine struct {
	Planning  *token.Figure `parser:"( 'planning' 'time' ':' @@"`
	Execution *token.Figure `parser:"| ('execution' 'time' | 'total' 'runtime') ':' @@ ) ('ms' | 'msec')"`
}

var explainGrammar = token.NewGrammar[explainLine]()

func readExplain(s *scanner, l token.List) int {
	line, n := explainGrammar.Match(l)
	switch {
	case line == nil:
	case line.Planning != nil:
		s.block("explain", 1).set(PlanningTime, line.Planning, l, "ms")
	default:
		s.block("explain", 2).set(ExecutionTime, line.Execution, l, "ms")
	}
	return n
}

type hammerDBLine struct {
	Users   string            `parser:"( ('vuser' (Number ':')?)? @(Number | Clock) 'active' 'virtual' 'users' 'configured'"`
	Figures []*hammerDBFigure `parser:"| ('vuser' Number ':')? ('test' 'result' ':')? 'system' 'achieved' @@ ('at' | 'from') @@ )"`
}

type hammerDBFigure struct {
	Figure *token.Figure `parser:"@@"`
	Unit   string        `parser:"(~('nopm' | 'tpm'))* @('nopm' | 'tpm')"` // the order differs between versions
}

var hammerDBGrammar = token.NewGrammar[hammerDBLine]()

func readHammerDB(s *scanner, l token.List) int {
	line, n := hammerDBGrammar.Match(l)
	if line == nil {
		return 0
	}
	if line.Users != "" {
		// "Vuser 1:32" reads as a time of day.
		s.block("hammerdb", 1).Clients, _ = strconv.Atoi(line.Users[strings.IndexByte(line.Users, ':')+1:]) // 0 if it is no count
		return n
	}
	b := s.block("hammerdb", 2)
	for _, f := range line.Figures {
		b.set(map[string]Field{"nopm": NOPM, "tpm": TPM}[f.Unit], f.Figure, l, f.Unit)
	}
	return n
}

type dbt2Line struct {
	Table   bool          `parser:"  @'transaction' '%' 'average'"`
	NOTPM   *token.Figure `parser:"| ('throughput' ':')? @@ 'new' '-' 'order' 'transactions' 'per' 'minute' '(' 'notpm' ')'"`
	Minutes float64       `parser:"| ('duration' ':' @Number 'minute' ('(' 's' ')')? | @Number 'minute' 'duration')"`
	Errors  bool          `parser:"  (@Number 'total' 'unknown' 'errors' (Number ('second' | 'seconds') ('(' 's' ')')? 'ramping' 'up')?)?"`
}

var dbt2Grammar = token.NewGrammar[dbt2Line]()

func readDBT2(s *scanner, l token.List) int {
	line, n := dbt2Grammar.Match(l)
	switch {
	case line == nil:
	case line.Table:
		// The table of response times by transaction is detail of the run whose NOTPM follows it.
		const longestTable = 400
		for i, t := range s.list.Clip(s.at, s.at+longestTable) {
			if t.Text == "new" && s.list.At(s.at+i+3).Text == "transactions" {
				s.block("dbt2", 1)
				return i - 1
			}
		}
		return 0
	case line.NOTPM != nil:
		s.block("dbt2", 2).set(NOTPM, line.NOTPM, l, "notpm")
	case s.continues("dbt2", 3):
		s.block("dbt2", 3).Duration = line.Minutes * 60
	default:
		return 0
	}
	return n
}

type benchBaseLine struct {
	Nanoseconds float64       `parser:"('rate' 'limited' 'reqs' '/' 's' ':')? 'results' '(' ('state' '=' Word ',')? 'nanoseconds' '=' @Number ','"`
	Requests    *token.Figure `parser:"'measuredrequests' '=' @@ ')' '='"`
	Throughput  *token.Figure `parser:"@@ 'requests' '/' 'sec' ('(' 'throughput' ')')?"`
	Goodput     *token.Figure `parser:"(',' @@ 'requests' '/' 'sec' '(' 'goodput' ')')?"`
}

var benchBaseGrammar = token.NewGrammar[benchBaseLine]()

func readBenchBase(s *scanner, l token.List) int {
	line, n := benchBaseGrammar.Match(l)
	if line != nil {
		b := s.block("benchbase", 1)
		b.Duration = token.Round(line.Nanoseconds/1e9, 1e-3)
		b.set(Processed, line.Requests, l, "")
		b.set(Throughput, line.Throughput, l, "requests/s")
		b.set(Goodput, line.Goodput, l, "requests/s")
	}
	return n
}
