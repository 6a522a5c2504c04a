package transcript

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/workload"
	"github.com/hearsay/hearsay/verify"
)

// HasSQL reports whether the mail shows or attaches any.
func (k *Reader) HasSQL() bool { return len(k.passages(k.Mail.Message)) > 0 }

// HasScript reports whether the mail has SQL that pgbench may have run.
func (k *Reader) HasScript() bool {
	return len(k.drivenScripts(k.passages(k.Mail.Message), Unnamed)) > 0
}

// IsUnderStatement reports whether a figure is printed right under a statement.
func (k *Reader) IsUnderStatement(r *parser.Result) bool { return k.transcript(r).under(r).found() }

// IsOfSetup reports whether a figure is the time of loading the data for the command that the mail is about.
func (k *Reader) IsOfSetup(r *parser.Result) bool {
	t := k.transcript(r)
	return t.under(r).found() && len(t.claimedInstead(t.under(r))) > 0
}

// IsInSQL reports whether a setting is given by SQL that is set apart, and so holds only where that ran.
func (k *Reader) IsInSQL(s parser.Setting) bool {
	return slices.ContainsFunc(k.passages(k.Mail.Message), func(in *passage) bool {
		return !in.Inline && in.Part == s.Part && in.Start <= s.Start && s.Start < in.End && !strings.Contains(in.text()[in.Start:s.Start], "PGOPTIONS")
	})
}

// Attached returns the text of the thread's attachment of some name, or "".
func (k *Reader) Attached(name string, above parser.Span) string {
	if p := k.file(name, above); p != nil && p.attached {
		return p.Text
	}
	return ""
}

// HasTwin reports whether another row of the mail would get the same SQL as a result's, whether that is timed or a tool runs it.
func (k *Reader) HasTwin(r *parser.Result, timed bool) bool {
	own := k.Mail.Result(r.ID) // as it was read, like the others
	return slices.ContainsFunc(k.Mail.Verified.Comparisons, func(c verify.Comparison) bool {
		o := k.Mail.Result(c.Baseline.Results[0])
		if o.Label == r.Label || o.Config != own.Config || o.Metric != r.Metric || o.Quoted != r.Quoted {
			return false
		}
		if !timed {
			return !slices.ContainsFunc(k.passages(k.Mail.Message), func(p *passage) bool { return p.before(o.Span) != p.before(r.Span) || prose.Names(p.lead(), r.Label) })
		}
		t := k.transcript(r)
		mine, _ := t.timed(r)
		theirs, _ := t.timed(o)
		return t.above(o) == t.above(r) && mine == theirs && !prose.Names(t.all[mine.from].in.lead(), r.Label)
	})
}

// FiguresOfKnownWork returns the writer's own figures that are of a known statement or script, other than of loading data, and that work.
func (k *Reader) FiguresOfKnownWork() (figures []*parser.Result, work []string) {
	const most = 40
	for i := range k.Mail.Parsed.Results[:min(len(k.Mail.Parsed.Results), most)] {
		r := &k.Mail.Parsed.Results[i]
		switch k.Part = r.Part; {
		case !r.Headline || r.Quoted || r.Value*r.Common <= 0:
		case r.Tool == "pgbench" && workload.Specific(r.Workload) != "":
			figures, work = append(figures, r), append(work, r.Workload)
		case r.Kind == parser.Time:
			t := k.transcript(r)
			if m, _ := t.timed(r); m.found() && !t.isLoading(m) {
				figures, work = append(figures, r), append(work, t.key(m))
			}
		}
	}
	return figures, work
}
