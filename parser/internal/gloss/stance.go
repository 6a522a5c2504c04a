package gloss

import (
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var (
	supposing = vocab.Named("supposing")
	happened  = vocab.Named("happened")
	reporting = vocab.Named("reporting")
)

// Supposes reports whether the words of a sentence before position at make what stands there a hope, a plan or a condition.
func Supposes(l token.List, at int) bool {
	supposed, conditional := false, false
	for i := 0; i < at; i++ {
		switch n := l.Phrase(i, reporting); {
		case n > 0:
			i += n - 1
		case l.Closing(i) > 0 && l.Closing(i) <= at:
			i = l.Closing(i) - 1
		case l[i].In("but", ";", "however"), l[i].Text == "and" && l.At(i+1).In("that", "this") && !conditional, l[i].Of(happened) && !conditional && !l.At(i-1).In("to", "have", "be") && l.Phrase(i-1, supposing) == 0:
			supposed = false
		case l.At(i+1).Text == "=", l[i].Text == "if" && l.At(i+1).Text == "-" && l.At(i+1).Glued(): // dd's if=, an if-statement
		case l[i].Text == "if" && l.At(i+1).In("i", "we") && l[i:at].Contains("get", "see"):
			// "if I turn it off, I get" reports what happened
		case l.Phrase(i, supposing) > 0 && l[i].Written != "May":
			supposed, conditional = true, conditional || l[i].In("if", "unless", "suppose", "assume", "assuming", "imagine", "whether", "hope", "wish", "wonder", "suspect", "guess")
		}
	}
	return supposed
}
