package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/bisect"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/doctor"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

type bisectOptions struct {
	planOptions
	work                      replay.Bench
	good, bad, resume, format string
	minChange                 float64
}

func (a *app) bisectCommand() *cobra.Command {
	o := bisectOptions{minChange: bisect.DefaultMinChange}
	cmd := &cobra.Command{
		Use:   "bisect --source REPO --good REV --bad REV [--sql FILE | -- PGBENCH-FLAGS]",
		Short: "Find the commit that changed a workload's speed",
		Long: `Bisect shows that two revisions differ in speed, and finds the commit between them that made the
change, be it a loss or a gain. Either may be the older. Each step is measured until it is clear
which end it is like, and the answer is confirmed against its parent. Its text is made to post.

Every step is stored. After an interrupt, the same command goes on where it was.` + statuses + ".",
		Example: `  hearsay bisect --source ~/postgres --good 2024-03-01 --bad master -- -S -M prepared
  hearsay bisect --source ~/postgres --good REL_17_0 --bad REL_17_2 --setup setup.sql --sql query.sql
  hearsay bisect --resume 7c41d0 --budget 30m`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return usageError("%q is not a flag; pgbench's own come after --, and a file of SQL after --sql", args[0])
			}
			o.work.Pgbench = args
			return a.bisect(cmd.Context(), o, cmd.Flags())
		},
	}
	// Of the flags for two builds, all but the one that names a build.
	shared, f := &cobra.Command{}, cmd.Flags()
	a.runFlags(shared, &o.planOptions)
	shared.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "baseline" {
			f.AddFlag(flag)
		}
	})
	f.Lookup("budget").Usage = "the longest `time` to measure one step, building aside (default 10m)"
	f.Lookup("locale").Usage = "make the clusters with this `locale`, such as en_US.UTF-8 (default C)"
	f.StringVar(&o.good, "good", "", "the `revision` or date at one end")
	f.StringVar(&o.bad, "bad", "", "the `revision` or date at the other")
	f.IntVar(&o.Clients, "clients", 0, "measure with `N` clients (default 1)")
	f.IntVar(&o.Scale, "scale", 0, "pgbench's scale `N` (default 1, or for tpcb-like the clients)")
	f.StringVar(&o.work.Setup, "setup", "", "a `file` of SQL that makes the data")
	f.StringVar(&o.work.SQL, "sql", "", "a `file` of SQL to time, in place of pgbench")
	f.Var(assignments{&o.work.Settings}, "set", "a server setting; may be repeated")
	f.BoolVar(&o.work.Superuser, "superuser", false, "run the SQL as a superuser")
	f.Var(percentage{&o.minChange}, "min-change", "the least change to look for; builds can differ by 1% for how their code is aligned")
	f.BoolP("yes", "y", false, "as for replay; bisect does not ask")
	f.StringVar(&o.resume, "resume", "", "go on with the bisection with this `ID`, with any new --budget")
	formatFlag(cmd, &o.format, "how to write the result", "text", "json", "markdown")
	return cmd
}

func (a *app) bisect(ctx context.Context, o bisectOptions, flags *pflag.FlagSet) error {
	if err := o.check(); err != nil {
		return err
	}
	begin := a.newBisection
	if o.resume != "" {
		changed := len(o.work.Pgbench) > 0
		flags.Visit(func(f *pflag.Flag) {
			changed = changed || !slices.Contains([]string{"resume", "budget", "source", "db", "format", "yes"}, f.Name)
		})
		if changed {
			return usageError("a bisection goes on as it began: --resume takes only a new --budget and --source")
		}
		if begin = a.storedBisection; !flags.Changed("source") {
			o.source = ""
		}
	}
	b, history, err := begin(ctx, o)
	if err != nil {
		return err
	}
	a.log.BisectionPlan(b)
	if err = a.runBisection(ctx, b, history); b.Outcome == bisect.Unfinished {
		return err
	}
	return cmp.Or(a.writeBisection(b, o.format), err)
}

// newBisection returns the search that the flags describe: one that was left unfinished, or else a new one.
func (a *app) newBisection(ctx context.Context, o bisectOptions) (*bisect.Bisection, []replay.Commit, error) {
	plan, err := o.plan(ctx)
	if err != nil {
		return nil, nil, err
	}
	history, err := plan.History(ctx, o.source)
	if err != nil {
		return nil, nil, err
	}
	checkout, _ := filepath.Abs(o.source) // fails only without a working folder
	b := bisect.New(plan, replay.ThisMachine(), checkout, history, o.minChange)
	// For writing, so that a warehouse that cannot take the steps shows before the first build.
	err = a.writing(ctx, func(w *warehouse.Warehouse) error {
		all, err := bisect.List(ctx, w)
		if i := slices.IndexFunc(all, func(e *bisect.Bisection) bool { return e.Key == b.Key && e.Outcome == bisect.Unfinished }); err == nil && i >= 0 {
			b = all[i]
			b.Plan, b.Source = plan, checkout
			a.warn("going on with the unfinished bisection %s", b.ID)
		}
		return err
	})
	return b, history, err
}

