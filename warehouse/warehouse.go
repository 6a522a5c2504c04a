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
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
func Open(ctx context.Context, path string, o Options) (*Warehouse, error) {
	if err := prepareFile(ctx, path, o.Write); err != nil {
		return nil, err
	}
	w, err := connectWaiting(ctx, path, o)
	if err != nil {
		return nil, err
	}
	current, err := w.isCurrent(ctx)
	switch {
	case err == nil && current:
		return w, nil
	case err == nil && o.Write:
		if err = w.migrate(ctx); err == nil {
			return w, nil
		}
	case err == nil:
		return w.reopenMigrated(ctx, o)
	}
	return nil, errors.Join(err, w.Close())
}

// reopenMigrated brings a file that was opened for reading up to date, which takes a writer.
func (w *Warehouse) reopenMigrated(ctx context.Context, o Options) (*Warehouse, error) {
	if err := w.Close(); err != nil {
		return nil, err
	}
	writer, err := Open(ctx, w.path, Options{Write: true, Wait: o.Wait, Waiting: o.Waiting})
	if err != nil {
		return nil, fmt.Errorf("upgrading a warehouse of an older version: %w", err)
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	return connectWaiting(ctx, w.path, o)
}

// Close writes out what is pending and lets go of the file.
func (w *Warehouse) Close() error { return w.close() }

// prepareFile makes sure that path is a DuckDB file, since DuckDB would also open a CSV or SQLite file.
func prepareFile(ctx context.Context, path string, create bool) error {
	f, err := os.Open(path)
	var cause *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist) && create:
		return createFile(ctx, path)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w; make one with 'hearsay ingest', or name another with --db", path, ErrMissing)
	case errors.As(err, &cause):
		return fmt.Errorf("%s: %w", path, cause.Err)
	}
	head := make([]byte, 12)
	n, err := io.ReadFull(f, head)
	_ = f.Close() // it was only read
	if n == 0 && errors.Is(err, io.EOF) && create {
		if err := os.Remove(path); err != nil { // an empty file, as mktemp leaves
			return err
		}
		return createFile(ctx, path)
	}
	if string(head[8:]) != "DUCK" {
		return notWarehouse(path)
	}
	return nil
}

func notWarehouse(path string) error {
	return fmt.Errorf("%s is not a hearsay warehouse; name another file with --db", path)
}

// createFile builds the new file beside its place and then links it in, so that a crash leaves it whole or absent.
func createFile(ctx context.Context, path string) error {
	// DuckDB would replay the log of a deleted warehouse into the new one.
	if err := os.Remove(path + ".wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot create %s: %w", path, err)
	}
	dir, err := os.MkdirTemp(filepath.Dir(path), ".hearsay-new-")
	if err != nil {
		return fmt.Errorf("cannot create %s: %w", path, errors.Unwrap(err))
	}
	defer os.RemoveAll(dir)
	fresh := filepath.Join(dir, "new.duckdb")
	w, err := connect(fresh, Options{Write: true})
	if err == nil {
		err = w.migrate(ctx)
		if err == nil {
			_, err = w.db.ExecContext(ctx, "CHECKPOINT")
		}
		err = errors.Join(err, w.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot create %s: %w", path, explain(err))
	}
	if err := os.Link(fresh, path); err != nil && !errors.Is(err, fs.ErrExist) {
		return os.Rename(fresh, path) // a file system without hard links
	}
	return nil
}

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
