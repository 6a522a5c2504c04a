package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay"
)

func (a *app) buildsCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "builds",
		Short: "List and prune the builds that replays have made",
		Long: `Builds lists the cached builds, the last used first. They are kept in $HEARSAY_CACHE, or else
under hearsay/builds in your cache folder (/var/cache for root).` + statuses + ".",
		Example: "  hearsay builds\n  hearsay builds prune --unused 720h",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.listBuilds(format) },
	}
	formatFlag(cmd, &format, "how to write the list", "table", "json")
	var unused time.Duration
	prune := &cobra.Command{
		Use:     "prune [ID...]",
		Short:   "Delete cached builds",
		Long:    "Prune deletes the builds with these ids, or else all, and what failed builds have left. One that is in use stays." + statuses + ".",
		Example: "  hearsay builds prune\n  hearsay builds prune --unused 720h",
		RunE:    func(_ *cobra.Command, ids []string) error { return a.pruneBuilds(ids, unused) },
	}
	prune.Flags().DurationVar(&unused, "unused", 0, "only builds that have not been used for this `time`")
	cmd.AddCommand(prune)
	return cmd
}

func (a *app) listBuilds(format string) error {
	builds, err := replay.CachedBuilds()
	switch {
	case err != nil:
		return err
	case format == "json":
		return a.writeJSON(builds)
	case len(builds) == 0:
		a.warn("no builds are cached; a replay with --source makes them")
		return nil
	}
	a.out.Builds(builds)
	return nil
}

func (a *app) pruneBuilds(ids []string, unused time.Duration) error {
	builds, err := replay.CachedBuilds()
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(builds, func(b replay.CachedBuild) bool { return b.ID == id }) {
			return fmt.Errorf("no build has the id %s; 'hearsay builds' lists them", id)
		}
	}
	builds = slices.DeleteFunc(builds, func(b replay.CachedBuild) bool {
		return len(ids) > 0 && !slices.Contains(ids, b.ID) || time.Since(b.Used) < unused
	})
	if err := replay.PruneBuilds(builds...); err != nil {
		return err
	}
	a.out.Printf("Deleted %s.\n", phrase.Count(len(builds), "build"))
	return nil
}
