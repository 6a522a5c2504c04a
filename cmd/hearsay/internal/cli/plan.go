package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/replay"
)

type planOptions struct {
	baseline, candidate, source string
	claim                       int
	variants                    variants
	locale                      string
	buildCommand                string
	buildEnv, buildPatches      []string
	sql, setup, target          string
	pgbench                     []string
	line                        commandLine
	replay.Overrides
}

func sourceFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "source", os.Getenv("HEARSAY_SOURCE"), "your PostgreSQL git checkout, a `folder` that is only read; $HEARSAY_SOURCE sets the default")
}

const aboutBuilds = `A BUILD is an install prefix (the folder above bin/), the URL of a running server, or a revision
or date (2024-03-01) in the checkout, with any patch files after it: master+fix.patch. With no
builds, the baseline is the commit that the mail's patches apply to, and the candidate has them.
A REVISION of the checkout is replayed against its parent. A PATCH, which is a file, several, a
format-patch series or a folder of them, is replayed against its base.

--sql, --setup and pgbench's flags after -- supply or replace the workload, as for bench. The claim
stays the target. With no claim, the change is only measured.`

func (a *app) planCommand() *cobra.Command {
	var o planOptions
	var d draftOptions
	cmd := &cobra.Command{
		Use:   "plan CLAIM-ID|FILE|REVISION|PATCH [--sql FILE | -- PGBENCH-FLAGS]",
		Short: "Write a claim's replay plan, to read and edit",
		Long: `Plan writes what replay would run as TOML, fitted to this machine and the budget. Each value says
whether it was stated, assumed or adapted, and what the mail leaves out is listed. Replay takes the file.

With --reader, a language model drafts the SQL and the values that the plan lacks. Plan shows the draft,
asks, and tries it on a throw-away server. Every report of the replay says what was drafted.

` + aboutBuilds + statuses + ".",
		Example: "  hearsay plan 2db590fb > plan.toml\n  hearsay plan mail.eml --variants master,v3 --budget 30m\n  hearsay plan 2db590fb --reader ./ask-model > plan.toml\n" +
			"  hearsay plan --source ~/postgres HEAD~3 --sql query.sql",
		RunE: func(cmd *cobra.Command, args []string) error {
			if args = o.takeLine(cmd, args); len(args) == 0 {
				return usageError("give a claim's id, a file, a revision or a patch")
			}
			return a.plan(cmd.Context(), o, d, args)
		},
	}
	a.planFlags(cmd, &o)
	d.addFlags(cmd, "have the model behind this `command` draft what the plan lacks; use one that has no tools")
	cmd.Flags().BoolVarP(&d.yes, "yes", "y", false, "do not ask before trying a draft")
	return cmd
}

func (a *app) plan(ctx context.Context, o planOptions, d draftOptions, what []string) error {
	model, err := d.command()
	if err != nil {
		return err
	}
	plan, err := a.makePlan(ctx, &o, what)
	switch {
	case err != nil || model == nil:
	case o.Exact:
		err = usageError("--reader drafts from the mail, so give a claim's id or a mail, not a plan file")
	case len(plan.Missing) > 0:
		plan, err = a.draft(ctx, model, plan, d.yes)
	}
	if err != nil {
		return err
	}
	if o.source != "" {
		// A build that is lacking for want of something else is told of below.
		if err := plan.Locate(ctx, o.source); err != nil && (len(plan.Missing) == 0 || o.baseline+o.candidate != "") {
			a.warn("%v", err)
		}
	}
	plan.Fit(replay.ThisMachine(), o.Overrides)
	text, err := plan.TOML()
	if err != nil {
		return err
	}
	if a.out.IsTerminal {
		text = []byte(render.SafeLines(string(text)))
	}
	a.out.Printf("# Time: %s.\n%s", render.PlanTime(plan), text)
	if len(plan.Missing) > 0 {
		advice := a.gaps(ctx, o, plan)
		if model == nil && plan.Draftable() {
			advice += "\nOr have a model draft it, with --reader."
		}
		a.warn("%s", advice)
	}
	return nil
}

