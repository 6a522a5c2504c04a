// Package tool reads the output of benchmark programs. It works on tokens, so
// it does not matter where the lines were broken or how they are indented.
package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A Block is what one run of a tool printed, or as much of it as was pasted.
type Block struct {
	Tool, Version  string
	Workload, Mode string
	Job            string // the name of one of fio's jobs
	Start, End     int

	Clients, Threads, Scale int
	Duration                float64 // requested, in seconds
	Reconnects, Throttled   bool
	Aborted                 bool
	WholeRun                bool // its rate is worded as pgbench has since 14

	// Runs is how many the headline is the mean of, and Deviation theirs, where the tool prints both.
	Runs      int
	Deviation float64

	Printed  map[Field]Reading
	Progress []Point
	Parts    []Part

	rank      int  // of the last line read, in the tool's printed order
	inSection bool // pgbench is describing one of several scripts
	summed    bool // iperf's figure is the sum of its streams
}

// Field names a number that a tool prints.
type Field string

// A Reading is a printed number.
type Reading struct {
	Value, Step float64
	Unit        *vocab.Unit // nil for a count
	Start, End  int
}

// A Point is one progress line.
type Point struct{ Seconds, Rate, LatencyMS float64 }

// A Part is one script of a run, or one statement of a script.
type Part struct {
	Script, Statement      string
	Weight, TPS, LatencyMS float64
	Transactions           float64
}

// Results returns the fields that are measurements, the headline first.
func (b *Block) Results() []Field {
	return slices.DeleteFunc(slices.Clone(dialects[b.Tool].results), func(f Field) bool {
		_, printed := b.Printed[f]
		return !printed
	})
}

// Seconds returns how long the run was asked to take or, where that is not printed, how long it took.
func (b *Block) Seconds() float64 { return cmp.Or(b.Duration, b.Printed[TotalTime].Value) }

// Incidental reports whether the tool times whatever is run, so that its output is often pasted for another purpose.
func (b *Block) Incidental() bool { return dialects[b.Tool].incidental }

// A dialect is one tool's output.
type dialect struct {
	signs   []string // the text holds one of these, or none of this tool's output
	openers []string // the first words of its lines
	read    func(s *scanner, l token.List) int
	results []Field // in order of preference for the headline
	chatty  bool    // it prints lines that the grammar does not list

	incidental bool // see Block.Incidental
}

var dialects = map[string]*dialect{}

// order settles lines that two tools print alike.
var order = []string{
	"sysbench", "pgbench", "psql", "explain", "hammerdb", "dbt2", "benchbase", "time", "fio", "dd", "iperf", "perf", "hyperfine",
}

func init() {
	dialects["pgbench"], dialects["sysbench"] = pgbench, sysbench
	dialects["psql"], dialects["explain"] = psql, explain
	dialects["time"], dialects["perf"], dialects["hyperfine"] = shellTime, perfStat, hyperfine
	dialects["fio"], dialects["dd"], dialects["iperf"] = fio, dd, iperf
	dialects["hammerdb"], dialects["dbt2"], dialects["benchbase"] = hammerdb, dbt2, benchbase
	var phrases []string
	for i, name := range order {
		for _, sign := range dialects[name].signs {
			phrases, signOf = append(phrases, sign), append(signOf, i)
		}
	}
	signs = token.NewNeedles(phrases...)
}

var (
	signs  *token.Needles
	signOf []int // each sign's dialect, by its place in order
)

// A Scanner finds the blocks in one text.
type Scanner struct {
	scanner
	openers map[string][]*dialect
}

type scanner struct {
	job    string // the last that fio named
	blocks []*Block
	open   *Block
	gap    int        // words since the open block's last line
	list   token.List // of the stretch being read
	at     int        // in list
}

// NewScanner returns a Scanner for text, or nil if no tool's output can be in it.
func NewScanner(text string) *Scanner {
	var s *Scanner
	var seen uint
	for sign := range signs.All(text) {
		seen |= 1 << signOf[sign]
	}
	for i, name := range order {
		d := dialects[name]
		if seen&(1<<i) == 0 {
			continue
		}
		if s == nil {
			s = &Scanner{openers: map[string][]*dialect{}}
		}
		for _, word := range d.openers {
			s.openers[word] = append(s.openers[word], d)
		}
	}
	return s
}

