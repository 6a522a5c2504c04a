package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/doctor"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/queue"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/replay"
)

type workerOptions struct {
	name, source string
	installs     []string
	trust, drain bool
	lease        time.Duration
}

func (a *app) workerCommand() *cobra.Command {
	var o workerOptions
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run a queue's replays on this machine",
		Long: `Worker runs queued replays one at a time, both sides here. It takes only the plans that this machine's
cores and memory can serve. Ctrl-C hands its job back. It needs no warehouse.` + statuses + ".",
		Example: "  hearsay worker --queue postgres://hearsay@queue.example.org/bench\n  hearsay worker --source ~/postgres --trust",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.worker(cmd.Context(), o) },
	}
	a.queueFlag(cmd)
	sourceFlag(cmd, &o.source)
	f := cmd.Flags()
	f.BoolVar(&o.trust, "trust", false, "also take plans that need trust, such as those that build a patch")
	f.StringArrayVar(&o.installs, "install", nil, "an install `prefix` that jobs may name, beside those that doctor finds; may be repeated")
	f.StringVar(&o.name, "name", "", "this machine's `name` in the replays (default: its host name)")
	f.BoolVar(&o.drain, "drain", false, "stop when no job that this machine can serve is left")
	f.DurationVar(&o.lease, "lease", 45*time.Second, "the `time` of silence after which its job goes to another worker")
	return cmd
}

func (a *app) worker(ctx context.Context, o workerOptions) error {
	if o.lease < time.Second {
		return usageError("--lease must be at least 1s")
	}
	// A mistyped checkout would fail every job that needs one.
	if head := (replay.Side{Build: "HEAD"}); o.source != "" {
		if err := (&replay.Plan{Baseline: head, Candidate: head}).Locate(ctx, o.source); err != nil {
			return err
		}
	}
	for i, prefix := range o.installs {
		if _, err := os.Stat(filepath.Join(prefix, "bin", "postgres")); err != nil {
			return usageError("--install takes the folder above bin/: %v", err)
		}
		o.installs[i], _ = filepath.Abs(prefix) // fails only without a working folder
	}
	o.installs = append(o.installs, doctor.Prefixes()...)
	machine := replay.ThisMachine()
	o.name = cmp.Or(o.name, machine.Name)
	w := queue.Worker{
		Name: o.name, Lease: o.lease, Drain: o.drain, Run: o.run,
		// Rounded up, since the kernel keeps some of a machine's nominal memory.
		Offers: queue.Means{Cores: machine.Cores, MemoryGB: int(math.Ceil(float64(machine.Memory) / (1 << 30))), Trust: o.trust, Checkout: o.source != ""},
		Say:    func(line string) { a.log.Printf("%s %s\n", time.Now().Format(time.DateTime), render.SafeLines(line)) },
	}
	ctx, done := a.untilLogCloses(ctx)
	defer done()
	err := a.onQueue(ctx, func(q *queue.Queue) error { return q.Work(ctx, w) })
	if cause := context.Cause(ctx); err == nil && errors.Is(cause, syscall.EPIPE) {
		return cause
	}
	return err
}

// run takes nothing on a job's word: replay.Run works out again whether the plan needs trust.
func (o workerOptions) run(ctx context.Context, r queue.Request, step func(string)) (*replay.Report, error) {
	if err := r.Plan.Runnable(o.trust); err != nil {
		return nil, err
	}
	if _, err := r.Plan.Needs(); err != nil {
		return nil, err
	}
	r.Overrides.Configure = nil
	r.Plan.NamedBy("job", o.installs)
	if err := fitHere(ctx, r.Plan, o.source, r.Overrides, r.Calibrate); err != nil {
		return nil, queue.NotHere{Err: err}
	}
	// Only its builds can have added these, and another worker may offer them.
	if risks := r.Plan.Risks(); len(risks) > 0 && !o.trust {
		return nil, queue.NotHere{Err: fmt.Errorf("refused: %s; a worker allows that with --trust, or an install with --install", strings.Join(risks, "; "))}
	}
	report, err := replay.Run(ctx, r.Plan, replay.Options{Trust: o.trust, Checkout: o.source, Installs: o.installs, Step: step, Round: func(r *replay.Report) { step(render.SoFar(r)) }})
	if report != nil {
		report.Machine.Name = o.name
	}
	return report, err
}
