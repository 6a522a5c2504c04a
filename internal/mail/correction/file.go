// Package correction lets a user put right how a mail was read.
//
// A correction is a TOML file. It names results by their values and claims by their words, so that it outlasts the
// parser that it was written against. It changes only the reading: comparisons and verdicts are derived from that.
//
// [Read] takes a file, [File.Resolve] finds what it names in a mail, and [Apply] changes the parser's report.
package correction

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hearsay/hearsay/internal/mail/tie"
	"github.com/hearsay/hearsay/parser"
)

// A File is a correction of one mail.
type File struct {
	MessageID string `toml:"message_id"`
	// MadeOn is the tie to the text whose lines the entries count. Without one they count the present text's.
	MadeOn string `toml:"made_on"`
	// Date is set in an exported file.
	Date time.Time `toml:"corrected_at"`
	Note string    `toml:"note"`
	// OnModel is set if it corrects a model's reading, and not the parser's.
	OnModel bool `toml:"on_model"`
	// Whole is set in a printed reading. What that has as the parser does is no part of the correction.
	Whole   bool     `toml:"whole_reading"`
	Results []Result `toml:"result"`
	Claims  []Claim  `toml:"claim"`

	lines
}

// A Result names a number in the mail, and gives the fields that change.
type Result struct {
	Value      *float64 `toml:"value"`
	Attachment int      `toml:"attachment"`
	Line       int      `toml:"line"`
	Nth        int      `toml:"nth"` // on its line, from 1
	Drop       bool     `toml:"drop"`
	fields

	lines
}

type fields struct {
	Variant  *string  `toml:"variant"`
	Role     *string  `toml:"role"`
	Kind     *string  `toml:"kind"`
	Unit     *string  `toml:"unit"`
	Metric   *string  `toml:"metric"`
	Workload *string  `toml:"workload"`
	Label    *string  `toml:"label"`
	Clients  *int     `toml:"clients"`
	Scale    *int     `toml:"scale"`
	Version  *string  `toml:"pg_version"`
	Cores    *int     `toml:"cores"`
	MemoryGB *float64 `toml:"memory_gb"`
	// Setup is equal, within the file, for the results that are compared with each other and with no others.
	Setup *int `toml:"setup"`
}

// A Claim names a sentence by some of its words.
type Claim struct {
	Text       string  `toml:"text"`
	Phrase     string  `toml:"phrase"` // where the sentence makes several claims
	Attachment int     `toml:"attachment"`
	Line       int     `toml:"line"`
	Drop       bool    `toml:"drop"`
	Direction  *string `toml:"direction"`
	Amount     *string `toml:"amount"`
	Rows       *string `toml:"rows"`
	// Its figures are Results, or else Baseline and Candidate. They are in its own mail, or in the one with the id FiguresIn.
	Results   *[]float64 `toml:"results"`
	Baseline  []float64  `toml:"baseline"`
	Candidate []float64  `toml:"candidate"`
	FiguresIn string     `toml:"figures_in"`

	lines
}

// lines says where each key of a table stands in its file. The key "" is the table's head.
type lines map[string]int

// A Mistake is what is wrong with a file, and where.
type Mistake struct {
	Line int
	Text string
	// Stale is set where the file may be right for another version of the parser.
	Stale bool
}

func (m *Mistake) Error() string { return fmt.Sprintf("line %d: %s", m.Line, m.Text) }

func (l lines) mistake(key, format string, args ...any) *Mistake {
	line, ok := l[key]
	if !ok {
		line = l[""]
	}
	return &Mistake{Line: max(1, line), Text: fmt.Sprintf(format, args...)}
}

func (l lines) stale(key, format string, args ...any) *Mistake {
	m := l.mistake(key, format, args...)
	m.Stale = true
	return m
}

// Read reads a correction, and checks all that can be checked without its mail.
func Read(text string) (*File, error) {
	f := &File{}
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(f)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		path := unknown.Errors[0].Key()
		if key := path[len(path)-1]; key != "verdict" && key != "evidence" {
			return nil, &Mistake{Line: line, Text: fmt.Sprintf("a correction has no key %q here", key)}
		}
		return nil, &Mistake{Line: line, Text: "a correction cannot set a verdict or its evidence; they follow from the reading"}
	case errors.As(err, &malformed):
		line, column := malformed.Position()
		return nil, &Mistake{Line: line, Text: plainly(malformed) + advice(text, line, column)}
	case err != nil:
		return nil, err
	}
	f.locate([]byte(text))
	if m := f.validate(); m != nil {
		return nil, m
	}
	return f, nil
}

