package outline

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// Genre is the kind of text that a line is.
type Genre uint8

// The genres. Typed results and claims stand only in Prose and Table.
const (
	Prose    Genre = iota
	Table          // figures that are set out, in columns or after labels
	Output         // what a tool printed: a query plan, psql's answers
	Session        // what was typed: SQL, or a command at a prompt
	Settings       // options and assignments
	Code
	Log
	Trace // a stack trace or a profile
	Diff
	Signature
	Header // of a mail or a commit, and the line that says who wrote a quotation
	Data   // encoded, or longer than LongestLine
	Rule
	Blank
)

func (g Genre) String() string {
	return [...]string{
		"prose", "table", "tool output", "session", "settings", "code", "log", "trace", "diff", "signature",
		"header", "data", "rule", "",
	}[g]
}

// isRead reports whether any stage looks at the genre's tokens.
func (g Genre) isRead() bool { return g <= Code }

// IsText reports whether a person wrote the genre for people to read.
func (g Genre) IsText() bool { return g <= Table }

// LongestLine is the most bytes of a line that is read. It is far more than a whole mail that has lost its breaks.
const LongestLine = 64 << 10

// longestMarked bounds the lines that patterns are tried on.
const longestMarked = 400

// A marker recognises one genre. It returns how many lines from i are of it, or 0.
type marker struct {
	genre Genre
	span  func(d *Doc, i int, trimmed string) int
}

// markers are tried in order on each line that is not yet marked.
var markers = []marker{
	{Data, func(_ *Doc, _ int, text string) int { return count(isData(text)) }},
	{Diff, diffSpan},
	{Signature, signatureSpan},
	{Rule, oneLine(isRule)},
	{Header, oneLine(isHeader)},
	{Log, logSpan},
	{Log, oneLine(isProgress)},
	{Trace, oneLine(isTrace)},
	{Trace, oneLine(isDump)},
	{Code, oneLine(isBlamed)},
	{Trace, profileSpan},
	{Output, planSpan},
	{Session, statementSpan},
	{Session, commandSpan},
	{Code, scriptSpan},
	{Code, listingSpan},
	{Table, sheetSpan},
	{Code, oneLine(isCode)},
	{Settings, oneLine(isOptions)},
}

func oneLine(is func(string) bool) func(*Doc, int, string) int {
	return func(_ *Doc, _ int, text string) int { return count(len(text) < longestMarked && is(text)) }
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// markByShape marks the genres that show without tokens, so that most lines of a patch or a bug report never get any.
func (d *Doc) markByShape() {
	for i := 0; i < len(d.Lines); {
		i += d.mark(i)
	}
	d.markAnswers()
}

func (d *Doc) mark(i int) int {
	text := d.trimmed(i)
	if text == "" {
		d.Lines[i].Genre = Blank
	}
	if d.Lines[i].Genre != Prose || d.Lines[i].Cells != nil {
		return 1
	}
	for _, m := range markers {
		if n := m.span(d, i, text); n > 0 {
			for j := i; j < i+n; j++ {
				d.Lines[j].Genre = m.genre
			}
			return n
		}
	}
	return 1
}

func isData(text string) bool {
	uuencoded := len(text) == 61 && text[0] == 'M' && text == strings.ToUpper(text)
	base64 := len(text) >= 60 && len(text) <= 76 && strings.IndexByte(text, ' ') < 0 && !strings.ContainsAny(text, ",;|\t.-") && !isRule(text)
	return len(text) > LongestLine || uuencoded || base64 || isBuildOption(text)
}

// isBuildOption reports whether a line is one of the thousands in a generated configuration: "HAVE_FOO=y", "# HAVE_FOO is not set".
func isBuildOption(text string) bool {
	if len(text) < 2 || text[len(text)-2] != '=' && !strings.HasSuffix(text, " set") {
		return false
	}
	name := strings.TrimPrefix(text, "# ")
	rest := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
	return len(name)-len(rest) > 7 && (len(rest) == 2 && rest[0] == '=' && !token.IsDigit(rest[1]) || rest == " is not set")
}

func isRule(text string) bool {
	const marks = "-=+|*_~#.:"
	if strings.HasPrefix(text, "```") {
		return len(text) < 12
	}
	return len(text) >= 2 && strings.IndexByte(marks, text[0]) >= 0 && strings.Trim(text, marks+" \t") == ""
}

func isHeader(text string) bool {
	name, _, ok := strings.Cut(text[:min(len(text), 20)], ": ")
	return ok && (headerNames.Has(strings.ToLower(name)) || strings.HasSuffix(name, "-by") || strings.HasSuffix(name, "-By"))
}

// signatureSpan covers a signature or a list's footer.
func signatureSpan(d *Doc, i int, text string) int {
	footer := hasPrefix(text, "Sent via ", "-----BEGIN PGP SIGNATURE") ||
		text[0] == '-' && strings.Contains(text, "(end of broadcast)")
	if !footer && (text != "--" || strings.HasSuffix(d.trimmed(i-1), ":")) {
		return 0
	}
	const longest, longestParagraph = 10, 4
	written, paragraph, j := 0, 0, i+1
	for ; d.alongside(i, j) && j < i+40 && written <= longest; j++ {
		switch {
		case d.trimmed(j) != "":
			written++
		case paragraph == 0 && written > 0:
			paragraph = j - i
		}
	}
	switch {
	case written <= longest:
		return j - i
	case paragraph > 0 && paragraph <= longestParagraph+1:
		return paragraph
	}
	return 1
}
