package tool

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// What pgbench prints.
const (
	TPS            Field = "tps"
	IncludingTPS   Field = "tps including connections"
	LatencyAverage Field = "latency average"
	LatencyStddev  Field = "latency stddev"
	ConnectionTime Field = "initial connection time"
	PerClient      Field = "transactions per client"
	Processed      Field = "processed"
	Expected       Field = "expected"
	Failed         Field = "failed"
	Skipped        Field = "skipped"
)

var pgbench = &dialect{
	signs: []string{"tps", "latency average", "scaling factor:", "actually processed", "tuples (", "tuples done", "done in"},
	openers: []string{"0 of", "done", "pgbench", "starting", "progress", "client", "run", "transaction", "scaling", "partition", "partitions", "query",
		"number", "maximum", "duration", "total", "latency", "rate", "initial", "average", "tps", "sql", "script", "statement", "-"},
	read:    readPgbench,
	results: []Field{TPS, IncludingTPS, LatencyAverage},
}

// pgbenchLine is any line of pgbench 7.0 to 18, in printed order.
type pgbenchLine struct {
	Version   string           `parser:"  'pgbench' '(' @(Version | Number Word?) ('(' (~')')* ')' | ~')')* ')'"`
	Loading   *pgbenchLoading  `parser:"| @@"`
	Loaded    bool             `parser:"| @'done' 'in' Number 's' '(' (~')')* ')' '.'?"`
	Vacuum    bool             `parser:"| @'starting' 'vacuum' Word? '..' 'end' '.'"`
	Progress  *pgbenchProgress `parser:"| 'progress' ':' @@"`
	Abort     bool             `parser:"| ('pgbench' ':' Word ':')? @('client' Number ('script' Number)? 'aborted' | 'run' 'was' 'aborted')"`
	Type      bool             `parser:"| @'transaction' 'type' ':'"`
	Scale     *token.Figure    `parser:"| 'scaling' 'factor' ':' @@"`
	Parts     bool             `parser:"| @'partition' 'method' ':' Word ('partitions' ':' Number)?"`
	Mode      string           `parser:"| 'query' 'mode' ':' @Word"`
	Count     *pgbenchCount    `parser:"| 'number' 'of' @@"`
	Tries     bool             `parser:"| @'maximum' 'number' 'of' 'tries' ':' Number"`
	Duration  *token.Figure    `parser:"| 'duration' ':' @@ 's'"`
	Retries   bool             `parser:"| @'total' 'number' 'of' 'retries' ':' Number"`
	Latency   *token.Figure    `parser:"| 'latency' 'average' (':' | '=') @@ 'ms' ('(' 'including' 'failures' ')')?"`
	Stddev    *token.Figure    `parser:"| 'latency' 'stddev' (':' | '=') @@ 'ms'"`
	Lag       bool             `parser:"| @'rate' 'limit' 'schedule' 'lag' ':' 'avg' Number '(' 'max' Number ')' 'ms'"`
	Connect   *token.Figure    `parser:"| 'initial' 'connection' 'time' '=' @@ 'ms'"`
	Reconnect bool             `parser:"| @'average' 'connection' 'time' '=' Number 'ms'"`
	TPS       *pgbenchTPS      `parser:"| 'tps' '=' @@"`
	Script    bool             `parser:"| @('sql' 'script' Number ':' | 'script' 'statistics' ':')"`
	Weight    *token.Figure    `parser:"| 'weight' (':' | '=') @@ ('(' 'targets' Number '%' 'of' 'total' ')')?"`
	Share     *pgbenchShare    `parser:"| @@"`
	Report    bool             `parser:"| @'statement' 'latencies' 'in' 'milliseconds' (~':')* ':'"`
}

type pgbenchLoading struct {
	Tuples float64 `parser:"Number 'of' @Number 'tuples' '(' Number '%' ')' ('of' Word)? 'done' ('(' 'elapsed' (~')')* ')' '.'?)?"`
}

type pgbenchProgress struct {
	Seconds float64 `parser:"@Number 's' ','"`
	TPS     float64 `parser:"@Number 'tps'"`
	Latency float64 `parser:"(',' 'lat' @Number 'ms' 'stddev' (Number | '-'? 'nan'))? (',' ('lag' Number 'ms' | Number Word))*"`
}

