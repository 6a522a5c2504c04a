package warehouse

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// A Bisection is a stored search for the commit that changed a workload's speed.
type Bisection struct {
	ID      string
	Started time.Time
	// Report is the JSON that hearsay bisect writes. The views read it.
	Report []byte
}

// SaveBisection stores a bisection, in place of an earlier state of the same.
func (w *Warehouse) SaveBisection(ctx context.Context, b Bisection) error {
	return w.inTransaction(ctx, func(conn *sql.Conn) error {
		if err := exec(ctx, conn, "delete bisection", b.ID); err != nil {
			return err
		}
		return appendTo(conn, func(a *appenders) { a.row("bisections", b.ID, b.Started, string(b.Report)) })
	})
}

// DeleteBisection removes the bisection with exactly this id.
func (w *Warehouse) DeleteBisection(ctx context.Context, id string) error {
	return w.inTransaction(ctx, func(conn *sql.Conn) error { return exec(ctx, conn, "delete bisection", id) })
}

// Bisections returns all bisections, oldest first.
func (w *Warehouse) Bisections(ctx context.Context) ([]Bisection, error) {
	return w.bisections(ctx, "")
}

// Bisection returns the one bisection whose id starts with id.
func (w *Warehouse) Bisection(ctx context.Context, id string) (Bisection, error) {
	switch found, err := w.bisections(ctx, id); {
	case err != nil:
		return Bisection{}, err
	case len(found) == 0 || id == "":
		return Bisection{}, fmt.Errorf("bisection %s: %w in %s; 'hearsay bisections' lists them", id, ErrNotFound, w.path)
	case len(found) > 1:
		return Bisection{}, fmt.Errorf("more than one bisection's id starts with %s; give more of it", id)
	default:
		return found[0], nil
	}
}

func (w *Warehouse) bisections(ctx context.Context, start string) (all []Bisection, err error) {
	err = each(ctx, w.db, "bisections", func(rows *sql.Rows) error {
		var b Bisection
		err := rows.Scan(&b.ID, &b.Started, &b.Report)
		all = append(all, b)
		return err
	}, start)
	return all, err
}

// ThreadsOfCommit returns the threads that the commit with this hash cites, if both are loaded.
func (w *Warehouse) ThreadsOfCommit(ctx context.Context, hash string) ([]Citation, error) {
	var id string
	if err := w.db.QueryRowContext(ctx, statement("message of commit"), hash).Scan(&id); err != nil || id == "" {
		return nil, err
	}
	return w.Citations(ctx, id)
}
