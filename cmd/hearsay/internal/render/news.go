package render

import (
	"cmp"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/news"
)

// News writes a digest. No line is wrapped, so that each entry is one, and each command can be pasted.
func (t *Terminal) News(d *news.Digest, hints hint.Place) {
	t.Printf("%s\n", d.Summary())
	for _, thread := range d.Threads {
		t.Printf("\n%s\n", t.styled(bold, Safe(thread.Subject)))
		for _, e := range thread.Entries {
			t.Printf("  %s %s\n", t.styled(yellow, "["+e.Label()+"]"), Safe(e.Line()))
			t.Printf("    %s\n", t.styled(dim, Safe(cmp.Or(e.Archive(), e.Show(hints)))))
			if e.Replay != nil {
				t.Printf("    %s\n", Safe(e.Replay.Command))
			}
		}
	}
	if legend := news.Legend(d.Entries()); legend != "" {
		t.Printf("\n%s\n", legend)
	}
}

// NewsMarkdown writes a digest as Markdown. Commands are indented blocks, which nothing in them can end.
func (t *Terminal) NewsMarkdown(d *news.Digest, hints hint.Place) {
	t.Printf("# News\n\n%s\n", d.Summary())
	for _, thread := range d.Threads {
		t.Printf("\n## %s\n", Markdown(thread.Subject))
		for _, e := range thread.Entries {
			t.Printf("\n- **%s** %s", e.Label(), Markdown(e.Line()))
			if link := e.Archive(); link != "" {
				t.Printf(" [Read it](%s)\n", link)
			} else {
				t.Printf("\n\n      %s\n", Safe(e.Show(hints)))
			}
			if e.Replay != nil {
				t.Printf("\n      %s\n", Safe(e.Replay.Command))
			}
		}
	}
	if legend := news.Legend(d.Entries()); legend != "" {
		t.Printf("\n%s\n", legend)
	}
}

// NewsJSON is a digest.
type NewsJSON struct {
	Basis    news.Basis       `json:"basis"`
	Since    time.Time        `json:"since"`
	Summary  string           `json:"summary"`
	Messages int              `json:"messages"`
	Backfill int              `json:"backfill"`
	Threads  []newsThreadJSON `json:"threads"`
}

type newsThreadJSON struct {
	ThreadID string          `json:"thread_id"`
	Subject  string          `json:"subject"`
	Entries  []newsEntryJSON `json:"entries"`
}

type newsEntryJSON struct {
	Kind      string     `json:"kind"`
	Label     string     `json:"label"`
	Line      string     `json:"line"`
	MessageID string     `json:"message_id"`
	SentAt    *time.Time `json:"sent_at"`
	ArrivedAt *time.Time `json:"arrived_at"`
	URL       *string    `json:"url"`
	Show      string     `json:"show"`
	Replay    *string    `json:"replay"`
	Commit    *string    `json:"commit"`
	Reverts   []string   `json:"reverts"`
	Claims    int        `json:"claims"`
	// These are of the claim that stands for the mail.
	ClaimID         *string  `json:"claim_id"`
	Verdict         *string  `json:"verdict"`
	Cause           *string  `json:"cause"`
	Evidence        *string  `json:"evidence"`
	ClaimedSpeedup  *float64 `json:"claimed_speedup"`
	MeasuredSpeedup *float64 `json:"measured_speedup"`
	PatchVersion    *int     `json:"patch_version"` // that changed a result
}

// NewNewsJSON converts a digest.
func NewNewsJSON(d *news.Digest, hints hint.Place) NewsJSON {
	threads := each(d.Threads, func(_ int, t news.Thread) newsThreadJSON {
		return newsThreadJSON{t.ID, t.Subject, each(t.Entries, func(_ int, e *news.Entry) newsEntryJSON { return newNewsEntryJSON(e, hints) })}
	})
	return NewsJSON{d.Basis, d.Since, d.Summary(), d.Mails, d.Backfill, threads}
}

func newNewsEntryJSON(e *news.Entry, hints hint.Place) newsEntryJSON {
	j := newsEntryJSON{
		Kind: e.Kind, Label: e.Label(), Line: e.Line(), MessageID: e.MessageID, SentAt: Known(e.Sent), ArrivedAt: Known(e.Arrived),
		URL: Known(e.Archive()), Show: e.Show(hints), Commit: Known(e.Commit), Reverts: append([]string{}, e.Reverts...), Claims: e.Claims,
	}
	if c := e.Claim; c != nil {
		j.ClaimID, j.Verdict, j.Cause, j.Evidence = &c.ID, &c.Verdict, Known(c.Cause), &c.Evidence
		j.ClaimedSpeedup, j.MeasuredSpeedup = Known(c.ClaimedSpeedup), Known(c.MeasuredSpeedup)
	}
	if e.Version != nil {
		j.PatchVersion = &e.Version.Version
	}
	if e.Replay != nil {
		j.Replay = &e.Replay.Command
	}
	return j
}
