package postgres

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// FillBuffers reads the database's tables into shared buffers, the small ones first, as far as they fit.
// A scan would not do, since it keeps to a small ring of buffers, and pg_prewarm is not in every build.
func (a Address) FillBuffers(ctx context.Context) error {
	return a.With(ctx, func(conn *pgx.Conn) error {
		var room int64
		if err := conn.QueryRow(ctx, "SELECT setting::bigint FROM pg_catalog.pg_settings WHERE name = 'shared_buffers'").Scan(&room); err != nil {
			return err
		}
		const firstUserOID, mostTables = 16384, 200
		rows, _ := conn.Query(ctx, fmt.Sprintf(`SELECT oid::regclass, relpages::bigint FROM pg_catalog.pg_class
			WHERE relkind = 'r' AND oid >= %d AND relpages > 1 AND pg_catalog.has_table_privilege(oid, 'select') ORDER BY relpages, relname LIMIT %d`,
			firstUserOID, mostTables)) // the error shows below
		tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
			Name  string
			Pages int64
		}])
		if err != nil {
			return err
		}
		for _, t := range tables {
			pages := min(t.Pages, room)
			if room -= pages; pages == 0 {
				break
			}
			// Before version 8.3 no cast leads from text to a tid.
			err := conn.PgConn().Exec(ctx, fmt.Sprintf(`SET enable_seqscan = off; SET enable_tidscan = on; SELECT count(*) FROM ONLY %s
				WHERE ctid = ANY (ARRAY(SELECT pg_catalog.tidin(pg_catalog.textout('(' || n::text || ',1)')) FROM pg_catalog.generate_series(0, %d) AS n))`,
				t.Name, pages-1)).Close()
			if err != nil {
				return fmt.Errorf("cannot read %s into the buffers: %w", t.Name, err)
			}
		}
		return nil
	})
}

// AwaitSessions waits until a database has some number of sessions.
func (a Address) AwaitSessions(ctx context.Context, database string, want int) error {
	return a.With(ctx, func(conn *pgx.Conn) error {
		for {
			var have int
			err := conn.QueryRow(ctx, "SELECT count(*) FROM pg_catalog.pg_stat_activity WHERE datname = $1", database).Scan(&have)
			if err != nil || have >= want {
				return err
			}
			time.Sleep(5 * time.Millisecond)
		}
	})
}

//go:embed sessions.sql
var sessionsSQL string

// Backends returns the processes that serve a database's sessions.
func (a Address) Backends(ctx context.Context, database string) (pids []int, err error) {
	err = a.With(ctx, func(conn *pgx.Conn) error {
		rows, _ := conn.Query(ctx, sessionsSQL, database) // CollectRows has the error
		pids, err = pgx.CollectRows(rows, pgx.RowTo[int])
		return err
	})
	return pids, err
}
