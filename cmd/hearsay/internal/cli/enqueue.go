package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/queue"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

// enqueueOptions are replay's flags that go with --queue.
type enqueueOptions struct {
	wait            bool
	cores, memoryGB int
	filter          warehouse.ClaimFilter
	query           string
}

func (a *app) queueingFlags(cmd *cobra.Command, o *enqueueOptions) {
	f := cmd.Flags()
	f.StringVar(&a.queue, "queue", "", "put the plan on the queue at this `URL` instead of running it here")
	f.BoolVar(&o.wait, "wait", false, "with --queue: follow the jobs, and collect them")
	f.IntVar(&o.cores, "min-cores", 0, "with --queue: a worker needs `N` cores (default: what the plan uses of the mail's)")
	f.IntVar(&o.memoryGB, "min-memory-gb", 0, "with --queue: a worker needs `N` GB of memory (default: what the plan's data takes)")
}

func (a *app) enqueueFlags(cmd *cobra.Command, o *enqueueOptions) {
	a.queueingFlags(cmd, o)
	filterFlags(cmd, &o.filter, "with --queue: ")
}

func (o enqueueOptions) many() bool { return o.query != "" || !reflect.ValueOf(o.filter).IsZero() }

// enqueue is replay --queue.
func (a *app) enqueue(ctx context.Context, o replayOptions, args []string) error {
	if o.resume != "" || o.cores < 0 || o.memoryGB < 0 {
		return usageError("--queue takes no --resume, and no negative --min-cores or --min-memory-gb")
	}
	if o.many() == (len(args) > 0) {
		return usageError("give one claim's id or file, or else a filter or --sql")
	}
	if o.many() && o.claim != 0 {
		return usageError("--claim picks among one mail's claims, so it takes no filter or --sql")
	}
	if o.many() && (o.givesWorkload() || o.target != "") {
		return usageError("--setup and --target are for one claim, so they take no filter or --sql")
	}
	var requests []queue.Request
	var err error
	if o.many() {
		requests, err = a.manyRequests(ctx, o)
	} else {
		requests, err = a.oneRequest(ctx, o, args)
	}
	if err != nil {
		return err
	}
	return a.submit(ctx, o, requests)
}

func (a *app) submit(ctx context.Context, o replayOptions, requests []queue.Request) error {
	return a.onQueue(ctx, func(q *queue.Queue) error {
		if err := a.confirm(ctx, o.yes, "Queue "+phrase.Count(len(requests), "replay")); err != nil {
			return err
		}
		ids, err := q.Add(ctx, requests)
		if err != nil {
			return err
		}
		if o.wait {
			return a.await(ctx, q, ids, o)
		}
		jobs, err := q.Jobs(ctx, ids...)
		if err != nil {
			return err
		}
		return a.writeJobs(jobs, o.format)
	})
}

// boundless lets a plan keep all that the mail states. The worker fits it to a real machine.
var boundless = replay.Machine{Cores: 1 << 16, Memory: 1 << 50, FreeDisk: 1 << 50}

func newRequest(plan *replay.Plan, o replayOptions) (queue.Request, error) {
	// A worker cannot tell who typed an option, so these need trust as a mail's would.
	plan.Configure, o.Configure = append(plan.Configure, o.Configure...), nil
	if err := cmp.Or(plan.SetBuilding(replay.Building{}), plan.SetWorkload(nil)); err != nil {
		return queue.Request{}, err
	}
	plan.Superuser = plan.Superuser || o.superuser
	if o.calibrate && (plan.Baseline.Build+plan.Candidate.Build != "" || len(plan.Candidate.Patches) == 0) { // or the worker finds the base by the patches first
		plan.Calibrate()
	}
	plan.Fit(boundless, o.Overrides)
	needs, err := plan.Needs()
	return queue.Request{Plan: plan, Overrides: o.Overrides, Calibrate: o.calibrate, Needs: queue.Means{
		Cores:    cmp.Or(o.cores, needs.Cores),
		MemoryGB: cmp.Or(o.memoryGB, int(math.Ceil(float64(needs.Memory)/(1<<30)))),
		Trust:    len(plan.Risks()) > 0 || plan.Superuser, Checkout: needs.Checkout,
	}}, err
}

func (a *app) oneRequest(ctx context.Context, o replayOptions, what []string) ([]queue.Request, error) {
	plan, err := a.makePlan(ctx, &o.planOptions, what)
	if err != nil {
		return nil, err
	}
	r, err := newRequest(plan, o)
	if len(plan.Missing) > 0 {
		err = errors.New(a.gaps(ctx, o.planOptions, plan))
	}
	if err != nil {
		return nil, err
	}
	a.log.Plan(plan)
	return []queue.Request{r}, plan.Runnable(o.trust)
}

func (a *app) manyRequests(ctx context.Context, o replayOptions) (requests []queue.Request, err error) {
	if err := cmp.Or(o.check(), checkFilter(o.filter)); err != nil {
		return nil, err
	}
	var ids []string
	var plans []*replay.Plan
	err = a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		ids, err = chosenClaims(ctx, w, o.enqueueOptions)
		for _, id := range ids {
			plan, err := claimPlan(ctx, w, o, id)
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case err != nil:
				a.warn("claim %s is not queued: %v", id, err)
			default:
				plans = append(plans, plan)
			}
		}
		return err
	})
	// The builds may name files, and no file is opened while the warehouse is: it might be that one.
	for _, plan := range plans {
		if r, err := runnableRequest(plan, o); err != nil {
			a.warn("claim %s is not queued: %v", plan.ClaimID, err)
		} else {
			a.log.Plan(r.Plan)
			requests = append(requests, r)
		}
	}
	if err == nil && len(requests) == 0 {
		err = fmt.Errorf("nothing to queue among %s", phrase.Count(len(ids), "matching claim"))
	}
	return requests, err
}

func claimPlan(ctx context.Context, w *warehouse.Warehouse, o replayOptions, id string) (*replay.Plan, error) {
	source, err := storedClaim(ctx, w, id)
	if err != nil {
		return nil, err
	}
	return o.variants.plan(source)
}

func runnableRequest(plan *replay.Plan, o replayOptions) (queue.Request, error) {
	if err := o.setBuilds(plan); err != nil {
		return queue.Request{}, err
	}
	r, err := newRequest(plan, o)
	return r, cmp.Or(err, plan.Runnable(o.trust))
}

// chosenClaims returns the ids of the claims that pass the filter and are in the query's answer.
func chosenClaims(ctx context.Context, w *warehouse.Warehouse, o enqueueOptions) (ids []string, err error) {
	var answered map[string]bool
	if o.query != "" {
		answer, err := rows.Ask(ctx, w, math.MaxInt32, o.query)
		if err != nil {
			return nil, err
		}
		if answer.Index("claim_id") < 0 {
			return nil, errors.New("the query must have a column claim_id")
		}
		answered = map[string]bool{}
		for row := range answer.Rows {
			answered[answer.Text(row, "claim_id")] = true
		}
	}
	limit := cmp.Or(o.filter.Limit, math.MaxInt)
	o.filter.Limit = 0
	claims, _, err := w.Claims(ctx, o.filter)
	for _, c := range claims {
		if len(ids) < limit && (answered == nil || answered[c.ID]) {
			ids = append(ids, c.ID)
		}
	}
	return ids, err
}
