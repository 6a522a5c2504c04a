package tool

import "github.com/hearsay/hearsay/parser/internal/token"

// What sysbench prints.
const (
	Transactions Field = "transactions"
	Events       Field = "events"
	Operations   Field = "operations"
	Requests     Field = "read/write requests"
	Queries      Field = "queries"
	Transferred  Field = "transferred"
	FileReads    Field = "reads"
	FileWrites   Field = "writes"
	Percentile   Field = "latency percentile"
	TotalTime    Field = "total time"
	EventCount   Field = "event count"
	LatencySum   Field = "latency sum"
	ReadCount    Field = "read"
	WriteCount   Field = "write"
	OtherCount   Field = "other"
	QueryCount   Field = "total"
)

var sysbench = &dialect{
	signs: []string{"sec.)", "per second", "ops/sec", "total time", "time elapsed", "thds:", "threads:", "Requests/sec", "eps)"},
	openers: []string{"sysbench", "running", "number", "target", "[", "sql", "oltp", "queries", "read", "transactions", "events", "total", "operations",
		"0 mib", "0 mb", "0 requests", "reads", "writes", "time", "avg", "approx", "0 th", "sum", "min", "max", "execution", "ignored", "reconnects",
		"fsyncs", "throughput", "written", "deadlocks", "other", "general", "latency", "threads", "test", "percentile", "per", "response"},
	read:    readSysbench,
	results: []Field{Transactions, Events, Operations, Requests, Queries, Transferred, FileReads, FileWrites, LatencyAverage, Percentile},
	chatty:  true,
}

// sysbenchLine is a line of sysbench 0.4 to 1.1, in printed order.
type sysbenchLine struct {
	Version      string            `parser:"  'sysbench' @(Version | Number | Word) ('-' (Word | Number Word?))? ('(' 'using' (~')')* ')' | ':' 'multi' '-' 'threaded' 'system' 'evaluation' 'benchmark')"`
	Options      bool              `parser:"| @'running' 'the' 'test' 'with' 'following' 'options' ':'"`
	Threads      *token.Figure     `parser:"| 'number' 'of' 'threads' ':' @@"`
	Rate         bool              `parser:"| @'target' 'transaction' 'rate' ':' Number '/' 'sec'"`
	Interval     *sysbenchInterval `parser:"| '[' @@"`
	FileInterval bool              `parser:"| '[' Number 's' ']' @'reads' ':' (~'latency')* 'latency' '(' (~')')* ')' ':' Number"`
	Counts       *sysbenchCounts   `parser:"| (('sql' | 'oltp' 'test') 'statistics' ':')? 'queries' 'performed' ':' @@"`
	Transactions *sysbenchRate     `parser:"| (('sql' | 'oltp' 'test') 'statistics' ':')? 'transactions' ':' @@"`
	Requests     *sysbenchRate     `parser:"| 'read' '/' 'write' 'requests' ':' @@"`
	Queries      *sysbenchRate     `parser:"| 'queries' ':' @@"`
	Operations   *sysbenchRate     `parser:"| ('total' 'operations' | 'operations' 'performed') ':' @@"`
	Transferred  *token.Figure     `parser:"| Number ('mib' | 'mb') 'transferred' '(' @@ Word '/' 'sec' ')'"`
	Executed     *token.Figure     `parser:"| @@ 'requests' '/' 'sec' 'executed'"`
	Reads        *token.Figure     `parser:"| ('reads' '/' 's' ':' | 'read' ':' 'iops' '=') @@"`
	Writes       *token.Figure     `parser:"| ('writes' '/' 's' ':' | 'write' ':' 'iops' '=') @@"`
	FileDetail   bool              `parser:"| @('fsyncs' '/' 's' ':' Number | ('throughput' ':')? ('read' | 'written') ',' 'mib' '/' 's' ':' Number)"`
	Events       *token.Figure     `parser:"| 'events' ('per' 'second' | '/' 's' '(' 'eps' ')') ':' @@"`
	Time         *token.Figure     `parser:"| ('total' 'time' | 'time' 'elapsed') ':' @@ 's'"`
	EventCount   *token.Figure     `parser:"| 'total' 'number' 'of' 'events' ':' @@"`
	Average      *sysbenchLatency  `parser:"| 'avg' ':' @@"`
	Percentile   *sysbenchLatency  `parser:"| ('approx' '.' Number | Number 'th') 'percentile' ':' @@"`
	Sum          *token.Figure     `parser:"| 'sum' ':' @@"`
	Other        bool              `parser:"| @(('min' | 'max') ':' Number ('ms' | 's')? | ('events' | 'execution' 'time') '(' 'avg' '/' 'stddev' ')' ':' Number '/' Number)"`
	Minor        bool              `parser:"| @(('ignored' 'errors' | 'reconnects' | 'deadlocks' | 'other' 'operations') ':' Number '(' Number 'per' 'sec' '.' ')' | 'total' 'time' 'taken' 'by' 'event' 'execution' ':' Number 's'?)"`
	Heading      bool              `parser:"| @('percentile' 'stats' | 'general' 'statistics' | 'latency' '(' 'ms' ')' | 'threads' 'fairness' | 'test' 'execution' 'summary' | 'per' '-' 'request' 'statistics' | 'response' 'time') ':' 'disabled'?"`
}

type sysbenchInterval struct {
	Seconds float64 `parser:"@Number 's' ']' ('thds' | 'threads') ':' Number ','?"`
	Rate    float64 `parser:"('tps' | 'eps') ':' @Number (~('lat' | 'response'))*"`
	Latency float64 `parser:"('lat' '(' 'ms' ',' Number '%' ')' | 'response' 'time') ':' @Number ('ms' '(' Number '%' ')')?"`
	Errors  bool    `parser:"(','? @('err' | 'reconn' | 'errors' | 'reconnects') ('/' 's')? ':' Number)*"`
}