type pgbenchCount struct {
	Clients   *token.Figure `parser:"( 'clients' ':' @@"`
	Threads   *token.Figure `parser:"| 'threads' ':' @@"`
	PerClient *token.Figure `parser:"| 'transactions' 'per' 'client' ':' @@"`
	Processed *token.Figure `parser:"| 'transactions' 'actually' 'processed' ':' @@"`
	Failed    *token.Figure `parser:"| 'failed' 'transactions' ':' @@"`
	Skipped   *token.Figure `parser:"| 'transactions' 'skipped' ':' @@"`
	Other     bool          `parser:"| @(Word 'failures' | 'transactions' ('retried' | 'above' 'the' Number 'ms' 'latency' 'limit')) ':' Number )"`
	Of        *token.Figure `parser:"('/' @@)?"`
	TPS       float64       `parser:"('(' ('tps' '=' @Number | (Number | '-'? 'nan') '%') ')')?"`
}

type pgbenchTPS struct {
	Figure *token.Figure `parser:"@@"`
	Basis  string        `parser:"('(' @('including' | 'excluding' | 'without' | 'incl' | 'excl')"`
	Of     string        `parser:" '.'? @('connections' | 'connection' | 'reconnection' | 'initial' | 'conn')? ('establishing' | 'times' | 'connection' | 'time' | '.')* ')'?)?"`
}

type pgbenchShare struct {
	Transactions float64 `parser:"@Number 'transactions' '(' Number '%' 'of' 'total'"`
	TPS          float64 `parser:"(',' 'tps' '=' @Number)? ')'"`
}

var pgbenchGrammar = token.NewGrammar[pgbenchLine]()

// The printed order. A line that comes no later than the one before it opens a new block.
const (
	pgLoad = 2 * (iota + 1)
	pgVersion
	pgVacuum
	pgProgress
	pgType
	pgScale
	pgMode
	pgClients
	pgThreads
	pgLength
	pgProcessed
	pgLatency
	pgIncluding
	pgTPS
	pgParts
)

func readPgbench(s *scanner, l token.List) int {
	if l[0].Text == "-" {
		return readScriptLine(s, l)
	}
	line, n := pgbenchGrammar.Match(l)
	if line == nil || line.Weight != nil || line.Share != nil {
		return 0
	}
	at := func(rank int) *Block { return s.block("pgbench", rank) }
	switch {
	case line.Version != "" && l.At(3).Kind == token.Word && !l[3].Glued():
		return 0 // "pgbench (16 clients)"
	case line.Version != "":
		at(pgVersion).Version = line.Version
	case line.Loading != nil:
		const tuplesPerScale = 100000
		s.repeating("pgbench", pgLoad).Scale = int(min(line.Loading.Tuples/tuplesPerScale, 1e9))
	case line.Loaded:
		at(pgLoad)
	case line.Vacuum:
		s.repeating("pgbench", pgVacuum)
	case line.Progress != nil:
		b := s.repeating("pgbench", pgProgress)
		b.Progress = append(b.Progress, Point{line.Progress.Seconds, line.Progress.TPS, line.Progress.Latency})
	case line.Abort:
		return readAbort(s, l, n)
	case line.Type:
		end := s.nameEnd(l, n)
		at(pgType).Workload = workloadNamed(s.words(l[n:end]))
		return end
	case line.Scale != nil:
		at(pgScale).Scale = count(line.Scale)
	case line.Mode != "":
		at(pgMode).Mode = line.Mode
	case line.Duration != nil:
		if !s.continues("pgbench", pgLength) {
			return 0 // alone it is a typed line
		}
		at(pgLength).Duration = line.Duration.Value
	case line.Count != nil:
		return readCount(s, line.Count, l, n)
	case line.Latency != nil:
		if b := at(pgLatency); line.Latency.Value > 0 { // 9.4 and 9.5 print 0.000 when they did not measure it
			b.set(LatencyAverage, line.Latency, l, "ms")
		}
	case line.TPS != nil:
		return readTPS(s, line.TPS, l, n)
	case s.open == nil || s.open.Tool != "pgbench" || s.gap > 0:
		return 0 // the rest mean nothing outside a block
	case line.Script:
		end := s.nameEnd(l, n)
		s.open.inSection, s.open.rank = true, pgParts
		if l[0].Text == "sql" {
			s.open.Parts = append(s.open.Parts, Part{Script: s.words(l[n:end])})
		}
		return end
	case line.Report:
		return n + readStatements(s, s.at+n)
	default:
		s.open.set(LatencyStddev, line.Stddev, l, "ms")
		s.open.set(ConnectionTime, line.Connect, l, "ms")
		s.open.Throttled = s.open.Throttled || line.Lag
	}
	return n
}

