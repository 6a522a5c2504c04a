package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/queue"
	"github.com/hearsay/hearsay/replay"
)

type benchOptions struct {
	replayOptions
	bench      replay.Bench
	candidates []string
}

func (a *app) benchCommand() *cobra.Command {
	var o benchOptions
	cmd := &cobra.Command{
		Use:   "bench --baseline BUILD --candidate BUILD [--sql FILE | -- PGBENCH-FLAGS]",
		Short: "Measure your own change, and write the result to post",
		Long: `Bench measures a change of your own as replay does a mail's, until each interval is as narrow as
--precision or the budget is spent. Its text is made to paste into a mail; check and plan read it back.

A BUILD is an install prefix (the folder above bin/), the URL of a running server, a revision or
date in the checkout with any patch files after it (master+fix.patch), or a checkout's folder for
its uncommitted work. With no --candidate, the sides differ in their settings or, failing that, the
candidate is the uncommitted work in --source. The baseline is then HEAD by default.

Your own files and branches need no --trust. On a running server their SQL runs only as a scratch
role, unless you pass --superuser or, where no such role can be had, --trust.` + statuses + ".",
		Example: `  hearsay bench --source ~/postgres --baseline master --candidate my-branch --clients 1,8,32 -- -S -M prepared
  hearsay bench --baseline /opt/pg --candidate-set jit=off --setup setup.sql --sql query.sql
  hearsay bench --source ~/postgres --precision 2% -- -f lookup.sql`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return usageError("%q is not a flag; pgbench's own come after --, and a file of SQL after --sql", args[0])
			}
			o.bench.Pgbench = args
			return a.bench(cmd.Context(), o, cmd.Flags().Changed)
		},
	}
	a.runFlags(cmd, &o.planOptions)
	f := cmd.Flags()
	f.StringArrayVar(&o.candidates, "candidate", nil, "the `BUILD` with your change; several share the budget")
	f.IntSliceVar(&o.bench.Clients, "clients", nil, "the `numbers` of clients to measure at, as 1,8,32 (default 1)")
	f.IntVar(&o.Scale, "scale", 0, "pgbench's scale `N` (default 1, or for tpcb-like the most clients)")
	f.StringVar(&o.bench.Setup, "setup", "", "a `file` of SQL that makes the data")
	f.StringVar(&o.bench.SQL, "sql", "", "a `file` of SQL to time, in place of pgbench")
	f.Var(assignments{&o.bench.Settings}, "set", "a server setting for both sides; may be repeated")
	f.Var(assignments{&o.bench.BaselineSettings}, "baseline-set", "a server setting for the baseline; may be repeated")
	f.Var(assignments{&o.bench.CandidateSettings}, "candidate-set", "a server setting for the candidate; may be repeated")
	f.BoolVar(&o.superuser, "superuser", false, superuserUsage)
	o.bench.Precision = 0.01
	f.Var(percentage{&o.bench.Precision}, "precision", "stop once each interval reaches no further than this from its estimate; 0 spends the budget")
	f.BoolVarP(&o.yes, "yes", "y", false, "as for replay; bench does not ask")
	f.BoolVar(&o.trust, "trust", false, "on a running server, allow the URL's own user where no scratch role can be had, and psql's or pgbench's own commands")
	f.BoolVar(&o.calibrate, "calibrate", false, "run the baseline against itself, to find the smallest change that this machine can see")
	f.StringVar(&o.resume, "resume", "", "add rounds to the bench with this `ID`, within a new budget")
	a.queueingFlags(cmd, &o.enqueueOptions)
	formatFlag(cmd, &o.format, "how to write the result", "text", "json", "markdown")
	return cmd
}

