package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/pipeline"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

type planOptions struct {
	baseline, candidate string
	claim               int
	variants            []string
	replay.Overrides
}

func (a *app) planFlags(cmd *cobra.Command, o *planOptions) {
	a.dbFlag(cmd)
	f := cmd.Flags()
	f.StringVar(&o.baseline, "baseline", "", "the `BUILD` to compare against")
	f.StringVar(&o.candidate, "candidate", "", "the `BUILD` that is claimed to differ")
	f.IntVar(&o.claim, "claim", 0, "take the mail's `N`th claim, as check lists them")
	f.StringSliceVar(&o.variants, "variants", nil, "the mail's two variants to compare, as `BASELINE,CANDIDATE`")
	f.DurationVar(&o.Budget, "budget", 0, "the longest `time` to spend, building aside (default 10m)")
	f.DurationVar(&o.Duration, "duration", 0, "the `time` of one run, in whole seconds (default: fitted to the budget)")
	f.IntVar(&o.Scale, "scale", 0, "use scale `N` instead of the mail's")
	f.IntVar(&o.Clients, "clients", 0, "use `N` clients instead of the mail's")
}

// makePlan returns the plan, fitted to this machine, for a claim's id or a file.
func (a *app) makePlan(ctx context.Context, o planOptions, what string) (*replay.Plan, error) {
	switch {
	case o.claim < 0 || o.Scale < 0 || o.Clients < 0 || o.Budget < 0 || o.Duration < 0:
		return nil, usageError("--claim, --scale, --clients, --budget and --duration cannot be negative")
	case len(o.variants) != 0 && len(o.variants) != 2:
		return nil, usageError("--variants takes two names")
	}
	plan, err := a.planFor(ctx, o, what)
	if err != nil {
		return nil, err
	}
	plan.Baseline.Build, plan.Candidate.Build = cmp.Or(o.baseline, plan.Baseline.Build), cmp.Or(o.candidate, plan.Candidate.Build)
	plan.Fit(replay.ThisMachine(), o.Overrides)
	return plan, nil
}

func (a *app) planFor(ctx context.Context, o planOptions, what string) (*replay.Plan, error) {
	var requests []replay.Request
	var err error
	if isFile := what == "-" || ingest.IsURL(what) || exists(what) || strings.ContainsAny(what, "/.") && !strings.Contains(what, "@"); isFile {
		requests, err = a.requestsInFile(ctx, what)
	} else {
		requests, err = a.requestByID(ctx, what)
	}
	if err != nil {
		return nil, err
	}
	// In a file of several mails, it is the first that has something to replay.
	for _, r := range requests {
		r.Claim, r.Variants = o.claim, o.variants
		plan, planErr := replay.NewPlan(r)
		if planErr == nil {
			return plan, nil
		}
		if err == nil || strings.HasPrefix(err.Error(), "nothing to replay") {
			err = planErr
		}
	}
	return nil, fmt.Errorf("%s: %w", ingest.Redact(what), err)
}

func (a *app) requestByID(ctx context.Context, id string) (requests []replay.Request, err error) {
	err = a.reading(ctx, func(w *warehouse.Warehouse) error {
		found, err := w.Find(ctx, id)
		if err != nil {
			return err
		}
		thread, err := w.Thread(ctx, found.Message.ID)
		requests = []replay.Request{{Message: found.Message, Figures: found.Figures, ClaimID: found.ClaimID, Thread: thread}}
		return err
	})
	return requests, err
}

// requestsInFile loads a file's mail into the warehouse, so that a replay has a claim to belong to.
func (a *app) requestsInFile(ctx context.Context, path string) (requests []replay.Request, err error) {
	var messages []*ingest.Message
	var problem error
	inputs, _ := pipeline.Find([]string{path})
	err = pipeline.Read(ctx, inputs, pipeline.Options{Stdin: a.in}, func(e pipeline.Event) error {
		if e.Mail != nil {
			messages = append(messages, e.Mail.Message)
		} else if e.Problem != nil && problem == nil {
			problem = e.Problem
		}
		return nil
	})
	if err != nil || len(messages) == 0 {
		return nil, cmp.Or(err, problem)
	}
	err = a.writing(ctx, func(w *warehouse.Warehouse) error {
		if err := w.Add(ctx, messages...); err != nil {
			return err
		}
		for _, m := range messages {
			thread, err := w.Thread(ctx, m.ID)
			if err != nil {
				return err
			}
			requests = append(requests, replay.Request{Message: m, Thread: thread})
		}
		return nil
	})
	return requests, err
}