var wrongType = regexp.MustCompile(`cannot (?:decode|store) .*?(?:of type|into|in) \**(\S+)$`)

// plainly keeps Go's types out of the decoder's message.
func plainly(err *toml.DecodeError) string {
	wanted := map[string]string{"string": "text in quotes", "int": "a whole number", "float64": "a number, with no quotes or commas",
		"bool": "true or false", "[]float64": "a list of numbers, as in [3366, 3634]"}
	if m := wrongType.FindStringSubmatch(err.Error()); m != nil && wanted[m[1]] != "" {
		return "the value must be " + wanted[m[1]]
	} else if m != nil {
		return "each entry starts with [[result]] or [[claim]]"
	}
	return strings.TrimPrefix(err.Error(), "toml: ")
}

// slips are the usual faults of a line that is no TOML: what stands before the place where reading stopped, and after it.
var slips = []struct {
	before, after *regexp.Regexp
	advice        string
}{
	{regexp.MustCompile(`^`), regexp.MustCompile(`^\r.`), "save the file with LF or CRLF line ends"},
	{regexp.MustCompile(`^`), regexp.MustCompile(`^[“”„‘’]`), `use straight quotes, as in role = "baseline"`},
	{regexp.MustCompile(`=\s*$`), regexp.MustCompile(`^\pL`), `put text in quotes, as in role = "baseline", and write true and false in lower case`},
	{regexp.MustCompile(`=\s*[\d.]+\s*$`), regexp.MustCompile(`^[,\pL\d]`), "write a number with no comma, space or unit, as in value = 3366.5"},
	{regexp.MustCompile(`^$`), regexp.MustCompile(`^<{7}`), "it has a merge conflict"},
}

func advice(text string, line, column int) string {
	all := strings.Split(text, "\n")
	if line < 1 || line > len(all) || column < 1 || column > len(all[line-1]) {
		return ""
	}
	before, after := all[line-1][:column-1], all[line-1][column-1:]
	for _, s := range slips {
		if s.before.MatchString(before) && s.after.MatchString(after) {
			return "; " + s.advice
		}
	}
	return ""
}

// locate notes the line of each key.
func (f *File) locate(text []byte) {
	f.lines = lines{}
	heads := map[string][]lines{}
	table, line, at := f.lines, 1, 0
	var p unstable.Parser
	for p.Reset(text); p.NextExpression(); {
		keys := p.Expression().Key()
		keys.Next()
		key, start := strings.ToLower(string(keys.Node().Data)), int(keys.Node().Raw.Offset)
		line, at = line+bytes.Count(text[at:start], []byte("\n")), start
		if p.Expression().Kind == unstable.KeyValue {
			table[key] = line
		} else {
			table = lines{"": line}
			heads[key] = append(heads[key], table)
		}
	}
	of := func(name string, i int) lines {
		if i < len(heads[name]) {
			return heads[name][i]
		}
		return lines{"": f.lines[name]} // an inline array
	}
	for i := range f.Results {
		f.Results[i].lines = of("result", i)
	}
	for i := range f.Claims {
		f.Claims[i].lines = of("claim", i)
	}
}

func (f *File) validate() *Mistake {
	if _, err := tie.Parse(f.MadeOn); err != nil && f.MadeOn != "" {
		return f.mistake("made_on", "made_on cannot be read: %v", err)
	}
	for _, r := range f.Results {
		if m := r.validate(); m != nil {
			return m
		}
	}
	elsewhere := ""
	for i := range f.Claims {
		c := &f.Claims[i]
		c.FiguresIn = strings.Trim(c.FiguresIn, "<>")
		if m := c.validate(); m != nil {
			return m
		}
		if elsewhere = cmp.Or(elsewhere, c.FiguresIn); c.FiguresIn != "" && c.FiguresIn != elsewhere {
			return c.mistake("figures_in", "a mail's claims can take figures from only one other mail, and an entry above names %s", elsewhere)
		}
	}
	return nil
}

var directions = []parser.Direction{
	parser.Better, parser.Worse, parser.Same, parser.NoWorse, parser.NoBetter, parser.Higher, parser.Lower, parser.Different,
}

