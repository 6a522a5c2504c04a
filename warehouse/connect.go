package warehouse

import (
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// connect opens a file, by its absolute name, and takes its lock. Messages call it path.
func connect(path, file string, o Options) (*Warehouse, error) {
	db, err := openDatabase(file, o)
	switch {
	case err == nil:
		return &Warehouse{path: path, db: db, close: db.Close}, nil
	case strings.Contains(err.Error(), "Could not set lock"):
		return nil, ErrBusy
	}
	return nil, fmt.Errorf("%s: %w", path, explain(err))
}

const noExtensions = "?autoinstall_known_extensions=false&autoload_known_extensions=false"

// writing returns a writer's options.
func writing() string {
	return "&enable_external_access=false&memory_limit=" + strconv.Itoa(usualMemory) + "B" +
		// A batch goes straight into the file, and not first into the log. It also gets row groups of its own,
		// so later mail never rewrites it, and a query for a few mails reads little else.
		"&checkpoint_threshold=64KB&auto_checkpoint_skip_wal_threshold=0" +
		// A vacuum would merge those row groups.
		"&max_vacuum_tasks=0" +
		// FSST trains a table for each column of each row group, to save a hundredth of the file.
		"&disabled_compression_methods=fsst" +
		// The parser has every core busy, and a thread of DuckDB's spins while it waits for another.
		"&threads=" + strconv.Itoa(max(1, runtime.GOMAXPROCS(0)/2))
}

func openDatabase(file string, o Options) (*sql.DB, error) {
	// The driver takes what follows a "?" for options.
	if strings.ContainsAny(file, "?#%") {
		return nil, errors.New("a warehouse's path cannot have ?, # or % in it")
	}
	if o.Write {
		return openDB(file + noExtensions + writing())
	}
	source := file + noExtensions + "&access_mode=read_only"
	if o.outlet != "" {
		return openDB(source, "SET allowed_paths = ["+literal(o.outlet)+"]", "SET enable_external_access = false")
	}
	// Without external access, COPY can still write over the database's own file. Without a file system it cannot.
	db, err := openDB(source, "SET temp_directory = ''", "SET enable_external_access = false",
		"SET disabled_filesystems = 'LocalFileSystem'", "SET lock_configuration = true")
	if err == nil {
		db.SetMaxIdleConns(0) // so that one query's temporary views are not the next one's
	}
	return db, err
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
