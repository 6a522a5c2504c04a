package warehouse

import (
	"context"
	"database/sql"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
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

// Patchwork is what a mail does with its thread's patch.
type Patchwork struct {
	Posts    bool                // it has a patch
	Version  int                 // of that, or 0
	Measured []MeasuredVersion   // in its own comparisons
	Files    []ingest.Attachment // without their text
}

// A MeasuredVersion is the version of a patch that some figures are for.
type MeasuredVersion struct {
	Number    int
	Inherited bool // the mail only answers that version, and names none
}

// Patchwork returns that of each mail in the thread that a mail is in, by its id.
func (w *Warehouse) Patchwork(ctx context.Context, messageID string) (map[string]*Patchwork, error) {
	keys, err := queryKeys(ctx, w.db, "thread of", messageID)
	if err != nil || keys == nil {
		return nil, err
	}
	mails, err := scanBodies(ctx, w.db, "mails in order", keys)
	if err != nil {
		return nil, err
	}
	files := map[uint64][]ingest.Attachment{}
	err = each(ctx, w.db, "files of", func(rows *sql.Rows) error {
		var key uint64
		var a ingest.Attachment
		err := rows.Scan(&key, &a.Name, &a.Size)
		files[key] = append(files[key], a)
		return err
	}, keys)
	if err != nil {
		return nil, err
	}
	all := map[string]*Patchwork{}
	var ids []string
	for _, m := range mails {
		p := &Patchwork{Files: files[m.Key]}
		m.Attachments = p.Files
		p.Version, p.Posts = checked.Posted(m.Message)
		all[m.ID], ids = p, append(ids, m.ID)
	}
	return all, each(ctx, w.db, "versions measured", func(rows *sql.Rows) error {
		var id string
		var v MeasuredVersion
		if err := rows.Scan(&id, &v.Number, &v.Inherited); err != nil {
			return err
		}
		all[id].Measured = append(all[id].Measured, v)
		return nil
	}, ids)
}
