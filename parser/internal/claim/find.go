package claim

import (
	"cmp"
	"slices"
	"sort"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Threshold is the confidence from which some words are a claim.
const Threshold = 0.33

// A context is what stands around a candidate.
type context struct {
	*finder
	previous, next token.List // sentences
	others         int        // candidates in its sentence
}

type finder struct {
	page     *layout.Page
	results  []*pair.Result
	compared map[int][]*pair.Result // by voice: those that are set against others
	speed    int                    // how many words speak of it
}

// Find returns the claims on a page, and the candidates that are none, each in the order of the text.
func Find(p *layout.Page, paired *pair.Pairing, w *model.Weights) (claims, dropped []*Claim) {
	f := &finder{page: p, results: paired.Results, compared: map[int][]*pair.Result{}}
	for _, r := range paired.Results {
		if len(r.Setup.Variants) > 1 {
			f.compared[r.Block.Voice] = append(f.compared[r.Block.Voice], r)
		}
	}
	all := sentencesOf(p)
	for _, s := range all {
		f.speed += s.Tokens.Count(vocab.Speed | vocab.Speeds | vocab.Benchmark)
	}
	for i, s := range all {
		found := f.candidatesIn(s)
		for _, c := range found {
			c.context = context{finder: f, others: len(found) - 1}
			if i > 0 {
				c.previous = all[i-1].Tokens
			}
			if i+1 < len(all) {
				c.next = all[i+1].Tokens
			}
			c.takeDirectionFromList(all[:i])
			c.Confidence = isClaim.Chance(w, c)
		}
		for _, c := range found {
			if c.isLikely() && !slices.ContainsFunc(found, c.yieldsTo) {
				claims = append(claims, c)
			} else {
				dropped = append(dropped, c)
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b *Claim) int { return cmp.Compare(a.Phrase[0].Start, b.Phrase[0].Start) })
	return claims, dropped
}

// sentencesOf returns a page's sentences, and as such the lines of figures that have words for a change.
func sentencesOf(p *layout.Page) (all []outline.Sentence) {
	const longestLine = 400
	for _, para := range p.Paragraphs {
		all = append(all, para.Sentences...)
	}
	for _, row := range p.Rows {
		typed := row.Taken == layout.Labelled || row.Taken == layout.Table && row.Words.Has(vocab.Change)
		if l := row.Tokens; typed && len(l) > 0 && len(row.Text) <= longestLine && p.SentenceAt(l[0].Start) == nil {
			all = append(all, outline.Sentence{Tokens: l, Start: l[0].Start, End: row.End(), Voice: row.Voice})
		}
	}
	all = slices.DeleteFunc(all, func(s outline.Sentence) bool { return p.InPost(s.Start) })
	slices.SortStableFunc(all, func(a, b outline.Sentence) int { return cmp.Compare(a.Start, b.Start) })
	return all
}

// candidatesIn leaves out what has no amount in a mail that compares nothing: that is not worth a row.
func (f *finder) candidatesIn(s outline.Sentence) []*Claim {
	if len(f.compared) == 0 && len(amounts(s.Tokens)) == 0 && !s.Tokens.Says(manifold) {
		return nil
	}
	return slices.DeleteFunc(inSentence(s), func(c *Claim) bool { return !c.IsSized() && len(f.compared) == 0 })
}

// IsSized reports whether the claim says by how much. One that does not is worth a row only with its figures.
func (c *Claim) IsSized() bool { return c.Amount != nil || c.Manifold }

// isLikely reports whether the candidate goes on to be linked. One with no size has that test still to pass.
func (c *Claim) isLikely() bool {
	return c.Confidence >= Threshold || !c.IsSized() && c.Confidence >= Threshold*0.6
}

// yieldsTo reports whether a candidate with no amount only repeats what another claim of its clause says.
func (c *Claim) yieldsTo(other *Claim) bool {
	stronger := other.Amount != nil || other.Confidence > c.Confidence
	return c.Amount == nil && other != c && other.isLikely() && stronger && sharesClause(c.Sentence.Tokens, c.cue, other.core)
}

// takeDirectionFromList gives a bare amount the direction of the sentence that its list stands under: "these are the slowdowns:".
func (c *Claim) takeDirectionFromList(before []outline.Sentence) {
	const longestList = 12
	if c.cue >= 0 || c.Direction != Different {
		return
	}
	for _, s := range slices.Backward(before[max(0, len(before)-longestList):]) {
		if at := s.Tokens.Index(vocab.Better | vocab.Worse); at >= 0 && s.Voice == c.Sentence.Voice {
			c.Direction, c.Elliptic = directionOf(s.Tokens[at], nil), true
			return
		} else if !s.Tokens.Contains("%", "x") {
			return
		}
	}
}

// linesTo returns how many lines away the nearest of some results is, above the claim's sentence and below it, or 0 for none.
// It also returns how many of them the sentence holds.
func (c *Claim) linesTo(results []*pair.Result) (above, below, held int) {
	doc := c.page.Doc
	from := sort.Search(len(results), func(i int) bool { return results[i].Start >= c.Sentence.Start })
	to := sort.Search(len(results), func(i int) bool { return results[i].Start >= c.Sentence.End })
	if from > 0 {
		above = 1 + doc.LineAt(c.Sentence.Start) - results[from-1].Line.Index
	}
	if to < len(results) {
		below = 1 + results[to].Line.Index - doc.LineAt(c.Sentence.End)
	}
	return above, below, to - from
}

// Places returns where the claim's phrase and its sentence stand in the mail, and its amount if it has one.
func (c *Claim) Places() (all []model.Place) {
	lists := []token.List{c.Phrase, c.Sentence.Tokens}
	if c.Amount != nil {
		lists = append(lists, c.Sentence.Tokens[c.Amount.from:c.Amount.to])
	}
	for _, l := range lists {
		part, from, to := c.page.Doc.Source(l[0].Start, l.Last().End)
		all = append(all, model.Place{Part: part, Start: from, End: to})
	}
	return all
}

// Reasons returns the signs that weighed most for or against a candidate.
func (c *Claim) Reasons(w *model.Weights) []model.Reason { return isClaim.Reasons(w, c) }
