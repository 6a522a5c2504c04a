package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/doctor"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/replay"
)

func (a *app) doctorCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say which programs for replays are installed, and how to get the rest",
		Long: `Doctor looks for PostgreSQL, pgbench, sysbench, git and the build tools, and tries the sandbox.
Checking, loading and querying mail need none of them, so a missing one is no error.` + statuses + ".",
		Example: "  hearsay doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			programs := doctor.Look(cmd.Context())
			if format == "json" {
				return a.writeJSON(programs)
			}
			a.writePrograms(programs)
			return nil
		},
	}
	formatFlag(cmd, &format, "how to write it", "text", "json")
	return cmd
}

func (a *app) writePrograms(programs []doctor.Program) {
	table := render.Table{Heads: []string{"program", "version", "path", "needed for"}, Right: make([]bool, 4)}
	var missing []string
	for _, p := range programs {
		row := []string{p.Name, "", "not found", p.Needed}
		if p.Version != nil {
			row[1] = *p.Version
		}
		if p.Path != nil {
			row[2] = *p.Path
		} else if !slices.Contains(missing, p.Debian) {
			missing = append(missing, p.Debian)
		}
		table.Rows = append(table.Rows, row)
	}
	a.out.Table(table, "", 0)
	if _, err := replay.Sandbox(); err != nil {
		a.out.Printf("\nThere is no sandbox: %s.\n", err)
	} else {
		a.out.Printf("\nThe sandbox works.\n")
	}
	if missing != nil {
		a.out.Printf("\nOn Debian or Ubuntu, the rest come with:\n  sudo apt-get install %s\n", strings.Join(missing, " "))
	}
	if slices.Contains(missing, "postgresql") {
		a.out.Printf("Without root, this makes ~/pg an install prefix:\n  micromamba create -p ~/pg -c conda-forge postgresql\n")
	}
	a.out.Printf("\nBuilding PostgreSQL also takes libraries, which are not checked here:\n  sudo apt-get install libreadline-dev zlib1g-dev libicu-dev\n")
}