func (o bisectOptions) plan(ctx context.Context) (*replay.Plan, error) {
	work := o.work
	switch {
	case o.good == "" || o.bad == "":
		return nil, usageError("give --good and --bad, or else --resume")
	case o.source == "":
		return nil, usageError("give your PostgreSQL git checkout with --source")
	case o.minChange == 0:
		return nil, usageError("--min-change must be above 0%%")
	case work.SQL != "" && (len(work.Pgbench) > 0 || o.Clients > 1):
		return nil, usageError("--sql is timed in one session; for pgbench's flags or more clients, give the file as -- -f FILE")
	case o.Clients > 0:
		work.Clients = []int{o.Clients}
	}
	work.Baseline, work.Candidate, o.Exact = o.good, o.bad, true
	plan, err := work.Plan(ctx)
	if err != nil {
		return nil, err
	}
	if err := o.setBuilds(plan); err != nil {
		return nil, err
	}
	for _, side := range []replay.Side{plan.Baseline, plan.Candidate} {
		if len(side.Patches) > 0 || filepath.IsAbs(side.Build) || strings.Contains(side.Build, "://") {
			return nil, usageError("--good and --bad take a revision or a date in the checkout, which %s is not", side.Variant)
		}
	}
	// The two comparisons of a step share its budget, so the runs are fitted to half of it.
	budget := cmp.Or(o.Budget, 10*time.Minute)
	o.Budget = budget / 2
	if err := fitHere(ctx, plan, o.source, o.Overrides, false); err != nil {
		return nil, err
	}
	plan.BudgetSeconds = int(math.Ceil(budget.Seconds()))
	return plan, plan.Runnable(true)
}

func (a *app) storedBisection(ctx context.Context, o bisectOptions) (b *bisect.Bisection, history []replay.Commit, err error) {
	err = a.changing(ctx, func(w *warehouse.Warehouse) (err error) {
		b, err = bisect.Load(ctx, w, o.resume)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if here := replay.ThisMachine(); here.CPU != b.Machine.CPU || here.Cores != b.Machine.Cores {
		return nil, nil, fmt.Errorf("bisection %s ran on another machine, so it cannot go on here; start a new one", b.ID)
	}
	if o.source != "" {
		b.Source, _ = filepath.Abs(o.source) // fails only without a working folder
	}
	if o.Budget > 0 {
		b.Plan.BudgetSeconds = int(math.Ceil(o.Budget.Seconds()))
	}
	if b.Outcome == bisect.AmongSkipped { // what stood in their way may have been mended
		b.Failures = b.Failures[:0]
	}
	if err := b.Plan.Locate(ctx, b.Source); err != nil {
		return nil, nil, err
	}
	history, err = b.Plan.History(ctx, b.Source)
	return b, history, err
}

func (a *app) runBisection(ctx context.Context, b *bisect.Bisection, history []replay.Commit) error {
	ctx, done := a.untilLogCloses(ctx)
	defer done()
	// The warehouse is opened only to save, between rounds. An interrupt must not stop that.
	saving := context.WithoutCancel(ctx)
	save := func() error {
		return a.writing(saving, func(w *warehouse.Warehouse) error { return cmp.Or(b.FindThreads(saving, w), b.Save(saving, w)) })
	}
	left, told, saved := "", 0, time.Now()
	tellSteps := func() (some bool) {
		for ; told < len(b.Steps) && b.Steps[told].IsDone(); told++ {
			a.log.Status("")
			a.log.Printf("%s\n", render.SafeLines(render.StepDone(b.Steps[told])))
			some = true
		}
		return some
	}
	lab := &bisect.Live{Plan: b.Plan, Options: replay.Options{
		Trust: true, Checkout: b.Source, Installs: doctor.Prefixes(), Step: func(step string) { a.log.Status(left + step) },
	}}
	err := b.Search(ctx, history, lab, func(p bisect.Progress) {
		// What a build follows is saved at once, since that takes long.
		if stepped := tellSteps(); stepped || b.Ends != nil && time.Since(saved) > saveEvery {
			if err := save(); err != nil {
				a.warn("%v", err)
			}
			saved = time.Now()
		}
		left = "[" + render.StepsLeft(p) + "] "
		a.log.Status(left + render.Measuring(p.Measuring))
	})
	a.log.Status("")
	if tellSteps(); b.Ends == nil { // there is nothing to keep
		return err
	}
	saveErr := save()
	switch again := a.hints().Command("bisect", "--resume", b.ID); {
	case saveErr != nil && err != nil:
		a.warn("%v", saveErr)
	case err != nil:
		a.warn("the steps are kept; go on with the same command, or with: %s", again)
	case saveErr == nil && b.Outcome == bisect.Inconclusive:
		a.warn("add rounds with: %s --budget %s", again, max(3*time.Duration(b.Plan.BudgetSeconds)*time.Second, 10*time.Minute))
	}
	return cmp.Or(err, saveErr)
}

func (a *app) writeBisection(b *bisect.Bisection, format string) error {
	switch format {
	case "json":
		return a.writeJSON(b)
	case "markdown":
		a.out.BisectionMarkdown(b)
	default:
		a.out.Bisection(b)
	}
	return nil
}
