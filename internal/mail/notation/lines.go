package notation

import (
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// A Place is a line of the body or of an attachment.
type Place struct {
	Part int // as in a parser.Span
	Line int // from 1
}

// String returns the place as the notation has it: 12 in the body, a1.12 in the first attachment.
func (p Place) String() string {
	if p.Part == 0 {
		return strconv.Itoa(p.Line)
	}
	return fmt.Sprintf("a%d.%d", p.Part, p.Line)
}

var placeSyntax = regexp.MustCompile(`^(?:a(\d{1,4})\.)?(\d{1,8})$`)

func parsePlace(word string) (Place, bool) {
	m := placeSyntax.FindStringSubmatch(word)
	if m == nil {
		return Place{}, false
	}
	part, _ := strconv.Atoi(m[1]) // none is the body
	line, _ := strconv.Atoi(m[2])
	return Place{part, line}, true
}

// A Line is a line of a mail.
type Line struct {
	Place
	Text string
	// Diff is set in a patch's diff. That reports no measurements, so an answer cannot point into it.
	Diff bool

	start int
}

// Lines returns the lines of a mail's body, and then those of each attachment.
func Lines(m parser.Mail) (all []Line) {
	for _, lines := range newText(m).parts {
		all = append(all, lines...)
	}
	return all
}

// text is a mail by its lines.
type text struct{ parts [][]Line }

func newText(m parser.Mail) *text {
	t := &text{}
	for part, whole := range append([]string{m.Body}, m.Attachments...) {
		var lines []Line
		var diff diffTracker
		at := 0
		for line := range strings.Lines(whole) {
			content := strings.TrimSuffix(line, "\n")
			lines = append(lines, Line{Place{part, len(lines) + 1}, content, diff.has(content), at})
			at += len(line)
		}
		t.parts = append(t.parts, lines)
	}
	return t
}

func (t *text) line(p Place) (Line, error) {
	if p.Part >= len(t.parts) || p.Line < 1 || p.Line > len(t.parts[p.Part]) {
		return Line{}, fmt.Errorf("the mail has no line %s", p)
	}
	line := t.parts[p.Part][p.Line-1]
	switch {
	case line.Diff:
		return Line{}, fmt.Errorf("line %s is in a diff", p)
	case len(line.Text) > parser.LongestLine:
		return Line{}, fmt.Errorf("line %s is over %d kB long", p, parser.LongestLine>>10)
	}
	return line, nil
}

// extent returns the first and the last line of a span.
func (t *text) extent(s parser.Span) (first, last int) {
	lines := t.parts[s.Part]
	at := func(offset int) int {
		return sort.Search(len(lines), func(i int) bool { return lines[i].start > offset })
	}
	return at(s.Start), at(max(s.Start, s.End-1))
}

// within reports whether two spans have fewer than n lines of text between them. With 0, they must share a line.
func (t *text) within(n int, a, b parser.Span) bool {
	if a.Part != b.Part {
		return false
	}
	if a.Start > b.Start {
		a, b = b, a
	}
	_, from := t.extent(a)
	to, _ := t.extent(b)
	for i := from; i < to-1 && n > 0; i++ {
		if strings.Trim(t.parts[a.Part][i].Text, "> \t") != "" {
			n--
		}
	}
	return to <= from || n > 0
}

// A diffTracker follows unified diffs by the line counts in their hunks' headers, so that no text after one is taken for it.
type diffTracker struct{ old, new int }

var (
	hunkHeader = regexp.MustCompile(`^@@ -\d+(?:,(\d{1,7}))? \+\d+(?:,(\d{1,7}))? @@`)
	fileHeader = regexp.MustCompile(`^(?:diff --git |index [0-9a-f]+\.\.[0-9a-f]+|--- (?:a/|/dev/null)|\+\+\+ (?:b/|/dev/null))`)
)

func (d *diffTracker) has(line string) bool {
	if m := hunkHeader.FindStringSubmatch(line); m != nil {
		d.old, d.new = hunkLength(m[1]), hunkLength(m[2])
		return true
	}
	switch {
	case d.old > 0 && strings.HasPrefix(line, "-"):
		d.old--
	case d.new > 0 && strings.HasPrefix(line, "+"):
		d.new--
	case d.old > 0 && d.new > 0 && (line == "" || line[0] == ' ' || line[0] == '\t'):
		d.old, d.new = d.old-1, d.new-1
	default:
		*d = diffTracker{}
		return fileHeader.MatchString(line)
	}
	return true
}

func hunkLength(digits string) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return 1
}
