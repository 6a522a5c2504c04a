package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// openFile opens a file that this process does not hold, and brings it up to date. Messages call it path.
func openFile(ctx context.Context, path, file string, o Options) (*Warehouse, error) {
	if o.Write && isVacant(file) {
		if err := createFile(ctx, file); err != nil {
			return nil, fmt.Errorf("cannot create %s: %w", path, withoutPath(err))
		}
	}
	if err := checkFile(path, file); err != nil {
		return nil, err
	}
	w, err := connect(path, file, o)
	if err != nil {
		return nil, err
	}
	current, err := w.isCurrent(ctx)
	if err == nil && !current && o.Write {
		current, err = true, w.migrate(ctx)
	}
	if err == nil && current {
		return w, nil
	}
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	// A migration takes a writer.
	if !isWritable(file) || !isWritable(filepath.Dir(file)) {
		return openMigratedCopy(ctx, path, file, o)
	}
	return openMigrated(ctx, path, file, o)
}

func openMigrated(ctx context.Context, path, file string, o Options) (*Warehouse, error) {
	writer, err := openFile(ctx, path, file, Options{Write: true})
	if err == nil {
		err = writer.Close()
	}
	if err != nil {
		return nil, fmt.Errorf("upgrading a warehouse of an older version: %w", err)
	}
	return connect(path, file, o)
}

// openMigratedCopy reads an older warehouse that the user may not change, through a copy that goes when it is closed.
func openMigratedCopy(ctx context.Context, path, file string, o Options) (*Warehouse, error) {
	dir, err := os.MkdirTemp("", "hearsay-upgrade-")
	if err != nil {
		return nil, err
	}
	copied := filepath.Join(dir, filepath.Base(file))
	var w *Warehouse
	if err = copyWarehouse(path, file, copied); err == nil {
		w, err = openMigrated(ctx, path, copied, o)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	w.close = func() error { return errors.Join(w.db.Close(), os.RemoveAll(dir)) }
	return w, nil
}

func copyWarehouse(path, file, to string) error {
	lock, err := connect(path, file, Options{})
	if err != nil {
		return err
	}
	defer lock.Close()
	// The database comes last, since closing it drops the lock.
	if err = copyFile(file+".wal", to+".wal"); err == nil || errors.Is(err, fs.ErrNotExist) {
		err = copyFile(file, to)
	}
	if err != nil {
		return fmt.Errorf("%s is read-only and of an older version, and copying it to upgrade it failed: %w", path, err)
	}
	return nil
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

func isWritable(path string) bool {
	const writeOK = 2 // W_OK of access(2)
	return syscall.Access(path, writeOK) == nil
}

// isVacant reports whether there is no file, or an empty one as mktemp leaves.
func isVacant(file string) bool {
	info, err := os.Stat(file)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// checkFile makes sure that it is a DuckDB file, since DuckDB would also open a CSV or SQLite file.
func checkFile(path, file string) error {
	f, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w; make one with 'hearsay ingest', or name another with --db", path, ErrMissing)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	defer f.Close()
	head := make([]byte, 12)
	if _, err := io.ReadFull(f, head); err != nil || string(head[8:]) != "DUCK" {
		return notWarehouse(path)
	}
	return nil
}

func notWarehouse(path string) error {
	return fmt.Errorf("%s is not a hearsay warehouse; name another file with --db", path)
}

// withoutPath leaves out a name that the user did not give.
func withoutPath(err error) error {
	var cause *fs.PathError
	if errors.As(err, &cause) {
		return cause.Err
	}
	return err
}

// createFile builds the new file beside its place and then moves it in, so that a crash leaves it whole or absent.
func createFile(ctx context.Context, file string) error {
	// Two processes may both have found the place vacant, and the slower must not replace the other's file or log.
	folder, err := os.Open(filepath.Dir(file))
	if err != nil {
		return err
	}
	defer folder.Close()
	err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) { // any other error is a file system without such locks
		return ErrBusy
	}
	dir, err := os.MkdirTemp(folder.Name(), ".hearsay-new-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fresh := filepath.Join(dir, "new.duckdb")
	if err := writeEmpty(ctx, fresh); err != nil || !isVacant(file) {
		return err
	}
	// DuckDB would replay the log of a deleted warehouse into the new one.
	if err := os.Remove(file + ".wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(fresh, file)
}

func writeEmpty(ctx context.Context, file string) error {
	db, err := openDatabase(file, Options{Write: true})
	if err != nil {
		return explain(err)
	}
	if err = (&Warehouse{path: file, db: db}).migrate(ctx); err == nil {
		_, err = db.ExecContext(ctx, "CHECKPOINT")
	}
	if err = errors.Join(err, db.Close()); err != nil {
		return explain(err)
	}
	return nil
}
