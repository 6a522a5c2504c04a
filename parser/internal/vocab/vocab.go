// Package vocab indexes the word lists in words.txt, sets.txt, units.tsv and settings.txt.
// They are not all of the parser's words: many others stand in the stages' own code and patterns.
package vocab

import (
	_ "embed"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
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

// A Word is a word, a phrase or a mark, with all that the vocabulary knows of it. One look-up answers every question.
type Word struct {
	Text    string   // in lower case
	Words   []string // of Text
	Class   Class
	Unit    *Unit
	Setting bool    // of some PostgreSQL version
	Phrases []*Word // that it opens and that are read as one token, longest first

	in, opens setBits
}

//go:embed words.txt
var wordLists string

type dictionary map[string]*Word

var known = index()

func index() dictionary {
	d := make(dictionary, 4096)
	var class Class
	for _, line := range records(wordLists) {
		if name, ok := strings.CutPrefix(line, "["); ok {
			if class = classNames[strings.TrimSuffix(name, "]")]; class == 0 {
				panic("words.txt: unknown list " + line)
			}
			continue
		}
		for _, phrase := range spellings(line) {
			d.term(phrase).Class |= class
		}
	}
	d.indexUnits()
	d.indexSets()
	d.indexSettings()
	return d
}

func (d dictionary) word(text string) *Word {
	if d[text] == nil {
		d[text] = &Word{Text: text, Words: strings.Fields(text)}
	}
	return d[text]
}

// term returns a word, or a phrase that is to be read as one token.
func (d dictionary) term(phrase string) *Word {
	w := d.word(strings.Join(strings.Fields(phrase), " "))
	if first := d.word(w.Words[0]); first != w && !slices.Contains(first.Phrases, w) {
		first.Phrases = append(first.Phrases, w)
		slices.SortStableFunc(first.Phrases, func(a, b *Word) int { return len(b.Words) - len(a.Words) })
	}
	return w
}

// Lookup returns what is known of some lower-case text, or nil.
func Lookup(text string) *Word { return known[text] }

// LookupWritten is Lookup for a word in any case. It also returns the word in lower case.
func LookupWritten(written string) (string, *Word) {
	var lower [32]byte
	var all byte
	n := copy(lower[:], written)
	for i, c := range lower[:n] {
		if all |= c; c-'A' < 26 {
			lower[i] = c | 0x20
		}
	}
	if n < len(written) || all >= utf8.RuneSelf {
		text := strings.ToLower(written)
		return text, known[text]
	}
	if w := known[string(lower[:n])]; w != nil {
		return w.Text, w
	}
	return strings.ToLower(written), nil
}

// Of returns the lists that one lower-case word is in.
func Of(word string) Class {
	if w := known[word]; w != nil && len(w.Words) == 1 {
		return w.Class
	}
	return 0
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

// All yields every word and phrase.
func All() iter.Seq[*Word] { return maps.Values(known) }
