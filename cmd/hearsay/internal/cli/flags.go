package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/period"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func formatFlag(cmd *cobra.Command, value *string, usage string, allowed ...string) {
	const name = "format"
	*value = allowed[0]
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// maybe is a boolean flag that can also be left out.
type maybe struct{ value **bool }

func (m maybe) String() string { return "" }
func (m maybe) Type() string   { return "bool" }

func (m maybe) Set(text string) error {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return errors.New("give true or false")
	}
	*m.value = &value
	return nil
}

// date is a flag for one end of a period.
type date struct {
	value *time.Time
	read  func(text string, now time.Time) (time.Time, error)
}

func dateFlags(cmd *cobra.Command, since, until *time.Time, when string) {
	cmd.Flags().Var(date{since, period.Start}, "since", when+"only mail of this `date` or later: "+period.Forms)
	cmd.Flags().Var(date{until, period.End}, "until", when+"only mail of this `date` or earlier")
}

func checkPeriod(since, until time.Time) error {
	if !since.IsZero() && !until.IsZero() && !since.Before(until) {
		return usageError("--since is later than --until")
	}
	return nil
}

func (d date) String() string { return "" }
func (d date) Type() string   { return "date" }

func (d date) Set(text string) (err error) {
	*d.value, err = d.read(text, time.Now())
	return err
}

// checkWords makes sure that a list flag holds only known words.
func checkWords(flag string, given, allowed []string) error {
	for _, word := range given {
		if !slices.Contains(allowed, word) {
			return usageError("--%s: %q is not one of %s", flag, word, strings.Join(allowed, ", "))
		}
	}
	return nil
}

func needs(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError("give %s", what)
		}
		return nil
	}
}

func needsOne(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usageError("give %s, as one argument", what)
		}
		return nil
	}
}
