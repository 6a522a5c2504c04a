package warehouse

import (
	"context"
	"database/sql"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/warehouse/internal/threads"
)

// settle works out what depends on other mail: threads, which quotes are echoes, and claims about an earlier
// mail's figures. It starts from nothing for each family that mail came to or left, so the order of arrival
// leaves no trace, and the cost is that of those families.
func (w *Warehouse) settle(ctx context.Context) error {
	var settled bool
	if err := w.db.QueryRowContext(ctx, statement("is settled")).Scan(&settled); err != nil || settled {
		return err
	}
	named := func(name string) func(context.Context, *sql.Conn) error {
		return func(ctx context.Context, conn *sql.Conn) error { return exec(ctx, conn, name) }
	}
	steps := func(conn *sql.Conn) error {
		for _, step := range []func(context.Context, *sql.Conn) error{
			named("unsettle families"), dropCutCopies, placeMails, storePlaces, linkCommits, linkReverts,
			named("mark echoes"), judgeInThreads, inherit, planClaims, named("note arrivals"), named("finish placing"),
		} {
			if err := step(ctx, conn); err != nil {
				return err
			}
		}
		return nil
	}
	if err := w.withMemory(ctx, 0, func() error { return w.inTransaction(ctx, steps) }); err != nil {
		return err
	}
	return w.tidy(ctx)
}

func placeMails(ctx context.Context, conn *sql.Conn) error {
	// A join reads every mail's header. A list reads only those near its mails, but is slow if it is long.
	const few = 300
	keys, err := queryKeys(ctx, conn, "few unsettled mails", few)
	if err != nil {
		return err
	}
	facts, args := "threading facts", []any{}
	if len(keys) < few {
		facts, args = "threading facts of", []any{keys}
	}
	var builder threads.Builder
	err = each(ctx, conn, facts, func(rows *sql.Rows) error {
		var m threads.Mail
		var refs string
		var sent sql.NullTime
		err := rows.Scan(&m.Key, &m.ID, &refs, &m.Subject, &sent)
		m.References, m.Sent = strings.Fields(refs), sent.Time
		builder.Add(m)
		return err
	}, args...)
	if err != nil {
		return err
	}
	if err := exec(ctx, conn, "start placing"); err != nil {
		return err
	}
	return appendTo(conn, func(a *appenders) {
		for p := range builder.Places() {
			a.row(placedTable, p.Key, p.ID, p.Thread, orNull(p.Parent), p.Family, p.Age, p.Aliased, p.Clashes)
		}
	})
}

// storePlaces also stores the ids that threading gave to mails whose Message-IDs clash.
// A claim's id comes from its mail's, so those mails are checked again, as are those that have or had a correction.
func storePlaces(ctx context.Context, conn *sql.Conn) error {
	keys, err := queryKeys(ctx, conn, "mails to check again")
	if err != nil {
		return err
	}
	if err := exec(ctx, conn, "store places"); err != nil {
		return err
	}
	if err := retiePlaced(ctx, conn); err != nil {
		return err
	}
	corrected, err := queryKeys(ctx, conn, "corrected mails")
	if keys = append(keys, corrected...); err != nil || len(keys) == 0 {
		return err
	}
	mails, err := readMails(ctx, conn, keys)
	if err != nil {
		return err
	}
	if err := deleteMails(ctx, conn, derivedTables, keys); err != nil {
		return err
	}
	return appendTo(conn, func(a *appenders) {
		for _, m := range mails {
			mail, _ := checked.Check(m.Message) // a mail that cannot be parsed keeps its text, with no results
			a.derived(m.Key, mail)
		}
	})
}

// inParallel maps a list on all cores.
func inParallel[In, Out any](all []In, f func(In) Out) []Out {
	out := make([]Out, len(all))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(all), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(all); i = int(next.Add(1)) - 1 {
				out[i] = f(all[i])
			}
		})
	}
	workers.Wait()
	return out
}
