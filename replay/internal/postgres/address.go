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

// With runs work on a new connection.
func (a Address) With(ctx context.Context, work func(*pgx.Conn) error) error {
	conn, err := pgx.ConnectConfig(ctx, a.connConfig())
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

// Setting returns a setting's value, and whether a session may change it.
func (a Address) Setting(ctx context.Context, name string) (value string, settable bool, err error) {
	err = a.With(ctx, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, "SELECT current_setting(name), context = 'user' FROM pg_settings WHERE lower(name) = lower($1)", name).Scan(&value, &settable)
	})
	return value, settable, err
}

// Counters are running totals of a server's work. One that the server does not give is nil.
type Counters struct{ WALBytes, Checkpoints, Autovacuums *int64 }

// Counters reads the totals, as a server of a major version names them.
func (a Address) Counters(ctx context.Context, major int) (Counters, error) {
	wal, checkpoints := "SELECT pg_wal_lsn_diff(pg_current_wal_insert_lsn(), '0/0')::bigint", "SELECT num_timed + num_requested FROM pg_stat_checkpointer"
	if major < 1000 {
		wal = "SELECT pg_xlog_location_diff(pg_current_xlog_insert_location(), '0/0')::bigint"
	}
	if major < 1700 {
		checkpoints = "SELECT checkpoints_timed + checkpoints_req FROM pg_stat_bgwriter"
	}
	var c Counters
	err := a.With(ctx, func(conn *pgx.Conn) error {
		for query, into := range map[string]**int64{
			wal: &c.WALBytes, checkpoints: &c.Checkpoints,
			"SELECT coalesce(sum(autovacuum_count), 0)::bigint FROM pg_catalog.pg_stat_user_tables": &c.Autovacuums,
		} {
			_ = conn.QueryRow(ctx, query).Scan(into) // old servers lack some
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
			WHERE source NOT IN ('default', 'override', 'client') AND setting IS DISTINCT FROM boot_val
			  AND name !~ '^(lc_|unix_socket|listen_|ssl|log_|primary_|default_text)|_(file|directory|command)$|^(port|TimeZone|DateStyle|max_stack_depth)$'`) // the error shows below
		var name, value string
		_, err := pgx.ForEachRow(rows, []any{&name, &value}, func() error {
			out[name] = value
			return nil
		})
		return err
	})
}
