package correction

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/hearsay/hearsay/parser"
)

// Stamped adds a tie and a date, where there is one, to what [File.TOML] wrote.
func Stamped(text, madeOn string, date time.Time) string {
	id, rest, found := strings.Cut(text, "\n")
	if !found {
		return text
	}
	w := &writer{}
	if w.WriteString(id + "\n"); madeOn != "" {
		w.text("made_on", &madeOn)
	}
	if !date.IsZero() {
		w.WriteString("corrected_at = " + date.UTC().Format(time.RFC3339) + "\n")
	}
	return w.String() + rest
}

// TOML returns what a file corrects, in its usual form, which is the same on every machine.
func (f *File) TOML() string {
	w := &writer{}
	if w.text("message_id", &f.MessageID); f.Note != "" {
		w.text("note", &f.Note)
	}
	if f.OnModel {
		w.WriteString("on_model = true\n")
	}
	for _, r := range f.Results {
		w.result(r, "")
	}
	for _, c := range f.Claims {
		w.claim(c)
	}
	return w.String()
}

// A writer writes TOML by hand, since the encoder cannot put a line of the mail above each entry.
// The mail's text can neither leave its string or comment, nor act on a terminal.
type writer struct{ strings.Builder }

func (w *writer) comment(text string) {
	const longest = 160
	printable := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text[:min(len(text), 4*longest)]))
	fmt.Fprintf(w, "# %s\n", strings.TrimSpace(string(printable[:min(len(printable), longest)])))
}

func (w *writer) text(key string, value *string) {
	if value == nil {
		return
	}
	w.WriteString(key + ` = "`)
	for _, r := range *value {
		switch {
		case r == '"' || r == '\\':
			w.WriteString(`\` + string(r))
		case !unicode.IsPrint(r):
			fmt.Fprintf(w, `\U%08X`, r)
		default:
			w.WriteRune(r)
		}
	}
	w.WriteString("\"\n")
}

func (w *writer) count(key string, value *int) {
	if value != nil {
		fmt.Fprintf(w, "%s = %d\n", key, *value)
	}
}

func (w *writer) place(attachment, line, nth int, drop bool) {
	for i, n := range []int{attachment, line, nth} {
		if n > 0 {
			w.count([]string{"attachment", "line", "nth"}[i], &n)
		}
	}
	if drop {
		w.WriteString("drop = true\n")
	}
}

func (w *writer) result(r Result, line string) {
	if w.WriteString("\n"); line != "" {
		w.comment(line)
	}
	w.WriteString("[[result]]\nvalue = " + digits(*r.Value) + "\n")
	w.place(r.Attachment, r.Line, r.Nth, r.Drop)
	w.text("variant", r.Variant)
	w.text("role", r.Role)
	w.text("kind", r.Kind)
	w.text("unit", r.Unit)
	w.text("metric", r.Metric)
	w.text("workload", r.Workload)
	w.text("label", r.Label)
	w.count("clients", r.Clients)
	w.count("scale", r.Scale)
	w.text("pg_version", r.Version)
	if w.count("cores", r.Cores); r.MemoryGB != nil {
		w.WriteString("memory_gb = " + digits(*r.MemoryGB) + "\n")
	}
	w.count("setup", r.Setup)
}

func (w *writer) claim(c Claim) {
	w.WriteString("\n[[claim]]\n")
	if w.text("text", &c.Text); c.Phrase != "" {
		w.text("phrase", &c.Phrase)
	}
	if w.place(c.Attachment, c.Line, 0, c.Drop); c.Results != nil {
		w.WriteString("results = " + list(*c.Results) + "\n")
	}
	if c.Baseline != nil {
		w.WriteString("baseline = " + list(c.Baseline) + "\ncandidate = " + list(c.Candidate) + "\n")
	}
	if c.FiguresIn != "" {
		w.text("figures_in", &c.FiguresIn)
	}
	w.text("direction", c.Direction)
	w.text("amount", c.Amount)
	w.text("rows", c.Rows)
}

// amountText writes an amount as a correction gives it.
func amountText(a *parser.Amount) string {
	text := digits(a.Low.Value)
	if a.High != a.Low {
		text += "-" + digits(a.High.Value)
	}
	if a.Hedged {
		text = "about " + text
	}
	if a.Factor {
		return strings.TrimSpace(string(a.Bound) + " " + text + "x")
	}
	return strings.TrimSpace(string(a.Bound) + " " + text + "%")
}

func list(values []float64) string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = digits(v)
	}
	return "[" + strings.Join(all, ", ") + "]"
}

func digits(v float64) string {
	if math.Abs(v) < 1e15 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strings.ToLower(strconv.FormatFloat(v, 'e', -1, 64)) // TOML's whole numbers have 64 bits
}
