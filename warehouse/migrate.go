package warehouse

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

//go:embed sql
var sqlFiles embed.FS

func sqlFile(name string) string {
	b, err := sqlFiles.ReadFile(name)
	if err != nil {
		panic(err) // it is embedded
	}
	return string(b)
}

// statements maps the name in a "-- name: x" line of queries.sql to the SQL below it.
var statements = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for _, block := range strings.Split(sqlFile("sql/queries.sql"), "-- name: ")[1:] {
		name, text, _ := strings.Cut(block, "\n")
		all[name] = strings.TrimSpace(text)
	}
	return all
})

func statement(name string) string {
	text, ok := statements()[name]
	if !ok {
		panic("queries.sql has no " + name)
	}
	return text
}

// migrations returns the files that take a warehouse from format i to i+1. A released one is never edited.
func migrations() []string {
	names, _ := fs.Glob(sqlFiles, "sql/migrations/*.sql") // the pattern is well formed
	return names
}

// FormatVersion returns the version of the file format that this program writes.
func FormatVersion() int { return len(migrations()) }

func viewsHash() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(sqlFile("sql/views.sql")))) }

// isCurrent reports whether the file needs no migration. It refuses one that is newer, or someone else's.
func (w *Warehouse) isCurrent(ctx context.Context) (bool, error) {
	var format int
	var views string
	err := w.db.QueryRowContext(ctx, statement("format")).Scan(&format, &views)
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case err != nil:
		return false, notWarehouse(w.path)
	case format > FormatVersion():
		return false, fmt.Errorf("%s has format %d, from a newer hearsay (this one reads up to %d); upgrade hearsay", w.path, format, FormatVersion())
	}
	return format == FormatVersion() && views == viewsHash(), nil
}

func (w *Warehouse) migrate(ctx context.Context) error {
	var format int
	var views string
	_ = w.db.QueryRowContext(ctx, statement("format")).Scan(&format, &views) // a new file has no table to ask
	return w.inTransaction(ctx, func(conn *sql.Conn) error {
		for _, name := range append(migrations()[format:], "sql/views.sql") {
			if _, err := conn.ExecContext(ctx, sqlFile(name)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		_, err := conn.ExecContext(ctx, statement("set format"), FormatVersion(), viewsHash())
		return err
	})
}
