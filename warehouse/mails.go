package warehouse

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/hearsay/hearsay/ingest"
)

type storedMail struct {
	Key, Rank uint64
	// The Message has the id that the views give it, which after a clash is not sentID.
	*ingest.Message
	sentID string
}

func (m storedMail) asSent() *ingest.Message {
	sent := *m.Message
	sent.ID = m.sentID
	return &sent
}

func keysOf(mails []storedMail) []uint64 {
	keys := make([]uint64, len(mails))
	for i, m := range mails {
		keys[i] = m.Key
	}
	return keys
}

// eachStretch goes through all the stored mail, as much at a time as suits a transaction.
func (w *Warehouse) eachStretch(ctx context.Context, work func(mails []storedMail, total int) error) error {
	const stretch = 4096
	var last int64
	var total int
	if err := w.db.QueryRowContext(ctx, statement("extent of mails")).Scan(&last, &total); err != nil {
		return err
	}
	for first := int64(0); first <= last; first += stretch {
		err := w.withMemory(ctx, 0, func() error {
			mails, err := scanMails(ctx, w.db, "mails in rows", first, first+stretch-1)
			if err != nil || len(mails) == 0 {
				return err
			}
			return work(mails, total)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readMails returns the stored mails with some keys, oldest first.
func readMails(ctx context.Context, q querier, keys []uint64) ([]storedMail, error) {
	return scanMails(ctx, q, "mails in order", keys)
}

// scanBodies returns the mails that a statement selects.
func scanBodies(ctx context.Context, q querier, name string, args ...any) (out []storedMail, err error) {
	err = each(ctx, q, name, func(rows *sql.Rows) error {
		m := storedMail{Message: &ingest.Message{}}
		var sent sql.NullTime
		var refs string
		err := rows.Scan(&m.Key, &m.Rank, &m.sentID, &m.ID,
			&m.List, &m.Author, &m.Address, &sent, &m.Subject, &m.URL, &refs, &m.Body)
		m.Sent, m.References = sent.Time, strings.Fields(refs)
		out = append(out, m)
		return err
	}, args...)
	if err != nil {
		return nil, err
	}
	return out, addCommits(ctx, q, out)
}

// scanMails is scanBodies with the attachments, corrections and readings.
func scanMails(ctx context.Context, q querier, name string, args ...any) ([]storedMail, error) {
	out, err := scanBodies(ctx, q, name, args...)
	if err != nil || len(out) == 0 {
		return nil, err
	}
	if err := addCorrections(ctx, q, out); err != nil {
		return nil, err
	}
	var keys []uint64
	byKey := map[uint64]*ingest.Message{}
	for _, m := range out {
		keys, byKey[m.Key] = append(keys, m.Key), m.Message
	}
	err = each(ctx, q, "attachments of", func(rows *sql.Rows) error {
		var key uint64
		var a ingest.Attachment
		err := rows.Scan(&key, &a.Name, &a.Type, &a.Size, &a.Text)
		if m := byKey[key]; m != nil {
			m.Attachments = append(m.Attachments, a)
		}
		return err
	}, keys)
	if err != nil {
		return nil, err
	}
	return out, addReadings(ctx, q, out)
}

func queryKeys(ctx context.Context, q querier, name string, args ...any) ([]uint64, error) {
	return queryColumn[uint64](ctx, q, name, args...)
}

func queryTexts(ctx context.Context, q querier, name string, args ...any) ([]string, error) {
	return queryColumn[string](ctx, q, name, args...)
}

func queryColumn[T any](ctx context.Context, q querier, name string, args ...any) (column []T, err error) {
	err = each(ctx, q, name, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		column = append(column, value)
		return err
	}, args...)
	return column, err
}

// Found is the mail that an id names.
type Found struct {
	Message *ingest.Message
	// ClaimID is set if the id is a claim's.
	ClaimID string
	// Figures is the earlier mail whose figures the claim was checked against, if there is one.
	// For a mail's id it is set only where a correction bears on such a claim, which the mail alone would misjudge.
	Figures *ingest.Message
}

// Find returns the mail with a Message-ID, or the one that has the claim whose id starts with id,
// or else the message of the commit whose hash does.
func (w *Warehouse) Find(ctx context.Context, id string) (Found, error) {
	var found Found
	keys, err := queryKeys(ctx, w.db, "find mail", strings.Trim(id, "<>"))
	if err == nil && len(keys) == 1 {
		var lenders []uint64
		lenders, err = queryKeys(ctx, w.db, "corrected lender of", keys)
		keys = append(keys, lenders...)
	}
	var parent uint64
	const shortestPrefix = 4
	if err == nil && len(keys) == 0 && len(id) >= shortestPrefix {
		err = each(ctx, w.db, "find claims", func(rows *sql.Rows) error {
			var key uint64
			previous := found.ClaimID
			if err := rows.Scan(&found.ClaimID, &key, &parent); err != nil {
				return err
			}
			if previous != "" && previous != found.ClaimID {
				return fmt.Errorf("more than one claim's id starts with %s; give more of it", id)
			}
			keys = []uint64{key, parent}
			return nil
		}, id)
	}
	const shortestHash = 7
	if err == nil && len(keys) == 0 && len(id) >= shortestHash {
		if keys, err = queryKeys(ctx, w.db, "find commits", id); len(keys) > 1 {
			err = fmt.Errorf("more than one commit's hash starts with %s; give more of it", id)
		}
	}
	if err != nil {
		return found, err
	}
	if len(keys) == 0 {
		return found, fmt.Errorf("%s: %w in %s; 'hearsay claims' lists the ids", id, ErrNotFound, w.path)
	}
	mails, err := readMails(ctx, w.db, keys)
	for _, m := range mails {
		if m.Key == keys[0] {
			found.Message = m.Message
		} else {
			found.Figures = m.Message
		}
	}
	return found, err
}

// Thread returns every mail of the thread that a mail is in, oldest first.
func (w *Warehouse) Thread(ctx context.Context, messageID string) ([]*ingest.Message, error) {
	keys, err := queryKeys(ctx, w.db, "thread of", messageID)
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	mails, err := readMails(ctx, w.db, keys)
	out := make([]*ingest.Message, len(mails))
	for i, m := range mails {
		out[i] = m.Message
	}
	return out, err
}
