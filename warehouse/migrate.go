package warehouse

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/words"
	"github.com/hearsay/hearsay/internal/text/sqlfile"
	"github.com/hearsay/hearsay/warehouse/internal/threads"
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

// statement returns the SQL that has a name in one of these files.
var statement = sqlfile.Statements(
	strings.ReplaceAll(sqlFile("sql/queries.sql"), "{bits}", strconv.Itoa(sieveBits)),
	strings.ReplaceAll(sqlFile("sql/ties.sql"), "{suffix}", "'"+identity.AliasSuffix+"'"),
	sqlFile("sql/news.sql"),
	sqlFile("sql/settle.sql"), sqlFile("sql/forget.sql"), sqlFile("sql/history.sql"), sqlFile("sql/readings.sql"), sqlFile("sql/bisections.sql"),
	sqlFile("sql/follow.sql"),
)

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
	// Each has a transaction of its own, since DuckDB cannot alter a table whose rows the same one has changed.
	for _, name := range append(migrations()[format:], "sql/views.sql") {
		format = min(format+1, FormatVersion())
		err := w.inTransaction(ctx, func(conn *sql.Conn) error {
			if _, err := conn.ExecContext(ctx, sqlFile(name)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			// Without the hash the file is not yet current, so an interrupted migration goes on at the next opening.
			return exec(ctx, conn, "set format", format, "")
		})
		if err != nil {
			return err
		}
	}
	err := w.indexOldMail(ctx)
	if err == nil {
		err = w.tieOld(ctx)
	}
	if err != nil {
		return err
	}
	return w.inTransaction(ctx, func(conn *sql.Conn) error { return exec(ctx, conn, "set format", FormatVersion(), viewsHash()) })
}

// indexOldMail works out the identities and words that format 1 did not store.
// Keys stay, and with them every id in the views.
func (w *Warehouse) indexOldMail(ctx context.Context) error {
	var lacking bool
	if err := w.db.QueryRowContext(ctx, statement("lacks identities")).Scan(&lacking); err != nil || !lacking {
		return err
	}
	done, err := queryKeys(ctx, w.db, "identified mails")
	if err != nil {
		return err
	}
	slices.Sort(done)
	return w.eachStretch(ctx, func(mails []storedMail, _ int) error {
		var old []keptMail
		for _, m := range mails {
			if _, ok := slices.BinarySearch(done, m.Key); !ok {
				sent := m.asSent()
				old = append(old, keptMail{keptCopy{m.Key, identity.Of(sent)}, threads.Links(sent), nil, words.Of(sent)})
			}
		}
		return w.inTransaction(ctx, func(conn *sql.Conn) error {
			return appendTo(conn, func(a *appenders) {
				for _, m := range old {
					a.identity(m)
				}
				a.index(old)
			})
		})
	})
}
