package postgres

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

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

// ExecOnceIdle runs a statement that needs a database to have no sessions. One that was closed takes a moment to end,
// which a server waits for by itself only since version 8.3.
func (a Address) ExecOnceIdle(ctx context.Context, statement string) error {
	for deadline := time.Now().Add(3 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if err := a.Exec(ctx, statement); !hasCode(err, objectInUse) || time.Now().After(deadline) {
			return err
		}
	}
}

// SetForDatabase gives a role's sessions in one database a setting, or all its sessions if the server cannot tell them apart.
func (a Address) SetForDatabase(ctx context.Context, role, database, name, value string) error {
	set := fmt.Sprintf("DATABASE %s SET %s = '%s'",
		pgx.Identifier{database}.Sanitize(), pgx.Identifier{name}.Sanitize(), strings.NewReplacer("'", "''", `\`, "").Replace(value))
	err := a.Exec(ctx, "ALTER ROLE "+pgx.Identifier{role}.Sanitize()+" IN "+set)
	if hasCode(err, syntaxError) {
		return a.Exec(ctx, "ALTER "+set)
	}
	return err
}