func (e *Claim) validate() *Mistake {
	const mostFigures = 5000
	switch hasSides := e.Baseline != nil || e.Candidate != nil; {
	case squeezed(e.Text) == "":
		return e.mistake("text", "a claim needs text: some words of its sentence")
	case e.Direction != nil && !slices.Contains(directions, parser.Direction(*e.Direction)):
		return e.mistake("direction", "the direction is %q; it must be one of %q", *e.Direction, directions)
	case e.Amount != nil && *e.Amount != "" && parser.ParseAmount(*e.Amount) == nil:
		return e.mistake("amount", `the amount is %q; write it as "25%%", "about 1.8x", "up to 3-7%%" or "twice", or "" for none`, *e.Amount)
	case e.Rows != nil && !slices.Contains([]string{"all", "average", "any"}, *e.Rows):
		return e.mistake("rows", `rows is %q; it must be "all", "average" or "any"`, *e.Rows)
	case hasSides && e.Results != nil:
		return e.mistake("results", "give results, or baseline and candidate, not both")
	case hasSides && (len(e.Baseline) == 0 || len(e.Candidate) == 0):
		return e.mistake("", "a claim needs a figure in both baseline and candidate")
	case e.FiguresIn != "" && len(e.values()) == 0:
		return e.mistake("figures_in", "figures_in needs the figures too; %s", nameTheSides)
	case len(e.values()) > mostFigures:
		return e.mistake("", "a claim names at most %d figures", mostFigures)
	}
	return nil
}

var release = regexp.MustCompile(`^(?:\d{1,2}(?:\.\d+){0,2}[a-z]*\d*)?$`)

func (r *Result) validate() *Mistake {
	oneOf := func(given *string, allowed ...string) bool { return given == nil || slices.Contains(allowed, *given) }
	isSize := func(v float64) bool { return v >= 0 && v <= math.MaxInt32 }
	switch {
	case r.Value == nil:
		return r.mistake("", "a result needs its value")
	case !oneOf(r.Role, "", string(parser.Baseline), string(parser.Candidate)):
		return r.mistake("role", `the role is %q; it must be "baseline", "candidate" or ""`, *r.Role)
	case !oneOf(r.Kind, string(parser.Throughput), string(parser.Time), string(parser.Other)):
		return r.mistake("kind", `the kind is %q; it must be "throughput", "time" or "other"`, *r.Kind)
	case r.Metric != nil && *r.Metric == "":
		return r.mistake("metric", "the metric cannot be empty")
	case r.Version != nil && !release.MatchString(*r.Version):
		return r.mistake("pg_version", `pg_version is written as "9.6.3", "16" or "18devel"`)
	case r.MemoryGB != nil && !isSize(*r.MemoryGB):
		return r.mistake("memory_gb", "memory_gb must be from 0 to %d", math.MaxInt32)
	}
	for i, n := range []*int{r.Clients, r.Scale, r.Cores, &r.Attachment, &r.Line, &r.Nth} {
		if key := []string{"clients", "scale", "cores", "attachment", "line", "nth"}[i]; n != nil && !isSize(float64(*n)) {
			return r.mistake(key, "%s must be from 0 to %d", key, math.MaxInt32)
		}
	}
	if r.Unit != nil && r.Kind != nil {
		if kind := unitOf(*r.Unit).Kind; kind != "" && string(kind) != *r.Kind && *r.Kind != string(parser.Other) {
			return r.mistake("unit", "%s is a unit of the kind %q, and the kind is given as %q", *r.Unit, kind, *r.Kind)
		}
	}
	return nil
}

// unitOf returns a result of one such unit. One that the parser does not know has only its name.
func unitOf(name string) parser.Result {
	one := "1 " + name
	f := parser.ParseFigures(one)
	switch {
	case len(f) == 0 || f[0].Unit == "" || f[0].End < len(one):
		return parser.Result{Unit: name}
	case f[0].Value != 1: // ktps
		f[0].Unit, f[0].Common = name, f[0].Common*f[0].Value
	}
	return f[0]
}

// Empty reports whether a file corrects nothing.
func (f *File) Empty() bool { return len(f.Results)+len(f.Claims) == 0 }

// Address makes sure that a file is for a mail, or with "" that it names one. A tie outweighs the id, and is the caller's to check.
func (f *File) Address(messageID string) error {
	switch f.MessageID = strings.Trim(f.MessageID, "<>"); {
	case f.MessageID == "" && messageID == "":
		return f.mistake("message_id", "it needs a message_id at its top")
	case f.MessageID == "":
		f.MessageID = messageID
	case messageID != "" && f.MessageID != messageID && f.MadeOn == "":
		return f.mistake("message_id", "it is for the mail %s, not %s", f.MessageID, messageID)
	}
	return nil
}

// NotFor returns the mistake of a file whose tie is to another mail than the one with an id.
func (f *File) NotFor(messageID string) error {
	if f.MessageID != messageID {
		return f.mistake("message_id", "it is for the mail %s, not %s", f.MessageID, messageID)
	}
	return f.mistake("made_on", "it was made on a different mail that has the Message-ID %s too", messageID)
}
