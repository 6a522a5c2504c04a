package driver

import (
	"context"
	"math"
)

// FindWarmUp returns for how many seconds a tool must write to a fresh copy until its WAL for each transaction is steady.
// It looks for no longer than some limit, and for two seconds at least.
func (t Trial) FindWarmUp(ctx context.Context, limit int) (seconds int, err error) {
	size, err := t.Size(ctx, t.DB)
	if err != nil {
		return 0, err
	}
	err = t.unthrottled().onCopy(ctx, func(t Trial) error {
		w := warming{}
		if t.Way.FileCopy {
			w.mayBeImages = 2 * size // an image takes a little more than its page
		}
		for n := 1; ; n++ {
			result, err := t.measure(ctx, 1)
			switch {
			case err != nil && (n == 1 || ctx.Err() != nil):
				return err
			case err != nil: // as with a script that counts its keys up from 1
				t.Deviate("the workload fails if it is started twice on the same data, so its runs are not warmed")
				seconds = 0
				return nil //nolint:nilerr // the deviation reports it
			case w.isSteadyWith(result):
				seconds = max(1, n-2)
				return nil
			case n >= max(2, limit):
				seconds = max(1, limit)
				t.Deviate("WAL for each transaction was not seen to be steady in the %d s that the budget leaves to warm a run", seconds)
				return nil
			}
		}
	})
	return seconds, err
}

// A warming follows the WAL of a copy from one second to the next.
type warming struct {
	seconds     int
	last        float64 // bytes for each transaction
	mayBeImages int64   // how much more WAL could still be the first images of pages
}

// isSteadyWith takes the next second. That it is like the last is not enough: on a large table, nearly every
// transaction meets a page that is still to be logged, for a long time.
func (w *warming) isSteadyWith(r Result) bool {
	const tolerance, tooLittleForImages = 0.15, 1024
	if r.WALBytes == nil || r.Transactions == 0 {
		return w.seconds > 0 || r.WALBytes == nil
	}
	each := float64(*r.WALBytes) / float64(r.Transactions)
	level := w.seconds > 0 && math.Abs(each-w.last) <= tolerance*max(each, w.last)
	cycles := w.seconds > 0 && r.Checkpoints != nil && *r.Checkpoints > 0 // it logs enough to start checkpoints of its own
	w.seconds, w.last, w.mayBeImages = w.seconds+1, each, w.mayBeImages-*r.WALBytes
	return cycles || level && (w.mayBeImages <= 0 || each < tooLittleForImages)
}
