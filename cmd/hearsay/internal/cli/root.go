package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

const statuses = "\n\nExit status: 0 done, 1 could not do it, 2 wrong usage"

// Commands returns the commands, to be described and not run.
func Commands() *cobra.Command { return (&app{}).root() }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "hearsay",
		Short: "Check, store and replay the benchmark claims in PostgreSQL list mail",
		Long: `Hearsay reads the benchmark results in list mail, checks each claimed speedup against the
figures, stores it all in DuckDB, and replays the configuration on live builds.` + statuses + ", 3 check's --fail-on matched.",
		Example:       "  hearsay check mail.eml\n  hearsay ingest archive/\n  hearsay claims --verdict overstated",
		Version:       thisVersion().String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(&a.stdout)
	root.SetVersionTemplate("{{.Version}}")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Read mail", a.checkCommand(), a.ingestCommand(), a.followCommand(), a.reparseCommand(), a.forgetCommand())
	group("Explore", a.newsCommand(), a.claimsCommand(), a.searchCommand(), a.showCommand(), a.sqlCommand(), a.schemaCommand(), a.notebookCommand(), a.serveCommand(), a.exportCommand())
	group("Put a reading right", a.correctCommand(), a.correctionsCommand(), a.rereadCommand(), a.readingsCommand())
	group("Replay", a.benchCommand(), a.planCommand(), a.replayCommand(), a.replaysCommand(), a.bisectCommand(), a.bisectionsCommand(), a.buildsCommand())
	group("Replay on many machines", a.workerCommand(), a.jobsCommand(), a.collectCommand())
	root.AddCommand(a.doctorCommand(), a.versionCommand())

	// Cobra's own commands get what ours have.
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			complete(cmd, "hearsay help replay")
		case "completion":
			complete(cmd, "source <(hearsay completion bash)")
			for _, shell := range cmd.Commands() {
				complete(shell, shell.CommandPath()+" > hearsay."+shell.Name())
			}
		}
	}
	return root
}

func complete(cmd *cobra.Command, example string) {
	cmd.Long, cmd.Example = strings.TrimSpace(cmd.Long)+statuses+".", "  "+example
}
