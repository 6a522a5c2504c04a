// Package render writes mails, tables and replays for people and for programs.
//
// Mail is untrusted, so every piece of its text passes through [Safe] on its
// way to a terminal, [Markdown] on its way to Markdown, [SafeJSON], or the CSV writer's guard.
package render

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// Safe returns text on one line, with nothing in it that a terminal would act on.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return ' '
		case actsOnTerminal(r):
			return '\ufffd'
		}
		return r
	}, text)
}

// SafeLines is Safe for text of many lines.
func SafeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Safe(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

var markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", "&lt;", ">", "&gt;", "&", "&amp;", "|", `\|`, "~", `\~`, "#", `\#`)

// Markdown returns text so that Markdown shows it as it is.
func Markdown(text string) string { return markup.Replace(Safe(text)) }

// A Terminal is where text for people goes.
type Terminal struct {
	io.Writer
	IsTerminal bool
	Colour     bool
	Width      int
}

// NewTerminal returns a Terminal that uses colour only if w is one and NO_COLOR is not set.
func NewTerminal(w io.Writer) *Terminal {
	t := &Terminal{Writer: w, Width: 100}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		t.IsTerminal = true
		t.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width >= 40 {
			t.Width = min(width, 120)
		}
	}
	return t
}

// Printf writes to the terminal. Errors are not passed on: its Writer must keep the first for the end.
func (t *Terminal) Printf(format string, args ...any) { _, _ = fmt.Fprintf(t.Writer, format, args...) }

// Status shows what is going on: on one line that is rewritten, or else line by line. "" clears it.
func (t *Terminal) Status(text string) {
	if t.IsTerminal {
		t.Printf("\r\x1b[K%s", runewidth.Truncate(Safe(text), t.Width-1, "..."))
	} else if text != "" {
		t.Printf("%s\n", Safe(text))
	}
}

type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

func (t *Terminal) styled(s style, text string) string {
	if !t.Colour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// wrapped writes text after a lead, broken to the terminal's width and indented under its own start.
func (t *Terminal) wrapped(lead string, indent int, text string) {
	line, width := lead, indent
	for i, word := range strings.Fields(Safe(text)) {
		n := runewidth.StringWidth(word)
		if i > 0 && width+1+n > t.Width {
			t.Printf("%s\n", line)
			line, width = strings.Repeat(" ", indent), indent
		} else if i > 0 {
			line, width = line+" ", width+1
		}
		line, width = line+word, width+n
	}
	t.Printf("%s\n", line)
}
