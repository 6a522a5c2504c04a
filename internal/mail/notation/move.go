package notation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// Moved rewrites an answer for another copy of its mail. now gives the span of that copy which has a line of the first.
// It fails if a figure or a claim has no one place there, rather than point at the like of it.
func Moved(answer string, mail parser.Mail, now func(part, line int) (parser.Span, bool)) (string, error) {
	m := mover{mail, newText(mail), now}
	var out strings.Builder
	for line := range strings.Lines(answer) {
		w, err := split(line)
		switch {
		case err != nil: // Resolve tells of it
		case w.peek() == "claim" && len(w) > 2:
			err = m.claim(w)
			line = strings.Join(w, " ") + "\n"
		case w.peek() == "setup":
			err = m.figures(w)
			line = strings.Join(w, " ") + "\n"
		}
		if err != nil && !saysNothing(strings.TrimSpace(line)) {
			return "", err
		}
		out.WriteString(line)
	}
	return out.String(), nil
}

type mover struct {
	mail parser.Mail
	text *text
	now  func(part, line int) (parser.Span, bool)
}

func (m mover) claim(w words) (err error) {
	if place, ok := parsePlace(w[1]); ok {
		place, err = m.move(place, unquote(w[2]))
		w[1] = place.String()
	}
	return err
}

func (m mover) figures(w words) error {
	for i := slices.Index(w, "|") + 1; i > 0 && i < len(w); i++ {
		_, afterRole := roles[w[i-1]]
		f, err := parseFigure(w[i])
		if isName := afterRole && strings.HasPrefix(w[i], `"`); isName || err != nil {
			continue
		}
		place, err := m.move(f.place, f.written)
		if err != nil {
			return err
		}
		_, rest, _ := strings.Cut(w[i], ":")
		if strings.HasPrefix(w[i], `"`) {
			w[i] = `"` + place.String() + ":" + rest
		} else {
			w[i] = place.String() + ":" + rest
		}
	}
	return nil
}

// move returns the line that now has what started on another.
func (m mover) move(was Place, written string) (Place, error) {
	lost := fmt.Errorf("this copy of the mail has no one place for %q of line %s", label(written), was)
	span, ok := m.now(was.Part, was.Line)
	if !ok || span.End <= span.Start {
		return was, lost
	}
	first, last := m.text.extent(span)
	lines := m.text.parts[span.Part]
	whole, _, _ := squeeze(lines[first-1].Text)
	if own, _, _ := squeeze(m.mail.Text(span)); own == whole {
		return Place{span.Part, first}, nil
	}
	// It is wrapped anew, so it shares its lines with other text. Words may run on past them.
	end := lines[min(len(lines), last+2)-1]
	from := lines[first-1].start
	text, starts, _ := squeeze(m.mail.Text(parser.Span{Part: span.Part, Start: from, End: end.start + len(end.Text)}))
	wanted, _, _ := squeeze(written)
	var found []parser.Span
	for i, start := range starts {
		at := parser.Span{Part: span.Part, Start: from + start, End: from + start + 1}
		if line, _ := m.text.extent(at); line <= last && strings.HasPrefix(text[i:], wanted) {
			found = append(found, at)
		}
	}
	if len(found) != 1 || found[0].Start < span.Start || found[0].Start >= span.End {
		return was, lost
	}
	line, _ := m.text.extent(found[0])
	return Place{span.Part, line}, nil
}
