package gloss

import (
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var (
	products        = vocab.Named("product")
	releaseWords    = vocab.Named("release-word")
	versionPrefixes = vocab.Named("version-prefix")
)

// IsVersion reports whether a token is a version by its own spelling: 9.6.3, v5.8, PG14.
func IsVersion(t *token.Token) bool {
	if t.Kind == token.Version {
		return strings.Contains(t.Text, ".") && !strings.Contains(t.Text, ":") || IsPatchNumber(t)
	}
	prefix := strings.TrimRight(strings.TrimSuffix(t.Text, "_stable"), "0123456789._")
	return t.Kind == token.Word && token.HasDigit(t.Text) && versionPrefixes.Has(prefix)
}

// versionAt reports whether the token at i is a version, by its spelling or by the product before it.
func versionAt(l token.List, i int) bool {
	t := l[i]
	if t.Kind != token.Number {
		return IsVersion(t)
	}
	suffixed := l.At(i+1).Text == "-" && l.At(i+1).Glued() && l.At(i+2).Kind == token.Word && t.Step < 1
	return l.At(i-1).Of(products) || l.At(i+1).Of(products) && t.Step < 1 || suffixed
}

// Version returns the numbers of the first version in a name, or nil.
func Version(l token.List) []int {
	for i, t := range l {
		alone := t.Kind == token.Number && t.Step < 1 && t.Value >= 2 && len(l) <= 3 && l.Words() == 0
		if !versionAt(l, i) && !alone {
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

// IsRelease reports whether a name is just a release of PostgreSQL: 9.6, v15, PG 14, REL_16_STABLE.
func IsRelease(l token.List) bool {
	v := Version(l)
	other := func(t *token.Token) bool { return t.Kind == token.Word && !IsVersion(t) && !t.Of(releaseWords) }
	return v != nil && v[0] >= 6 && v[0] <= 30 && !l.Any(other)
}
