package pipeline

import (
	"context"
	"sync/atomic"
)

// A budget counts the bytes of mail between the reader and the handler. Only the reader waits for it. The others add
// what they find, since a small mail may unpack to a large one.
type budget struct {
	used  atomic.Int64
	freed chan struct{}
}

// inFlight is enough to keep the other cores busy while one has a slow mail, or the handler waits for the disk.
const inFlight = 48 << 20

func newBudget() *budget { return &budget{freed: make(chan struct{}, 1)} }

// wait reports whether there came to be room for some bytes. What is larger than the whole budget goes through alone.
func (b *budget) wait(ctx context.Context, size int64) bool {
	for b.used.Load()+min(size, inFlight) > inFlight {
		select {
		case <-b.freed:
		case <-ctx.Done():
			return false
		}
	}
	return ctx.Err() == nil
}

// resize counts a job at a new size.
func (b *budget) resize(j *job, size int64) {
	b.used.Add(size - j.counted)
	j.counted = size
	select {
	case b.freed <- struct{}{}:
	default:
	}
}
