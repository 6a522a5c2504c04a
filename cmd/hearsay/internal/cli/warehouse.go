package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/hearsay/hearsay/warehouse"
)

// lockWait returns how long to wait for another process to let go of the warehouse.
func lockWait() time.Duration {
	if d, err := time.ParseDuration(os.Getenv("HEARSAY_LOCK_WAIT")); err == nil {
		return d
	}
	return 20 * time.Second
}

// reading opens the warehouse for as long as work takes.
func (a *app) reading(ctx context.Context, work func(*warehouse.Warehouse) error) error {
	return a.withWarehouse(ctx, false, work)
}

// writing is reading for a command that changes the warehouse, or creates it.
func (a *app) writing(ctx context.Context, work func(*warehouse.Warehouse) error) error {
	return a.withWarehouse(ctx, true, work)
}

// changing is writing for a warehouse that must exist already.
func (a *app) changing(ctx context.Context, work func(*warehouse.Warehouse) error) error {
	return a.withWarehouse(ctx, exists(a.db), work)
}

func (a *app) withWarehouse(ctx context.Context, write bool, work func(*warehouse.Warehouse) error) error {
	w, err := warehouse.Open(ctx, a.db, a.openOptions(write))
	if err != nil {
		return err
	}
	err = work(w)
	a.noteOutdated(ctx, w) // after the work, which may have been a reparse
	return cmp.Or(err, w.Close())
}

// noteOutdated says, once, that the rows come from an older parser.
func (a *app) noteOutdated(ctx context.Context, w *warehouse.Warehouse) {
	if a.notedOutdated {
		return
	}
	// A warehouse that cannot answer has failed the work too.
	if a.notedOutdated, _ = w.Outdated(ctx); a.notedOutdated {
		a.warn("%s has rows from an older parser; 'hearsay reparse' would renew them", a.db)
	}
}

func (a *app) openOptions(write bool) warehouse.Options {
	wait := lockWait()
	return warehouse.Options{Write: write, Wait: wait, Waiting: func() {
		a.warn("%s is in use by another process; waiting up to %s", a.db, wait)
	}}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, os.ErrNotExist)
}
