package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/parser/internal/model"
)

// regularPosts makes up posts that cross variants, cases and repeats in the usual layouts. Labelled mail has too few long,
// regular sweeps for the weights to be sure of them, and those are what benchmark scripts print.
func regularPosts(n int) (posts []*post) {
	for i := range n {
		s := newSweep(rand.New(rand.NewPCG(uint64(i), 1)))
		s.write()
		name, body := "regular-"+strconv.Itoa(i), s.String()
		posts = append(posts, &post{name: name, message: &ingest.Message{ID: name}, mail: parser.Mail{Body: body}, labels: s.labels})
	}
	return posts
}

// A sweep is made-up figures, and the mail that they are being set out in.
type sweep struct {
	strings.Builder
	labels
	random   *rand.Rand
	variants []string // the baseline first
	order    []int    // that they are shown in
	cases    []string
	axis     string // what the cases are values of, if they are numbers
	unit     string
	values   [][][]float64 // by case, variant and run
}

func pick[T any](s *sweep, all ...T) T { return all[s.random.IntN(len(all))] }

func when(holds bool, text string) string { return text[:yes(holds)*len(text)] }

func newSweep(random *rand.Rand) *sweep {
	s := &sweep{random: random}
	s.variants = slices.Clone(pick(s, [][]string{
		{"master", "patched", "patched v2"}, {"HEAD", "0001", "0001+0002"}, {"unpatched", "patch", "new patch"}, {"before", "after", "after, tuned"},
		{"without prefetch", "with prefetch", "with deep prefetch"}, {"base", "v1", "v2"}, {"old", "new", "newer"}, {"master", "lazy-lock", "batching"},
		{"vanilla", "skip-scan", "skip-scan + cache"}, {"jit=off", "jit=on", "jit=on, inlined"}, {"9.6", "10", "11"}, {"baseline", "A", "B"},
	}...)[:pick(s, 2, 2, 2, 3)])
	if s.order = []int{0, 1, 2}[:len(s.variants)]; random.IntN(5) == 0 {
		slices.Reverse(s.order)
	}
	s.unit, s.axis = pick(s, "tps", "tps", "ms"), pick(s, "clients", "clients", "scale", "")
	s.cases = map[string][]string{
		"clients": {"1", "4", "8", "16", "32", "64", "128"}, "scale": {"1", "10", "50", "100", "300", "1000", "3000"},
		"": {"select", "insert", "hash join", "update", "sort", "copy", "vacuum"},
	}[s.axis][random.IntN(2):][:1+random.IntN(6)]
	size, runs := math.Pow(10, 2+2*random.Float64()), pick(s, 1, 1, 1, 2, 3, 3)
	for range s.cases {
		size *= 0.7 + 1.5*random.Float64()
		var row [][]float64
		for v := range s.variants {
			center := size * (1 + float64(yes(v > 0))*(0.7*random.Float64()*random.Float64()-0.02)*float64(1-2*yes(s.unit == "ms")))
			var side []float64
			for range runs {
				side = append(side, center*(1+0.01*random.NormFloat64()))
			}
			row = append(row, side)
		}
		s.values = append(s.values, row)
	}
	return s
}

func (s *sweep) printf(format string, args ...any) { fmt.Fprintf(s, format, args...) }

// figure writes one run's figure, and labels it.
func (s *sweep) figure(c, v, run, decimals int) {
	text := strconv.FormatFloat(s.values[c][v][run], 'f', decimals, 64)
	r := &labelledResult{
		Kind: map[string]string{"tps": "throughput", "ms": "time"}[s.unit], Setup: s.cases[c], Variant: s.variants[v],
		Role: [...]string{"baseline", "candidate", "candidate"}[v], at: &model.Place{Start: s.Len(), End: s.Len() + len(text)},
	}
	r.Value, _ = strconv.ParseFloat(text, 64) // it was just printed
	s.Results = append(s.Results, r)
	s.WriteString(text)
}

func (s *sweep) caseName(c int) string {
	if s.axis == "scale" {
		return "scale " + s.cases[c]
	}
	return strings.TrimSpace(s.cases[c] + " " + s.axis)
}

func (s *sweep) write() {
	s.printf("%s\n\n", pick(s, "Here is what I measured, in "+s.unit+".", "I ran the benchmark again. All figures are "+s.unit+".", "Results ("+s.unit+"):"))
	claimFirst := s.random.IntN(4) == 0
	if claimFirst {
		s.claim()
	}
	layouts := []func(){s.byVariant, s.byVariant, s.byCase}
	if len(s.values[0][0]) == 1 {
		layouts = append(layouts, s.variantsInColumns, s.variantsInColumns, s.variantsInRows, s.longTable)
	}
	if pick(s, layouts...)(); !claimFirst {
		s.claim()
	}
}