func (a *app) planFlags(cmd *cobra.Command, o *planOptions) {
	a.runFlags(cmd, o)
	f := cmd.Flags()
	f.StringVar(&o.candidate, "candidate", "", "the `BUILD` that is claimed to differ")
	f.IntVar(&o.claim, "claim", 0, "take the `N`th claim, as check lists them; a series' are counted through")
	f.StringVar(&o.sql, "sql", "", "a `file` of SQL to time, in place of the author's workload")
	f.StringVar(&o.setup, "setup", "", "a `file` of SQL that makes the data, in place of the author's")
	f.StringVar(&o.target, "target", "", "hold the change to your own `words`, such as '2x faster' or '40% less time', and to no claim")
	f.StringArrayVar((*[]string)(&o.variants), "variants", nil, "the mail's two variants to compare, as `BASELINE,CANDIDATE`, or one each time that it is given")
	f.IntVar(&o.Scale, "scale", 0, "use scale `N` instead of the mail's")
	f.IntVar(&o.Clients, "clients", 0, "use `N` clients instead of the mail's")
}

// runFlags are those that mean the same with a mail and without.
func (a *app) runFlags(cmd *cobra.Command, o *planOptions) {
	a.dbFlag(cmd)
	f := cmd.Flags()
	f.StringVar(&o.baseline, "baseline", "", "the `BUILD` to compare against")
	sourceFlag(cmd, &o.source)
	f.StringArrayVar(&o.Configure, "configure", nil, "a further `option` for configure, on both sides; may be repeated")
	f.StringArrayVar(&o.buildEnv, "build-env", nil, "a `NAME=VALUE` for building both sides, such as CC, CFLAGS or PATH; may be repeated")
	f.StringArrayVar(&o.buildPatches, "build-patch", nil, "a patch `file` for both sides, as to make an old tree compile; may be repeated")
	f.StringVar(&o.buildCommand, "build-command", "", "a shell `command` that builds the tree and installs it to $PREFIX, in place of configure and make")
	f.StringVar(&o.locale, "locale", "", "make the clusters with this `locale`, such as en_US.UTF-8 (default: the mail's, or else C)")
	f.DurationVar(&o.Budget, "budget", 0, "the longest `time` to spend, building aside (default 10m)")
	f.DurationVar(&o.Duration, "duration", 0, "the `time` of one run, in whole seconds (default: fitted to the budget)")
	f.BoolVar(&o.WholeRuns, "whole-runs", false, "run each side to its end, also where the two could take turns in short slices")
}

func (o planOptions) check() error {
	switch {
	case o.claim < 0 || o.Scale < 0 || o.Clients < 0 || o.Budget < 0 || o.Duration < 0:
		return usageError("--claim, --scale, --clients, --budget and --duration cannot be negative")
	case len(o.variants) > 0 && len(o.variants.readings()) == 0:
		return usageError("--variants takes two names")
	case slices.ContainsFunc(o.buildEnv, func(pair string) bool { return !strings.Contains(pair, "=") }):
		return usageError("--build-env takes NAME=VALUE")
	case o.sql != "" && (len(o.pgbench) > 0 || o.Clients > 1):
		return usageError("--sql is timed in one session; for pgbench's flags or more clients, give the file as -- -f FILE")
	}
	return nil
}

// takeLine keeps the command line and pgbench's flags, and returns the other arguments.
func (o *planOptions) takeLine(cmd *cobra.Command, args []string) []string {
	// In "replay -- -odd.eml", the dashes only end the flags.
	if dash := cmd.ArgsLenAtDash(); dash > 0 {
		args, o.pgbench = args[:dash], args[dash:]
	}
	o.line = commandLine{cmd, args, o.pgbench}
	return args
}

func (o planOptions) givesWorkload() bool { return o.sql+o.setup != "" || len(o.pgbench) > 0 }

