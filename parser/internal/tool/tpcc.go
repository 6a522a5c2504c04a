package tool

import (
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// What the TPC-C drivers print.
const (
	NOPM       Field = "NOPM"
	TPM        Field = "tpm"
	NOTPM      Field = "NOTPM"
	Throughput Field = "throughput"
	Goodput    Field = "goodput"
)

var (
	hammerdb = &dialect{
		signs: []string{"achieved"}, openers: []string{"vuser", "test", "system", "0 active"},
		read: readHammerDB, results: []Field{NOPM, TPM},
	}
	dbt2 = &dialect{
		signs: []string{"NOTPM)"}, openers: []string{"0 new", "throughput", "transaction", "0 minute", "duration"},
		read: readDBT2, results: []Field{NOTPM},
	}
	benchbase = &dialect{
		signs: []string{"measuredRequests"}, openers: []string{"rate", "results"},
		read: readBenchBase, results: []Field{Throughput, Goodput},
	}
)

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
