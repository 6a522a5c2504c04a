// Package warehouse keeps mail, what was derived from it, and replays in one DuckDB file.
//
// Users read it through SQL views, whose names and columns do not change; the
// tables under them are private. The file has a format version, and [Open]
// migrates an older one.
//
// DuckDB locks its file against other processes, and even a reader keeps a
// writer out. So keep a [Warehouse] open only for as long as a read or a write takes.
package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

// A Warehouse is an open warehouse file.
type Warehouse struct {
	path  string
	db    *sql.DB
	close func() error
}

// Options say how to open a warehouse.
type Options struct {
	// Write opens it for writing, and creates it if it does not exist.
	Write bool
	// Wait is how long to wait for another process to let go of the file.
	Wait time.Duration
	// Waiting, if set, is called once when the wait begins.
	Waiting func()

	outlet string // the one file that SQL may write
}

// Errors that callers may want to tell apart.
var (
	ErrBusy     = errors.New("another process is using it")
	ErrMissing  = errors.New("no such warehouse")
	ErrNotFound = errors.New("not found")
)

// Open opens the warehouse at path. SQL that runs on it can touch no other file.
//
// Calls in one process share the file if all read or all write. Otherwise they wait as for another process.
// While it is open, the process must not open the file in any other way: closing that would drop DuckDB's lock.
func Open(ctx context.Context, path string, o Options) (*Warehouse, error) {
	deadline := time.Now().Add(o.Wait)
	for first := true; ; first = false {
		w, err := share(ctx, path, o)
		switch {
		case !errors.Is(err, ErrBusy):
			return w, err
		case time.Now().After(deadline):
			return nil, fmt.Errorf("%s is locked: %w; try again when that has finished", path, ErrBusy)
		case first && o.Waiting != nil:
			o.Waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Close writes out what is pending and lets go of the file.
func (w *Warehouse) Close() error { return w.close() }

// explain puts DuckDB's errors that a user can act on into plain words.
func explain(err error) error {
	switch text := err.Error(); {
	case strings.Contains(text, "No space left"), strings.Contains(text, "File too large"), strings.Contains(text, "quota exceeded"):
		return errors.New("the disk is full; make room and run the same command again")
	case strings.Contains(text, "version number"), strings.Contains(text, "newer version"):
		return errors.New("it was written by a newer DuckDB; upgrade hearsay")
	case strings.Contains(text, "could not connect to database"):
		_, cause, _ := strings.Cut(text, "could not connect to database: ")
		return errors.New(strings.SplitN(cause, "\n", 2)[0])
	}
	return err
}

// inTransaction runs work on one connection, and commits if it succeeds.
func (w *Warehouse) inTransaction(ctx context.Context, work func(*sql.Conn) error) error {
	conn, err := w.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err = conn.ExecContext(ctx, "BEGIN"); err != nil {
		return err
	}
	if err = work(conn); err == nil {
		_, err = conn.ExecContext(ctx, "COMMIT")
	}
	if err != nil {
		_, _ = conn.ExecContext(context.WithoutCancel(ctx), "ROLLBACK") // a failed commit has rolled back already
		return fmt.Errorf("%s: %w", w.path, explain(err))
	}
	return nil
}
