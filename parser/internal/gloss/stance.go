package gloss

import (
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Mood is how a sentence offers what stands at some place in it.
type Mood uint8

// The moods.
const (
	Told       Mood = iota // as a fact
	Consequent             // as a fact that holds under a condition: "if the cache is cold, it is 10% slower"
	Supposed               // as a hope, a plan, or the condition itself
)

var (
	supposing = vocab.Named("supposing")
	happened  = vocab.Named("happened")
	reporting = vocab.Named("reporting")
)

// Supposes reports whether the words of a sentence before position at make what stands there anything but a plain fact.
func Supposes(l token.List, at int) bool { return MoodAt(l, at) != Told }

// MoodAt returns the mood that the words of a sentence before position at give to what stands there.
func MoodAt(l token.List, at int) Mood {
	mood, conditional, assumed := Told, false, false
	opened := -1 // the "if" that is the only reason to suppose
	for i := 0; i < at; i++ {
		switch n := l.Phrase(i, reporting); {
		case n > 0:
			i += n - 1
		case l.Closing(i) > 0 && l.Closing(i) <= at:
			i = l.Closing(i) - 1
		case l[i].In("but", ";", "however"), l[i].Text == "and" && l.At(i+1).In("that", "this") && !conditional, l[i].Of(happened) && !conditional && !l.At(i-1).In("to", "have", "be") && l.Phrase(i-1, supposing) == 0:
			mood, opened = Told, -1
		case l[i].Text == "," && l.At(i+1).Text == "i" && l.At(i+2).In("get", "got", "see", "saw", "measured") && !assumed:
			mood, opened = Told, -1
		case l[i].In(",", "then") && opened >= 0:
			// "if I turn it off, it drops" reports what happened.
			if mood = Consequent; l[opened+1].Text == "i" {
				mood = Told
			}
			opened = -1
		case l.At(i+1).Text == "=", l[i].Text == "if" && l.At(i+1).Text == "-" && l.At(i+1).Glued(): // dd's if=, an if-statement
		case l[i].Text == "if" && l.At(i+1).In("i", "we") && l[i:at].Contains("get", "see"):
		case i == 0 && l[0].Text == "to" && l.At(1).In("achieve", "get", "reach", "improve", "gain") && !l[:at].Contains(","):
			mood = Supposed
		case l.Phrase(i, supposing) > 0 && l[i].Written != "May":
			if opened = -1; l[i].Text == "if" && mood == Told {
				opened = i
			}
			assumed = assumed || l[i].In("suppose", "assume", "assuming", "imagine")
			mood, conditional = Supposed, conditional || assumed || l[i].In("if", "unless", "whether", "hope", "wish", "wonder", "suspect", "guess")
		}
	}
	return mood
}
