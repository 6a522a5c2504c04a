package build

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/postgres"
)

// Assertions reports whether the recipe asks for them.
func (r Recipe) Assertions() bool { return slices.Contains(r.Configure, "--enable-cassert") }

// Unoptimized reports whether the recipe turns optimization off. Any CFLAGS take the place of configure's -O2.
// What a command of the user's does with them, only the server can tell.
func (r Recipe) Unoptimized() bool {
	given := map[string]string{}
	for _, option := range slices.Concat(r.Env, r.Configure) {
		name, value, _ := strings.Cut(option, "=")
		given[name] = value
	}
	flags, set := given["CFLAGS"]
	if !set {
		flags = "-O2"
	}
	return r.Command == "" && postgres.Unoptimized(strings.Join([]string{given["CC"], flags, given["COPT"]}, " "))
}
