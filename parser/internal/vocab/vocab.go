// Package vocab holds the parser's word lists. The words are data, in
// words.txt, sets.txt, units.tsv and settings.txt; this package only indexes them.
package vocab

import (
	_ "embed"
	"iter"
	"strings"
)

// Class is a set of word lists. Each list is described in words.txt.
type Class uint64

// The word lists.
const (
	Baseline Class = 1 << iota
	Candidate
	Off
	On
	Clients
	Threads
	Scale
	Duration
	Dimension
	Workload
	Benchmark
	Machine
	Repeat
	Mean
	Median
	Best
	Deviation
	Delta
	Throughput
	Time
	Speed
	OtherMetric
	Aside
	HigherIsBetter
	LowerIsBetter
	Better
	Worse
	Ambiguous
	Up
	Down
	Differs
	Same
	Slight
	Hedge
	UpTo
	Over
	Under
	Negation
	Every
	Except
	LowEnd
	HighEnd
	Extreme
	Than
	Versus
	Contrast
	Preposition
	Measured
	Configured
	Function
	Plain
	Missing
	Variant
)

var classNames = map[string]Class{
	"baseline": Baseline, "candidate": Candidate, "off": Off, "on": On,
	"clients": Clients, "threads": Threads, "scale": Scale, "duration": Duration,
	"dimension": Dimension, "workload": Workload, "benchmark": Benchmark, "machine": Machine,
	"repeat": Repeat, "mean": Mean, "median": Median, "best": Best, "deviation": Deviation, "delta": Delta,
	"throughput": Throughput, "time": Time, "speed": Speed, "other-metric": OtherMetric, "aside": Aside,
	"higher-is-better": HigherIsBetter, "lower-is-better": LowerIsBetter,
	"better": Better, "worse": Worse, "ambiguous": Ambiguous, "up": Up, "down": Down,
	"differs": Differs, "same": Same, "slight": Slight,
	"hedge": Hedge, "up-to": UpTo, "over": Over, "under": Under,
	"negation": Negation, "every": Every, "except": Except,
	"low-end": LowEnd, "high-end": HighEnd, "extreme": Extreme,
	"than": Than, "versus": Versus, "contrast": Contrast, "preposition": Preposition,
	"measured": Measured, "configured": Configured, "function": Function, "plain": Plain,
	"missing": Missing, "variant": Variant,
}

// Unions of lists that are asked for together.
const (
	Role      = Baseline | Candidate
	State     = On | Off
	Count     = Clients | Threads | Scale
	Speeds    = Throughput | Time
	Aggregate = Mean | Median | Best
	Metric    = Throughput | Time | OtherMetric
	Change    = Better | Worse | Up | Down | Differs
)

// An Entry is a word or phrase, with every list it is in.
type Entry struct {
	Text  string   // in lower case
	Words []string // of Text
	Class Class
	Unit  *Unit
}

//go:embed words.txt
var wordLists string

// entries maps a first word to the entries it opens, longest first.
var entries = index()

// Lookup returns the entries that start with a lower-case word, longest first.
func Lookup(word string) []*Entry { return entries[word] }

// Of returns the lists that one lower-case word is in.
func Of(word string) Class {
	if e := entries[word]; len(e) > 0 && len(e[len(e)-1].Words) == 1 {
		return e[len(e)-1].Class
	}
	return 0
}

type phrases map[string][]*Entry

func index() phrases {
	p := phrases{}
	var class Class
	for _, line := range records(wordLists) {
		if name, ok := strings.CutPrefix(line, "["); ok {
			if class = classNames[strings.TrimSuffix(name, "]")]; class == 0 {
				panic("words.txt: unknown list " + line)
			}
			continue
		}
		for _, phrase := range spellings(line) {
			p.entry(phrase).Class |= class
		}
	}
	indexUnits(p)
	return p
}

func (p phrases) entry(phrase string) *Entry {
	words := strings.Fields(phrase)
	list, at := p[words[0]], 0
	for i, e := range list {
		if e.Text == strings.Join(words, " ") {
			return e
		}
		if len(e.Words) > len(words) {
			at = i + 1
		}
	}
	e := &Entry{Text: strings.Join(words, " "), Words: words}
	p[words[0]] = append(list[:at:at], append([]*Entry{e}, list[at:]...)...)
	return e
}

// spellings expands a comma-separated line, in which "gain(s|ed)" stands for gain, gains and gained.
func spellings(line string) []string {
	var out []string
	for phrase := range strings.SplitSeq(line, ",") {
		if phrase = strings.TrimSpace(phrase); phrase != "" {
			out = append(out, expand(phrase)...)
		}
	}
	return out
}

func expand(phrase string) []string {
	stem, rest, ok := strings.Cut(phrase, "(")
	if !ok {
		return []string{phrase}
	}
	endings, tail, _ := strings.Cut(rest, ")")
	var out []string
	for ending := range strings.SplitSeq("|"+endings, "|") {
		out = append(out, expand(stem+ending+tail)...)
	}
	return out
}

// records returns a data file's lines without blanks and comments.
func records(file string) []string {
	var out []string
	for line := range strings.Lines(file) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			out = append(out, line)
		}
	}
	return out
}

// Entries yields every word and phrase.
func Entries() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, list := range entries {
			for _, e := range list {
				if !yield(e) {
					return
				}
			}
		}
	}
}
