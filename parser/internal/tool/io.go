package tool

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// What the tools for disks and networks print.
const (
	IOPS      Field = "IOPS"
	Bandwidth Field = "bandwidth"
	Latency   Field = "latency"
	Completed Field = "completion latency"
)

var (
	fio = &dialect{
		signs:   []string{"IOPS=", "bw=", "aggrb=", "lat (", "clat ("},
		openers: []string{"read", "write", "trim", "groupid", "run", "lat", "clat", "slat"},
		read:    readFio, results: []Field{IOPS, Bandwidth, Latency, Completed},
	}
	dd = &dialect{
		signs: []string{"copied,", "bytes transferred in"}, openers: []string{"0 bytes", "0 +"},
		read: readDD, results: []Field{Bandwidth, Elapsed}, incidental: true,
	}
	iperf = &dialect{
		signs: []string{"Mbits/sec", "Gbits/sec", "Kbits/sec"}, openers: []string{"["},
		read: readIperf, results: []Field{Bandwidth},
	}
)

// The printed order of fio's lines.
const (
	fioJob = iota + 1
	fioRates
	fioSubmitted
	fioCompleted
	fioLatency
)

// readFio reads a job's or a group's rates and latencies. Its lines are lists of key=value, in an order that varies.
func readFio(s *scanner, l token.List) int {
	line := l[:s.lineEnd(l, 0)]
	switch first := l[0].Text; {
	case first == "groupid":
		return readFioJob(s, line)
	case first == "run" && line.At(1).Text == "status":
		s.job = ""
		s.block("fio", fioJob)
		return len(line)
	case line.At(1).Text == ":":
		return readFioRates(s, line)
	case line.At(1).Text == "(" && line.Contains("avg") && vocab.UnitNamed(line.At(2).Text) != nil:
		field, rank := Latency, fioLatency
		switch first {
		case "slat":
			s.block("fio", fioSubmitted)
			return len(line)
		case "clat":
			field, rank = Completed, fioCompleted
		}
		if b := s.block("fio", rank); line.At(line.Find("avg")+2).Kind == token.Number {
			b.setToken(field, line[line.Find("avg")+2], line[2].Text)
		}
		return len(line)
	}
	return 0
}

// readFioJob reads "name: (groupid=0, jobs=1): err= 0: pid=1: date", from its third token.
func readFioJob(s *scanner, rest token.List) int {
	from := s.at
	for from > 0 && s.list[from].Gap != token.Break && from > s.at-longestLine {
		from--
	}
	b := s.block("fio", fioJob)
	b.Start, s.job = s.list[from].Start, s.list[from:s.at].Trim(":", "(").String()
	return len(rest)
}

func readFioRates(s *scanner, line token.List) int {
	rates := map[Field]Reading{}
	for i, t := range line {
		if !t.In("iops", "bw", "aggrb") || line.At(i+1).Text != "=" {
			continue
		}
		q, ok := quantity(line.Clip(i+2, i+7))
		if t.Text == "iops" && ok {
			q.Unit = vocab.UnitNamed("iops")
			rates[IOPS] = q
		} else if ok && q.Unit != nil {
			rates[Bandwidth] = q
		}
	}
	if len(rates) == 0 {
		return 0
	}
	b := s.block("fio", fioRates)
	b.Workload, b.Job, b.Printed = line[0].Text, s.job, rates
	// A remark that someone added is no part of the line.
	if at := slices.IndexFunc(line, func(t *token.Token) bool { return t.Text == "%" }); at > 0 && line.Clip(at-3, at).Contains("(") {
		return at - 3 + line.Clip(at-3, at).Find("(")
	}
	return len(line)
}

// quantity reads a number with its prefix and unit at the start of some plain tokens.
func quantity(plain token.List) (Reading, bool) {
	q, ok := token.Terms(nil, plain).Quantity(0, false)
	return Reading{q.Value, q.Step, q.Unit, q.Start, q.End}, ok
}

var fioDetails = vocab.Named("fio-detail")

// fioDetail passes over a line that fio prints below its figures, and returns how many tokens it is.
func (s *scanner) fioDetail() int {
	if s.open == nil || s.open.Tool != "fio" || s.gap > 0 || !s.startsLine() {
		return 0
	}
	l := s.list.Clip(s.at, s.at+2*longestLine)
	line := l[:s.lineEnd(l, 0)]
	wrapped := line.Contains("run") && line.Contains("=") && !line.Contains(":") || line[0].Text == "|"
	if wrapped || line.Phrase(0, fioDetails) > 0 && line.Contains("=", ":") || line.Contains("in_queue", "aggrios", "ios") && line.Contains("merge") {
		return len(line)
	}
	return 0
}

type ddLine struct {
	Records bool          `parser:"  @(Number '+' Number 'records' ('in' | 'out'))"`
	Seconds *token.Figure `parser:"| Number 'bytes' ('(' (~')')* ')')? ('copied' ',' | 'transferred' 'in') @@ ('s' | 'secs' | 'seconds')"`
	Rate    *token.Figure `parser:"  (',' | '(') @@ Word '/' ('s' | 'sec') ')'?"`
}

var ddGrammar = token.NewGrammar[ddLine]()

func readDD(s *scanner, l token.List) int {
	line, n := ddGrammar.Match(l)
	switch {
	case line == nil:
	case line.Records:
		s.repeating("dd", 2)
	default:
		b := s.block("dd", 2)
		b.set(Elapsed, line.Seconds, l, "s")
		if rate, ok := quantity(l[line.Rate.Tokens[0].Pos.Offset:n]); ok && rate.Unit != nil {
			b.Printed[Bandwidth] = rate
		}
	}
	return n
}

type iperfLine struct {
	Head   bool          `parser:"  '[' @'id' ']' 'interval'"`
	Stream string        `parser:"| '[' @(Number | 'sum') ']'"`
	From   float64       `parser:"  @Number '-'"`
	To     float64       `parser:"  @Number 'sec' Number Word"`
	Rate   *token.Figure `parser:"  @@ Word '/' 'sec'"`
}

var iperfGrammar = token.NewGrammar[iperfLine]()

// readIperf keeps the summary of a run: the first line that covers all of it, or the sum of its streams.
func readIperf(s *scanner, l token.List) int {
	line, _ := iperfGrammar.Match(l)
	if line == nil {
		return 0
	}
	b := s.repeating("iperf", 2)
	const shortestRun = 1.5 // seconds; the first progress line starts at 0 too
	_, known := b.Printed[Bandwidth]
	if whole := line.From == 0 && line.To > shortestRun; whole && (!known || line.Stream == "sum" && !b.summed) {
		if rate, ok := quantity(l[line.Rate.Tokens[0].Pos.Offset:]); ok && rate.Unit != nil {
			b.Printed[Bandwidth], b.Duration, b.summed = rate, line.To, line.Stream == "sum"
		}
	}
	return s.lineEnd(l, 0)
}
