package outline

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var (
	headerNames   = vocab.Named("header-name")
	sqlVerbs      = vocab.Named("sql-verb")
	wrappers      = vocab.Named("command-wrapper")
	abbreviations = vocab.Named("abbreviation")
	openEnds      = vocab.Named("open-end")
)

// markByWords tells lines of figures and of settings from prose.
func (d *Doc) markByWords() {
	for i := range d.Lines {
		l := &d.Lines[i]
		if l.Genre != Prose || !l.Tokens.Any((*token.Token).Numeric) {
			continue
		}
		switch tokens := l.Unbulleted(); {
		case isAssignment(tokens):
			l.Genre = Settings
		case IsSetOut(l, d.runsInto(i)):
			l.Genre = Table
		}
	}
}

// runsInto reports whether the sentence of the line before line i is not finished.
func (d *Doc) runsInto(i int) bool {
	return i > 0 && d.isWrapped(i-1) && d.Lines[i-1].Tokens.Count(vocab.Function) >= 2
}

// isAssignment reports whether a line does nothing but give a setting a value.
func isAssignment(l token.List) bool {
	l = l.Trim("#", ";")
	if !vocab.IsSetting(l.At(0).Text) || !strings.Contains(l[0].Text, "_") {
		return false
	}
	q, ok := l.Quantity(l.Skip(1, "=", ":", "'"), false)
	return ok && (l.Skip(q.Next, "'") == len(l) || l[q.Next].Text == "#")
}

// IsSetOut reports whether a line's figures are set out, and are not part of a sentence.
// A line that a sentence runs into has to show it more clearly.
func IsSetOut(line *Line, runInto bool) bool {
	l := line.Unbulleted()
	function := l.Count(vocab.Function)
	switch {
	case strings.Count(line.Text, "|") > 0 && function <= 3, wideGaps(line.Text) > 0 && function <= 2 && !endsIn(line.Text, "."):
		return true
	case hasLabelledValue(l, runInto):
		return true
	}
	return function == 0 && !runInto && (!endsIn(line.Text, ".") || l.Words() <= 2)
}

// hasLabelledValue reports whether a line is a label, a separator and a value, with little after it.
func hasLabelledValue(l token.List, runInto bool) bool {
	for i, t := range l {
		if !t.In(":", "=", "=>", "->", "-->", "..") {
			continue
		}
		q, ok := l.Quantity(i+1, false)
		if !ok || q.Relative() {
			continue
		}
		label, tail := l[:i], outsideBrackets(l[q.Next:])
		short := label.Count(vocab.Function) <= 1 || !runInto && t.Text == ":" && label.Words() <= 16
		return short && tail.Count(vocab.Function) <= 1 && !(runInto && t.Text != ":")
	}
	return false
}

func outsideBrackets(l token.List) token.List {
	for i := range l {
		if l[i].Text == "(" || l[i].Text == "[" {
			return l[:i]
		}
	}
	return l
}
