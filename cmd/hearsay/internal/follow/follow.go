// Package follow brings the sources that a warehouse remembers up to date.
//
// A local source is read as ingest reads it; nothing in it is changed or fetched. A list is downloaded a month at a
// time into a spool beside the warehouse, which is opened only to load a batch of whole months. A month counts as
// fetched once its mail is in, so after a kill the next run goes on from the spool.
package follow

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/warehouse"
)

// Overview is a query of what is followed that fits on a screen, though hundreds of months may be missing.
//
//go:embed overview.sql
var Overview string

// Options say where and how to follow.
type Options struct {
	DB    string
	Open  warehouse.Options
	Pause time.Duration
	Now   func() time.Time
	// Status is told what is going on while a list is fetched, and "" when nothing is.
	Status func(string)
	// Bar returns whom to tell how far the load of a local source has come, and what to call after it.
	Bar func() (update func(warehouse.Progress), done func())
}

// A Run is one pass over some sources. A warehouse has one at a time.
type Run struct {
	Options
	spool *spool
	sites map[string]*site
}

// A Result is what a run did for one source, also if it then failed.
type Result struct {
	warehouse.Summary
	// Fetched, MaybeEmpty and Failed count the months of a list.
	Fetched, MaybeEmpty, Failed int
}

func (r *Result) add(s warehouse.Summary) {
	r.Messages += s.Messages
	r.New += s.New
	r.Problems += s.Problems
	r.Dropped += s.Dropped
	r.Forgotten += s.Forgotten
}

// Start begins a run, which must be closed.
func Start(o Options) (*Run, error) {
	s, err := openSpool(o.DB)
	return &Run{Options: o, spool: s, sites: map[string]*site{}}, err
}

// Close ends the run.
func (r *Run) Close() { r.spool.close() }

// Targets returns the sources that some names stand for or, with no names, all that are followed.
// Since, unless it is zero, takes the place of their own.
func (r *Run) Targets(ctx context.Context, names []string, since time.Time) (targets []Target, _ error) {
	var followed []warehouse.Source
	err := r.with(ctx, false, func(w *warehouse.Warehouse) (err error) {
		followed, err = w.Sources(ctx)
		return err
	})
	if err != nil && (len(names) == 0 || !errors.Is(err, warehouse.ErrMissing)) {
		return nil, err
	}
	for _, name := range names {
		t, err := Resolve(ctx, followed, name)
		if err != nil {
			return nil, err
		}
		if !since.IsZero() && !since.Equal(t.Since) {
			t.Since, t.followed = since, false
		}
		targets = append(targets, t)
	}
	if len(names) == 0 {
		for _, s := range followed {
			targets = append(targets, Target{Source: s, followed: true})
		}
	}
	return targets, nil
}

// Update loads what is new in a source, and remembers the source unless it is new and gave nothing but an error.
func (r *Run) Update(ctx context.Context, t Target) (Result, error) {
	if t.Kind == ingest.KindList {
		return r.updateList(ctx, t)
	}
	var result Result
	err := r.with(ctx, true, func(w *warehouse.Warehouse) error {
		if !t.followed { // first, so that a bare follow can finish the job
			if err := w.Follow(ctx, t.Source); err != nil {
				return err
			}
		}
		s, unread, err := r.loadLocal(ctx, w, t)
		if result.Summary = s; err != nil {
			return err
		} else if unread == nil {
			return r.note(ctx, w, t, nil)
		}
		failure := errors.New(strings.TrimPrefix(unread.Error(), t.Name+": "))
		if t.isNew {
			return errors.Join(failure, w.Unfollow(ctx, t.Name))
		}
		return errors.Join(failure, r.note(ctx, w, t, failure))
	})
	return result, err
}

// loadLocal returns the first problem too, if the source gave nothing else.
func (r *Run) loadLocal(ctx context.Context, w *warehouse.Warehouse, t Target) (warehouse.Summary, *ingest.Problem, error) {
	if isEmptyMailbox(t.Source) {
		return warehouse.Summary{}, nil, nil
	}
	update, done := r.Bar()
	defer done()
	var first *ingest.Problem
	o := warehouse.IngestOptions{Progress: update, Problem: func(p *ingest.Problem) { first = cmp.Or(first, p) }}
	s, err := w.LoadSource(ctx, t.Name, nil, o)
	if s.Unreadable == 0 {
		first = nil
	}
	return s, first, err
}

// isEmptyMailbox reports whether a source waits for its mail. Any other empty folder may be a disk that is not mounted.
func isEmptyMailbox(s warehouse.Source) bool {
	info, err := os.Stat(s.Name)
	if err != nil || s.Kind != ingest.KindMaildir {
		return err == nil && s.Kind == ingest.KindMbox && info.Size() == 0
	}
	for range ingest.Files(s.Name) {
		return false
	}
	return exists(filepath.Join(s.Name, "new"))
}

func (r *Run) note(ctx context.Context, w *warehouse.Warehouse, t Target, failure error) error {
	if t.Checked, t.Problem = r.Now(), ""; failure != nil {
		t.Problem = failure.Error()
	}
	return w.NoteCheck(ctx, t.Source)
}

// with opens the warehouse for as long as work takes.
func (r *Run) with(ctx context.Context, write bool, work func(*warehouse.Warehouse) error) error {
	o := r.Open
	o.Write = write
	w, err := warehouse.Open(ctx, r.DB, o)
	if err != nil {
		return err
	}
	err = work(w)
	return cmp.Or(err, w.Close())
}
