package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A writer is the state of one voice while its text is read from the top.
type writer struct {
	stack   stack
	pending []*Label           // headings since the last block
	lead    []outline.Sentence // prose since the last block
	leadIn  []outline.Sentence // its last paragraph, up to its last sentence
	changed bool               // something since the last block may have changed what is measured
	last    *Block
}

// hangHeadings gives each block the headings, commands and prose that stand over it.
func (p *Page) hangHeadings() {
	if len(p.Blocks) == 0 {
		return
	}
	writers := map[[2]int]*writer{}
	writerOf := func(s *Segment) *writer {
		key := [2]int{s.Voice, s.Part}
		if writers[key] == nil {
			writers[key] = &writer{}
		}
		return writers[key]
	}
	blocks, paragraphs := p.Blocks, p.Paragraphs
	for i := 0; i < len(p.Segments) && len(blocks) > 0; i++ {
		s := &p.Segments[i]
		w := writerOf(s)
		switch {
		case len(paragraphs) > 0 && paragraphs[0].First == i:
			blocks = p.readParagraph(w, paragraphs[0], blocks)
			i, paragraphs = paragraphs[0].Last, paragraphs[1:]
		case s.Taken != "":
			for ; len(blocks) > 0 && blocks[0].Start < s.End(); blocks = blocks[1:] {
				w.place(blocks[0])
			}
		case s.Genre == outline.Session:
			i = p.readTyped(w, i)
		case s.Genre == outline.Settings && len(s.Tokens) > 0 && s.Tokens[0].Kind == token.Word:
			w.hold(InHeading, s.Tokens, nil)
		}
	}
	for _, b := range blocks {
		b.Section = &Section{}
	}
}

// readParagraph sorts a paragraph's sentences into headings and prose, and returns the blocks that lie beyond it.
func (p *Page) readParagraph(w *writer, para Paragraph, blocks []*Block) []*Block {
	for i, s := range para.Sentences {
		switch {
		case len(blocks) > 0 && blocks[0].Start == s.Start && blocks[0].Layout == Sentence:
			w.placeSentence(blocks[0])
			blocks = blocks[1:]
			w.readProse(para.Sentences[:i+1])
		case s.Tokens.Contains("query", "plan") && s.Tokens.Words() == len(s.Tokens) && len(s.Tokens) <= 2: // psql's head, wrapped
		case len(s.Tokens) <= 2 && s.Tokens[0].Is(vocab.Versus):
			w.changed = true
		case isPrinted(s.Tokens):
		case p.isHeading(s):
			w.hold(InHeading, s.Tokens, nil)
		case s.Tokens[0].Text == "(" && len(w.pending) > 0: // an aside under a heading
		default:
			w.readProse(para.Sentences[:i+1])
		}
	}
	return blocks
}

// isPrinted reports whether a line is mostly numbers and marks, as a program's are.
func isPrinted(l token.List) bool {
	l = l.Trim("*", "=", "-", "--", "#", "~", ":")
	return len(l) > 8 && 3*l.Words() < len(l) && !l.Has(vocab.Function|vocab.Role|vocab.Count)
}

// isHeading reports whether a sentence is a few words on a line of their own.
func (p *Page) isHeading(s outline.Sentence) bool {
	l, line := s.Tokens, &p.Doc.Lines[p.Doc.LineAt(s.Start)]
	const longest = 12
	switch function := l.Count(vocab.Function); {
	case l.At(0).Text == "-" && l.Words() < 2*longest && l.Last().Text == ")" && s.End <= line.End() && l[:max(0, l.Find("("))].Words() <= longest/2:
		return true // an item of a list, with its detail in brackets
	case s.End > line.End() || l.Words() > longest || l.Contains("i", "we", "i've", "here", "here's", "you", "?", "hi", "thanks") || l[0].In("http", "https", "changelog") || l[0].Text == "changes" && l.At(1).In("since", "in", "from"):
		return false
	case l.Last().Text == ".":
		return function == 0 && l.Words() <= 3 && s.Start-line.Start < 4
	case l.Last().Text == ":":
		return function <= 1 && !l.Contains("is", "are") || function == 2 && l.Words() <= 5
	default:
		return function <= 1 || function == 2 && l.Words() <= 6
	}
}

// readProse takes the last of a paragraph's sentences so far. It leads in to what follows until other prose does.
func (w *writer) readProse(sentences []outline.Sentence) {
	s := sentences[len(sentences)-1]
	w.pending = slices.DeleteFunc(w.pending, func(l *Label) bool {
		return l.Place == InLeadIn || l.Place == InSQL && l.Form == gloss.Statement
	})
	w.lead, w.changed = append(w.lead, s), true
	w.leadIn = sentences
	w.hold(InLeadIn, s.Tokens, nil)
}

