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
	"github.com/hearsay/hearsay/internal/mail/pipeline"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

type planOptions struct {
	baseline, candidate, source string
	claim                       int
	variants                    variants
	locale                      string
	buildCommand                string
	buildEnv, buildPatches      []string
	inWords                     bool // a model is at hand for a workload that is told in words
	replay.Overrides
}

func sourceFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "source", os.Getenv("HEARSAY_SOURCE"), "your PostgreSQL git checkout, a `folder` that is only read; $HEARSAY_SOURCE sets the default")
}

const aboutBuilds = `A BUILD is an install prefix (the folder above bin/), the URL of a running server, or a revision
or date (2024-03-01) in the checkout, with any patch files after it: master+fix.patch. With no
builds, the baseline is the commit that the mail's patches apply to, and the candidate has them.
A commit's claim is replayed against its parent, from the repository that it was loaded from.`

func (a *app) planCommand() *cobra.Command {
	var o planOptions
	var d draftOptions
	cmd := &cobra.Command{
		Use:   "plan CLAIM-ID|FILE",
		Short: "Write a claim's replay plan, to read and edit",
		Long: `Plan writes what replay would run as TOML, fitted to this machine and the budget. Each value says
whether it was stated, assumed or adapted, and what the mail leaves out is listed. Replay takes the file.

With --reader, a language model drafts the SQL and the values that the plan lacks. Plan shows the draft,
asks, and tries it on a throw-away server. Every report of the replay says what was drafted.

` + aboutBuilds + statuses + ".",
		Example: "  hearsay plan 2db590fb > plan.toml\n  hearsay plan mail.eml --variants master,v3 --budget 30m\n  hearsay plan 2db590fb --reader ./ask-model > plan.toml",
		Args:    needsOne("a claim's id or a file"),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.plan(cmd.Context(), o, d, args[0]) },
	}
	a.planFlags(cmd, &o)
	d.addFlags(cmd, "have the model behind this `command` draft what the plan lacks; use one that has no tools")
	cmd.Flags().BoolVarP(&d.yes, "yes", "y", false, "do not ask before trying a draft")
	return cmd
}

func (a *app) plan(ctx context.Context, o planOptions, d draftOptions, what string) error {
	model, err := d.command()
	if err != nil {
		return err
	}
	o.inWords = model != nil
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
		if err := plan.Locate(ctx, o.source); err != nil {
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
		advice := "fill that in"
		if model == nil && plan.Draftable() {
			advice += ", or have a model draft it with --reader"
		}
		a.warn("the mail does not give %s; %s", strings.Join(plan.Missing, ", or "), advice)
	}
	return nil
}

func (a *app) planFlags(cmd *cobra.Command, o *planOptions) {
	a.runFlags(cmd, o)
	f := cmd.Flags()
	f.StringVar(&o.candidate, "candidate", "", "the `BUILD` that is claimed to differ")
	f.IntVar(&o.claim, "claim", 0, "take the mail's `N`th claim, as check lists them")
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
	}
	return nil
}

// makePlan returns the plan for a claim's id, a mail or a plan file, not yet fitted to a machine.
func (a *app) makePlan(ctx context.Context, o *planOptions, what string) (*replay.Plan, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	plan, err := a.readPlan(what)
	if o.Exact = plan != nil; plan == nil && err == nil {
		plan, err = a.planFor(ctx, o, what)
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

func (a *app) planFor(ctx context.Context, o *planOptions, what string) (*replay.Plan, error) {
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
	// In a file of several mails, it is the first that has something to replay. Words alone come last.
	if o.inWords {
		for _, r := range requests {
			r.InWords = true
			requests = append(requests, r)
		}
	}
	for _, r := range requests {
		r.Claim = o.claim
		plan, planErr := o.variants.plan(r)
		if planErr == nil {
			if c := r.Message.Commit; c != nil && o.source == "" && exists(c.Repository) {
				o.source = c.Repository
			}
			return plan, nil
		}
		if err == nil || errors.Is(err, replay.ErrNothingToReplay) {
			err = planErr
		}
	}
	return nil, fmt.Errorf("%s: %w", ingest.Redact(what), err)
}

func (a *app) requestByID(ctx context.Context, id string) (requests []replay.Request, err error) {
	err = a.reading(ctx, func(w *warehouse.Warehouse) error {
		r, err := storedClaim(ctx, w, id)
		requests = append(requests, r)
		return err
	})
	return requests, err
}

// storedClaim gathers what the planner needs to know of a claim or a mail in the warehouse.
func storedClaim(ctx context.Context, w *warehouse.Warehouse, id string) (replay.Request, error) {
	found, err := w.Find(ctx, id)
	if err != nil {
		return replay.Request{}, err
	}
	thread, err := w.Thread(ctx, found.Message.ID)
	return replay.Request{Message: found.Message, Figures: found.Figures, ClaimID: found.ClaimID, Thread: thread}, err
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
