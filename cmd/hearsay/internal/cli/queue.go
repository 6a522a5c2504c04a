package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/queue"
)

// queueFlag has no default of its own, since help would print it with its password.
func (a *app) queueFlag(cmd *cobra.Command) {
	cmd.PersistentFlags().StringVar(&a.queue, "queue", "", "the `URL` of the queue's PostgreSQL database (default $HEARSAY_QUEUE)")
}

func (a *app) onQueue(ctx context.Context, work func(*queue.Queue) error) error {
	url := cmp.Or(a.queue, os.Getenv("HEARSAY_QUEUE"))
	if url == "" {
		return usageError("give the queue's URL with --queue")
	}
	q, err := queue.Open(ctx, url)
	if err != nil {
		return err
	}
	defer q.Close()
	return work(q)
}
