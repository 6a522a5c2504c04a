// Package offer works out the command that replays a stored claim, for the pages and the news.
package offer

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

// An Offer is the command that replays a claim, or else what its plan lacks.
// The command holds nothing from the mail but a hash. What only the reader knows is a shell variable in it.
type Offer struct {
	Command string
	Sides   []string // the variants that $BASELINE and $CANDIDATE stand for, if it has those
	Source  bool     // it has $SOURCE
	Patched bool     // the thread has the patch, so that hearsay could build the sides
	Risks   []string // for which it has --trust
	Lacks   []string
}

// A Claim is what the warehouse knows of a claim from its thread.
type Claim struct {
	FiguresID string
	planned   bool
	missing   []string
}

// Claims returns the claims of some mails, by their ids.
func Claims(ctx context.Context, w *warehouse.Warehouse, messageIDs ...string) (map[string]Claim, error) {
	const query = `SELECT claim_id, coalesce(figures_message_id, ''), missing
		FROM claims JOIN plans USING (claim_id, message_id) WHERE message_id IN (SELECT unnest($1::VARCHAR[]))`
	if len(messageIDs) == 0 {
		return nil, nil
	}
	stored := map[string]Claim{}
	_, err := w.Query(ctx, query, func(_ []warehouse.Column, values []any) error {
		missing, planned := values[2].([]any)
		c := Claim{FiguresID: values[1].(string), planned: planned}
		for _, what := range missing {
			c.missing = append(c.missing, what.(string))
		}
		stored[values[0].(string)] = c
		return nil
	}, messageIDs)
	return stored, err
}

// Promising reports whether its plan lacks nothing that the reader's own builds cannot supply.
func (c Claim) Promising() bool {
	return c.planned && !slices.ContainsFunc(c.missing, func(what string) bool { return !strings.Contains(what, "--baseline") })
}

// A Request plans the claims of one mail, and reads its thread only once, if at all.
type Request struct {
	Warehouse        *warehouse.Warehouse
	Hints            hint.Place
	Message, Figures *ingest.Message
	thread           []*ingest.Message
}

// Offer returns nil for a claim that the warehouse has no plan for, such as the quote of another mail's.
func (r *Request) Offer(ctx context.Context, id string, stored Claim) (_ *Offer, err error) {
	if !stored.planned {
		return nil, nil
	} else if !stored.Promising() { // planning is slow
		return &Offer{Lacks: stored.missing}, nil
	}
	if r.thread == nil {
		if r.thread, err = r.Warehouse.Thread(ctx, r.Message.ID); err != nil {
			return nil, err
		}
	}
	request := replay.Request{Message: r.Message, Thread: r.thread, ClaimID: id}
	if stored.FiguresID != "" {
		request.Figures = r.Figures
	}
	return offerFor(request, r.Hints), ctx.Err()
}

func offerFor(r replay.Request, hints hint.Place) *Offer {
	plan, err := replay.NewPlan(r)
	if err != nil {
		return &Offer{Lacks: []string{err.Error()}}
	}
	o, words := &Offer{Patched: len(plan.Candidate.Patches) > 0}, []string{r.ClaimID}
	switch commit := r.Message.Commit; {
	case commit == nil || plan.Baseline.Build == "" || plan.Candidate.Build == "":
		_ = plan.SetBuilds("/baseline", "/candidate") // prefixes are not looked at yet
		o.Sides = []string{plan.Baseline.Variant, plan.Candidate.Variant}
		words = append(words, `--baseline "$BASELINE" --candidate "$CANDIDATE"`)
	case !isFolder(commit.Repository):
		o.Source, words = true, append(words, `--source "$SOURCE"`)
	}
	if len(plan.Missing) > 0 {
		return &Offer{Lacks: plan.Missing}
	}
	if err := plan.Runnable(true); err != nil {
		return &Offer{Lacks: []string{err.Error()}}
	}
	if o.Risks = plan.Risks(); len(o.Risks) > 0 {
		words = append(words, "--trust")
	}
	o.Command = hints.Command("replay", words...)
	return o
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