// writer returns a way to write one side's runs under a label.
func (s *sweep) writer() func(label string, c, v int) {
	decimals, mark, style := pick(s, 0, 1, 2), pick(s, ":", " =>", ":   ", "\t"), s.random.IntN(5)
	tail := pick(s, "(excluding connections establishing)", "(without initial connection time)")
	return func(label string, c, v int) {
		for run := range s.values[c][v] {
			switch {
			case style == 0 && s.unit == "tps" && s.axis != "": // the block says its own case
				s.WriteString(when(label != s.caseName(c) && run == 0, label+":\n"))
				s.printf("%s: %s\nduration: 60 s\ntps = ", map[string]string{"clients": "number of clients", "scale": "scaling factor"}[s.axis], s.cases[c])
				s.figure(c, v, run, 6)
				s.printf(" %s\n", tail)
			case style <= 1 && s.unit == "tps":
				s.printf("%s%s tps = ", label, mark)
				s.figure(c, v, run, 6)
				s.printf(" %s\n", tail)
			case style <= 1:
				s.printf("%sTime: ", when(run == 0, label+":\n"))
				s.figure(c, v, run, 3)
				s.printf(" ms\n")
			default:
				s.printf("%s ", when(run == 0, label+mark)+when(run > 0 && style == 2, ","))
				s.figure(c, v, run, decimals)
				s.WriteString(when(run+1 == len(s.values[c][v]), when(style < 4, " "+s.unit)+"\n"))
			}
		}
	}
}

func (s *sweep) heading() string {
	return pick(s, "%s:\n", "%s\n\n", "*** %s ***\n", "== %s ==\n", "%s\n------\n")
}

func (s *sweep) byVariant() {
	write, heading := s.writer(), s.heading()
	for _, v := range s.order {
		s.printf(heading, s.variants[v])
		for c := range s.cases {
			write(s.caseName(c), c, v)
		}
		s.printf("\n")
	}
}

func (s *sweep) byCase() {
	write, heading := s.writer(), s.heading()
	for c := range s.cases {
		s.printf(heading, s.caseName(c))
		for _, v := range s.order {
			write(s.variants[v], c, v)
		}
		s.printf("\n")
	}
}

// table writes heads, and rows whose cells some function writes.
func (s *sweep) table(heads []string, rows int, cell func(row, column int)) {
	const width = 22
	between := pick(s, "", "", "| ", "\t")
	for row := -1; row < rows; row++ {
		for column, head := range heads {
			from := s.Len()
			if row < 0 {
				s.WriteString(head)
			} else {
				cell(row, column)
			}
			if column+1 < len(heads) {
				s.printf("%*s%s", max(1, width-(s.Len()-from))*yes(between != "\t"), "", between)
			}
		}
		s.printf("\n")
	}
	s.printf("\n")
}

func (s *sweep) axisName() string { return cmp.Or(s.axis, "test") }

func (s *sweep) variantsInColumns() {
	heads, decimals := []string{s.axisName()}, pick(s, 0, 1, 2)
	for _, v := range s.order {
		heads = append(heads, s.variants[v])
	}
	s.table(heads, len(s.cases), func(c, column int) {
		if column == 0 {
			s.WriteString(s.cases[c])
		} else {
			s.figure(c, s.order[column-1], 0, decimals)
		}
	})
}

func (s *sweep) variantsInRows() {
	heads, decimals := []string{"build"}, pick(s, 0, 1, 2)
	for c := range s.cases {
		heads = append(heads, s.caseName(c))
	}
	s.table(heads, len(s.order), func(row, column int) {
		if column == 0 {
			s.WriteString(s.variants[s.order[row]])
		} else {
			s.figure(column-1, s.order[row], 0, decimals)
		}
	})
}

func (s *sweep) longTable() {
	sorted, decimals := s.random.IntN(2) == 0, pick(s, 0, 1, 2)
	s.table([]string{"branch", s.axisName(), s.unit}, len(s.cases)*len(s.order), func(row, column int) {
		c, v := row/len(s.order), s.order[row%len(s.order)]
		if sorted {
			c, v = row%len(s.cases), s.order[row/len(s.cases)]
		}
		if column < 2 {
			s.WriteString([]string{s.variants[v], s.cases[c]}[column])
		} else {
			s.figure(c, v, 0, decimals)
		}
	})
}

// claim writes a true sentence about one case, if that shows a clear gain.
func (s *sweep) claim() {
	c := s.random.IntN(len(s.cases))
	base, other := s.values[c][0][0], s.values[c][1][0]
	gain := 100 * (max(base/other, other/base) - 1)
	if gain < 8 {
		return
	}
	where := pick(s, "at ", "for ", "with ") + s.caseName(c)
	amount := fmt.Sprintf(pick(s, "about %.0f%% faster", "a gain of roughly %.0f%%", "~%.0f%% better"), gain)
	before, after, _ := strings.Cut(pick(s, "So WHERE it is #.", "That is # WHERE.", "The patch is # WHERE, which is nice."), "#")
	s.WriteString(strings.ReplaceAll(before, "WHERE", where))
	at := []model.Place{{Start: s.Len(), End: s.Len() + len(amount)}}
	s.Claims = append(s.Claims, &labelledClaim{Anchor: amount, Verdicts: []string{"supported"}, Setups: []string{s.cases[c]}, at: at})
	s.printf("%s%s\n\n", amount, strings.ReplaceAll(after, "WHERE", where))
}
