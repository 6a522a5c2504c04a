package warehouse

import (
	"context"
	"database/sql"
	"slices"
	"strings"
)

// Each load starts a row group in each table, and that takes a block of 256 kB however little it holds.
// DuckDB's own vacuum cannot be kept to the small ones, so they are merged here, every few loads.
const (
	tidyEvery   = 12
	smallBlocks = 8  // the most that a row group has, to be merged
	mostBlocks  = 64 // that are merged in one table at one time
)

// tidy rewrites the small row groups at the end of each table as one, if it is time to. The rows keep their order.
func (w *Warehouse) tidy(ctx context.Context) error {
	merge := func(conn *sql.Conn) error {
		if due, err := isTidyDue(ctx, conn); err != nil || !due {
			return err
		}
		for _, table := range slices.Concat(readTables, derivedTables, []string{"words", "threads", "echoes", "cited", "inherited", "files", "origins", "readings", "arrivals"}) {
			if err := mergeTail(ctx, conn, table); err != nil {
				return err
			}
		}
		return nil
	}
	return w.withMemory(ctx, 0, func() error { return w.inTransaction(ctx, merge) })
}

func isTidyDue(ctx context.Context, conn *sql.Conn) (bool, error) {
	// Every load of mail adds to the first, and every answer or failure of a model's to one of the others.
	for _, table := range []string{"identities", "readings", "unanswered"} {
		if _, loads, err := smallTail(ctx, conn, table); err != nil || loads >= tidyEvery {
			return true, err
		}
	}
	return false, nil
}

func smallTail(ctx context.Context, conn *sql.Conn, table string) (firstRow, groups int64, err error) {
	query := strings.ReplaceAll(statement("small tail"), "{table}", table)
	err = conn.QueryRowContext(ctx, query, smallBlocks, mostBlocks).Scan(&firstRow, &groups)
	return firstRow, groups, err
}

func mergeTail(ctx context.Context, conn *sql.Conn, table string) error {
	of := strings.NewReplacer("{table}", table)
	first, groups, err := smallTail(ctx, conn, table)
	if err != nil || groups < tidyEvery/4 {
		return err
	}
	for _, name := range []string{"copy tail", "delete tail"} {
		if _, err := conn.ExecContext(ctx, of.Replace(statement(name)), first); err != nil {
			return err
		}
	}
	_, err = conn.ExecContext(ctx, of.Replace(statement("restore tail")))
	return err
}
