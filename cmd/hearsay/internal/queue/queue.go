// Package queue spreads replays over machines, through River on PostgreSQL.
//
// River rescues a job by timeout alone, and lets any worker that once held a job finish it. A replay can take hours,
// so a worker renews a short lease instead. A job whose lease runs out gets a new River job, and a worker that comes
// back with the old one can change nothing.
package queue

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/hearsay/hearsay/internal/text/sqlfile"
)

// schema keeps our tables apart from any other use of River in the database.
const schema = "hearsay_queue"

// format is the version in tables.sql.
const format = 1

var (
	//go:embed tables.sql
	tables string
	//go:embed queries.sql
	queries string
	// quiet is for River, whose log would only repeat the errors that we tell.
	quiet = slog.New(slog.DiscardHandler)
)

var statement = sqlfile.Statements(queries)

// A Queue is a connection to one.
type Queue struct {
	Name   string // its address, without the password
	pool   *pgxpool.Pool
	client *river.Client[pgx.Tx]
}

// Open connects to a queue, and sets its tables up if this is the first use.
func Open(ctx context.Context, url string) (*Queue, error) {
	config, err := pgxpool.ParseConfig(url)
	// A password with a bare @ or / in it is misread as part of the host or the database, which errors would then show.
	if err != nil || strings.Contains(config.ConnConfig.Host+config.ConnConfig.Database, "@") {
		return nil, errors.New("the queue's URL is not valid; it looks like postgres://USER@HOST:5432/DATABASE, with %40 for an @ in a password")
	}
	c := config.ConnConfig
	if c.ConnectTimeout == 0 {
		c.ConnectTimeout = 10 * time.Second
	}
	q := &Queue{Name: fmt.Sprintf("%s@%s/%s", c.User, net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))), c.Database)}
	if q.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	if err = q.setUp(ctx); err == nil {
		q.client, err = river.NewClient(riverpgxv5.New(q.pool), &river.Config{Schema: schema, Logger: quiet})
	}
	if err != nil {
		q.Close()
		return nil, fmt.Errorf("cannot use the queue at %s: %w", q.Name, cause(err))
	}
	return q, nil
}

// cause drops pgx's list of each way that it tried to connect.
func cause(err error) error {
	var tries interface{ Unwrap() []error }
	for errors.As(err, &tries) {
		all := tries.Unwrap()
		err = all[len(all)-1]
	}
	return err
}

func (q *Queue) setUp(ctx context.Context) error {
	var done bool
	if err := q.pool.QueryRow(ctx, statement("is set up")).Scan(&done); err != nil {
		return err
	} else if !done {
		return q.createTables(ctx)
	}
	var version int
	if err := q.pool.QueryRow(ctx, statement("format")).Scan(&version); err != nil || version <= format {
		return err
	}
	return errors.New("a newer hearsay has set it up; upgrade this one")
}

func (q *Queue) createTables(ctx context.Context) error {
	pooled, err := q.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := pooled.Hijack()
	defer conn.Close(ctx) // and with it the lock, which keeps two first users apart
	for _, sql := range []string{"SELECT pg_advisory_lock(hashtext('" + schema + "'))", "CREATE SCHEMA IF NOT EXISTS " + schema} {
		if _, err := conn.Exec(ctx, sql); err != nil {
			return err
		}
	}
	migrator, err := rivermigrate.New(riverpgxv5.New(q.pool), &rivermigrate.Config{Schema: schema, Logger: quiet})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, tables)
	return err
}

// Close ends the connection.
func (q *Queue) Close() { q.pool.Close() }

// storable makes text from a mail or a log fit for a text column.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
}

// pause waits, and reports whether the context is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
