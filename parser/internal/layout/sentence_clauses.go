package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// labelClauses gives each figure the sentence and the clause that it stands in as its labels.
func labelClauses(l token.List, figures []*Figure, clauses *Axis) {
	whole := new(Axis).add(InClause, l, &gloss.Gloss{Config: gloss.CountsIn(l).Certain()})
	if labelRespectively(l, figures, whole) {
		return
	}
	cuts := []int{0}
	for i, f := range figures[1:] {
		cuts = append(cuts, clauseBreak(l, figures[i], f))
	}
	cuts = append(cuts, len(l))
	var last *Label
	label := func(j int, axis *Axis, side Side) {
		clause := l[cuts[j]:cuts[j+1]]
		if listed := j > 0 && side == 0 && clause.Words() <= 2 && l[figures[j-1].Next:figures[j].First].Count(vocab.Role) == 0 && len(clause.Without(isListPart)) == 0; !listed {
			last = axis.add(InClause, clause, gloss.OfClause(clause, figures[j].First-cuts[j], figures[j].Next-cuts[j]))
			last.Side = side
		}
		figures[j].Labels = []*Label{whole, last}
	}
	for i := 0; i < len(figures); i++ {
		if left, right := sides(l, figures, i); left != 0 {
			pair := &Axis{Closed: true}
			label(i, pair, left)
			i++
			label(i, pair, right)
		} else {
			label(i, clauses, 0)
		}
	}
	// What stands where the other figure has "on master" names a variant too.
	if len(figures) == 2 && figures[0].Unit == figures[1].Unit {
		a, b := figures[0].Labels[1], figures[1].Labels[1]
		if a.Form == gloss.Side && b.Name.At(0).Start > figures[1].Start {
			b.Swept = false
		}
	}
}

// isListPart reports whether a token may stand in a list of repeats.
func isListPart(t *token.Token) bool { return t.Kind != token.Word || t.Unit != nil || t.Text == "and" }

// sides reports how figures i and i+1 are set against each other, if they are.
func sides(l token.List, figures []*Figure, i int) (Side, Side) {
	if i+1 == len(figures) || figures[i].Unit.Class != figures[i+1].Unit.Class {
		return 0, 0
	}
	a, b := l.At(Lead(l, figures[i])), l.At(Lead(l, figures[i+1]))
	between := l[figures[i].Next:figures[i+1].First]
	switch {
	case isFrom(a) && b.In("to", "up to") || b.In("->", "=>", "-->") || b.Text == "to" && (len(between) == 1 && a.Text == "(" || (between.Has(vocab.Down|vocab.Up) || between[0].In("goes", "went")) && len(between) < 8):
		return From, To
	case b.Text == "from" && a.Text == "to" || isFrom(b) && (b.Text != "from" || len(between) <= 3) || between.Contains("instead of", "rather than") || b.Text == "was" && between.Contains("("):
		return To, From
	case between.Has(vocab.Versus), len(between) <= 3 && strings.HasSuffix(between.Last().Text, "than"):
		return Left, Right
	}
	return 0, 0
}

// clauseBreak returns where the words between two figures stop speaking of the first.
func clauseBreak(l token.List, a, b *Figure) int {
	between := l[a.Next:b.First]
	for _, breaks := range []func(*token.Token) bool{
		func(t *token.Token) bool { return t.Is(vocab.Versus|vocab.Contrast) || t.Text == ";" },
		func(t *token.Token) bool { return t.In("and", "->", "=>") },
		func(t *token.Token) bool { return t.In("to", "up to") && l.At(Lead(l, b)).Start == t.Start },
		func(t *token.Token) bool { return t.Text == "," },
	} {
		if i := slices.IndexFunc(between, breaks); i >= 0 {
			return a.Next + i
		}
	}
	if named := gloss.VariantPhrase(l[:a.First]); named != nil && gloss.VariantPhrase(l[b.Next:]) == nil {
		return a.Next // the names stand before their figures
	}
	return b.First
}

// labelRespectively pairs a list of figures with the list of names in the same sentence.
func labelRespectively(l token.List, figures []*Figure, whole *Label) bool {
	if !l.Contains("respectively") || len(figures) < 2 {
		return false
	}
	first, last := figures[0], figures[len(figures)-1]
	for and, t := range l {
		if t.Text != "and" || and > first.First && and < last.Next {
			continue
		}
		names := listAround(l, and, len(figures), first.First, last.Next-1)
		if names == nil {
			continue
		}
		axis := &Axis{}
		for i, f := range figures {
			g := gloss.OfLabel(names[i])
			if end := names[len(names)-1]; end[0].Kind == token.Number && len(end) > 1 && len(names[i]) == 1 {
				g = gloss.OfCell(end[1:2], names[i]) // "1, 8 and 32 clients"
			}
			f.Labels = []*Label{whole, axis.add(OnLine, names[i], g)}
		}
		return true
	}
	return false
}

// listAround returns the n items of the list whose "and" is at a position, or nil. No item reaches the stops.
func listAround(l token.List, and, n int, stops ...int) []token.List {
	item := func(from, step int) (name token.List, next int) {
		at := from
		for ; l.At(at).Kind != 0 && !l[at].In(",", ":", ".", "respectively") && !slices.Contains(stops, at); at += step {
			if at != from && l[at].Is(vocab.Function|vocab.Measured|vocab.Preposition) && !l[at].Is(vocab.Role|vocab.State) {
				break
			}
		}
		if step > 0 {
			return l.Clip(from, at), at
		}
		return l.Clip(at+1, from+1), at
	}
	last, _ := item(and+1, 1)
	names := []token.List{last}
	for at := and; len(names) < n && at > 0 && (at == and || l[at].Text == ","); {
		if l.At(at-1).Text == "," {
			at--
		}
		var name token.List
		name, at = item(at-1, -1)
		names = append([]token.List{name}, names...)
	}
	if len(names) < n || slices.ContainsFunc(names, func(name token.List) bool { return len(name) == 0 }) {
		return nil
	}
	return names
}
