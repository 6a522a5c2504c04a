package warehouse

import (
	"context"
	"database/sql"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/hearsay/hearsay/internal/checked"
)

// Reparse derives everything again from the stored text, as after an upgrade. Replays are kept.
// Each stretch of mail is replaced in one transaction, so an interruption leaves every mail whole.
// progress, if set, is told how many mails of how many are done.
func (w *Warehouse) Reparse(ctx context.Context, progress func(done, total int)) error {
	const stretch = 4096
	var last int64
	var done, total int
	if err := w.db.QueryRowContext(ctx, statement("extent of mails")).Scan(&last, &total); err != nil {
		return err
	}
	for first := int64(0); first <= last; first += stretch {
		mails, err := scanMails(ctx, w.db, "mails in rows", first, first+stretch-1)
		if err != nil {
			return err
		}
		keys, derived := make([]uint64, len(mails)), make([]*checked.Mail, len(mails))
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, m := range mails {
			keys[i] = m.Key
			group.Go(func() error {
				derived[i], _ = checked.Check(m.Message) // a mail that cannot be parsed keeps its text, with no results
				return ctx.Err()
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		err = w.inTransaction(ctx, func(conn *sql.Conn) error {
			if err := deleteMails(ctx, conn, derivedTables, keys); err != nil {
				return err
			}
			if _, err := conn.ExecContext(ctx, statement("unsettle"), checked.ParserVersion); err != nil {
				return err
			}
			return appendTo(conn, func(a *appenders) {
				for i, m := range derived {
					a.derived(keys[i], m)
				}
			})
		})
		if err != nil {
			return err
		}
		if done += len(mails); progress != nil {
			progress(done, total)
		}
	}
	if err := w.settle(ctx); err != nil {
		return err
	}
	return w.inTransaction(ctx, func(conn *sql.Conn) error {
		_, err := conn.ExecContext(ctx, statement("set parser"), checked.ParserVersion)
		return err
	})
}

// Outdated reports whether some rows come from an older parser than this program's. [Warehouse.Reparse] renews them.
func (w *Warehouse) Outdated(ctx context.Context) (bool, error) {
	var parser int
	err := w.db.QueryRowContext(ctx, statement("parser"), checked.ParserVersion).Scan(&parser)
	return err == nil && parser < checked.ParserVersion, err
}
