package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// IsURL reports whether a build is the address of a running server.
func IsURL(build string) bool {
	return strings.HasPrefix(build, "postgres://") || strings.HasPrefix(build, "postgresql://")
}

var (
	typedPassword = regexp.MustCompile(`^(\w+://[^:/@]*):.*@`)
	queryPassword = regexp.MustCompile(`(?i)([?&])((ssl)?password=[^&]*&?)+`)
)

// Redact returns a server's URL without its password, also if the URL is malformed.
func Redact(address string) string {
	address = strings.TrimRight(queryPassword.ReplaceAllString(address, "$1"), "?&")
	if u, err := url.Parse(address); err == nil && u.User == nil && !strings.Contains(u.Path+u.Fragment, "@") {
		return address
	}
	return typedPassword.ReplaceAllString(address, "$1@")
}

// A Guest is our stay on someone else's server. All that it makes there starts with its name.
type Guest struct {
	Address
	Name    string
	Version string
	// Superuser is set if the URL's user is one, or can become one.
	Superuser bool
	// host stays open, so that other replays can tell that the name is in use.
	host *pgx.Conn
}

const guestPrefix = "hearsay_scratch_"

// Visit connects to a server, and clears away what killed replays have left there.
func Visit(ctx context.Context, box *sandbox.Box, address string) (*Guest, error) {
	a, err := parseURL(box, address)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid URL of a server: %w", Redact(address), err)
	}
	g := &Guest{Address: a, Name: guestPrefix + strings.ToLower(rand.Text()[:10])}
	config := a.config.Copy()
	config.RuntimeParams["application_name"], config.ConnectTimeout = g.Name, connectTimeout
	if g.host, err = pgx.ConnectConfig(ctx, config); hasCode(err, undefinedObject) { // a server that has no names for sessions
		delete(config.RuntimeParams, "application_name")
		g.host, err = pgx.ConnectConfig(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", Redact(address), err)
	}
	g.Version = g.host.PgConn().ParameterStatus("server_version")
	if err := g.readRights(ctx); err != nil {
		return nil, errors.Join(err, g.host.Close(ctx))
	}
	rows, _ := g.host.Query(ctx, `SELECT DISTINCT substr(name, 1, $2) FROM (SELECT datname FROM pg_database UNION SELECT rolname FROM pg_roles) x(name)
		WHERE name ~ $1 AND substr(name, 1, $2) NOT IN (SELECT application_name FROM pg_stat_activity WHERE application_name IS NOT NULL)`,
		"^"+guestPrefix+"[a-z2-7]{10}(_[a-z0-9_]+)?$", len(g.Name)) // the error shows below
	abandoned, _ := pgx.CollectRows(rows, pgx.RowTo[string]) // a very old server cannot tell
	for _, name := range abandoned {
		_ = g.drop(ctx, name) // it may be another user's
	}
	return g, nil
}

func (g *Guest) readRights(ctx context.Context) error {
	var makesDatabases bool
	err := g.With(ctx, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, `SELECT rolsuper OR rolcreatedb, EXISTS (SELECT 1 FROM pg_roles WHERE rolsuper AND pg_has_role(session_user, oid, 'member'))
			FROM pg_roles WHERE rolname = current_user`).Scan(&makesDatabases, &g.Superuser)
	})
	if err == nil && !makesDatabases {
		return fmt.Errorf("refused: %s cannot make the scratch databases, not even with --trust; give the URL of a user with CREATEDB and CREATEROLE", g.User)
	}
	return err
}

