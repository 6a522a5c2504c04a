package lines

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

func (b *builder) add(s stretch, part int) {
	b.doc.Lines = append(b.doc.Lines, Line{Start: b.text.Len(), Depth: s.depth, Part: part})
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
	b.text.WriteByte('\n')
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
	case r == '(':
		return "", size, false
	}
	plain, changed = lookAlikes[r]
	return plain, size, changed
}