func readCount(s *scanner, c *pgbenchCount, l token.List, n int) int {
	switch {
	case c.Clients != nil:
		s.block("pgbench", pgClients).Clients = count(c.Clients)
	case c.Threads != nil:
		s.block("pgbench", pgThreads).Threads = count(c.Threads)
	case c.PerClient != nil:
		s.block("pgbench", pgLength).set(PerClient, c.PerClient, l, "")
	case c.Processed != nil:
		b := s.block("pgbench", pgProcessed)
		b.set(Processed, c.Processed, l, "")
		b.set(Expected, c.Of, l, "")
	case s.continues("pgbench", pgLatency):
		s.open.set(Failed, c.Failed, l, "")
		s.open.set(Skipped, c.Skipped, l, "")
	default:
		return 0
	}
	return n
}

func readTPS(s *scanner, t *pgbenchTPS, l token.List, n int) int {
	const printedDecimals = 1e-6
	if t.Basis == "" && (t.Figure.In(l).Step != printedDecimals && !s.continues("pgbench", pgIncluding) || l.At(n).Glued() && l.At(n).Kind == token.Word) {
		return 0 // a typed line
	}
	if strings.HasPrefix(t.Basis, "incl") && t.Of != "reconnection" {
		s.block("pgbench", pgIncluding).set(IncludingTPS, t.Figure, l, "tps")
		return n
	}
	b := s.block("pgbench", pgTPS)
	b.set(TPS, t.Figure, l, "tps")
	b.Reconnects, b.WholeRun = t.Of == "reconnection", t.Of == "reconnection" || t.Of == "initial"
	return n
}

// readAbort reads a message that stands before the summary or, as the last line, after it.
func readAbort(s *scanner, l token.List, n int) int {
	b := s.open
	if l[:n].Find("run") < 0 || b == nil || b.Tool != "pgbench" || s.gap > 0 {
		b = s.repeating("pgbench", pgProgress)
	}
	b.Aborted = true
	// The error's own text runs up to the next line that we know, however the mail was wrapped.
	for i := n; i < len(l); i++ {
		if line, _ := pgbenchGrammar.Match(l[i:]); line != nil {
			return i
		}
	}
	return s.lineEnd(l, n-1)
}

// nameEnd returns where a script's name ends: at the line that follows it in pgbench's output, or else with its line.
func (s *scanner) nameEnd(l token.List, from int) int {
	for i := from; i < len(l); i++ {
		if l[i].Text == "scaling" && l.At(i+1).Text == "factor" || l[i].Text == "-" && !l[i].Glued() {
			if first := s.lineEnd(l, from-1); i <= first || i <= s.lineEnd(l, first) {
				return i
			}
			break
		}
	}
	end := s.lineEnd(l, from-1)
	for i := from; i < end; i++ {
		if line, _ := pgbenchGrammar.Match(l[i:]); line != nil {
			return i
		}
	}
	return end
}

// workloadNamed gives the built-in scripts one name across versions.
func workloadNamed(printed string) string {
	switch name := strings.ToLower(printed); {
	case strings.Contains(name, "tpc-b (sort of)"):
		return "tpcb-like"
	case strings.Contains(name, "select only"):
		return "select-only"
	case strings.Contains(name, "simple update"), strings.HasPrefix(name, "update only"):
		return "simple-update"
	}
	return printed
}
