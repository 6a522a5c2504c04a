package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// Counters are running totals of a server's work. One that the server does not give is nil.
type Counters struct{ WALBytes, Checkpoints, Autovacuums *int64 }

// Counters reads the totals, under whichever names the server has for them.
func (a Address) Counters(ctx context.Context) (Counters, error) {
	var c Counters
	err := a.With(ctx, func(conn *pgx.Conn) error {
		c.WALBytes = walWritten(ctx, conn)
		c.Checkpoints = firstAnswer(ctx, conn,
			"SELECT num_timed + num_requested FROM pg_catalog.pg_stat_checkpointer",
			"SELECT checkpoints_timed + checkpoints_req FROM pg_catalog.pg_stat_bgwriter")
		c.Autovacuums = firstAnswer(ctx, conn, "SELECT coalesce(sum(autovacuum_count), 0)::bigint FROM pg_catalog.pg_stat_user_tables")
		return ctx.Err()
	})
	return c, err
}

// firstAnswer returns the number of the first query that the server answers, or nil.
func firstAnswer(ctx context.Context, conn *pgx.Conn, queries ...string) (n *int64) {
	for _, query := range queries {
		if conn.QueryRow(ctx, query).Scan(&n) == nil {
			return n
		}
	}
	return nil
}

func walWritten(ctx context.Context, conn *pgx.Conn) *int64 {
	bytes := firstAnswer(ctx, conn,
		"SELECT pg_catalog.pg_wal_lsn_diff(pg_catalog.pg_current_wal_insert_lsn(), '0/0')::bigint",
		"SELECT pg_catalog.pg_xlog_location_diff(pg_catalog.pg_current_xlog_insert_location(), '0/0')::bigint")
	var location string
	if bytes != nil || conn.QueryRow(ctx, "SELECT pg_catalog.pg_current_xlog_insert_location()").Scan(&location) != nil {
		return bytes
	}
	return bytesBefore(location)
}

// bytesBefore reads a place in the WAL of a server that cannot subtract two. Those left out the last segment of each 4 GB.
func bytesBefore(location string) *int64 {
	const perLog = 1<<32 - 16<<20
	var log, offset int64
	if _, err := fmt.Sscanf(location, "%X/%X", &log, &offset); err != nil {
		return nil
	}
	return new(log*perLog + offset)
}

// Since returns what was added after an earlier reading.
func (c Counters) Since(before Counters) Counters {
	less := func(a, b *int64) *int64 {
		if a == nil || b == nil {
			return nil
		}
		return new(*a - *b)
	}
	return Counters{less(c.WALBytes, before.WALBytes), less(c.Checkpoints, before.Checkpoints), less(c.Autovacuums, before.Autovacuums)}
}
