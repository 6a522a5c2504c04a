package web

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

// An offer is the command that replays a claim, or else what its plan lacks.
// The command holds nothing from the mail but a hash.
type offer struct {
	Command string
	Sides   []string // the variants that $BASELINE and $CANDIDATE stand for, if it has those
	Source  bool     // it has $SOURCE
	Patched bool     // the thread has the patch, so that hearsay could build the sides
	Risks   []string // for which it has --trust
	Lacks   []string
}

// A storedClaim is what the warehouse knows of a claim from its thread.
type storedClaim struct {
	figuresID string
	planned   bool
	missing   []string
}

func storedClaims(ctx context.Context, w *warehouse.Warehouse, m *checked.Mail) (map[string]storedClaim, error) {
	const query = `SELECT claim_id, coalesce(figures_message_id, ''), missing
		FROM claims JOIN plans USING (claim_id, message_id) WHERE message_id = $1`
	if len(m.ClaimIDs) == 0 {
		return nil, nil
	}
	stored := map[string]storedClaim{}
	_, err := w.Query(ctx, query, func(_ []warehouse.Column, values []any) error {
		missing, planned := values[2].([]any)
		c := storedClaim{figuresID: values[1].(string), planned: planned}
		for _, what := range missing {
			c.missing = append(c.missing, what.(string))
		}
		stored[values[0].(string)] = c
		return nil
	}, m.ID)
	return stored, err
}

// A planRequest plans the claims of one mail, and reads its thread only once, if at all.
type planRequest struct {
	w                *warehouse.Warehouse
	message, figures *ingest.Message
	thread           []*ingest.Message
}

// offer returns nil for a claim that the warehouse has no plan for, such as the quote of another mail's.
func (s *site) offer(ctx context.Context, r *planRequest, id string, stored storedClaim) (_ *offer, err error) {
	// Planning is slow, so it is done only where nothing is lacking that the reader's own builds cannot supply.
	beyondBuilds := func(what string) bool { return !strings.Contains(what, "--baseline") }
	if !stored.planned {
		return nil, nil
	} else if slices.ContainsFunc(stored.missing, beyondBuilds) {
		return &offer{Lacks: stored.missing}, nil
	}
	if r.thread == nil {
		if r.thread, err = r.w.Thread(ctx, r.message.ID); err != nil {
			return nil, err
		}
	}
	request := replay.Request{Message: r.message, Thread: r.thread, ClaimID: id}
	if stored.figuresID != "" {
		request.Figures = r.figures
	}
	return s.offerFor(request), ctx.Err()
}

func (s *site) offerFor(r replay.Request) *offer {
	plan, err := replay.NewPlan(r)
	if err != nil {
		return &offer{Lacks: []string{err.Error()}}
	}
	o, words := &offer{Patched: len(plan.Candidate.Patches) > 0}, []string{r.ClaimID}
	switch commit := r.Message.Commit; {
	case commit == nil || plan.Baseline.Build == "" || plan.Candidate.Build == "":
		_ = plan.SetBuilds("/baseline", "/candidate") // prefixes are not looked at yet
		o.Sides = []string{plan.Baseline.Variant, plan.Candidate.Variant}
		words = append(words, `--baseline "$BASELINE" --candidate "$CANDIDATE"`)
	case !isFolder(commit.Repository):
		o.Source, words = true, append(words, `--source "$SOURCE"`)
	}
	if len(plan.Missing) > 0 {
		return &offer{Lacks: plan.Missing}
	}
	if err := plan.Runnable(true); err != nil {
		return &offer{Lacks: []string{err.Error()}}
	}
	if o.Risks = plan.Risks(); len(o.Risks) > 0 {
		words = append(words, "--trust")
	}
	o.Command = s.command("replay", words...)
	return o
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
