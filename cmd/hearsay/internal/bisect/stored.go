package bisect

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hearsay/hearsay/warehouse"
)

// Save stores the search as it stands.
func (b *Bisection) Save(ctx context.Context, w *warehouse.Warehouse) error {
	report, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return w.SaveBisection(ctx, warehouse.Bisection{ID: b.ID, Started: b.Started, Report: report})
}

// Load returns the search whose id starts with id, with its commits' threads.
func Load(ctx context.Context, w *warehouse.Warehouse, id string) (*Bisection, error) {
	stored, err := w.Bisection(ctx, id)
	if err != nil {
		return nil, err
	}
	b, err := read(stored)
	if err != nil {
		return nil, err
	}
	return b, b.FindThreads(ctx, w)
}

// List returns all searches, oldest first.
func List(ctx context.Context, w *warehouse.Warehouse) ([]*Bisection, error) {
	stored, err := w.Bisections(ctx)
	all := make([]*Bisection, len(stored))
	for i := 0; err == nil && i < len(stored); i++ {
		all[i], err = read(stored[i])
	}
	return all, err
}

func read(stored warehouse.Bisection) (*Bisection, error) {
	b := &Bisection{}
	if err := json.Unmarshal(stored.Report, b); err != nil {
		return nil, fmt.Errorf("bisection %s: %w", stored.ID, err)
	}
	return b, nil
}

// FindThreads gives each confirmed commit the threads that the warehouse has for it now.
func (b *Bisection) FindThreads(ctx context.Context, w *warehouse.Warehouse) error {
	for i, p := range b.Parts {
		if b.Parts[i].Threads = []Thread{}; !p.Confirmed || p.Commits > 1 {
			continue
		}
		cited, err := w.ThreadsOfCommit(ctx, p.Hash)
		if err != nil {
			return err
		}
		for _, c := range cited {
			b.Parts[i].Threads = append(b.Parts[i].Threads, Thread{c.ThreadID, c.Subject})
		}
	}
	return nil
}