// NewRole makes an ordinary role and returns its address. The server may refuse to make it, or to let it in.
func (g *Guest) NewRole(ctx context.Context) (Address, error) {
	// The login is tried in a database like those that it will have: the URL's own may be closed to it.
	role := g.In(g.Name + "_login")
	role.User, role.Password = g.Name, rand.Text()
	err := g.Exec(ctx,
		fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", role.User, role.Password),
		fmt.Sprintf("GRANT %s TO %s", role.User, pgx.Identifier{g.User}.Sanitize()))
	if err == nil {
		err = g.inherits(ctx, role.User)
	}
	if err == nil {
		err = g.Exec(ctx, fmt.Sprintf("CREATE DATABASE %s OWNER %s TEMPLATE template0", role.Database, role.User))
	}
	if err != nil {
		return role, err
	}
	return role, role.With(ctx, func(conn *pgx.Conn) error {
		// A pooler can put a user of its own in the place of the one that logs in.
		var user string
		err := conn.QueryRow(ctx, "SELECT session_user::text").Scan(&user)
		if err == nil && user != role.User {
			return fmt.Errorf("its sessions run as %s", user)
		}
		return err
	})
}

// inherits makes sure that the URL's user will be able to drop what a role owns.
func (g *Guest) inherits(ctx context.Context, role string) error {
	return g.With(ctx, func(conn *pgx.Conn) error {
		var does bool
		err := conn.QueryRow(ctx, "SELECT pg_has_role($1::name, 'usage')", role).Scan(&does)
		if err == nil && !does {
			return fmt.Errorf("%s is NOINHERIT, and could not drop its databases", g.User)
		}
		return err
	})
}

// rollBackPrepared ends a database's prepared transactions, which would keep it from being dropped and hold back every vacuum.
// It logs in as the role that made them, since a trap for a greater one could lie in there.
func (g *Guest) rollBackPrepared(ctx context.Context, conn *pgx.Conn, role, database string) error {
	rows, _ := conn.Query(ctx, "SELECT owner::text, 'ROLLBACK PREPARED ' || quote_literal(gid) FROM pg_prepared_xacts WHERE database = $1", database) // the error shows below
	prepared, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Owner, Rollback string }])
	for _, p := range prepared {
		owner := g.In(database)
		if p.Owner == role {
			owner.User, owner.Password = role, rand.Text()
			err = errors.Join(err, g.Exec(ctx, fmt.Sprintf("ALTER ROLE %s PASSWORD '%s'", role, owner.Password)))
		}
		if p.Owner == owner.User {
			err = errors.Join(err, owner.Exec(ctx, p.Rollback))
		}
	}
	return err
}

func (g *Guest) drop(ctx context.Context, name string) error {
	return g.With(ctx, func(conn *pgx.Conn) error {
		rows, _ := conn.Query(ctx, "SELECT datname::text FROM pg_database WHERE position($1 in datname) = 1", name) // the error shows below
		databases, err := pgx.CollectRows(rows, pgx.RowTo[string])
		for _, database := range databases {
			// A client that was killed can leave its query running.
			_, _ = conn.Exec(ctx, "SELECT pg_terminate_backend(pid) FROM ("+sessionsSQL+") AS sessions", database)
			// Its owner may have made it a template, which cannot be dropped. A server before 9.5 has no such statement.
			_, _ = conn.Exec(ctx, "ALTER DATABASE "+pgx.Identifier{database}.Sanitize()+" IS_TEMPLATE false")
			err = errors.Join(err, g.rollBackPrepared(ctx, conn, name, database))
			err = errors.Join(err, g.ExecOnceIdle(ctx, "DROP DATABASE "+pgx.Identifier{database}.Sanitize()))
		}
		if conn.QueryRow(ctx, "SELECT 1 FROM pg_roles WHERE rolname = $1", name).Scan(new(int)) == nil {
			_, dropErr := conn.Exec(ctx, "DROP ROLE "+pgx.Identifier{name}.Sanitize())
			err = errors.Join(err, dropErr)
		}
		return err
	})
}

// Close drops all that was made.
func (g *Guest) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	defer g.host.Close(ctx)
	if err := g.drop(ctx, g.Name); err != nil {
		return fmt.Errorf("%s* is left on %s until the next replay there: %w", g.Name, g.Host, err)
	}
	return nil
}
