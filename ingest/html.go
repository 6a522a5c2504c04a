package ingest

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// htmlText renders HTML as mail text: quotes get their marks and tables their pipes.
// It also returns the rows of the tables that hold figures. It uses the tokenizer, since a tree limits nesting.
func htmlText(source []byte, charset string) (text string, figures grid) {
	r := &renderer{textWriter: &textWriter{}, room: allowance(tableGrowth + 4*len(source))}
	for z := html.NewTokenizer(strings.NewReader(toUTF8(source, charset))); ; {
		switch z.Next() {
		case html.ErrorToken:
			for r.tooDeep = 0; len(r.open) > 0; {
				r.end(atom.Table)
			}
			r.endLine()
			return tidy(r.String()), r.figures // an entity can stand for a CR
		case html.TextToken:
			if !r.hidden {
				r.text(string(z.Text()))
			}
		case html.StartTagToken:
			r.start(z)
		case html.SelfClosingTagToken:
			z.NextIsNotRawText() // or <title/> would swallow the rest
			r.start(z)
			r.hidden = false
		case html.EndTagToken:
			name, _ := z.TagName()
			r.end(atom.Lookup(name))
		}
	}
}

type textWriter struct {
	strings.Builder
	depth    int  // of blockquotes
	verbatim int  // of elements that keep their white space
	midLine  bool // something is written on this line
	space    bool // a collapsed space waits to be written
	hidden   bool
}

func (w *textWriter) open(tag atom.Atom) {
	switch tag {
	case atom.Br:
		w.newLine()
	case atom.Script, atom.Style, atom.Title:
		w.hidden = true
	case atom.Td, atom.Th:
		w.space = w.midLine
	case atom.Blockquote:
		w.endLine()
		w.depth++
	case atom.Pre:
		w.endLine()
		w.verbatim++
	case atom.Li:
		w.endLine()
		w.write("- ")
	default:
		w.breakAt(tag)
	}
}

func (w *textWriter) close(tag atom.Atom) {
	switch tag {
	case atom.Script, atom.Style, atom.Title:
		w.hidden = false
	case atom.Blockquote:
		w.endLine()
		w.depth = max(0, w.depth-1)
	case atom.Pre:
		w.endLine()
		w.verbatim = max(0, w.verbatim-1)
	case atom.P, atom.Table, atom.H1, atom.H2, atom.H3:
		w.endLine()
		w.newLine()
	default:
		w.breakAt(tag)
	}
}

func (w *textWriter) breakAt(tag atom.Atom) {
	switch tag {
	case atom.P, atom.Div, atom.Table, atom.Tr, atom.Ul, atom.Ol, atom.Li, atom.Hr, atom.H1, atom.H2, atom.H3, atom.H4:
		w.endLine()
	}
}

func (w *textWriter) text(s string) {
	if w.verbatim > 0 {
		for line := range strings.Lines(s) {
			if w.write(strings.TrimSuffix(line, "\n")); strings.HasSuffix(line, "\n") {
				w.newLine()
			}
		}
		return
	}
	for _, r := range s {
		if r == ' ' || r == '\n' || r == '\r' || r == '\t' {
			w.space = w.midLine
			continue
		}
		if w.space {
			w.space = false
			w.write(" ")
		}
		w.write(string(r))
	}
}

// deepestQuote bounds the marks on a line, so that nested quotes cannot multiply a mail's size.
const deepestQuote = 12

func (w *textWriter) write(s string) {
	if !w.midLine && w.depth > 0 {
		w.WriteString(strings.Repeat(">", min(w.depth, deepestQuote)) + " ")
	}
	w.WriteString(strings.ReplaceAll(s, "\u00a0", " "))
	w.midLine = true
}

func (w *textWriter) newLine() {
	if !w.midLine {
		w.WriteString(strings.Repeat(">", min(w.depth, deepestQuote)))
	}
	w.WriteByte('\n')
	w.midLine, w.space = false, false
}

func (w *textWriter) endLine() {
	if w.midLine {
		w.newLine()
	}
}
