package warehouse

import (
	"context"
	"database/sql"
	"hash/maphash"
)

// MessageIDs returns a test for the Message-IDs that the warehouse has or cites, less any that is also a sender's address.
func (w *Warehouse) MessageIDs(ctx context.Context) (has func(id string) bool, err error) {
	seed, all := maphash.MakeSeed(), map[uint64]bool{}
	err = each(ctx, w.db, "message ids", func(rows *sql.Rows) error {
		var id string
		err := rows.Scan(&id)
		all[maphash.String(seed, id)] = true
		return err
	})
	return func(id string) bool { return all[maphash.String(seed, id)] }, err
}
