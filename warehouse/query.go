package warehouse

import (
	"context"
	"database/sql"
)

// A Column is one column of a query's answer.
type Column struct {
	Name    string `json:"name"`
	Type    string `json:"type"`    // DuckDB's name for it
	Meaning string `json:"meaning"` // set only by Views
}

// Query runs SQL and calls row with each row of the answer. It returns the columns, also if there are no rows.
//
// A value is nil, a bool, a number, a string, a time.Time, or what the DuckDB driver gives for rarer types.
func (w *Warehouse) Query(ctx context.Context, query string, row func(columns []Column, values []any) error, args ...any) ([]Column, error) {
	rows, err := w.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, queryError(ctx, query, err)
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	columns := make([]Column, len(types))
	for i, t := range types {
		columns[i] = Column{Name: t.Name(), Type: t.DatabaseTypeName()}
	}
	for rows.Next() {
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		if err := row(columns, values); err != nil {
			return columns, err
		}
	}
	return columns, queryError(ctx, query, rows.Err())
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// exec runs a named statement.
func exec(ctx context.Context, conn *sql.Conn, name string, args ...any) error {
	_, err := conn.ExecContext(ctx, statement(name), args...)
	return err
}

// each runs a named statement and calls scan on each row.
func each(ctx context.Context, q querier, name string, scan func(*sql.Rows) error, args ...any) error {
	return eachOf(ctx, q, statement(name), scan, args...)
}

func eachOf(ctx context.Context, q querier, query string, scan func(*sql.Rows) error, args ...any) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
