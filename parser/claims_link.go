package parser

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A setup is the results of one setup that has more than one variant: a row that a claim can speak of.
type setup struct {
	figures    []*figure
	start, end int     // of its figures
	words      wordSet // of its labels, but not its variants
	group      int     // setups with no prose between them share it
}

func (s *setup) first() *figure { return s.figures[0] }

// claimCost is the work of reading one claim's words, counted in setups.
const claimCost = 300

// A linker ties claims to the setups that they speak of.
type linker struct {
	*reading
	setups     map[int][]*setup // by voice
	labelWords map[string][]string
	budget     int // of setups and figures left to look at, so that many claims on a vast table stay linear
}

func (r *reading) newLinker() *linker {
	k := &linker{reading: r, budget: 300_000}
	if len(r.figures) == 0 {
		return k
	}
	k.setups, k.labelWords = map[int][]*setup{}, map[string][]string{}
	byID := map[int]*setup{}
	for _, f := range r.figures {
		if !f.compared {
			continue
		}
		s := byID[f.Setup]
		if s == nil {
			s = &setup{start: f.Quantity.Start}
			byID[f.Setup] = s
			k.setups[f.block.Voice] = append(k.setups[f.block.Voice], s)
		}
		s.figures, s.end = append(s.figures, f), max(s.end, f.Quantity.End)
	}
	for _, list := range k.setups {
		reach := list[0].end
		for i, s := range list[1:] {
			if s.group = list[i].group; s.first().block != list[i].first().block && r.sentencesBetween(reach, s.start) > 0 {
				s.group++
			}
			reach = max(reach, s.end)
		}
	}
	return k
}

func (k *linker) compares(voice int) bool { return len(k.setups[voice]) > 0 }

// sentencesBetween counts the full sentences between two offsets, up to a number that is "many".
func (r *reading) sentencesBetween(start, end int) (n int) {
	const many = 20
	for _, p := range r.paragraphs()[r.paragraphAfter(start):] {
		if p.Start >= end || n >= many {
			break
		}
		for _, s := range p.sentences(r) {
			if s.Start >= start && s.End <= end && s.terms.Count(vocab.Function) >= 2 {
				n++
			}
		}
	}
	return n
}

// A scope is the setups that a claim may speak of, as its words narrow them.
type scope struct {
	wording
	setups   []*setup
	doubt    string
	named    bool         // it has a word of their labels
	strange  int          // how many of its words are not understood
	adjacent bool         // it stands right by them
	inline   bool         // the figures stand in its own sentence
	remote   bool         // it stands far from them, or speaks of another time
	known    map[int]bool // tokens that were understood
}

func (s *scope) doubts(format string, args ...any) {
	s.doubt = cmp.Or(s.doubt, fmt.Sprintf(format, args...))
}

// keep narrows the scope, unless that would leave nothing. It reports whether it did.
func (s *scope) keep(want func(*setup) bool) bool {
	kept := slices.DeleteFunc(slices.Clone(s.setups), func(x *setup) bool { return !want(x) })
	if len(kept) > 0 {
		s.setups = kept
	}
	return len(kept) > 0
}

func (s *scope) lacks(format string, args ...any) {
	s.setups, s.doubt = nil, fmt.Sprintf(format, args...)
}

// link fills in the results that a claim speaks of. It reports whether the claim is worth reporting.
func (k *linker) link(c *Claim, w wording) bool {
	s := &scope{wording: w, setups: k.setups[w.voice], known: map[int]bool{}}
	if len(s.setups) == 0 && w.voice == 0 {
		for voice := range k.doc.Voices {
			s.setups = append(s.setups, k.setups[voice]...)
		}
		s.doubts(aboutQuote)
	}
	if k.budget -= claimCost + len(s.setups); k.budget < 0 {
		s.lacks("the mail has too many claims and figures to match up")
	} else if len(s.setups) == 0 {
		s.lacks("the mail has no figures to compare")
	}
	for _, narrow := range []func(*scope){k.bySentence, k.byMetric, k.byCounts, k.byLabels, k.byEnd, k.byPlace} {
		if len(s.setups) > 0 {
			narrow(s)
		}
	}
	if len(s.setups) > 0 {
		// "From A to B" in its own sentence says which way the claim goes, whatever else the sentence names.
		if v := s.setups[0].first().variant; !s.inline || v == nil || v.Side != layout.From && v.Side != layout.To {
			c.Subject, c.Against = k.variantsNamed(s)
		}
		if f := s.setups[0].first(); s.inline && c.Subject != "" && c.Subject == f.Variant && f.Role == Baseline && !terms(f.Variant).Has(vocab.Baseline) {
			s.doubts("it is unclear which side it calls %s", s.direction)
		}
		k.checkWords(s)
	}
	for _, x := range s.setups {
		k.budget -= len(x.figures)
		for _, f := range x.figures {
			c.Results = append(c.Results, f.ID)
		}
	}
	clause := w.clause()
	c.Every = w.direction != Same && clause.Has(vocab.Every) && !clause.Has(vocab.Except) && !negated(w.terms, w.cue)
	c.Average, c.Doubt = clause.Has(vocab.Mean), s.doubt
	tied := s.named || s.inline || c.Subject != "" || c.Against != ""
	if w.amount == nil && (s.remote || !tied && (w.weak && !(s.adjacent && w.direction == Same) || s.strange >= 4 && w.metric.Kind == 0 && !s.adjacent)) {
		return false
	}
	return len(c.Results) > 0 || w.amount != nil && !w.metric.Is(vocab.OtherMetric) || w.amount != nil && !w.terms.At(w.cue).Is(vocab.Ambiguous|vocab.Up|vocab.Down|vocab.Differs) && w.cue >= 0
}
