package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

// A commandLine is how replay or plan was called, to offer it again with more flags.
type commandLine struct {
	cmd           *cobra.Command
	args, pgbench []string
}

// as returns the line for a command, with the flags that it shares. More flags take the place of those of their name.
func (l commandLine) as(place hint.Place, name string, more ...string) string {
	other, _, _ := l.cmd.Root().Find([]string{name}) // it exists
	words := quoted(l.args)
	l.cmd.Flags().Visit(func(f *pflag.Flag) {
		flag, values := "--"+f.Name, []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch {
			case other.Flags().Lookup(f.Name) == nil || slices.Contains(more, flag) || f.Name == "db":
			case f.Name == "yes" && other != l.cmd: // it is consent to something else
			case f.NoOptDefVal == value:
				words = append(words, flag)
			case f.NoOptDefVal != "":
				words = append(words, hint.Word(flag+"="+value))
			default:
				words = append(words, hint.Flag(f.Name, value))
			}
		}
	})
	if words = append(words, quoted(more)...); len(l.pgbench) > 0 && !slices.Contains(more, "--") {
		words = append(words, "--")
	}
	return place.Command(name, append(words, quoted(l.pgbench)...)...)
}

func quoted(texts []string) (words []string) {
	for _, text := range texts {
		words = append(words, hint.Word(text))
	}
	return words
}

// gaps says what a plan lacks, and gives the commands that supply it.
func (a *app) gaps(ctx context.Context, o planOptions, plan *replay.Plan) string {
	whose := "mail"
	if strings.HasSuffix(plan.MessageID, ingest.CommitSuffix) {
		whose = "commit"
	}
	text := fmt.Sprintf("the %s does not give %s", whose, render.Safe(strings.Join(plan.Missing, ", or ")))
	if plan.TargetBy() == "" && plan.Claim == "" && !plan.Calibration {
		text += "\nNo claim was found in it, so it would only be measured; --target names one."
	}
	flags, enough := plan.Wants()
	switch {
	case !enough && o.Exact:
		return text + "\nFill that in, and empty the plan's list of what is missing."
	case !enough:
		words := []string{"plan.toml"}
		if o.source != "" {
			words = append(words, hint.Flag("source", o.source))
		}
		return text + "\nFill that in:\n  " + o.line.as(a.hints(), "plan") + " > plan.toml\n  " + a.hints().Command("replay", words...)
	}
	if len(plan.Risks()) > 0 && !o.line.cmd.Flags().Changed("trust") {
		text += "\nOnce you have read what the plan needs trust for, add --trust."
	}
	text += "\nSupply it with:\n  " + o.line.as(a.hints(), "replay", flags...)
	if plan.LacksPatch() {
		text += a.successors(ctx, o, plan, flags)
	}
	return text
}

// successors offers the commits that a mail with no patch may have become. Flags are those that fill its plan's gaps.
func (a *app) successors(ctx context.Context, o planOptions, plan *replay.Plan, flags []string) string {
	if o.source == "" {
		if o.source = a.repositoryCiting(ctx, plan.MessageID); o.source == "" {
			return "\nWith --source, the commits that it may have become are suggested."
		}
		flags = append([]string{"--source", o.source}, flags...)
	}
	commits, err := plan.Successors(ctx, o.source)
	switch {
	case err != nil:
		return "\n" + err.Error()
	case len(commits) == 0 && plan.Base.Date.IsZero():
		return "\nThe mail has no date, which it takes to tell what commit it became."
	case len(commits) == 0:
		return "\nNo commit in " + o.source + " looks like what it became."
	}
	text := "\nIt may have become:"
	for _, c := range commits {
		hash, named := c.Hash[:12], slices.Clone(flags)
		if i := slices.Index(named, "--candidate"); i >= 0 {
			named[i+1], named[slices.Index(named, "--baseline")+1] = hash, hash+"~"
		} else { // the sides differ in a setting that it adds
			named[slices.Index(named, "--baseline")+1] = hash
		}
		text += fmt.Sprintf("\n  %s %s %s (%s)\n    %s", hash, c.Committed.Format(time.DateOnly), render.Safe(c.Title),
			strings.Join(c.Signs, ", "), o.line.as(a.hints(), "replay", named...))
	}
	return text
}

// repositoryCiting returns the folder of a loaded commit that cites a mail's thread, or "".
func (a *app) repositoryCiting(ctx context.Context, messageID string) (dir string) {
	_ = a.reading(ctx, func(w *warehouse.Warehouse) error { // it is only advice
		citations, err := w.Citations(ctx, messageID)
		for _, c := range citations {
			if found, _ := w.Find(ctx, c.MessageID); found.Message != nil && found.Message.Commit != nil && exists(found.Message.Commit.Repository) {
				dir = found.Message.Commit.Repository
			}
		}
		return err
	})
	return dir
}
