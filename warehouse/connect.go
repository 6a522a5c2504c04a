package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/duckdb/duckdb-go/v2"
)

func connectWaiting(ctx context.Context, path string, o Options) (*Warehouse, error) {
	deadline := time.Now().Add(o.Wait)
	for first := true; ; first = false {
		w, err := connect(path, o)
		switch {
		case err == nil:
			return w, nil
		case !strings.Contains(err.Error(), "Could not set lock"):
			return nil, fmt.Errorf("%s: %w", path, explain(err))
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

const noExtensions = "?autoinstall_known_extensions=false&autoload_known_extensions=false"

func connect(path string, o Options) (*Warehouse, error) {
	// The driver takes what follows a "?" for options, and DuckDB a "name:" prefix for an extension.
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(abs, "?#%") {
		return nil, errors.New("a warehouse's path cannot have ?, # or % in it")
	}
	var db *sql.DB
	switch {
	case o.Write:
		// A vacuum merges row groups, which rewrites all the stored text at every checkpoint.
		db, err = openDB(abs + noExtensions + "&enable_external_access=false&memory_limit=400MB&checkpoint_threshold=256MB&max_vacuum_tasks=0")
	case o.outlet != "":
		db, err = openDB(abs+noExtensions+"&access_mode=read_only", "SET allowed_paths = ["+literal(o.outlet)+"]", "SET enable_external_access = false")
	default:
		return shareReader(path, abs)
	}
	if err != nil {
		return nil, err
	}
	return &Warehouse{path: path, db: db, close: db.Close}, nil
}

func openDB(source string, setUp ...string) (*sql.DB, error) {
	connector, err := duckdb.NewConnector(source, nil)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	for _, statement := range setUp {
		if _, err := db.Exec(statement); err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	return db, nil
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// readers holds the files that this process has open for reading. DuckDB keeps one instance
// of each, and refuses to open it again once its settings have changed.
var readers = struct {
	sync.Mutex
	open map[string]*reader
}{open: map[string]*reader{}}

type reader struct {
	db    *sql.DB
	users int
}

func shareReader(path, abs string) (*Warehouse, error) {
	readers.Lock()
	defer readers.Unlock()
	r := readers.open[abs]
	if r == nil {
		// Without external access, COPY can still write over the database's own file. Without a file system it cannot.
		db, err := openDB(abs+noExtensions+"&access_mode=read_only",
			"SET temp_directory = ''", "SET enable_external_access = false", "SET disabled_filesystems = 'LocalFileSystem'", "SET lock_configuration = true")
		if err != nil {
			return nil, err
		}
		db.SetMaxIdleConns(0) // so that one query's temporary views are not the next one's
		r = &reader{db: db}
		readers.open[abs] = r
	}
	r.users++
	return &Warehouse{path: path, db: r.db, close: sync.OnceValue(func() error {
		readers.Lock()
		defer readers.Unlock()
		if r.users--; r.users > 0 {
			return nil
		}
		delete(readers.open, abs)
		return r.db.Close()
	})}, nil
}
