package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/doctor"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

type replayOptions struct {
	planOptions
	enqueueOptions
	yes, trust, superuser, calibrate bool
	format, resume                   string
	precision                        *float64 // a new one, for a bench that is resumed
}

const superuserUsage = "run the SQL as a superuser; on a running server, as the URL's user with all its rights"

func (a *app) replayCommand() *cobra.Command {
	var o replayOptions
	cmd := &cobra.Command{
		Use:   "replay CLAIM-ID|FILE|PLAN|REVISION|PATCH [--sql FILE | -- PGBENCH-FLAGS]",
		Short: "Run a claim's benchmark again on live builds",
		Long: `Replay runs a mail's configuration on two builds, in throw-away clusters, until the outcome is
settled or the budget is spent. It prints the plan and asks first. Every run is stored.

Given a mail, a commit or a patch, it loads that and takes its first own claim that can be replayed.

` + aboutBuilds + statuses + ".",
		Example: `  hearsay replay examples/prepared.eml --baseline /usr/lib/postgresql/15 --candidate /usr/lib/postgresql/15 --budget 1m
  hearsay replay 2db590fb --source ~/postgres --trust --format markdown
  hearsay replay --source ~/postgres HEAD~3 --setup setup.sql --sql query.sql
  hearsay replay --source ~/postgres patches/ --trust -- -S -M prepared
  hearsay replay --resume 7c41d0
  hearsay replay --verdict supported --year 2024 --trust --queue postgres://hearsay@queue.example.org/bench`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if args = o.takeLine(cmd, args); cmd.Flags().Changed("queue") && len(args) == 0 {
				o.query, o.sql = o.sql, ""
			}
			switch {
			case cmd.Flags().Changed("queue"):
				return a.enqueue(cmd.Context(), o, args)
			case o.many() || o.wait || o.cores != 0 || o.memoryGB != 0:
				return usageError("--wait, --min-cores, --min-memory-gb and the filters need --queue")
			case o.resume != "" && len(args) == 0:
				return a.resume(cmd.Context(), o)
			case o.resume != "" || len(args) == 0:
				return usageError("give one claim's id or file, a revision or a patch, or else --resume")
			}
			return a.replay(cmd.Context(), o, args)
		},
	}
	a.planFlags(cmd, &o.planOptions)
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask before running")
	cmd.Flags().BoolVar(&o.trust, "trust", false, "allow what the plan lists under \"needs trust\", and a running server's own user where no scratch role can be had")
	cmd.Flags().BoolVar(&o.superuser, "superuser", false, superuserUsage)
	cmd.Flags().BoolVar(&o.calibrate, "calibrate", false, "run the baseline against itself, to find the smallest change that this machine can see")
	cmd.Flags().StringVar(&o.resume, "resume", "", "add rounds to the replay with this `ID`, within a new budget")
	a.enqueueFlags(cmd, &o.enqueueOptions)
	cmd.Flags().Lookup("sql").Usage += "; with --queue and no argument, a query whose claim_id column picks the claims"
	formatFlag(cmd, &o.format, "how to write the outcome", "text", "json", "markdown")
	return cmd
}

func (a *app) replay(ctx context.Context, o replayOptions, what []string) error {
	plan, err := a.makePlan(ctx, &o.planOptions, what)
	if err != nil {
		return err
	}
	if o.superuser {
		plan.SetSuperuser()
	}
	err = fitHere(ctx, plan, o.source, o.Overrides, o.calibrate)
	if len(plan.Missing) > 0 { // a build may be wanting for no other reason
		a.log.Plan(plan)
		return errors.New(a.gaps(ctx, o.planOptions, plan))
	} else if err != nil {
		return err
	}
	return a.askAndRun(ctx, o, plan, nil)
}

// fitHere finds a plan's builds on this machine, and fits the plan to it.
func fitHere(ctx context.Context, plan *replay.Plan, checkout string, o replay.Overrides, calibrate bool) error {
	err := plan.Locate(ctx, checkout)
	if calibrate { // the baseline may be known only now, and the candidate no longer matters
		plan.Calibrate()
		err = plan.Locate(ctx, checkout)
	}
	plan.Fit(replay.ThisMachine(), o)
	return err
}

