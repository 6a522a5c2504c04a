package pair

import (
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A legend is what one writer's prose says that short codes stand for.
type legend struct {
	codes    map[string]string // "L" to "lazy-vxid"
	number   string            // what a code's number counts: "clients"
	baseline string            // the writer's word for it
	bare     string            // the variant of a code with no letters
}

// legends reads a page's legends when the first code is met.
type legends struct {
	page    *layout.Page
	byVoice map[int]*legend
}

var (
	code     = regexp.MustCompile(`^(\d*)[-_ ]?\(?([A-Z]{0,4}|[a-z])\)?:?$`)
	numbered = regexp.MustCompile(`^([a-zA-Z][a-zA-Z_-]*)[._-]([1-9]\d*):?$`) // as a script names a file: master.32
)

// decode spells a label such as 08LS out by the legend, and returns what any other says as it is.
func (all *legends) decode(l *layout.Label, voice int) *gloss.Gloss {
	if len(l.Words) == 0 || len(l.Words) > 6 || l.Words.Last().End-l.Start > 40 || len(l.Axis.Head) > 0 && l.Words.Any((*token.Token).Numeric) {
		return l.Gloss
	}
	text := l.Words.String()
	if m := numbered.FindStringSubmatch(text); m != nil && all.of(voice).number != "" {
		return gloss.OfLabel(token.Of(all.of(voice).number + "=" + m[2] + " " + m[1]))
	}
	m := code.FindStringSubmatch(text)
	if m == nil || len(m[2]) > 2 && m[1] == "" { // three capitals are a name
		return l.Gloss
	}
	key, number, letters := all.of(voice), strings.TrimLeft(m[1], "0"), m[2]
	switch name := key.spell(letters); {
	case number != "" && key.number != "" && (name != "" || letters == ""):
		return gloss.OfLabel(token.Of(key.number + "=" + number + " " + name))
	case number == "" && name != "" && letters != "":
		return l.Renamed(token.Of(name))
	}
	return l.Gloss
}

func (k *legend) spell(letters string) string {
	if letters == "" {
		return k.bare
	}
	var parts []string
	for _, c := range letters {
		if k.codes[string(c)] == "" {
			return k.codes[letters]
		}
		parts = append(parts, k.codes[string(c)])
	}
	return strings.Join(parts, " + ")
}

func (all *legends) of(voice int) *legend {
	if all.byVoice == nil {
		all.byVoice = map[int]*legend{}
		for _, para := range all.page.Paragraphs {
			for _, s := range para.Sentences {
				all.of(para.Voice).learn(s.Tokens)
			}
		}
	}
	if all.byVoice[voice] == nil {
		all.byVoice[voice] = &legend{codes: map[string]string{}}
	}
	return all.byVoice[voice]
}

var (
	codeNouns = vocab.Named("code-noun")
	temporal  = vocab.Named("temporal")
)

func (k *legend) learn(l token.List) {
	for i, t := range l {
		next := l.At(i + 1)
		isCode := t.Kind == token.Word && len(t.Written) <= 4 && (t.Written == strings.ToUpper(t.Written) && t.Written != "I" || len(t.Text) == 1 && next.Text == ")")
		switch {
		case t.Is(vocab.Baseline) && gloss.MentionsRole(l, i) && !t.Of(temporal):
			k.baseline = t.Written
		case t.In("number", "numbers", "prefix"):
			verb := i + 1
			if next.Text == "in" { // "the number in the name is"
				verb += 3
			}
			if at := l.Clip(verb, verb+5).Index(vocab.Count); at >= 0 && l.At(verb).In("is", "are") {
				k.number = l[verb+at].Text
			}
		case t.Text == "no" && next.Of(codeNouns), t.Text == "unmarked":
			if k.bare = k.baseline; k.bare == "" {
				k.bare = "baseline"
			}
		case isCode && k.codes[t.Written] == "" && (next.In(":", "=", "is", "are", "means", ")") || next.Text == "-" && !next.Glued()):
			k.codes[t.Written] = definition(l[i+2:])
		}
	}
}

// definition returns the name that a legend's entry starts with.
func definition(l token.List) string {
	const longest = 10
	start := l.Skip(0, "with", "the", "for")
	end := start
	for end < len(l) && end < start+longest && !l[end].In(",", ";", ".", "(", "and") {
		end++
	}
	if end-start > 1 && l[end-1].Text == "patch" {
		end--
	}
	return l[start:end].String()
}
