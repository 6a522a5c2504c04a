package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// lookAlikes maps typographic characters to the plain ones that the later stages know.
var lookAlikes = map[rune]string{
	'‐': "-", '‑': "-", '‒': "-", '–': "-", '−': "-", '₋': "-", '—': "--", '─': "-", '━': "-", '═': "=",
	'‘': "'", '’': "'", '“': `"`, '”': `"`, '×': "x", 'µ': "u", 'μ': "u", '≈': "~", '∼': "~", '～': "~",
	'→': "->", '⇒': "=>", '（': "(", '）': ")", '：': ":", '，': ",", '％': "%", '•': "*", '…': "...",
	'│': "|", '┃': "|", '║': "|", '｜': "|", '┼': "+", '├': "+", '┤': "+", '┬': "+", '┴': "+",
	'┌': "+", '┐': "+", '└': "+", '┘': "+", '\u200b': "", '\ufeff': "", '\u00ad': "",
}

type builder struct {
	doc  *Doc
	text strings.Builder
}

// clean returns the lines of some texts, with nothing yet known of them.
func clean(parts []string) *Doc {
	size := 0
	for _, p := range parts {
		size += len(p) + 2
	}
	d := spare.Get().(*Doc)
	d.Voices = []Voice{{}}
	b := builder{doc: d}
	b.text.Grow(size)
	for part, text := range parts {
		all := unstack(stretches(text))
		for i := 0; i < len(all); i++ {
			d.Lines = append(d.Lines, Line{Start: b.text.Len(), Depth: all[i].depth, Part: part})
			for b.add(all[i]); breaksInCell(all, i); b.add(all[i]) {
				b.text.WriteByte(' ')
				i++
			}
			if isWrappedRow(all, i) {
				b.text.WriteString("  ")
				i++
				b.add(all[i])
			}
			b.text.WriteByte('\n')
		}
		d.Lines = append(d.Lines, Line{Start: b.text.Len(), Part: part})
		b.anchor(len(text))
		b.text.WriteByte('\n')
	}
	d.Text = b.text.String()
	for i, end := len(d.Lines)-1, len(d.Text); i >= 0; i-- {
		l := &d.Lines[i]
		l.Text, end = strings.TrimRight(d.Text[l.Start:end], " \t\n"), l.Start
	}
	return d
}

func (b *builder) add(s stretch) {
	b.anchor(s.source)
	copied := 0
	for i := 0; i < len(s.text); {
		if c := s.text[i]; c >= ' ' && c < utf8.RuneSelf && c != '(' || c == '\t' {
			i++
			continue
		}
		plain, size, changed := substitute(s.text, i)
		if changed {
			b.text.WriteString(s.text[copied:i])
			b.text.WriteString(plain)
			copied = i + size
			b.anchor(s.source + copied)
		}
		i += size
	}
	b.text.WriteString(s.text[copied:])
}

func (b *builder) anchor(source int) {
	b.doc.anchors = append(b.doc.anchors, anchor{b.text.Len(), source})
}

// substitute returns what stands for the character at i, and that character's size.
func substitute(s string, i int) (plain string, size int, changed bool) {
	r, size := utf8.DecodeRuneInString(s[i:])
	switch {
	case strings.HasPrefix(s[i:], "(at)") && i > 0 && s[i-1] != ' ': // the archive masks every word with an @
		return "@", len("(at)"), true
	case strings.HasPrefix(s[i:], "(dot)") && i > 0 && s[i-1] != ' ':
		return ".", len("(dot)"), true
	case r < ' ' || unicode.IsSpace(r):
		return " ", size, true
	case r == utf8.RuneError && isSpreadAfter(s[i+size:]): // a ± that lost its character set
		return "±", size, true
	case r == '(':
		return "", size, false
	}
	plain, changed = lookAlikes[r]
	return plain, size, changed
}

func isSpreadAfter(rest string) bool {
	number := strings.TrimLeft(rest[:min(len(rest), 6)], " ")
	return strings.HasPrefix(strings.TrimLeft(number, "0123456789"), "%") && number[0] != '%'
}
