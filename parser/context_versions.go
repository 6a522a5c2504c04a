package parser

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

func isTip(l token.List) bool {
	return slices.ContainsFunc(l, func(t token.Token) bool { return t.Text == "master" || t.Text == "head" })
}

// isRelease reports whether a name is just a release of PostgreSQL: 9.6, v15, PG 14, REL_16_STABLE.
func isRelease(l token.List) bool {
	v := version(l)
	return v != nil && v[0] >= 6 && v[0] <= 30 && (len(l) > 1 || l[0].Kind != token.Number || l[0].Step < 1) &&
		!slices.ContainsFunc(l, func(t token.Token) bool {
			return t.Kind == token.Word && !isVersion(t) && !vocab.ReleaseWord.Has(t.Text)
		})
}

func isVersion(t token.Token) bool {
	if t.Kind == token.Version {
		return true
	}
	prefix := strings.TrimRight(strings.TrimSuffix(t.Text, "_stable"), "0123456789._")
	return t.Kind == token.Word && token.HasDigit(t.Text) && slices.Contains([]string{"v", "pg", "rel", "postgres"}, prefix)
}

// version returns the numbers of the first version in a name, or nil.
func version(l token.List) []int {
	for i, t := range l {
		product := vocab.Product.Has(l.At(i - 1).Text)
		if !isVersion(t) && (t.Kind != token.Number || !product && (t.Step == 1 || len(l) > 3 || t.Value < 2 || l.Words() > 0)) {
			continue
		}
		var out []int
		for _, part := range strings.FieldsFunc(t.Text, func(c rune) bool { return c < '0' || c > '9' }) {
			n, _ := strconv.Atoi(part) // one too long to read sorts first
			out = append(out, n)
		}
		return out
	}
	return nil
}

func sameVersion(sides []*side) bool {
	return !slices.ContainsFunc(sides, func(s *side) bool { return !slices.Equal(version(s.words), version(sides[0].words)) })
}

func oldest(sides []*side) *side {
	if len(sides) == 0 {
		return nil
	}
	return slices.MinFunc(sides, func(a, b *side) int { return slices.Compare(version(a.words), version(b.words)) })
}
