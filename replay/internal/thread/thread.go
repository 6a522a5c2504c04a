// Package thread says where to look for what a mail leaves out, and names places in mails.
package thread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// A Thread is a thread as one of its mails sees it.
type Thread struct {
	// Own is that mail. Mail is how it reads, joined with the earlier one that has its figures if there is one.
	Own  *ingest.Message
	Mail *checked.Mail

	index          *Index
	mails, ordered []*ingest.Message
}

// From returns a thread's mails as one of them sees them.
func (x *Index) From(own *ingest.Message, read *checked.Mail, mails []*ingest.Message) *Thread {
	return &Thread{Own: own, Mail: read, index: x, mails: mails}
}

// Sources returns the mails to look in, best first: the mail itself, then those before it in its thread from the newest, then those after.
func (t *Thread) Sources() []*ingest.Message {
	if t.ordered == nil {
		t.ordered = slices.DeleteFunc(t.index.within(t.mails, t.Own), func(m *ingest.Message) bool { return m.ID == t.Own.ID })
		slices.SortStableFunc(t.ordered, func(a, b *ingest.Message) int {
			if t.IsLater(a) != t.IsLater(b) {
				if t.IsLater(a) {
					return 1
				}
				return -1
			}
			return cmp.Compare(a.Sent.Sub(t.Own.Sent).Abs(), b.Sent.Sub(t.Own.Sent).Abs())
		})
		t.ordered = slices.Insert(t.ordered, 0, t.Mail.Message)
	}
	return t.ordered
}

// IsLater reports whether a mail was written after the one that is planned for.
func (t *Thread) IsLater(m *ingest.Message) bool {
	return m.Sent.After(t.Own.Sent) && !t.Own.Sent.IsZero() || slices.Contains(m.References, t.Own.ID)
}

// Stated returns the configuration that a mail of the thread gives.
func (t *Thread) Stated(m *ingest.Message) parser.Stated {
	if m == t.Mail.Message {
		return t.Mail.Parsed.Stated
	}
	return t.index.statedIn(m)
}

// PlaceOf says where a span of any of the thread's mails stands.
func (t *Thread) PlaceOf(m *ingest.Message, s parser.Span) string {
	if m == t.Mail.Message {
		return t.Place(s)
	}
	return placeIn(m, s) + " in <" + m.ID + ">"
}

// A Command is a command line, with the mail that gives it.
type Command struct {
	parser.Command
	Mail *ingest.Message
}

// Command returns the command that a result was run or loaded with: the nearest above it that fits, or else one that its author gave before.
func (t *Thread) Command(r *parser.Result, tool string, init bool) *Command {
	for _, m := range t.Sources() {
		if t.IsLater(m) || m != t.Mail.Message && m.Address != t.Own.Address && !r.Quoted {
			continue
		}
		fitting := slices.DeleteFunc(slices.Clone(t.Stated(m).Commands), func(c parser.Command) bool {
			// Old sysbench names one test for several, which its options tell apart.
			other := !init && workload.Specific(r.Workload) != "" && c.Workload != r.Workload && c.Workload != "oltp"
			return c.Init != init || tool != "" && c.Tool != tool || other
		})
		if len(fitting) > 0 {
			above := list.LastIndex(fitting, func(c parser.Command) bool { return m != t.Mail.Message || c.Start < r.Start && c.Quoted == r.Quoted })
			return &Command{fitting[max(0, above)], m}
		}
	}
	return nil
}

// Place says where a span stands in the mail.
func (t *Thread) Place(s parser.Span) string { return placeIn(t.Mail.Message, s) }

func placeIn(m *ingest.Message, s parser.Span) string {
	if s.Part > 0 {
		a := m.Attachments[s.Part-1]
		return fmt.Sprintf("line %d of %s", 1+strings.Count(a.Text[:s.Start], "\n"), a.Name)
	}
	return fmt.Sprintf("line %d", 1+strings.Count(m.Body[:s.Start], "\n"))
}
