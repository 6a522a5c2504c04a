package warehouse

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/pipeline"
)

// An intake is the mail that a load takes. The zero value takes all.
type intake struct {
	since time.Time
	// forgotten goes by Message-ID, so that a copy which another list has altered stays out too.
	forgotten map[string]bool
}

func (w *Warehouse) intakeOf(ctx context.Context, s Source) (intake, error) {
	only := intake{forgotten: map[string]bool{}}
	if s.Kind != ingest.KindList { // a month is loaded whole, since it is fetched only once
		only.since = s.Since
	}
	ids, err := queryTexts(ctx, w.db, "forgotten ids", s.Name)
	for _, id := range ids {
		only.forgotten[id] = true
	}
	return only, err
}

func (o intake) excludes(m *ingest.Message) bool {
	return o.forgotten[m.ID] || !m.Sent.IsZero() && m.Sent.Before(o.since)
}

// keepOut notes the mail that is being forgotten. What was named by its id stays out of every followed source.
// What only went with its source stays out of those that are followed now: a user may well forget some downloads
// in order to follow the list that they came from.
func keepOut(ctx context.Context, conn *sql.Conn, byID, bySource []uint64) error {
	for name, keys := range map[string][]uint64{"keep out of all": byID, "keep out of followed": bySource} {
		if len(keys) > 0 {
			if err := exec(ctx, conn, name, keys); err != nil {
				return err
			}
		}
	}
	return nil
}

// wantWhole has those of the inputs that were loaded only in part read again.
func (w *Warehouse) wantWhole(ctx context.Context, inputs []*pipeline.Input) error {
	partial, err := queryTexts(ctx, w.db, "partial files")
	if err != nil || len(partial) == 0 {
		return err
	}
	given := map[string]bool{}
	for _, in := range inputs {
		given[validText(in.Key)] = true
	}
	if partial = slices.DeleteFunc(partial, func(file string) bool { return !given[file] }); len(partial) == 0 {
		return nil
	}
	return w.inTransaction(ctx, func(conn *sql.Conn) error {
		if err := exec(ctx, conn, "forget files", partial); err != nil {
			return err
		}
		return exec(ctx, conn, "drop partial", partial)
	})
}
