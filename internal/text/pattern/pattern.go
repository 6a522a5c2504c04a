// Package pattern is package regexp for expressions that are tried on much text and seldom match.
//
// A [Pattern] first looks for some words of which every match has one, which is many times cheaper than matching.
package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Pattern is a regular expression. It is compiled when first used, so that a command pays only for those that it needs.
type Pattern struct {
	regexp  func() *regexp.Regexp
	needles func() []string // in lower case; none if a match needs no word
}

// MustCompile is like [regexp.MustCompile], but a bad expression panics only when it is first used.
func MustCompile(expr string) *Pattern {
	return &Pattern{
		sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) }),
		sync.OnceValue(func() []string {
			if tree, err := syntax.Parse(expr, syntax.Perl); err == nil && !startsAnchored(tree) {
				return needed(tree)
			}
			return nil
		}),
	}
}

// startsAnchored reports whether an expression fails at the first character anyway.
func startsAnchored(re *syntax.Regexp) bool {
	return re.Op == syntax.OpBeginText || re.Op == syntax.OpConcat && startsAnchored(re.Sub[0])
}

// needed returns words of which each match has one, or nil.
func needed(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpLiteral:
		if word := string(re.Rune); isASCII(word) {
			return []string{strings.ToLower(word)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needed(re.Sub[0])
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			words := needed(sub)
			if words == nil {
				return nil
			}
			all = append(all, words...)
		}
		return all
	case syntax.OpConcat:
		var best []string
		for _, sub := range re.Sub {
			if words := needed(sub); shortest(words) > shortest(best) {
				best = words
			}
		}
		return best
	}
	return nil
}

func shortest(words []string) int {
	if words == nil {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// on returns the expression to try on a text: one that fails at once, if the text lacks the words.
func (p *Pattern) on(s string) *regexp.Regexp {
	needles := p.needles()
	if needles == nil || strings.Contains(s, "ſ") { // it folds to s, and has no lower case
		return p.regexp()
	}
	if s = strings.ToLower(s); slices.ContainsFunc(needles, func(word string) bool { return strings.Contains(s, word) }) {
		return p.regexp()
	}
	return never
}

var never = regexp.MustCompile(`^[^\x00-\x{10FFFF}]`)

// MatchString is [regexp.Regexp.MatchString].
func (p *Pattern) MatchString(s string) bool { return p.on(s).MatchString(s) }

// FindString is [regexp.Regexp.FindString].
func (p *Pattern) FindString(s string) string { return p.on(s).FindString(s) }

// FindStringIndex is [regexp.Regexp.FindStringIndex].
func (p *Pattern) FindStringIndex(s string) []int { return p.on(s).FindStringIndex(s) }

// FindStringSubmatch is [regexp.Regexp.FindStringSubmatch].
func (p *Pattern) FindStringSubmatch(s string) []string { return p.on(s).FindStringSubmatch(s) }

// FindStringSubmatchIndex is [regexp.Regexp.FindStringSubmatchIndex].
func (p *Pattern) FindStringSubmatchIndex(s string) []int { return p.on(s).FindStringSubmatchIndex(s) }

// FindAllString is [regexp.Regexp.FindAllString].
func (p *Pattern) FindAllString(s string, n int) []string { return p.on(s).FindAllString(s, n) }

// FindAllStringIndex is [regexp.Regexp.FindAllStringIndex].
func (p *Pattern) FindAllStringIndex(s string, n int) [][]int {
	return p.on(s).FindAllStringIndex(s, n)
}

// FindAllStringSubmatch is [regexp.Regexp.FindAllStringSubmatch].
func (p *Pattern) FindAllStringSubmatch(s string, n int) [][]string {
	return p.on(s).FindAllStringSubmatch(s, n)
}

// FindAllStringSubmatchIndex is [regexp.Regexp.FindAllStringSubmatchIndex].
func (p *Pattern) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return p.on(s).FindAllStringSubmatchIndex(s, n)
}

// ReplaceAllString is [regexp.Regexp.ReplaceAllString].
func (p *Pattern) ReplaceAllString(s, with string) string { return p.on(s).ReplaceAllString(s, with) }

// ReplaceAllStringFunc is [regexp.Regexp.ReplaceAllStringFunc].
func (p *Pattern) ReplaceAllStringFunc(s string, with func(string) string) string {
	return p.on(s).ReplaceAllStringFunc(s, with)
}
