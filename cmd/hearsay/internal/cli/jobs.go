package cli

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/queue"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
)

func (a *app) jobsCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "jobs [JOB...]",
		Short:   "List a queue's jobs, or show some with their logs",
		Long:    "Jobs lists the replays on a queue, each with why it waits, how far it is, or how it ended." + statuses + ".",
		Example: "  hearsay jobs --queue postgres://hearsay@queue.example.org/bench\n  hearsay jobs 12\n  hearsay jobs cancel 12 13",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.onJobs(cmd.Context(), args, func(q *queue.Queue, ids []int64) error {
				jobs, err := q.Jobs(cmd.Context(), ids...)
				if err != nil {
					return err
				}
				return a.writeJobs(jobs, format)
			})
		},
	}
	a.queueFlag(cmd)
	formatFlag(cmd, &format, "how to write them", "text", "json", "markdown")
	cmd.AddCommand(&cobra.Command{
		Use:     "cancel JOB...",
		Short:   "Cancel jobs that are waiting or running",
		Long:    "Cancel ends jobs. A worker that runs one stops within seconds, and stores nothing." + statuses + ".",
		Example: "  hearsay jobs cancel 12 13",
		Args:    needs("the numbers of the jobs to cancel"),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.cancelJobs(cmd.Context(), args) },
	})
	return cmd
}

func (a *app) onJobs(ctx context.Context, args []string, work func(*queue.Queue, []int64) error) error {
	var ids []int64
	for _, arg := range args {
		id, err := strconv.ParseInt(arg, 10, 64)
		if err != nil {
			return usageError("%q is not the number of a job", arg)
		}
		ids = append(ids, id)
	}
	return a.onQueue(ctx, func(q *queue.Queue) error { return work(q, ids) })
}

func (a *app) cancelJobs(ctx context.Context, args []string) error {
	return a.onJobs(ctx, args, func(q *queue.Queue, ids []int64) (failed error) {
		for _, id := range ids {
			if err := q.Cancel(ctx, id); err != nil {
				a.warn("%v", err)
				failed = errReported
			} else {
				a.out.Printf("Cancelled job %d.\n", id)
			}
		}
		return failed
	})
}

func orEmpty(text *string) string { return *cmp.Or(text, new("")) }

func (a *app) writeJobs(jobs []queue.Job, format string) error {
	switch {
	case format == "json":
		return a.writeJSON(jobs)
	case len(jobs) == 0:
		a.warn("no jobs yet; 'hearsay replay --queue' adds one")
		return nil
	}
	table := render.Table{Heads: []string{"job", "queued", "claim", "needs", "state", "worker", "note"}, Right: []bool{true, false, false, false, false, false, false}}
	for _, j := range jobs {
		table.Rows = append(table.Rows, []string{strconv.FormatInt(j.ID, 10), j.Queued.Format("2006-01-02 15:04"), orEmpty(j.ClaimID),
			j.Needs.String(), string(j.State), orEmpty(j.Worker), orEmpty(j.Note)})
	}
	if format == "markdown" {
		a.out.MarkdownTable(table)
		return nil
	}
	a.out.Table(table, "", 0)
	for _, j := range jobs {
		if j.Log != nil {
			a.out.Printf("\nThe log of job %d:\n%s", j.ID, render.SafeLines(*j.Log))
		}
	}
	return nil
}
