package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/queue"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) collectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "collect",
		Short: "Bring a queue's finished replays into the warehouse",
		Long: `Collect stores each finished replay that the warehouse has not had yet. The queue keeps its copy,
so everyone on a team can collect into a warehouse of their own.` + statuses + ".",
		Example: "  hearsay collect --queue postgres://hearsay@queue.example.org/bench",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.collect(cmd.Context()) },
	}
	a.dbFlag(cmd)
	a.queueFlag(cmd)
	return cmd
}

func (a *app) collect(ctx context.Context) error {
	return a.onQueue(ctx, func(q *queue.Queue) error {
		jobs, err := q.Jobs(ctx)
		if err != nil {
			return err
		}
		reports, err := a.collectJobs(ctx, q, jobs)
		if reports != nil {
			a.out.Replays(reports, false)
		}
		if err == nil || reports != nil {
			a.out.Printf("Collected %s; %s still to finish.\n", phrase.Count(len(reports), "replay"), phrase.Count(len(slices.DeleteFunc(jobs, queue.Job.Ended)), "job"))
		}
		return err
	})
}

// collectJobs stores the jobs' replays that are new to the warehouse, and returns those.
func (a *app) collectJobs(ctx context.Context, q *queue.Queue, jobs []queue.Job) (stored []*replay.Report, err error) {
	var known map[string]bool
	err = a.writing(ctx, func(w *warehouse.Warehouse) (err error) {
		known, err = w.KnownReplays(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	// The warehouse stays free while the reports come over the network, and one bad report does not stop the rest.
	var fetched []*replay.Report
	var problems []error
	for _, j := range jobs {
		if j.ReplayID == nil || known[*j.ReplayID] {
			continue
		}
		if report, err := q.Report(ctx, j.ID); err != nil {
			problems = append(problems, err)
		} else {
			report.Plan.Own = false // anyone who can write to the queue could have said so
			fetched = append(fetched, report)
		}
	}
	err = a.writing(ctx, func(w *warehouse.Warehouse) error {
		for _, report := range fetched {
			if err := w.SaveReplay(ctx, report); err != nil {
				problems = append(problems, err)
			} else {
				stored = append(stored, report)
			}
		}
		return nil
	})
	return stored, cmp.Or(err, cmp.Or(problems...))
}
