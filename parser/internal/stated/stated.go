// Package stated reads what a mail says of how its benchmarks were set up: commands, settings, machines, scripts
// and the commit that it was built on.
package stated

import (
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser/internal/command"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A Span is a range of the outline's text.
type Span struct{ Start, End int }

// Commands returns the benchmarks' command lines, but not those in a diff.
func Commands(d *outline.Doc) []*command.Command {
	var out []*command.Command
	for _, c := range command.Find(d.Text) {
		if len(d.Lines[d.LineAt(c.Start)].Tokens) > 0 {
			out = append(out, c)
		}
	}
	return out
}

// A Setting is a server setting and the value that the mail gives it.
type Setting struct {
	Name, Value string
	Span
}

var settingValue = pattern.MustCompile(`^\s*(?:(?:=|:|is set to|set to|to|TO)\s*('[^'\n]*'|-?\d[\d.]*\s?(?:[kKMGT]i?B|ms|min|s|h)\b|-?\w[\w.]*)|(on\b|off\b|\d[\d.]*(?:[kKMGT]B|ms|min|s|h)?\b))`)

// Settings returns each setting of PostgreSQL that is given a value.
func Settings(d *outline.Doc) []Setting {
	var out []Setting
	for i := range d.Lines {
		line := &d.Lines[i]
		if commented := strings.HasPrefix(line.Text, "#") && !strings.HasPrefix(line.Text, "# "); commented || line.Genre == outline.Output {
			continue
		}
		out = append(out, clusterSettings(line)...)
		for _, t := range line.Plain {
			// Most names of one word, such as "port" and "role", are everyday words too.
			if t.Kind != token.Word || !strings.Contains(t.Text, "_") && !t.In("fsync", "autovacuum", "jit") || !vocab.IsSetting(t.Text) {
				continue
			}
			if s, ok := settingAt(d.Text, t); ok {
				out = append(out, s)
			}
		}
	}
	return out
}

func settingAt(text string, name *token.Token) (Setting, bool) {
	m := settingValue.FindStringSubmatch(text[name.End:min(len(text), name.End+120)])
	if m == nil {
		return Setting{}, false
	}
	value := strings.TrimSuffix(m[1]+m[2], ".")
	if word := !token.HasDigit(value) && value[0] != '\''; word && !strings.Contains(m[0], "=") && vocab.Of(strings.ToLower(value))&vocab.State == 0 {
		return Setting{}, false // "set work_mem to something large"
	}
	if value[0] != '\'' {
		value = strings.ReplaceAll(value, " ", "")
	}
	return Setting{name.Text, strings.Trim(value, "'"), Span{name.Start, name.End + len(strings.TrimSuffix(m[0], "."))}}, true
}

var baseCommit = pattern.MustCompile(`(?i)(?:base-commit:|based on|on top of|rebased (?:on|onto)|applies (?:to|on)|against|master|HEAD)[\s(:@]+(?:(?:at|as of|current|master|commit)[\s(:]+)*([0-9a-f]{7,40})\b`)

// BaseCommit returns the commit that one writer says the work is built on, or "".
func BaseCommit(d *outline.Doc, voice int) string {
	for _, b := range d.Blocks {
		text := d.Text[b.Lines[0].Start:b.Lines[len(b.Lines)-1].End()]
		if b.Voice != voice || !b.Genre.IsText() && b.Genre != outline.Header || !hasHash(text) {
			continue
		}
		if m := baseCommit.FindStringSubmatch(text); m != nil && hasHash(m[1]) {
			return m[1]
		}
	}
	return ""
}

// hasHash reports whether text holds seven hexadecimal digits in a row, letters and figures both.
func hasHash(text string) bool {
	run, letters := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c >= 'a' && c <= 'f':
			run, letters = run+1, letters+1
		case token.IsDigit(c):
			run++
		default:
			run, letters = 0, 0
		}
		if run >= 7 && letters > 0 && letters < run {
			return true
		}
	}
	return false
}
