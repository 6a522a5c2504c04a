package gloss

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Role is a variant's part in a comparison.
type Role string

// The roles.
const (
	Baseline  Role = "baseline"
	Candidate Role = "candidate"
)

var (
	absence  = vocab.Named("absence")
	temporal = vocab.Named("temporal")
)

// RoleOf returns the role that a name's own words give it.
func RoleOf(l token.List) Role {
	if open := l.Find("("); open > 0 && (l[:open].Has(vocab.State|vocab.Role) || len(l)-open > 5) {
		l = l[:open] // what stands in brackets is detail
	}
	candidate := -1
	for i := range l {
		if namesRole(l, i, vocab.Candidate) && (candidate < 0 || l[candidate].Of(temporal)) {
			candidate = i
		}
	}
	baseline := -1
	for i := range l {
		if baseline < 0 && namesRole(l, i, vocab.Baseline) {
			baseline = i
		}
	}
	switch {
	case candidate > 0 && l.Clip(candidate-4, candidate).Any(func(t *token.Token) bool { return t.Of(absence) }):
		return Baseline // "without the foo patch"
	case candidate >= 0 && baseline >= 0 && l[candidate].Of(temporal) && !l[baseline].Of(temporal) && l[candidate].Text != "after":
		return Baseline // "master now"
	case candidate >= 0 && (baseline != 0 || l[0].Text != "before"):
		return Candidate
	case baseline >= 0:
		return Baseline
	case l.Any(IsPatchNumber), l.At(0).Text == "+" && l.At(1).Kind == token.Word:
		return Candidate
	}
	return ""
}

// namesRole reports whether the word at i is in a list of roles, and is not a piece of a path or an option.
func namesRole(l token.List, i int, role vocab.Class) bool {
	inPath := l[i].Glued() && l.At(i-1).In("/", ".") && l.At(i+1).In("/", ".")
	called := l[i].Text == "main" && (l.At(i+1).Text == "(" && l.At(i+1).Glued() || l.At(i-2).Text == ".")
	// "before mounting" says when something was done.
	when := i > 1 && l[i].In("before", "after") && l.At(i+1).Kind == token.Word && l.At(i+1).Class&^vocab.Function == 0 && !l[i:].Says(changeNouns) && !l[i+1:].Has(vocab.Role)
	return l[i].Is(role) && !inPath && !called && !when && l.At(i+1).Text != "'s"
}

// IsPatchNumber reports whether t is 0002 or v3. From v9 on it is more likely a release.
func IsPatchNumber(t *token.Token) bool {
	if t.Kind == token.Version {
		return len(t.Text) == 4 && strings.HasPrefix(t.Text, "00")
	}
	return len(t.Text) == 2 && t.Text[0] == 'v' && t.Text[1] >= '1' && t.Text[1] < '9'
}

var (
	decoration = []string{"*", "#", "=", ":", ",", ";", "/", "`", `"`, "'", "_", "~", "|", ".", "..", ">", "<", "@", "--", "->", "=>", "-->", "==>"}
	leaders    = vocab.Named("name-leader")
	trailers   = vocab.Named("name-trailer")
)

// Tidy returns a name without the marks, numbering and little words at its ends.
func Tidy(l token.List) token.List {
	l = withoutEmptyBrackets(l)
	for size := -1; size != len(l); {
		size, l = len(l), l.Trim(decoration...)
		first, second := l.At(0), l.At(1)
		numbered := (first.Whole() && first.Value < 100 || len(first.Text) == 1) && second.In(".", ")") && len(l) > 2 && !l[2].Glued()
		switch {
		case len(l) < 2:
		case numbered:
			l = l[2:]
		case l.Closing(0) == len(l):
			l = l[1 : len(l)-1]
		case first.Of(leaders), first.Text == "-" && !(second.Glued() && second.Kind == token.Word && len(second.Text) <= 2):
			l = l[1:]
		case l.Last().Of(trailers) && l.Last().Written == l.Last().Text, l.Last().In("-", "("):
			l = l[:len(l)-1]
		}
	}
	if len(l) == 1 && l[0].Kind == token.Mark && l[0].Text != "+" {
		return nil
	}
	return l
}

func withoutEmptyBrackets(l token.List) token.List {
	var out token.List
	for i := 0; i < len(l); i++ {
		if end := l.Closing(i); end > 0 && !l[i:end].Any(func(t *token.Token) bool { return t.Kind != token.Mark || t.Text == "*" }) {
			i = end - 1
		} else {
			out = append(out, l[i])
		}
	}
	return out
}

func (g *Gloss) setName(l token.List) {
	g.Name = Tidy(l)
	g.Key = KeyOf(g.Name)
}

// KeyOf spells a name one way, whatever its case, spacing and punctuation.
func KeyOf(name token.List) string {
	var key strings.Builder
	for _, t := range name {
		if t.Kind == token.Mark && !t.In("+", "^", "<", ">") {
			continue
		}
		if key.Len() > 0 {
			key.WriteByte(' ')
		}
		key.WriteString(t.Text)
	}
	return key.String()
}

// Renamed returns a copy of the gloss with another name.
func (g *Gloss) Renamed(name token.List) *Gloss {
	out := *g
	out.Form, out.Varied = Other, false
	out.setName(name)
	out.classify()
	return &out
}
