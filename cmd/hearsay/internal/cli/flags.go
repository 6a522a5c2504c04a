package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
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