// glossPending reads the headings that were held, and drops those that say nothing. It returns what the lead-in says.
// Most of a mail's lines are never over a block, so this waits until one is.
func (w *writer) glossPending() (leadIn *gloss.Gloss) {
	if n := len(w.leadIn); n > 0 {
		leadIn = gloss.OfProse(w.leadIn[n-1].Tokens)
	}
	w.pending = slices.DeleteFunc(w.pending, func(l *Label) bool {
		switch {
		case l.Place == InLeadIn:
			return !w.nameLeadIn(l, leadIn)
		case l.Gloss == nil:
			l.Gloss = gloss.OfHeading(l.Words)
		}
		return l.Form == gloss.Empty
	})
	for i := len(w.pending) - 2; i >= 0; i-- {
		if a, b := w.pending[i], w.pending[i+1]; a.Place == InHeading && b.Place == InHeading && a.restates(b) {
			w.pending = slices.Delete(w.pending, i+1, i+2)
		}
	}
	return leadIn
}

// restates reports whether two headings name the same side in the same first word, and the same configuration.
func (l *Label) restates(next *Label) bool {
	opening := func(l *Label) string { return strings.Fields(l.Key)[0] }
	return l.Form == gloss.Side && next.Form == gloss.Side && opening(l) == opening(next) && l.Config == next.Config && l.Measure == next.Measure
}

// nameLeadIn gives a sentence before some figures the variant that it names, and reports whether there is one.
func (w *writer) nameLeadIn(l *Label, leadIn *gloss.Gloss) bool {
	last := l.Words.Last()
	l.Gloss = leadIn
	if n := len(w.leadIn) - 2; l.Key == "" && n >= 0 && l.Words.Words() < 8 { // "Then I applied the patch. Results:"
		l.Words, l.Start = w.leadIn[n].Tokens, w.leadIn[n].Start
		l.Gloss = gloss.OfProse(l.Words)
	}
	return l.Key != "" && (last.In(":", ",") || last.Kind != token.Mark || l.Words.Words() < 14 && !l.Words.Has(vocab.Change))
}

// readTyped takes the statement or command that starts at segment i, and returns its last segment.
func (p *Page) readTyped(w *writer, i int) int {
	words, sql := outline.Typed(&p.Segments[i].Line)
	for ; p.is(i+1, outline.Session) && p.Segments[i+1].Taken == ""; i++ {
		more, opens := outline.Typed(&p.Segments[i+1].Line)
		if sql && (words.Last().Text == ";" || words.At(0).Text == `\`) || !sql && (opens || words.Last().Text != `\` && more.At(0).Text != "-" && more.At(0).Text != "--") {
			break
		}
		words = slices.Concat(words, more)
	}
	if !sql {
		w.holdTyped(InCommand, words, gloss.OfCommand(words))
	}
	for sql && len(words) > 0 {
		end := words.Find(";") + 1
		if end == 0 {
			end = len(words)
		}
		w.holdTyped(InSQL, words[:end], gloss.OfStatement(words[:end]))
		words = words[end:]
	}
	return i
}

// holdTyped keeps only the last thing typed as the one that was timed. What came before it prepared the ground.
func (w *writer) holdTyped(place Place, words token.List, typed *gloss.Gloss) {
	if typed.Form == gloss.Empty {
		return
	}
	w.pending = slices.DeleteFunc(w.pending, func(l *Label) bool {
		prepared := l.Place == place && l.Form == typed.Form && (l.Config.Tool == "" || typed.Config.Tool != "")
		w.changed = w.changed || prepared
		return prepared
	})
	w.hold(place, words, typed)
}

// hold keeps a heading until the block under it shows which level it is on.
func (w *writer) hold(place Place, words token.List, g *gloss.Gloss) {
	const most = 12
	if len(w.pending) == most {
		oldest := max(0, slices.IndexFunc(w.pending, func(l *Label) bool { return !l.Words.Has(vocab.Role) }))
		w.pending = slices.Delete(w.pending, oldest, oldest+1)
	}
	w.pending = append(w.pending, &Label{Gloss: g, Words: words, Start: words.At(0).Start, Place: place})
}

// place hangs the headings over a block.
func (w *writer) place(b *Block) {
	leadIn := w.glossPending()
	if w.last == nil || w.changed {
		b.Section = &Section{Lead: w.lead, LeadIn: leadIn}
	} else {
		b.Section = w.last.Section
	}
	sameKind := w.last != nil && w.last.Layout == b.Layout && (b.Run == nil || b.Run.Tool == w.last.Run.Tool)
	if len(w.lead) > 0 && !sameKind {
		w.stack.forget()
	}
	if len(w.lead) > 0 {
		w.stack.endSide(w.pending)
	}
	w.stack.take(w.pending)
	b.Headings = w.stack.labels()
	w.pending, w.lead, w.leadIn, w.changed, w.last = nil, nil, nil, false, b
}

// placeSentence puts a sentence with figures under the headings just before it. It is still prose to the next block.
func (w *writer) placeSentence(b *Block) {
	b.Section = &Section{Lead: w.lead}
	for _, l := range w.pending {
		if l.Place == InHeading && len(w.lead) <= 2 {
			b.Headings = append(b.Headings, new(Axis).add(l.Place, l.Words, gloss.OfHeading(l.Words)))
		}
	}
}
