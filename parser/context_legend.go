package parser

import (
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A legend is what one writer's prose says that short codes stand for.
type legend struct {
	codes  map[string]string // "L" to "lazy-vxid"
	number string            // what a code's number counts, as a key: "clients"
	bare   string            // the variant of a code with no letters
}

var code = regexp.MustCompile(`^(\d*)[-_ ]?\(?([A-Z]{0,4}|[a-z])\)?:?$`)

// numbered is a name as a script gives it to a file: master.32
var numbered = regexp.MustCompile(`^([a-zA-Z][a-zA-Z_-]*)[._-]([1-9]\d*):?$`)

// decode spells a label such as 08LS out by the legend, and returns any other as it is.
func (r *reading) decode(l *layout.Label) (string, bool) {
	if m := numbered.FindStringSubmatch(l.Text); m != nil && l.Head == "" {
		if key := r.legend(r.doc.Lines[r.doc.LineAt(l.Start)].Voice); key.number != "" {
			return key.number + "=" + m[2] + " " + m[1], true
		}
	}
	if len(l.Text) > 10 || l.Head != "" && token.HasDigit(l.Text) {
		return l.Text, false
	}
	m := code.FindStringSubmatch(l.Text)
	if m == nil || len(m[2]) > 2 && m[1] == "" { // three capitals are a name
		return l.Text, false
	}
	key, number, letters := r.legend(r.doc.Lines[r.doc.LineAt(l.Start)].Voice), strings.TrimLeft(m[1], "0"), m[2]
	name := key.codes[letters]
	if letters == "" {
		name = key.bare
	} else if parts := key.spell(letters); parts != nil {
		name = strings.Join(parts, " + ")
	}
	switch {
	case number != "" && key.number != "" && (name != "" || letters == ""):
		return key.number + "=" + number + " " + name, true
	case number == "" && name != "" && letters != "":
		return name, true
	}
	return l.Text, false
}

func (k *legend) spell(letters string) []string {
	var parts []string
	for _, c := range letters {
		if k.codes[string(c)] == "" {
			return nil
		}
		parts = append(parts, k.codes[string(c)])
	}
	return parts
}

func (r *reading) legend(voice int) *legend {
	if r.legends == nil {
		r.legends = map[int]*legend{}
		for _, p := range r.paragraphs() {
			if r.legends[p.Voice] == nil {
				r.legends[p.Voice] = &legend{codes: map[string]string{}}
			}
			for _, s := range p.sentences(r) {
				r.legends[p.Voice].learn(r.doc.Text, s.terms)
			}
		}
	}
	if k := r.legends[voice]; k != nil {
		return k
	}
	return &legend{}
}

func (k *legend) learn(text string, l token.List) {
	for i, t := range l {
		written, next := text[t.Start:t.End], l.At(i+1)
		switch {
		case t.Is(vocab.Baseline) && k.bare == "" && !t.Is(vocab.Function|vocab.Elsewhere) && len(t.Text) > 3:
			k.codes[""] = written
		case t.Text == "number" || t.Text == "numbers" || t.Text == "prefix":
			verb := i + 1
			if next.Text == "in" { // "the number in the name is"
				verb += 3
			}
			if at := l.Clip(verb, verb+5).Index(vocab.Clients | vocab.Threads | vocab.Scale); at >= 0 && l.At(verb).In("is", "are") {
				k.number = l[verb+at].Text
			}
		case t.Text == "no" && vocab.CodeNoun.Has(next.Text), t.Text == "unmarked":
			if k.bare = k.codes[""]; k.bare == "" {
				k.bare = "baseline"
			}
		case t.Kind == token.Word && len(written) <= 4 && (written == strings.ToUpper(written) && written != "I" || len(written) == 1 && next.Text == ")"):
			if next.In(":", "=", "is", "are", "means", ")", "-") && (next.Text != "-" || !next.Glued) && k.codes[written] == "" {
				k.codes[written] = definition(text, l[i+2:])
			}
		}
	}
}

// definition returns the name that a legend's entry starts with.
func definition(text string, l token.List) string {
	start := skipAll(l, 0, "with", "the", "for")
	end := start
	for end < len(l) && end < start+10 && !l[end].In(",", ";", ".", "(", "and") {
		end++
	}
	if end-start > 1 && l[end-1].Text == "patch" {
		end--
	}
	if end == start {
		return ""
	}
	return strings.Join(strings.Fields(text[l[start].Start:l[end-1].End]), " ")
}
