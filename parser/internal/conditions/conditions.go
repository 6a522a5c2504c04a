// Package conditions says under what a result was measured: which PostgreSQL, on what machine, with which workload.
//
// A result's own labels come first. Otherwise it takes what its writer states, if they state only one thing.
package conditions

import (
	"math"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/stated"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// Conditions are what is known. A zero value is not stated, or stated in several ways.
type Conditions struct {
	Version  string
	Cores    int
	MemoryGB float64
	Workload string
	Silent   Silence
}

// A Silence is what the writer does not speak of at all, so that their earlier word may still hold.
type Silence = struct{ Version, Machine, Workload bool }

// A Figure is what the earlier stages know of a result.
type Figure struct {
	At                   int // in the outline's text
	Variant, Label       string
	Tool, Unit, Workload string
	ToolVersion          string
	Value                float64
	Timed                bool
}

// A Reader reads one mail.
type Reader struct {
	doc      *outline.Doc
	machines []stated.Machine
	writers  map[int]*writer
}

// NewReader returns a Reader for a mail and the machines that it describes.
func NewReader(d *outline.Doc, machines []stated.Machine) *Reader {
	return &Reader{d, machines, map[int]*writer{}}
}

// A writer is what one voice states.
type writer struct {
	postgres  bool // it speaks of PostgreSQL
	versions  versions
	machines  machines
	workloads workloads
}

// A passage is a sentence, or a line that is no prose.
type passage struct {
	text, lower string
	start       int
	prose       bool
}

// ownName is that of one of PostgreSQL's programs, catalogs or extensions.
var ownName = pattern.MustCompile(`\bpg_[a-z]`)

// mostPassages bounds the work on a huge mail. People describe a test before they paste it.
const mostPassages = 2000

func (r *Reader) writer(voice int) *writer {
	if w := r.writers[voice]; w != nil {
		return w
	}
	all := r.passages(voice)
	w := &writer{}
	for _, p := range all {
		w.postgres = w.postgres || hasAny(p.lower, "postgres", "pgbench", "psql", "pgsql", "[hackers]", "[perform]") ||
			strings.Contains(p.lower, "pg_") && ownName.MatchString(p.lower)
	}
	for _, p := range all {
		w.versions.read(p, w.postgres)
		w.workloads.read(p, w.postgres)
	}
	w.machines = r.machinesOf(voice, all)
	r.writers[voice] = w
	return w
}

func (r *Reader) passages(voice int) (all []passage) {
	const longest = 1000
	add := func(start, end int, prose bool) {
		text := r.doc.Text[start:min(end, start+longest)]
		all = append(all, passage{text, strings.Join(strings.Fields(strings.ToLower(text)), " "), start, prose})
	}
	for _, b := range r.doc.Blocks {
		if b.Voice != voice || b.Genre > outline.Settings {
			continue
		}
		var prose []*outline.Line
		for i := range b.Lines[:min(len(b.Lines), max(0, mostPassages-len(all)))] {
			if l := &b.Lines[i]; b.Genre == outline.Prose {
				prose = append(prose, l)
			} else {
				add(l.Start, l.End(), false)
			}
		}
		if prose != nil {
			for _, s := range r.doc.Sentences(prose) {
				add(s.Start, s.End, true)
			}
		}
	}
	return all
}

// Own returns what the sender states for the mail as a whole.
func (r *Reader) Own() Conditions {
	w := r.writer(0)
	c := Conditions{Version: w.versions.only(), Workload: w.workloads.only(), Silent: w.silence()}
	c.Cores, c.MemoryGB = w.machines.only()
	return c
}

func (w *writer) silence() Silence {
	return Silence{len(w.versions.named) == 0, !w.machines.spoken, len(w.workloads.named) == 0 && !w.workloads.custom}
}

// Of returns the conditions of all a mail's results.
func (r *Reader) Of(figures []Figure) []Conditions {
	out := make([]Conditions, len(figures))
	releases := map[*writer]bool{} // that set one against something else
	for i, f := range figures {
		w := r.writer(r.doc.VoiceAt(f.At))
		out[i].Version = versionInLabels(f, w.postgres)
		releases[w] = releases[w] || out[i].Version != ""
		// A label can show that the one statement in the text is not all that was timed.
		if kind := statementInLabel(f.Label); kind != "" && w.workloads.statements != nil {
			w.workloads.statements.add(kind)
		}
	}
	for i, f := range figures {
		w, c := r.writer(r.doc.VoiceAt(f.At)), &out[i]
		if c.Version == "" {
			c.Version = w.versions.of(f, releases[w])
		}
		c.Cores, c.MemoryGB = w.machines.of(f)
		c.Workload = r.workloadOf(f, w)
		c.Silent = w.silence()
		c.Silent.Version = c.Silent.Version && c.Version == "" && !releases[w]
		c.Silent.Machine = c.Silent.Machine && c.Cores == 0
		c.Silent.Workload = c.Silent.Workload && c.Workload == "" && isDriven(f) && f.Label == ""
	}
	r.shareWithRestated(figures, out)
	return out
}

// shareWithRestated gives a figure in a summary the version and workload that it has in the details.
func (r *Reader) shareWithRestated(figures []Figure, all []Conditions) {
	type key struct {
		voice int
		value float64
	}
	same := map[key][]*Conditions{}
	for i, f := range figures {
		// A round figure recurs by chance.
		if token.Digits(f.Value) >= 3 && f.Value != math.Trunc(f.Value) {
			k := key{r.doc.VoiceAt(f.At), f.Value}
			same[k] = append(same[k], &all[i])
		}
	}
	for _, twins := range same {
		if len(twins) != 2 {
			continue
		}
		for i, c := range twins {
			other := twins[1-i]
			if c.Version == "" && other.Version != "" {
				c.Version, c.Silent.Version = other.Version, false
			}
			if c.Workload == "" && other.Workload != "" {
				c.Workload, c.Silent.Workload = other.Workload, false
			}
		}
	}
}

func hasAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
