package pair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A bearing is one of the places where words may tell a result from others.
type bearing int

const (
	before  bearing = iota // it, since the result before
	after                  // it, up to the next
	opening                // its line or sentence, before the first result
	column
	heading // the line just above its stretch
	prelude // all that stands between its stretch and the one before
	section // the last line above it that names a side
	bearings
)

var bearingNames = [bearings]string{"words before", "words after", "row", "column", "heading", "prelude", "section"}

// A site is where a result stands among the others. It is found from the results alone, whatever their layout.
type site struct {
	index int
	strip *strip
	nth   int // in the strip
	words [bearings]token.List
	keys  [bearings]string
	roles [bearings]gloss.Role
	// role is what the nearest words that name one make it, and turn how often that role has had its turn before.
	role gloss.Role
	turn int
	// twins are the indexes of the nearest results before and after it that are labelled alike, or -1.
	twins [2]int
}

// A strip is the results of one line, or of one sentence.
type strip struct {
	results []*Result
	stretch *stretch
	row     int // in the stretch
	shape   uint64
}

// A stretch is strips with no words between them.
type stretch struct {
	index            int
	strips           []*strip
	heading, prelude token.List
	section          token.List
}

// A chart is all of a mail's results at their sites.
type chart struct {
	page      *layout.Page
	results   []*Result
	stretches []*stretch
	roles     map[gloss.Role]int

	differences map[[2]string][2]token.List // by the keys of the two sides
}

const longestLabel = 16 // tokens

func survey(p *layout.Page, results []*Result) *chart {
	c := &chart{page: p, results: results, roles: map[gloss.Role]int{}, differences: map[[2]string][2]token.List{}}
	for i, r := range results {
		r.index = i
		if i > 0 && results[i-1].Around.At(0) == r.Around.At(0) {
			r.strip = results[i-1].strip
		} else {
			r.strip = c.newStrip(r)
		}
		r.nth, r.strip.results = len(r.strip.results), append(r.strip.results, r)
	}
	twins := map[string]*Result{}
	for i, r := range results {
		r.takeBearings()
		if i > 0 && results[i-1].role == r.role {
			r.turn = results[i-1].turn
		} else {
			r.turn, c.roles[r.role] = c.roles[r.role], c.roles[r.role]+1
		}
		key := strings.Join(r.keys[:prelude], "|")
		if r.twins = [2]int{-1, -1}; twins[key] != nil {
			r.twins[0], twins[key].twins[1] = twins[key].index, i
		}
		twins[key] = r
	}
	return c
}

// newStrip starts the strip of a result, and a stretch too if words stand between it and the last.
func (c *chart) newStrip(r *Result) *strip {
	const mostLines, mostTokens = 8, 80
	from := 0
	if r.index > 0 {
		last := c.results[r.index-1]
		from = max(last.Around.Last().End, last.End)
		if last.Block.Run != nil {
			from = max(from, last.Block.End)
		}
	}
	to := min(r.Start, r.Around.At(0).Start)
	if r.Block.Run != nil {
		to = min(to, r.Block.Start)
	}
	next, lines := &stretch{index: len(c.stretches)}, c.page.Doc.Lines
	for i, taken := c.page.Doc.LineAt(to), 0; i >= 0 && lines[i].End() > from && taken < mostLines; i-- {
		words := lines[i].Tokens.Within(from, to)
		if words.Words() == 0 {
			continue
		}
		if taken++; next.heading == nil {
			next.heading = tail(words, 2*longestLabel)
		}
		if next.section == nil && words.Has(vocab.Role) {
			next.section = tail(words, 2*longestLabel)
		}
		next.prelude = tail(slices.Concat(tail(words, mostTokens), next.prelude), mostTokens)
	}
	if n := len(c.stretches) - 1; n < 0 || len(next.prelude) > 0 || r.isApartFrom(c.results[r.index-1]) {
		if n >= 0 && next.section == nil {
			next.section = c.stretches[n].section
		}
		c.stretches = append(c.stretches, next)
	}
	in := c.stretches[len(c.stretches)-1]
	in.strips = append(in.strips, &strip{stretch: in, row: len(in.strips), shape: r.Around.Shape(true)})
	return in.strips[len(in.strips)-1]
}

func (r *Result) isApartFrom(last *Result) bool {
	return r.Block.Run != nil && r.Block != last.Block || r.Line.Index > last.Line.Index+2
}

func tail(l token.List, n int) token.List { return l.Clip(len(l)-n, len(l)) }

func (r *Result) takeBearings() {
	from, to, all := 0, len(r.Around), r.strip.results
	if r.nth > 0 {
		from = all[r.nth-1].Past
	}
	if r.nth+1 < len(all) {
		to = all[r.nth+1].At
	}
	in := r.strip.stretch
	r.words = [bearings]token.List{
		before: tail(r.Around.Clip(from, r.At), longestLabel), after: r.Around.Clip(r.Past, min(to, r.Past+longestLabel/2)),
		opening: tail(r.Around.Clip(0, all[0].At), longestLabel), heading: in.heading, prelude: in.prelude, section: in.section,
	}
	if !r.InProse {
		r.words[column] = r.Head.Clip(0, longestLabel)
	}
	if own := r.Labels; r.Block.Layout == layout.Table && own[len(own)-1].Place == layout.InColumn {
		r.words[column] = nil
		for _, l := range own {
			if l.Place == layout.InColumn {
				r.words[column] = slices.Concat(r.words[column], l.Words)
			}
		}
	}
	for b, words := range r.words {
		// Other figures tell nothing of this one.
		r.words[b] = words.Without(func(t *token.Token) bool { return t.Kind == token.Clock || t.Kind == token.Number && t.Step < 0.1 })
		r.keys[b], r.roles[b] = keyOf(r.words[b]), soleRole(r.words[b])
	}
	if t := r.strongest(); t != nil {
		r.role = t.role()
	}
	r.role = cmp.Or(r.role, r.roles[column], r.roles[before], r.roles[opening], r.roles[after], r.roles[heading], r.roles[section])
}

// soleRole returns the role that some words name, unless they stand over both sides.
func soleRole(l token.List) gloss.Role {
	if l.Has(vocab.Baseline) && l.Has(vocab.Candidate) && l.Any(func(t *token.Token) bool { return t.Gap == token.Wide || t.Is(vocab.Versus) }) {
		return ""
	}
	return gloss.RoleOf(l)
}

// only returns the tokens of a list that another lacks.
func only(l, other token.List) (out token.List) {
	for _, t := range l {
		if tells(t) && !other.Contains(t.Text) {
			out = append(out, t)
		}
	}
	return out
}

// tells reports whether a token could tell two labels apart, as the marks of HEAD~ and +patch do.
func tells(t *token.Token) bool {
	return t.Kind != token.Mark || t.In("+", "^", "<", ">") || t.Text == "~" && t.Glued()
}

func keyOf(l token.List) string {
	var key strings.Builder
	for _, t := range l {
		if tells(t) {
			key.WriteString(t.Text + " ")
		}
	}
	return key.String()
}
