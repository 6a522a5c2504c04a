package warehouse

import (
	"context"
	"database/sql"
	"slices"
)

// takeOut removes messages, with all that was derived from them, but not their replays or corrections.
// Their threads, and the replies that drew on them, are put right by the next settle.
func takeOut(ctx context.Context, conn *sql.Conn, keys []uint64) error {
	if len(keys) == 0 {
		return nil
	}
	if err := deleteMails(ctx, conn, slices.Concat(readTables, derivedTables, []string{"origins", "cited"}), keys); err != nil {
		return err
	}
	if err := exec(ctx, conn, "drop uncited"); err != nil {
		return err
	}
	return exec(ctx, conn, "unsettle", keys)
}