type sysbenchCounts struct {
	Read  *token.Figure `parser:"'read' ':' @@"`
	Write *token.Figure `parser:"'write' ':' @@"`
	Other *token.Figure `parser:"'other' ':' @@"`
	Total *token.Figure `parser:"'total' ':' @@"`
}

type sysbenchRate struct {
	Count *token.Figure `parser:"@@"`
	Rate  *token.Figure `parser:"'(' @@ ('per' ('sec' | 'second') '.'? | 'ops' '/' 'sec') ')'"`
}

type sysbenchLatency struct {
	Figure *token.Figure `parser:"@@"`
	Unit   string        `parser:"@('ms' | 's')?"`
}

var sysbenchGrammar = token.NewGrammar[sysbenchLine]()

const (
	sbVersion = 2 * (iota + 1)
	sbOptions
	sbThreads
	sbInterval
	sbCounts
	sbTransactions
	sbQueries
	sbTransferred
	sbWrites
	sbEvents
	sbTime
	sbEventCount
	sbAverage
	sbPercentile
	sbSum
)

func readSysbench(s *scanner, l token.List) int {
	line, n := sysbenchGrammar.Match(l)
	if line == nil {
		return 0
	}
	at := func(rank int) *Block { return s.block("sysbench", rank) }
	switch {
	case line.Version != "":
		at(sbVersion).Version = line.Version
	case line.Options:
		at(sbOptions)
	case line.Threads != nil:
		if l[0].Written[0] != 'N' {
			return 0 // pgbench prints it in lower case
		}
		b := at(sbThreads)
		b.Clients, b.Threads = count(line.Threads), count(line.Threads)
	case line.Interval != nil:
		b := s.repeating("sysbench", sbInterval)
		b.Progress = append(b.Progress, Point{line.Interval.Seconds, line.Interval.Rate, line.Interval.Latency})
	case line.FileInterval:
		s.repeating("sysbench", sbInterval)
	case line.Counts != nil:
		b := at(sbCounts)
		b.set(ReadCount, line.Counts.Read, l, "")
		b.set(WriteCount, line.Counts.Write, l, "")
		b.set(OtherCount, line.Counts.Other, l, "")
		b.set(QueryCount, line.Counts.Total, l, "")
	case line.Transactions != nil:
		b := at(sbTransactions)
		b.set(Transactions, line.Transactions.Rate, l, "tps")
		b.set(Processed, line.Transactions.Count, l, "")
		b.Workload = oltpTest(b)
	case line.Requests != nil:
		at(sbQueries).set(Requests, line.Requests.Rate, l, "requests/s")
	case line.Queries != nil:
		at(sbQueries).set(Queries, line.Queries.Rate, l, "qps")
	case line.Operations != nil:
		at(sbQueries).set(Operations, line.Operations.Rate, l, "ops/s")
	case line.Executed != nil:
		at(sbTransferred).set(Operations, line.Executed, l, "requests/s")
	case line.Transferred != nil:
		at(sbTransferred).set(Transferred, line.Transferred, l, "MiB/s")
	case line.Events != nil:
		at(sbEvents).set(Events, line.Events, l, "eps")
	case s.open == nil || !readSysbenchDetail(s, line, l):
		return 0
	}
	return n
}

// readSysbenchDetail reads the lines that people also type, and that are sysbench's only inside a block.
func readSysbenchDetail(s *scanner, line *sysbenchLine, l token.List) bool {
	put := func(rank int, field Field, f *token.Figure, unit string) bool {
		near := s.gap == 0 || rank <= sbTime
		if near && s.continues("sysbench", rank) {
			s.block("sysbench", rank).set(field, f, l, unit)
			return true
		}
		return false
	}
	latency := func(rank int, field Field, v *sysbenchLatency) bool {
		if v.Unit == "" {
			v.Unit = "ms"
		}
		return put(rank, field, v.Figure, v.Unit)
	}
	switch {
	case line.Reads != nil:
		return put(sbTransferred, FileReads, line.Reads, "reads/s")
	case line.Writes != nil:
		return put(sbWrites, FileWrites, line.Writes, "writes/s")
	case line.Time != nil:
		return put(sbTime, TotalTime, line.Time, "s")
	case line.EventCount != nil:
		return put(sbEventCount, EventCount, line.EventCount, "")
	case line.Average != nil:
		return latency(sbAverage, LatencyAverage, line.Average)
	case line.Percentile != nil:
		return latency(sbPercentile, Percentile, line.Percentile)
	case line.Sum != nil:
		return put(sbSum, LatencySum, line.Sum, "ms")
	case line.Rate:
		s.open.Throttled = s.continues("sysbench", sbInterval)
		return s.open.Throttled
	}
	return s.open.Tool == "sysbench" && s.gap == 0
}

// oltpTest names a bundled test by its reads and writes a transaction, since sysbench 1.0 does not print the name.
func oltpTest(b *Block) string {
	n := b.Printed[Processed].Value
	if _, counted := b.Printed[QueryCount]; !counted || n == 0 {
		return ""
	}
	near := func(f Field, want float64) bool {
		return b.Printed[f].Value/n > want-0.3 && b.Printed[f].Value/n < want+0.3
	}
	switch {
	case near(ReadCount, 14) && near(WriteCount, 0):
		return "oltp_read_only"
	case near(ReadCount, 14) && near(WriteCount, 4):
		return "oltp_read_write"
	case near(ReadCount, 0) && near(WriteCount, 4):
		return "oltp_write_only"
	case near(ReadCount, 1) && near(WriteCount, 0):
		return "oltp_point_select"
	}
	return ""
}
