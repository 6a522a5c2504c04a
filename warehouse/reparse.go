package warehouse

import (
	"context"
	"database/sql"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/warehouse/internal/threads"
)

// Reparse derives everything again from the stored text, as after an upgrade. Replays, corrections and readings are kept.
// Each stretch of mail is replaced in one transaction, so an interruption leaves every mail whole.
// progress, if set, is told how many mails of how many are done.
func (w *Warehouse) Reparse(ctx context.Context, progress func(done, total int)) error {
	taken := map[uint64]bool{}
	keys, err := queryKeys(ctx, w.db, "all keys")
	if err != nil {
		return err
	}
	for _, key := range keys {
		taken[key] = true
	}
	done := 0
	err = w.eachStretch(ctx, func(mails []storedMail, total int) error {
		renewed, err := renew(ctx, mails)
		if err != nil {
			return err
		}
		// A mail of format 1 gets the key, and so the ids, that a new warehouse would give it.
		for i, m := range renewed {
			if key := m.Key(); !taken[key] {
				renewed[i].key, taken[key] = key, true
			}
		}
		err = w.inTransaction(ctx, func(conn *sql.Conn) error { return replaceDerived(ctx, conn, keysOf(mails), renewed) })
		if err != nil {
			for i, m := range renewed { // it may be tried again
				if m.key != mails[i].Key {
					delete(taken, m.key)
				}
			}
			return err
		}
		if done += len(mails); progress != nil {
			progress(done, total)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := w.settle(ctx); err != nil {
		return err
	}
	return w.inTransaction(ctx, func(conn *sql.Conn) error {
		_, err := conn.ExecContext(ctx, statement("set parser"), checked.ParserVersion)
		return err
	})
}

// renew checks and identifies stored mail on all cores.
func renew(ctx context.Context, mails []storedMail) ([]keptMail, error) {
	renewed := make([]keptMail, len(mails))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, m := range mails {
		group.Go(func() error {
			mail, _ := checked.Check(m.Message) // a mail that cannot be parsed keeps its text, with no results
			sent := m.asSent()
			renewed[i] = keptMail{keptCopy{m.Key, identity.Of(sent)}, threads.Links(sent), mail, nil}
			return ctx.Err()
		})
	}
	return renewed, group.Wait()
}

func replaceDerived(ctx context.Context, conn *sql.Conn, oldKeys []uint64, mails []keptMail) error {
	if err := deleteMails(ctx, conn, append([]string{"identities"}, derivedTables...), oldKeys); err != nil {
		return err
	}
	var from, to []uint64
	for i, m := range mails {
		if m.key != oldKeys[i] {
			from, to = append(from, oldKeys[i]), append(to, m.key)
		}
	}
	if len(from) > 0 {
		for _, table := range []string{"mails", "attachments", "postings", "aliases", "threads", "echoes", "commits", "cited", "inherited", "read_with", "answered", "unanswered", "origins"} {
			query := strings.ReplaceAll(statement("change keys"), "{table}", table)
			if _, err := conn.ExecContext(ctx, query, from, to); err != nil {
				return err
			}
		}
	}
	if err := exec(ctx, conn, "note parser", checked.ParserVersion); err != nil {
		return err
	}
	return appendTo(conn, func(a *appenders) {
		for _, m := range mails {
			a.identity(m)
			a.derived(m.key, m.mail)
		}
	})
}

// Outdated reports whether some rows come from an older parser than this program's. [Warehouse.Reparse] renews them.
func (w *Warehouse) Outdated(ctx context.Context) (bool, error) {
	var parser int
	err := w.db.QueryRowContext(ctx, statement("parser"), checked.ParserVersion).Scan(&parser)
	return err == nil && parser < checked.ParserVersion, err
}
