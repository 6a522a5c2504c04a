package warehouse

import (
	"context"
	"database/sql"
	"time"
)

// A Header is a mail's place in its thread.
type Header struct {
	ID, ThreadID, ParentID string
	Author, Subject        string
	Sent                   time.Time
	Results                int  // its own headline results
	Direct                 bool // no mail is missing between its parent and it
}

// Outline returns the thread that has an id, or a mail with that id, oldest first.
func (w *Warehouse) Outline(ctx context.Context, id string) (headers []Header, err error) {
	err = each(ctx, w.db, "outline", func(rows *sql.Rows) error {
		var h Header
		var sent sql.NullTime
		err := rows.Scan(&h.ID, &h.ThreadID, &h.ParentID, &h.Author, &h.Subject, &sent, &h.Direct, &h.Results)
		h.Sent = sent.Time
		headers = append(headers, h)
		return err
	}, id)
	return headers, err
}
