package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/warehouse"
)

type version struct {
	Version string  `json:"version"`
	Commit  *string `json:"commit"`
	Format  int     `json:"warehouse_format"`
}

// thisVersion reads what the Go toolchain has stamped into the binary.
func thisVersion() version {
	v := version{Version: "(devel)", Format: warehouse.FormatVersion()}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return v
	}
	v.Version = cmp.Or(info.Main.Version, v.Version)
	// A module that was fetched has no checkout, but an untagged version ends in its commit.
	if m := regexp.MustCompile(`\d{14}-([0-9a-f]{12})`).FindStringSubmatch(v.Version); m != nil {
		v.Commit = &m[1]
	}
	for _, s := range info.Settings {
		if s.Key == "vcs.revision" {
			v.Commit = render.Known(s.Value)
		}
	}
	return v
}

func (v version) String() string {
	return fmt.Sprintf("hearsay %s\ncommit %s\nwarehouse format %d\n", v.Version, *cmp.Or(v.Commit, new("unknown")), v.Format)
}

func (a *app) versionCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version, the commit and the warehouse format",
		Long:    "Version says which hearsay this is. It opens warehouses of its format and of every earlier one." + statuses + ".",
		Example: "  hearsay version\n  hearsay version --format json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if format == "json" {
				return a.writeJSON(thisVersion())
			}
			a.out.Printf("%s", thisVersion())
			return nil
		},
	}
	formatFlag(cmd, &format, "how to write it", "text", "json")
	return cmd
}