func (a *app) bench(ctx context.Context, o benchOptions, given func(flag string) bool) error {
	b := o.bench
	o.yes = true
	if given("precision") {
		o.precision = &b.Precision
	}
	switch err := o.check(); {
	case err != nil:
		return err
	case o.resume != "" && (len(b.Pgbench) > 0 || len(o.candidates) > 1 ||
		slices.ContainsFunc([]string{"clients", "setup", "sql", "set", "baseline-set", "candidate-set", "queue"}, given)):
		return usageError("a bench goes on as it began: --resume takes only a new --budget and --precision")
	case o.resume != "":
		o.candidate = cmp.Or(o.candidates...)
		return a.resume(ctx, o.replayOptions)
	case b.SQL != "" && (len(b.Pgbench) > 0 || slices.ContainsFunc(b.Clients, func(n int) bool { return n != 1 })):
		return usageError("--sql is timed in one session; for pgbench's flags or more clients, give the file as -- -f FILE")
	case slices.ContainsFunc(b.Clients, func(n int) bool { return n < 1 }):
		return usageError("--clients takes numbers from 1")
	case !given("queue") && (o.wait || o.cores != 0 || o.memoryGB != 0):
		return usageError("--wait, --min-cores and --min-memory-gb need --queue")
	}
	plans, err := o.plans(ctx)
	if err != nil {
		return err
	}
	if given("queue") {
		return a.enqueueBench(ctx, o.replayOptions, plans)
	}
	// A name that is wrong shows before anything is built.
	for _, plan := range plans {
		if err := fitHere(ctx, plan, o.source, o.Overrides, o.calibrate); err != nil {
			return err
		}
	}
	var reports []*replay.Report
	for _, plan := range plans {
		var report *replay.Report
		report, err = a.askAndMeasure(ctx, o.replayOptions, plan, nil)
		if report != nil {
			reports = append(reports, report)
		}
		if err != nil {
			break
		}
	}
	return cmp.Or(a.writeBench(reports, o.format), err)
}

// plans returns a plan for each candidate, with its share of the budget.
func (o *benchOptions) plans(ctx context.Context) (plans []*replay.Plan, err error) {
	b := o.bench
	b.Superuser = o.superuser
	if b.Baseline = o.baseline; b.Baseline == "" && len(o.candidates) == 0 && o.source != "" {
		b.Baseline = "HEAD"
	}
	switch {
	case b.Baseline == "":
		return nil, usageError("give --baseline, or only --source to measure its uncommitted work")
	case len(o.candidates) > 0:
	case o.calibrate || len(b.BaselineSettings)+len(b.CandidateSettings) > 0:
		o.candidates = []string{b.Baseline}
	case o.source != "":
		o.candidates = []string{o.source}
	default:
		return nil, usageError("give --candidate or --candidate-set")
	}
	o.Exact, o.Budget = true, cmp.Or(o.Budget, 10*time.Minute)/time.Duration(len(o.candidates))
	o.baseline = "" // the bench names the builds
	for _, b.Candidate = range o.candidates {
		o.source = cmp.Or(o.source, b.Checkout())
		plan, err := b.Plan(ctx)
		if err == nil {
			err = o.setBuilds(plan)
		}
		if err != nil {
			return nil, err
		}
		plans = append(plans, plan)
	}
	return plans, nil
}

func (a *app) enqueueBench(ctx context.Context, o replayOptions, plans []*replay.Plan) error {
	var requests []queue.Request
	for _, plan := range plans {
		r, err := newRequest(plan, o)
		if err != nil {
			return err
		}
		a.log.Plan(plan)
		requests = append(requests, r)
	}
	return a.submit(ctx, o, requests)
}

func (a *app) writeBench(reports []*replay.Report, format string) error {
	if format == "json" && len(reports) > 1 {
		all := struct {
			Cells   []replay.CellReport `json:"cells"`
			Replays []*replay.Report    `json:"replays"`
		}{Replays: reports}
		for _, r := range reports {
			all.Cells = append(all.Cells, r.Cells...)
		}
		return a.writeJSON(all)
	}
	for i, r := range reports {
		if i > 0 {
			a.out.Printf("\n")
		}
		if err := a.writeReplay(r, format); err != nil {
			return err
		}
	}
	return nil
}

// assignments is a flag that takes NAME=VALUE any number of times. A value may hold commas.
type assignments struct{ values *map[string]string }

func (a assignments) String() string { return "" }
func (a assignments) Type() string   { return "NAME=VALUE" }

func (a assignments) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("give NAME=VALUE")
	}
	if *a.values == nil {
		*a.values = map[string]string{}
	}
	(*a.values)[strings.TrimSpace(name)] = strings.TrimSpace(value)
	return nil
}

// percentage is a flag that is written as 1% and kept as a fraction.
type percentage struct{ value *float64 }

func (p percentage) String() string { return strconv.FormatFloat(100**p.value, 'g', 4, 64) + "%" }
func (p percentage) Type() string   { return "percent" }

func (p percentage) Set(text string) error {
	number, marked := strings.CutSuffix(text, "%")
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	// A bare 0.01 could mean either.
	if err != nil || !(n >= 0 && n <= 100) || !marked && n != 0 {
		return errors.New("give a percentage with its sign, such as 1%")
	}
	*p.value = n / 100
	return nil
}
