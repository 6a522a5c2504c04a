package model

import (
	"math"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A Feature is a named function that reads signs off an example.
type Feature[T any] struct {
	Name string
	read func(T, *Signs)
}

// A Sign is one thing that a feature saw. One that it did not see has the value 0.
type Sign struct {
	Feature, Word string
	Value         float32
}

// Signs takes what features see: by name for the trainer, and otherwise by a forest's columns.
type Signs struct {
	feature string
	named   []Sign

	columns *columns // of the feature
	values  []float32
}

// Set gives one of a feature's signs a value.
func (s *Signs) Set(word string, value float64) {
	switch {
	case value == 0 || math.IsNaN(value) || math.IsInf(value, 0):
	case s.named != nil:
		s.named = append(s.named, Sign{s.feature, word, float32(value)})
	case word == "" && s.columns.plain >= 0:
		s.values[s.columns.plain] = float32(value)
	default:
		if column, used := s.columns.byWord[word]; used {
			s.values[column] = float32(value)
		}
	}
}

// Flag sets a sign if it holds.
func (s *Signs) Flag(word string, holds bool) {
	if holds {
		s.Set(word, 1)
	}
}

// Words sets a sign for each token, and for each word list that one is in.
func (s *Signs) Words(l token.List) {
	var lists vocab.Lists
	for i, t := range l {
		lists.Add(t.Lists())
		if inAddress := l.At(i+1).Text == "@" || l.At(i-1).Text == "@"; !inAddress {
			s.Set(spelling(t), 1)
		}
	}
	s.Lists(lists)
}

// Lists sets a sign for each of some word lists.
func (s *Signs) Lists(lists vocab.Lists) {
	for list := range lists.All {
		if s.named != nil {
			s.Set(list.String(), 1)
		} else if column := s.columns.byList[list]; column >= 0 {
			s.values[column] = 1
		}
	}
}

// spelling returns the sign of a token. Of a number, and of a word that may be a name, it is only the shape.
func spelling(t *token.Token) string {
	switch {
	case t.Kind == token.Number && t.Step < 1:
		return "(decimal)"
	case t.Kind == token.Number:
		return "(whole)"
	case t.Kind == token.Clock:
		return "(clock)"
	case t.Kind == token.Version:
		return "(digits)"
	case t.Kind == token.Mark || t.Class != 0 || t.Unit != nil:
		return t.Text
	case token.HasDigit(t.Text) && len(t.Text) > 3:
		return "(word with digits)"
	case strings.Contains(t.Text, "_"):
		return "(identifier)"
	case t.Written != t.Text:
		return "(capitalised)"
	}
	return t.Text
}

// Many returns a feature that sets its own signs.
func Many[T any](name string, read func(T, *Signs)) Feature[T] { return Feature[T]{name, read} }

// Flag returns a feature that holds or does not.
func Flag[T any](name string, holds func(T) bool) Feature[T] {
	return Many(name, func(x T, s *Signs) { s.Flag("", holds(x)) })
}

// Number returns a feature that has a size.
func Number[T any, N int | float64](name string, size func(T) N) Feature[T] {
	return Many(name, func(x T, s *Signs) { s.Set("", float64(size(x))) })
}

// Class returns a feature that is one of some names, or none.
func Class[T any, S ~string](name string, class func(T) S) Feature[T] {
	return Many(name, func(x T, s *Signs) {
		if c := string(class(x)); c != "" {
			s.Set(c, 1)
		}
	})
}

// Words returns a feature that is some words, and the lists that they are in.
func Words[T any](name string, words func(T) token.List) Feature[T] {
	return Many(name, func(x T, s *Signs) { s.Words(words(x)) })
}

// Lists returns a feature that is only the lists that some words are in.
func Lists[T any](name string, lists func(T) vocab.Lists) Feature[T] {
	return Many(name, func(x T, s *Signs) { s.Lists(lists(x)) })
}

// Of returns the features of one part of an example as features of the whole.
func Of[T, Part any](prefix string, part func(T) Part, features []Feature[Part]) []Feature[T] {
	out := make([]Feature[T], len(features))
	for i, f := range features {
		out[i] = Many(prefix+f.Name, func(x T, s *Signs) { f.read(part(x), s) })
	}
	return out
}
