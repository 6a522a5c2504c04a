package warehouse

import (
	"context"
	"errors"
	"fmt"

	"github.com/duckdb/duckdb-go/v2"
)

// A writer keeps DuckDB to little memory, or it would cache all that it has written.
// That is no limit on the mail: work that needs more gets more.
const (
	usualMemory = 256 << 20
	mostMemory  = 16 << 30
)

// withMemory runs work with room for some bytes more than usual, and again with more if it runs out.
func (w *Warehouse) withMemory(ctx context.Context, extra int64, work func() error) error {
	allow := func(bytes int64) error {
		_, err := w.db.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf("SET memory_limit = '%dB'", bytes))
		return err
	}
	for limit := usualMemory + extra; ; limit *= 4 {
		if limit > usualMemory {
			if err := allow(limit); err != nil {
				return err
			}
		}
		err := work()
		if isOutOfMemory(err) && limit < mostMemory {
			continue
		}
		if limit > usualMemory {
			_ = allow(usualMemory) // it fails while more is in use, and then the limit may stay
		}
		return err
	}
}

func isOutOfMemory(err error) bool {
	var cause *duckdb.Error
	return errors.As(err, &cause) && cause.Type == duckdb.ErrorTypeOutOfMemory
}
