package claim

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Stance is how the writer stands to a claim.
type Stance string

// The stances.
const (
	Measured  Stance = "measured"
	Recalled  Stance = "measured at another time"
	Reported  Stance = "measured by someone else"
	Qualified Stance = "said to hold under a condition"
	Supposed  Stance = "hoped, feared or supposed"
	Asked     Stance = "asked"
	Withdrawn Stance = "denied or withdrawn"
)

// Asserts reports whether anyone is said to have measured the change.
func (s Stance) Asserts() bool { return s != Supposed && s != Asked && s != Withdrawn }

var (
	denying   = vocab.Named("denying")
	recalling = vocab.Named("recalling")
	citing    = vocab.Named("citing")
)

func stanceOf(l token.List, k core, clause int) Stance {
	before, mood := l[:k.from], gloss.MoodAt(l, k.from)
	qualified := mood == gloss.Consequent && k.amount != nil && !l.Contains("you", "your") && !gloss.Supposes(l[k.to:], len(l)-k.to)
	switch {
	case l.Clip(len(l)-2, len(l)).Contains("?") && !l.Clip(k.to, len(l)).Contains(",", "-", "--", ";"):
		return Asked
	case mood != gloss.Told && !qualified && (k.amount == nil || l.At(k.from-1).Text != "this"):
		return Supposed
	case l.Clip(k.to, k.to+5).Contains("would") && l[0].In("a", "an"), l[0].In("try", "tell", "let"):
		return Supposed
	case isDenied(before) || l[k.to:].Says(retracting) || isInQuotes(l, k) || k.amount != nil && denies(l.Clip(max(clause, k.from-3), k.from)):
		return Withdrawn
	case before.Says(citing) || l.Clip(k.to, k.to+3).Says(citing):
		return Reported
	case before.Says(recalling) || l.Clip(k.to, k.to+6).Says(recalling) && !l.Clip(k.to, k.to+6).Has(vocab.Than):
		return Recalled
	case qualified:
		return Qualified
	}
	return Measured
}

// isDenied reports whether the words before a phrase take it back. "Instead of" does so only up to its comma.
func isDenied(before token.List) bool {
	at := before.Seek(denying)
	if at >= 0 && before[at].In("instead of", "rather than") && before[at:].Contains(",") {
		return isDenied(before[at+before[at:].Find(","):])
	}
	return at >= 0
}

var retracting = vocab.Named("retracting")

// denies reports whether some words have a "not" that is the writer's, and not SQL's as in NOT EXISTS.
func denies(l token.List) bool {
	for i, t := range l {
		keyword := t.Written == "NOT" && slices.Contains([]string{"EXISTS", "IN", "NULL", "LIKE", "MATERIALIZED"}, l.At(i+1).Written)
		if t.Is(vocab.Negation) && !t.In("without", "no", "zero") && !keyword {
			return true
		}
	}
	return false
}

// isInQuotes reports whether the phrase stands between quotation marks.
func isInQuotes(l token.List, k core) bool {
	open := false
	for _, t := range l[:k.from] {
		open = open != (t.Text == `"`)
	}
	return open && l[k.to:].Contains(`"`)
}

var conceding = vocab.Named("conceding")

// Concedes reports whether any sentence speaks of a loss, or of rows that are unlike the rest.
func Concedes(p *layout.Page) bool {
	for _, para := range p.Paragraphs {
		for _, s := range para.Sentences {
			if s.Tokens.Has(vocab.Worse|vocab.Except) || s.Tokens.Says(conceding) {
				return true
			}
		}
	}
	return false
}
