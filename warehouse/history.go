package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/pipeline"
)

// rewind takes out the commits that rewritten histories no longer have, and returns how many.
func (w *Warehouse) rewind(ctx context.Context, inputs []*pipeline.Input) (total int, err error) {
	for _, in := range inputs {
		if folder, ok := strings.CutPrefix(validText(in.Key), pipeline.HistoryKey); ok {
			n, err := w.rewindOne(ctx, in, folder)
			if total += n; err != nil {
				return total, err
			}
		}
	}
	return total, nil
}

func (w *Warehouse) rewindOne(ctx context.Context, in *pipeline.Input, folder string) (int, error) {
	file := validText(in.Key)
	loaded, keys := ingest.Loaded{Parents: map[string]string{}}, map[string]uint64{}
	err := each(ctx, w.db, "lineage", func(rows *sql.Rows) error {
		var key uint64
		var hash, parent string
		var own bool
		err := rows.Scan(&key, &hash, &parent, &own)
		if loaded.Parents[hash], keys[hash] = parent, key; own {
			loaded.Own = append(loaded.Own, hash)
		}
		return err
	}, folder)
	if err != nil {
		return 0, err
	}
	// A clone that was moved or deleted holds nothing back. If it returns, it is read from its start.
	stale := []string{file}
	err = each(ctx, w.db, "other histories", func(rows *sql.Rows) error {
		var path, mark string
		err := rows.Scan(&path, &mark)
		if _, absent := os.Stat(strings.TrimPrefix(path, pipeline.HistoryKey)); errors.Is(absent, fs.ErrNotExist) {
			stale = append(stale, path)
		} else {
			loaded.Clones = append(loaded.Clones, mark)
		}
		return err
	}, pipeline.HistoryKey, file)
	if err != nil {
		return 0, err
	}
	dropped, mark, err := (&ingest.History{Dir: in.Path}).Rewind(ctx, in.Loaded, loaded)
	if problem := new(*ingest.Problem); errors.As(err, problem) && ctx.Err() == nil {
		return 0, nil // reading it reports the damage, and the other inputs go on
	} else if err != nil || len(dropped) == 0 && mark == in.Loaded {
		return 0, err
	}
	var gone []uint64
	for _, hash := range dropped {
		if key, ok := keys[hash]; ok {
			gone = append(gone, key)
		}
	}
	in.Loaded = mark
	// The mark goes back in the same transaction, so that it never stands for commits that are not there.
	return len(gone), w.inTransaction(ctx, func(conn *sql.Conn) error {
		if len(gone) > 0 {
			if err := exec(ctx, conn, "drop problems of", gone); err != nil {
				return err
			}
		}
		if err := takeOut(ctx, conn, gone); err != nil {
			return err
		}
		if err := exec(ctx, conn, "forget files", stale); err != nil {
			return err
		}
		return exec(ctx, conn, "set mark", file, mark)
	})
}
