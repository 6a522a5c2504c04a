package link

import (
	"slices"
	"sort"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// An exhibit is comparisons that one writer shows together, with no discussion between them.
type exhibit struct {
	index, start, end int
	voice             int
	setups            int
	words             token.Bag // of its labels, and of the lines that lead to it
}

// A shown is a setup that compares something, with what a claim could name it by.
type shown struct {
	setup      *pair.Setup
	exhibit    *exhibit
	nth        int // in the exhibit
	start, end int
	words      token.Bag // of its own labels
}

type linker struct {
	page     *layout.Page
	paired   *pair.Pairing
	claims   []*claim.Claim
	answered Answered
	prose    []outline.Sentence
	shown    []*shown
	exhibits int
}

func newLinker(p *layout.Page, paired *pair.Pairing, claims []*claim.Claim, answered Answered) *linker {
	k := &linker{page: p, paired: paired, claims: claims, answered: answered}
	for _, para := range p.Paragraphs {
		k.prose = append(k.prose, para.Sentences...)
	}
	open := map[int]*exhibit{}
	for _, s := range paired.Setups {
		if len(s.Variants) < 2 {
			continue
		}
		first, last := s.Results[0], s.Results[len(s.Results)-1]
		v := &shown{setup: s, start: first.Block.Start, end: last.Block.End, words: token.Bag{}}
		e := open[first.Block.Voice]
		if e == nil || v.start >= e.end && (k.isDiscussed(e.end, v.start) || first.InProse || first.Block.Apart) {
			e = &exhibit{index: k.exhibits, start: v.start, voice: first.Block.Voice, words: token.Bag{}}
			open[e.voice], k.exhibits = e, k.exhibits+1
			k.describe(e)
		}
		v.exhibit, v.nth = e, e.setups
		e.setups, e.end = e.setups+1, max(e.end, v.end)
		for _, words := range s.Names() {
			addWords(v.words, words)
			addWords(e.words, words)
		}
		k.shown = append(k.shown, v)
	}
	return k
}

// between returns the sentences that lie wholly in a range of the text.
func (k *linker) between(from, to int) []outline.Sentence {
	first := sort.Search(len(k.prose), func(i int) bool { return k.prose[i].Start >= from })
	last := sort.Search(len(k.prose), func(i int) bool { return k.prose[i].End > to })
	return k.prose[first:max(first, last)]
}

// claimsBetween counts the claims in a range of the text.
func (k *linker) claimsBetween(from, to int) int {
	at := func(offset int) int {
		return sort.Search(len(k.claims), func(i int) bool { return k.claims[i].Phrase[0].Start >= offset })
	}
	return max(0, at(to)-at(from))
}

func isFull(s outline.Sentence) bool {
	return s.Tokens.Last().In(".", "!", "?") && s.Tokens.Words() > 5
}

// isDiscussed reports whether more than headings and a lead-in stand in a range of the text.
func (k *linker) isDiscussed(from, to int) bool {
	return k.claimsBetween(from, to) > 0 || len(slices.DeleteFunc(slices.Clone(k.between(from, to)), func(s outline.Sentence) bool { return !isFull(s) })) > 1
}

// describe collects the words of the lines above an exhibit, but for those of claims.
func (k *linker) describe(e *exhibit) {
	const above = 12
	doc := k.page.Doc
	for i, top := doc.LineAt(e.start), doc.LineAt(e.start)-above; i >= max(0, top); i-- {
		if l := &doc.Lines[i]; l.Voice == e.voice && k.claimsBetween(l.Start, l.End()) == 0 {
			addWords(e.words, l.Tokens)
		}
	}
}

// addWords puts words in a bag, with the pieces of those such as "randread" that join two.
func addWords(b token.Bag, l token.List) {
	b.Add(l)
	for i, t := range l {
		if next := l.At(i + 1); t.Is(vocab.Workload) && next.Whole() { // "case 2" is also written "case2"
			b[t.Text[strings.LastIndexByte(t.Text, ' ')+1:]+next.Text] = true
		}
		for _, form := range [][2]string{{"rand", "random"}, {"seq", "sequential"}} {
			short, long := form[0], form[1]
			if rest, ok := strings.CutPrefix(t.Text, short); ok && t.Kind == token.Word && (rest == "" || vocab.Of(rest)&vocab.Workload != 0) {
				b.Add(token.Of(long + " " + short + " " + rest))
			}
		}
	}
}

var wholeWords = vocab.Named("whole-change")

// topical returns the words that say what something is about, and not that it is the change, a result or a test.
func topical(l token.List) token.List {
	const empty = vocab.Function | vocab.Preposition | vocab.Role | vocab.Metric | vocab.Speed | vocab.Change | vocab.Same | vocab.Hedge | vocab.Measured |
		vocab.Contrast | vocab.Than | vocab.Every | vocab.Except | vocab.Aggregate | vocab.Repeat | vocab.Negation | vocab.UpTo | vocab.Over | vocab.Under | vocab.Plain | vocab.Count
	return l.Without(func(t *token.Token) bool {
		return t.Kind != token.Word || t.Is(empty) || t.Unit != nil || t.Of(wholeWords) || len(t.Text) == 1 || strings.HasSuffix(t.Text, "ly")
	})
}
