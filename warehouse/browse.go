package warehouse

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/hearsay/hearsay/ingest"
)

// A Header is a mail's place in its thread.
type Header struct {
	ID, ThreadID, ParentID string
	Author, Subject        string
	Sent                   time.Time
	Results                int // its own headline results
}

// Outline returns the thread that has an id, or a mail with that id, oldest first.
func (w *Warehouse) Outline(ctx context.Context, id string) (headers []Header, err error) {
	err = each(ctx, w.db, "outline", func(rows *sql.Rows) error {
		var h Header
		var sent sql.NullTime
		err := rows.Scan(&h.ID, &h.ThreadID, &h.ParentID, &h.Author, &h.Subject, &sent, &h.Results)
		h.Sent = sent.Time
		headers = append(headers, h)
		return err
	}, id)
	return headers, err
}

// Search returns the mails whose body, subject or author has a text in any letter case, newest first, without attachments.
func (w *Warehouse) Search(ctx context.Context, text string, offset, limit int) ([]*ingest.Message, error) {
	keys, err := queryKeys(ctx, w.db, "search", text, offset, limit)
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	mails, err := scanBodies(ctx, w.db, "mails in order", keys)
	found := make([]*ingest.Message, len(mails))
	for _, m := range mails {
		found[slices.Index(keys, m.Key)] = m.Message
	}
	return found, err
}
