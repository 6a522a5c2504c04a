package warehouse

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/duckdb/duckdb-go/v2"
)

// appenders writes rows to the tables in bulk, within the connection's transaction.
// After an error it does nothing more, so that callers need to check only close.
type appenders struct {
	conn *sql.Conn
	open map[string]*duckdb.Appender
	err  error
}

// placedTable is the one table that is temporary, and so not in the schema.
const placedTable = "placed"

func (a *appenders) row(table string, values ...driver.Value) {
	if a.err != nil {
		return
	}
	if a.open[table] == nil {
		a.err = a.conn.Raw(func(conn any) error {
			schema := "hearsay_tables"
			if table == placedTable {
				schema = ""
			}
			appender, err := duckdb.NewAppenderFromConn(conn.(driver.Conn), schema, table)
			if err == nil {
				a.open[table] = appender
			}
			return err
		})
	}
	if a.err == nil {
		if err := a.open[table].AppendRow(values...); err != nil {
			a.err = fmt.Errorf("writing %s: %w", table, err)
		}
	}
}

func (a *appenders) close() error {
	for table, appender := range a.open {
		a.err = errors.Join(a.err, appender.Close())
		delete(a.open, table)
	}
	return a.err
}

// appendTo runs write and flushes what it appended.
func appendTo(conn *sql.Conn, write func(*appenders)) error {
	a := &appenders{conn: conn, open: map[string]*duckdb.Appender{}}
	write(a)
	return a.close()
}

// orNull returns nil for a zero value, which stands for "not stated".
func orNull[T comparable](v T) driver.Value {
	var zero T
	if v == zero {
		return nil
	}
	return v
}

func deref[T any](p *T) driver.Value {
	if p == nil {
		return nil
	}
	return *p
}
