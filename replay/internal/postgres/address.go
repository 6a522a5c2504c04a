package postgres

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
)

// An Address is a database on a server, and who to be there.
type Address struct {
	Host                     string
	Port                     int
	User, Password, Database string

	// These say how the connection is secured: to pgx, and to libpq.
	config *pgx.ConnConfig
	env    []string
}

// In returns the address of another database on the same server.
func (a Address) In(database string) Address {
	a.Database = database
	return a
}

// Env returns the address as libpq's variables. A password is kept off command lines this way.
func (a Address) Env() []string {
	return append([]string{
		"PGHOST=" + a.Host, "PGPORT=" + strconv.Itoa(a.Port),
		"PGUSER=" + a.User, "PGPASSWORD=" + a.Password, "PGDATABASE=" + a.Database,
	}, a.env...)
}

// Connect opens a connection.
func (a Address) Connect(ctx context.Context) (*pgx.Conn, error) {
	return pgx.ConnectConfig(ctx, a.connConfig())
}

// With runs work on a new connection.
func (a Address) With(ctx context.Context, work func(*pgx.Conn) error) error {
	conn, err := a.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	return work(conn)
}

// Exec runs statements, each on its own.
func (a Address) Exec(ctx context.Context, statements ...string) error {
	return a.With(ctx, func(conn *pgx.Conn) error {
		for _, s := range statements {
			if err := conn.PgConn().Exec(ctx, s).Close(); err != nil {
				return err
			}
		}
		return nil
	})
}

// SetForDatabase gives a role's sessions in one database a setting.
func (a Address) SetForDatabase(ctx context.Context, role, database, name, value string) error {
	return a.Exec(ctx, fmt.Sprintf("ALTER ROLE %s IN DATABASE %s SET %s = '%s'",
		pgx.Identifier{role}.Sanitize(), pgx.Identifier{database}.Sanitize(), pgx.Identifier{name}.Sanitize(), strings.NewReplacer("'", "''", `\`, "").Replace(value)))
}

// Counters are running totals of a server's work. One that the server does not give is nil.
type Counters struct{ WALBytes, Checkpoints, Autovacuums *int64 }

// Counters reads the totals, under whichever names the server has for them.
func (a Address) Counters(ctx context.Context) (Counters, error) {
	var c Counters
	err := a.With(ctx, func(conn *pgx.Conn) error {
		for into, queries := range map[**int64][]string{
			&c.WALBytes: {
				"SELECT pg_catalog.pg_wal_lsn_diff(pg_catalog.pg_current_wal_insert_lsn(), '0/0')::bigint",
				"SELECT pg_catalog.pg_xlog_location_diff(pg_catalog.pg_current_xlog_insert_location(), '0/0')::bigint",
			},
			&c.Checkpoints: {
				"SELECT num_timed + num_requested FROM pg_catalog.pg_stat_checkpointer",
				"SELECT checkpoints_timed + checkpoints_req FROM pg_catalog.pg_stat_bgwriter",
			},
			&c.Autovacuums: {"SELECT coalesce(sum(autovacuum_count), 0)::bigint FROM pg_catalog.pg_stat_user_tables"},
		} {
			for _, query := range queries {
				if conn.QueryRow(ctx, query).Scan(into) == nil {
					break
				}
			}
		}
		return ctx.Err()
	})
	return c, err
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

// NonDefault returns the settings that are not at the server's built-in values, other than those of where it runs.
func (a Address) NonDefault(ctx context.Context) (map[string]string, error) {
	out := map[string]string{}
	return out, a.With(ctx, func(conn *pgx.Conn) error {
		rows, _ := conn.Query(ctx, `SELECT name, current_setting(name) FROM pg_settings
			WHERE (source NOT IN ('default', 'override', 'client') OR name IN ('data_checksums', 'wal_segment_size')) AND setting IS DISTINCT FROM boot_val
			  AND name !~ '^(lc_|unix_socket|listen_|ssl|log_|primary_|default_text)|_(file|directory|command)$|^(port|TimeZone|DateStyle|max_stack_depth)$'`) // the error shows below
		var name, value string
		_, err := pgx.ForEachRow(rows, []any{&name, &value}, func() error {
			out[name] = value
			return nil
		})
		return err
	})
}
