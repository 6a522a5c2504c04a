package warehouse

import (
	"context"
	"database/sql"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/hearsay/hearsay/internal/checked"
)

// A keptCopy is the copy of a mail that is stored.
type keptCopy struct {
	key uint64 // the identity's, except for mail of format 1 that was never reparsed
	checked.Identity
}

// copies lists the stored mail by its text. Mails share a text only if their attachments differ.
// No copy in it covers another, so it ends up the same whatever the order of arrival.
// Its slices are never changed, so a clone of the map is a snapshot.
type copies map[uint64][]keptCopy

func (c copies) covering(id checked.Identity) (keptCopy, bool) {
	for _, kept := range c[id.Text] {
		if kept.Covers(id) {
			return kept, true
		}
	}
	return keptCopy{}, false
}

func (c copies) cover(id checked.Identity) bool {
	_, ok := c.covering(id)
	return ok
}

// keep adds a mail that none covers, and returns the keys of the copies that give way to it.
func (c copies) keep(mail keptCopy) (replaced []uint64) {
	left := []keptCopy{mail}
	for _, kept := range c[mail.Text] {
		if mail.Covers(kept.Identity) {
			replaced = append(replaced, kept.key)
		} else {
			left = append(left, kept)
		}
	}
	c[mail.Text] = left
	return replaced
}

func (w *Warehouse) storedCopies(ctx context.Context) (copies, error) {
	if err := w.identifyOldMail(ctx); err != nil {
		return nil, err
	}
	all := copies{}
	return all, each(ctx, w.db, "known mails", func(rows *sql.Rows) error {
		var kept keptCopy
		var files duckdb.Composite[[]uint64]
		err := rows.Scan(&kept.key, &kept.Rank, &kept.Text, &files)
		kept.Files = files.Get()
		all[kept.Text] = append(all[kept.Text], kept)
		return err
	})
}

// identifyOldMail works out the identities that format 1 did not store. Keys stay, and with them every id in the views.
func (w *Warehouse) identifyOldMail(ctx context.Context) error {
	var lacking bool
	if err := w.db.QueryRowContext(ctx, statement("lacks identities")).Scan(&lacking); err != nil || !lacking {
		return err
	}
	return w.eachStretch(ctx, func(mails []storedMail, _ int) error {
		return w.inTransaction(ctx, func(conn *sql.Conn) error {
			if err := deleteMails(ctx, conn, []string{"identities"}, keysOf(mails)); err != nil {
				return err
			}
			return appendTo(conn, func(a *appenders) {
				for _, m := range mails {
					a.identity(keptCopy{m.Key, checked.Identify(m.asSent())})
				}
			})
		})
	})
}