// workload returns nil if the user gives none.
func (o planOptions) workload() (*replay.UserWorkload, error) {
	if !o.givesWorkload() {
		return nil, nil
	}
	b := replay.Bench{SQL: o.sql, Setup: o.setup, Pgbench: o.pgbench}
	if o.Clients > 0 {
		b.Clients = []int{o.Clients}
	}
	return b.Workload()
}

// makePlan returns the plan for a claim's id, a mail, a revision, patches or a plan file, not yet fitted to a machine.
func (a *app) makePlan(ctx context.Context, o *planOptions, what []string) (*replay.Plan, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	own, err := o.workload()
	if err != nil {
		return nil, err
	}
	var plan *replay.Plan
	if len(what) == 1 {
		plan, err = a.readPlan(what[0])
	}
	if o.Exact = plan != nil; o.Exact {
		err = cmp.Or(plan.SetWorkload(own), plan.SetTarget(o.target))
	} else if err == nil {
		plan, err = a.planFor(ctx, o, own, what)
	}
	if err != nil {
		return nil, err
	}
	return plan, o.setBuilds(plan)
}

// setBuilds gives a plan what the flags say of its builds and clusters.
func (o planOptions) setBuilds(plan *replay.Plan) error {
	building := replay.Building{Command: o.buildCommand, Env: map[string]string{}}
	for _, pair := range o.buildEnv {
		name, value, _ := strings.Cut(pair, "=")
		building.Env[name] = value
	}
	for _, path := range o.buildPatches {
		patch, err := replay.ReadPatch(path)
		if err != nil {
			return err
		}
		building.Patches = append(building.Patches, patch)
	}
	return cmp.Or(plan.SetBuilds(o.baseline, o.candidate), plan.SetBuilding(building), plan.SetLocale(o.locale))
}

// readPlan returns nil if the argument is not a plan file.
func (a *app) readPlan(path string) (*replay.Plan, error) {
	const largest = 64 << 20
	var content []byte
	if path == "-" {
		content, _ = io.ReadAll(io.LimitReader(a.in, largest)) // reading it as mail tells of any error
		a.in = io.MultiReader(bytes.NewReader(content), a.in)
	} else if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() < largest {
		content, _ = os.ReadFile(path)
	}
	if !replay.IsPlan(content) && !(strings.HasSuffix(path, ".toml") && content != nil) {
		return nil, nil
	}
	plan, err := replay.ReadPlan(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return plan, nil
}

func (a *app) planFor(ctx context.Context, o *planOptions, own *replay.UserWorkload, what []string) (*replay.Plan, error) {
	requests, err := a.requestsFor(ctx, o.source, what)
	if err != nil {
		return nil, err
	}
	name := ingest.Redact(strings.Join(what, " "))
	if requests, err = withClaim(requests, o.claim); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// Of several mails, it is the first that has something to replay. Words alone come after those, and no claim last.
	var unclaimed *replay.Plan
	for _, inWords := range []bool{false, true} {
		for _, r := range requests {
			r.Workload, r.Target, r.InWords = own, o.target, inWords
			if c := r.Message.Commit; c != nil && o.source == "" && exists(c.Repository) {
				o.source = c.Repository
			}
			plan, planErr := o.variants.plan(r)
			switch {
			case planErr == nil && (plan.Claim != "" || plan.TargetBy() != ""):
				return plan, nil
			case planErr == nil && !inWords && own == nil: // a report of hearsay's own that shows no change
				return plan, nil
			case planErr == nil:
				unclaimed = cmp.Or(unclaimed, plan)
			case err == nil || errors.Is(err, replay.ErrNothingToReplay):
				err = planErr
			}
		}
	}
	// A message that could not be planned may have the claim, so that is not passed over in silence.
	if unclaimed != nil && (err == nil || errors.Is(err, replay.ErrNothingToReplay)) {
		return unclaimed, nil
	}
	return nil, fmt.Errorf("%s: %w", name, err)
}
