package bisect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay"
)

// Noun returns what the search compares.
func (b *Bisection) Noun() string {
	if b.Plan.Cells[0].Metric == "tps" {
		return "throughput"
	}
	return b.Plan.Cells[0].Metric
}

// Interval returns the change's interval in words, or "".
func (c Change) Interval() string {
	if c.Low == nil {
		return ""
	}
	return phrase.Percent(*c.Low) + " to " + phrase.Percent(*c.High)
}

func (c Change) String() string {
	if c.Low == nil {
		return phrase.Percent(c.Ratio)
	}
	return fmt.Sprintf("%s (95%%: %s)", phrase.Percent(c.Ratio), c.Interval())
}

// Name returns the part's commit, or its first and last.
func (p Part) Name() string {
	if p.Commits == 1 {
		return fmt.Sprintf("%.10s", p.Hash)
	}
	return fmt.Sprintf("%.10s to %.10s", p.First, p.Hash)
}

// summary gives the outcome in sentences that hold no text of a commit's.
func (b *Bisection) summary() string {
	if b.Ends == nil {
		return "The search is unfinished."
	}
	whole := fmt.Sprintf("From %.10s to %.10s, %s changes by %s.", b.Ends.Older, b.Ends.Newer, b.Noun(), b.Ends)
	least := fmt.Sprintf("%.4g%%", 100*b.MinChange)
	switch confirmed := b.Confirmed(); {
	case b.Outcome == Found:
		return fmt.Sprintf("Commit %s changes %s by %s against its parent. %s", confirmed[0].Name(), b.Noun(), confirmed[0].Change, whole)
	case b.Outcome == AmongSkipped:
		p := confirmed[0]
		return fmt.Sprintf("The %d commits from %s change %s by %s. They cannot be told apart: %d of them were tried, and did not build or run. %s",
			p.Commits, p.Name(), b.Noun(), p.Change, p.Skipped, whole)
	case b.Outcome == NoChange:
		return fmt.Sprintf("There is no change of %s or more between the ends, so no commit is named. %s", least, whole)
	case b.Outcome == Spread:
		return "The change is spread over several commits, so no single one is named. " + whole
	case b.Outcome == Inconclusive && len(b.Parts) == 0:
		return fmt.Sprintf("No change of %s or more between the ends could be shown, or ruled out, within the budget. No commit is named. %s", least, whole)
	case b.Outcome == Inconclusive:
		return "The ends differ, but no commit's change could be confirmed, so none is named. " + whole
	}
	return "The search is unfinished. " + whole
}

// Largest returns the confirmed part with the largest share, or nil.
func (b *Bisection) Largest() *Part {
	confirmed := b.Confirmed()
	if len(confirmed) == 0 {
		return nil
	}
	return new(slices.MaxFunc(confirmed, func(x, y Part) int { return cmp.Compare(x.Share, y.Share) }))
}

// Evidence returns the measurement that the outcome rests on most, as a bench would report it, or nil.
func (b *Bisection) Evidence() *replay.Report {
	if b.Ends == nil {
		return nil
	}
	c := b.find(ends, b.Ends.Older, b.Ends.Newer)
	if largest := b.Largest(); largest != nil {
		c = b.find(confirm, largest.Change.Older, largest.Change.Newer)
	}
	if c == nil || c.Report == nil {
		return nil
	}
	r := *c.Report
	r.ID, r.Finished = "bisection "+b.ID, true
	r.Summary, _, _ = strings.Cut(r.Summary, ";") // what follows is about a precision that nobody asked for
	return &r
}

// InWords returns what a step came to.
func (s Step) InWords() string {
	switch s.Kind {
	case ends:
		return map[Verdict]string{differs: "ends differ", same: "ends alike", unclear: "ends unclear", measuring: "measuring"}[s.Verdict]
	case confirm:
		return map[Verdict]string{differs: "confirmed", same: "not confirmed", unclear: "not confirmed", measuring: "confirming"}[s.Verdict]
	}
	return cmp.Or(map[Verdict]string{likeGood: "like good", likeBad: "like bad"}[s.Verdict], string(s.Verdict))
}

// IsDone reports whether the step has its verdict.
func (s Step) IsDone() bool { return s.Verdict != measuring }
