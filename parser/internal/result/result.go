// Package result decides which figures are results. The default is silence: a figure becomes one only on a Basis.
package result

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
)

// Basis is the evidence that a number is a result.
type Basis string

// The bases.
const (
	Tool     Basis = "tool"     // it is a speed or time in the output of a known benchmark or timer
	Compared Basis = "compared" // it is set against others, under a unit or a metric that governs it
	Reported Basis = "reported" // the text says that it was measured
)

// A Lack is why a figure is no result.
type Lack string

// The lacks.
const (
	noMeasure   Lack = "no unit or metric governs it"
	notCompared Lack = "nothing says that it was measured to show a speed"
	notSpeed    Lack = "it is no speed, and stands beside none"
	recorded    Lack = "its line is a program's record, and not a result that someone set out"
	watched     Lack = "it is one of many counters, as a monitor prints them"
	aField      Lack = "it is one field of a status or of some settings"
	irregular   Lack = "its measure is written far off, and it is not set out as one of a series"
	failed      Lack = "the run that printed it failed"
	aMoment     Lack = "it is a moment or a limit"
	aSetting    Lack = "it is a setting"
	supposed    Lack = "it is supposed, and was not measured"
	restated    Lack = "it repeats a result"
	preparation Lack = "it times a statement that only prepares the test"
	aChange     Lack = "it is a change or a share"
	aSpread     Lack = "it is a spread"
	nothing     Lack = "it is zero or less"
)

// A Result is a figure with what it measures.
type Result struct {
	*layout.Figure
	Basis   Basis
	Measure gloss.Measure
	// Governor is where the measure is written, if not by the number itself.
	Governor  Origin
	Assumed   bool // nothing says whether higher is better
	Headline  bool
	Aggregate gloss.Aggregate
	Lack      Lack // for one that was dropped
}

// An Origin is where in the text something was read.
type Origin struct {
	Place layout.Place
	At    int
}

// declaration is the place of a sentence such as "all times are in ms".
const declaration layout.Place = "declaration"

// A Sifting is what became of a page's figures, each list in the order of the text.
type Sifting struct {
	Results []*Result
	Dropped []*Result
	Changes []Change
}

// Sift sorts a page's figures into results and the rest.
func Sift(p *layout.Page) *Sifting {
	if len(p.Blocks) == 0 {
		return &Sifting{}
	}
	s := &sifter{page: p, prose: newProse(p), near: map[*layout.Section]bool{}, surrounds: map[int]surround{}}
	for _, b := range p.Blocks {
		s.blocks = append(s.blocks, s.measure(b))
	}
	s.assumeKinds()
	s.countAlike()
	for i := range s.blocks {
		s.weigh(&s.blocks[i])
	}
	s.dropStrays()
	s.dropRestatements()
	out := &Sifting{}
	for _, b := range s.blocks {
		for _, r := range b.results {
			if r.Lack == "" {
				out.Results = append(out.Results, r)
			} else {
				out.Dropped = append(out.Dropped, r)
			}
		}
		out.Changes = append(out.Changes, b.changes()...)
	}
	return out
}

type sifter struct {
	page   *layout.Page
	prose  *prose
	blocks []block
	alike  map[family]int
	rows   map[rowKey]int           // in how many blocks each label of a row stands
	near   map[*layout.Section]bool // the text before its first figures speaks of speed

	surrounds map[int]surround // by line
}

// A block is a layout's block with each figure as a result to be.
type block struct {
	*layout.Block
	results []*Result
	// What the text around it shows, and whether it is a monitor's.
	beside, monitor bool
}

func (b *block) any(test func(*Result) bool) bool { return slices.ContainsFunc(b.results, test) }

func (r *Result) isSpeed() bool { return r.Lack == "" && r.Measure.Kind.IsSpeed() }

// drop gives a figure its first reason to be no result.
func (r *Result) drop(when bool, why Lack) {
	if when && r.Lack == "" {
		r.Lack = why
	}
}