func (a *app) resume(ctx context.Context, o replayOptions) error {
	if o.Duration != 0 || o.Scale != 0 || o.Clients != 0 || o.claim != 0 || o.variants != nil || o.Configure != nil || o.calibrate ||
		o.buildEnv != nil || o.buildPatches != nil || o.buildCommand != "" || o.locale != "" || o.givesWorkload() || o.target != "" {
		return usageError("a replay goes on as it began: --resume takes no other plan than a new --budget")
	}
	var earlier *replay.Report
	err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		earlier, err = w.Replay(ctx, o.resume)
		return err
	})
	if err != nil {
		return err
	}
	plan := earlier.Plan
	if !earlier.Local {
		plan.NamedBy("stored replay", doctor.Prefixes())
	}
	if o.superuser { // consent is not stored, so it is given again
		if !plan.Superuser {
			return usageError("a replay goes on as it began, and %s began without --superuser", earlier.ID)
		}
		plan.SetSuperuser()
	}
	if o.Budget > 0 {
		plan.BudgetSeconds = int(math.Ceil(o.Budget.Seconds()))
	}
	if o.precision != nil {
		plan.Precision = *o.precision
	}
	// A URL's password is not stored, so the builds may be given again.
	if err := cmp.Or(plan.SetBuilds(o.baseline, o.candidate), plan.Locate(ctx, o.source)); err != nil {
		return err
	}
	return a.askAndRun(ctx, o, plan, earlier)
}

func (a *app) askAndRun(ctx context.Context, o replayOptions, plan *replay.Plan, earlier *replay.Report) error {
	report, err := a.askAndMeasure(ctx, o, plan, earlier)
	if report == nil {
		return err
	}
	return cmp.Or(a.writeReplay(report, o.format), err)
}

// askAndMeasure returns a report if the replay has ended, even if it could not be saved.
func (a *app) askAndMeasure(ctx context.Context, o replayOptions, plan *replay.Plan, earlier *replay.Report) (*replay.Report, error) {
	a.log.Plan(plan)
	// The user's own files are trusted on throw-away clusters. A running server has more to lose, and takes the flag itself.
	run := replay.Options{Trust: o.trust || plan.Own, TrustOnServer: o.trust, Checkout: o.source, Installs: doctor.Prefixes(), Resume: earlier}
	if err := plan.Runnable(run.Trust); err != nil {
		return nil, err
	}
	if err := a.confirm(ctx, o.yes || plan.Own, "Run it"); err != nil {
		return nil, err
	}
	return a.runReplay(ctx, plan, run, hint.Given{Source: o.source, Baseline: o.baseline, Candidate: o.candidate, Trust: o.trust, Superuser: o.superuser})
}

func (a *app) confirm(ctx context.Context, yes bool, question string) error {
	if yes {
		return nil
	}
	a.log.Printf("%s? [y/N] ", question)
	in := bufio.NewReader(a.in)
	a.in = in // it may have read the next answer too
	answer := make(chan string, 1)
	go func() {
		line, _ := in.ReadString('\n') // no answer is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case line := <-answer:
		if line != "y" && line != "yes" {
			a.log.Printf("\n")
			return errors.New("not run; pass --yes to run without being asked")
		}
	}
	return nil
}

// saveEvery bounds what a replay that is killed outright loses.
const saveEvery = 20 * time.Second

func (a *app) runReplay(ctx context.Context, plan *replay.Plan, run replay.Options, given hint.Given) (*replay.Report, error) {
	ctx, done := a.untilLogCloses(ctx)
	defer done()
	// The warehouse is opened only to save, so that it is free while benchmarks run. An interrupt must not stop that.
	saving := context.WithoutCancel(ctx)
	save := func(r *replay.Report) error {
		r.Local = true
		return a.writing(saving, func(w *warehouse.Warehouse) error { return w.SaveReplay(saving, r) })
	}
	saved := time.Now()
	run.Step = func(step string) { a.log.Status(step) }
	run.Round = func(r *replay.Report) {
		a.log.Status(render.SoFar(r))
		if time.Since(saved) > saveEvery {
			if err := save(r); err != nil {
				a.warn("%v", err)
			}
			saved = time.Now()
		}
	}
	report, err := replay.Run(ctx, plan, run)
	a.log.Status("")
	if report == nil {
		return nil, err
	}
	saveErr := save(report)
	again := a.hints().Resume(report, given)
	if err != nil {
		if saveErr == nil {
			a.warn("%s kept; go on with: %s", phrase.Count(len(report.Runs)/2, "round"), again)
		}
		return nil, err
	}
	if saveErr == nil && !report.Control && slices.ContainsFunc(report.Cells, func(c replay.CellReport) bool { return !c.Settled }) {
		a.warn("the budget is spent; add rounds with: %s", again)
	}
	return report, saveErr
}

func (a *app) writeReplay(r *replay.Report, format string) error {
	defer a.noteUnfinished(r)
	switch format {
	case "json":
		return a.writeJSON(r)
	case "markdown":
		a.out.ReplayMarkdown(r)
	default:
		a.out.Replay(r)
	}
	return nil
}