// longestLine is the most tokens that a line of any grammar has.
const longestLine = 56

// Scan returns the blocks in some of the text's plain tokens.
func (s *Scanner) Scan(plain token.List) []*Block {
	s.blocks, s.open, s.job, s.list = nil, nil, "", plain
	for s.at = 0; s.at < len(s.list); {
		n := 0
		for _, d := range s.openers[s.opener()] {
			if n = d.read(&s.scanner, s.list.Clip(s.at, s.at+longestLine)); n > 0 {
				break
			}
		}
		if n == 0 {
			n = s.fioDetail()
		}
		if n > 0 {
			s.at += n
			s.open.End, s.gap = s.list[s.at-1].End, 0
			continue
		}
		if kind := s.list[s.at].Kind; kind == token.Word || kind != token.Mark && s.gap == 0 {
			s.gap++
		}
		s.at++
	}
	return s.blocks
}

// opener returns the word that a line would be known by: its first, or for a number the one after it.
func (s *scanner) opener() string {
	if t := s.list[s.at]; !t.Numeric() {
		return t.Text
	}
	return "0 " + s.list.At(s.at+1).Text
}

// continues reports whether a line of the tool, at a rank in its printed order, belongs to the open block.
func (s *scanner) continues(tool string, rank int) bool {
	const chatter = 90 // words that a chatty tool may print between two lines that we know
	b := s.open
	if b != nil && tool == "pgbench" && b.rank <= pgLoad && rank > pgLoad {
		return false // loading is no part of a run
	}
	return b != nil && b.Tool == tool && rank > b.rank && (s.gap == 0 || dialects[tool].chatty && s.gap <= chatter)
}

// block returns the block that a line belongs to, opening one if need be.
func (s *scanner) block(tool string, rank int) *Block {
	if !s.continues(tool, rank) {
		s.open = &Block{Tool: tool, Start: s.list[s.at].Start, Printed: map[Field]Reading{}}
		s.blocks = append(s.blocks, s.open)
	}
	s.open.rank = rank
	return s.open
}

// repeating is block for a line that may come many times in a row.
func (s *scanner) repeating(tool string, rank int) *Block {
	b := s.block(tool, rank)
	b.rank = rank - 1
	return b
}

// lineEnd returns how many of the tokens stand on the line of the one at from.
func (s *scanner) lineEnd(l token.List, from int) int {
	for i := from + 1; i < len(l); i++ {
		if l[i].Gap == token.Break {
			return i
		}
	}
	return len(l)
}

func (s *scanner) startsLine() bool { return s.list[s.at].Gap == token.Break }

// words returns the text of the tokens with single spaces. A name that was wrapped at a hyphen is whole again.
func (s *scanner) words(l token.List) string {
	l = slices.Clone(l)
	for i := range l {
		if l[i].Gap == token.Break && l.At(i-1).Text == "-" {
			l[i] = l[i].WithGap(token.None)
		}
	}
	return l.String()
}

func (b *Block) set(field Field, f *token.Figure, l token.List, unit string) {
	if f != nil {
		b.setToken(field, f.In(l), unit)
	}
}

func (b *Block) setToken(field Field, t *token.Token, unit string) {
	r := Reading{Value: t.Value, Step: t.Step, Start: t.Start, End: t.End}
	if t.Style == token.EitherComma && strings.Contains(string(field), "time") { // times have three decimals, in the user's locale
		r.Value, r.Step = token.Round(t.Value/1000, 1e-3), 1e-3
	}
	if things, per, isRate := strings.Cut(unit, "/"); isRate {
		r.Unit = vocab.Rate(things, vocab.UnitNamed(per))
	} else if unit != "" {
		r.Unit = vocab.UnitNamed(unit)
	}
	b.Printed[field] = r
}

func (b *Block) setSeconds(field Field, d *token.Duration, l token.List) {
	if d != nil {
		b.setToken(field, d.In(l), "s")
	}
}

// count returns a printed count as an int, or 0 if it cannot be one.
func count(f *token.Figure) int {
	if f == nil || f.Value > 1e9 {
		return 0
	}
	return int(f.Value)
}

// OfDatabase reports whether the tool is a database benchmark, which nobody runs but to measure.
func (b *Block) OfDatabase() bool {
	return slices.Contains([]string{"pgbench", "sysbench", "hammerdb", "dbt2", "benchbase"}, b.Tool)
}
