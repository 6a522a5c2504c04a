package warehouse

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/checked"
)

// A loader adds mail in batches. Each batch is one transaction, so a crash loses no more than the batch
// in hand, and a file counts as loaded only once the batch that ends it is in.
type loader struct {
	w        *Warehouse
	ranks    map[uint64]uint64 // of every mail that is stored or in a batch
	postings map[posting]bool
	stamps   map[string]string // of the files that were loaded whole

	batch   *batch
	writing chan error // for the batch before, while it is being written
}

type posting struct {
	mail uint64
	list string
}

type batch struct {
	mails    []*checked.Mail
	ids      []checked.Identity
	at       map[uint64]int // a key's place in mails
	replaced []uint64       // stored copies that give way to fuller ones
	postings []posting
	begun    []string // files whose old problems are void
	files    [][2]string
	problems []fileProblem
	size     int
}

type fileProblem struct {
	file string
	*ingest.Problem
}

// batchBytes trades memory against the fixed cost of a transaction.
const batchBytes = 24 << 20

func (w *Warehouse) newLoader(ctx context.Context) (*loader, error) {
	l := &loader{w: w, ranks: map[uint64]uint64{}, postings: map[posting]bool{}, stamps: map[string]string{}, batch: newBatch()}
	err := each(ctx, w.db, "known files", func(rows *sql.Rows) error {
		var path, stamp string
		err := rows.Scan(&path, &stamp)
		l.stamps[path] = stamp
		return err
	})
	return l, err
}

// learn reads which mail is stored. It is put off until some file turns out to be new.
func (l *loader) learn(ctx context.Context) error {
	err := each(ctx, l.w.db, "known mails", func(rows *sql.Rows) error {
		var id checked.Identity
		err := rows.Scan(&id.Key, &id.Rank)
		l.ranks[id.Key] = id.Rank
		return err
	})
	if err != nil {
		return err
	}
	return each(ctx, l.w.db, "known postings", func(rows *sql.Rows) error {
		var p posting
		err := rows.Scan(&p.mail, &p.list)
		l.postings[p] = true
		return err
	})
}

// stored returns a test, safe on any goroutine, of whether a copy as full as a message was there at the start.
func (l *loader) stored() func(checked.Identity) bool {
	ranks := maps.Clone(l.ranks)
	return func(id checked.Identity) bool {
		rank, ok := ranks[id.Key]
		return ok && rank >= id.Rank
	}
}

func newBatch() *batch { return &batch{at: map[uint64]int{}} }

// add puts a mail in the batch, and reports whether it is new.
func (l *loader) add(id checked.Identity, m *checked.Mail) bool {
	b := l.batch
	if p := (posting{id.Key, m.List}); m.List != "" && !l.postings[p] {
		l.postings[p], b.postings = true, append(b.postings, p)
	}
	rank, known := l.ranks[id.Key]
	if known && rank >= id.Rank {
		return false
	}
	l.ranks[id.Key] = id.Rank
	b.size += len(m.Body) + 1000 + 500*len(m.Parsed.Results)
	for _, a := range m.Attachments {
		b.size += len(a.Text)
	}
	if i, ok := b.at[id.Key]; ok {
		b.mails[i], b.ids[i] = m, id
		return false
	}
	if known {
		b.replaced = append(b.replaced, id.Key)
	}
	b.at[id.Key], b.mails, b.ids = len(b.mails), append(b.mails, m), append(b.ids, id)
	return !known
}

// flush starts to write the batch, once the one before it is in.
func (l *loader) flush(ctx context.Context) error {
	if err := l.wait(); err != nil {
		return err
	}
	b := l.batch
	if len(b.mails)+len(b.postings)+len(b.begun)+len(b.files)+len(b.problems) == 0 {
		return nil
	}
	l.batch, l.writing = newBatch(), make(chan error, 1)
	// An interrupt lets the write finish: it is short, and it keeps the work.
	ctx = context.WithoutCancel(ctx)
	go func() { l.writing <- l.w.inTransaction(ctx, func(conn *sql.Conn) error { return b.write(ctx, conn) }) }()
	return nil
}

func (l *loader) wait() error {
	if l.writing == nil {
		return nil
	}
	err := <-l.writing
	l.writing = nil
	return err
}

func (b *batch) write(ctx context.Context, conn *sql.Conn) error {
	if len(b.replaced) > 0 {
		if err := deleteMails(ctx, conn, slices.Concat(readTables, derivedTables), b.replaced); err != nil {
			return err
		}
	}
	for _, name := range []string{"forget files", "forget problems"} {
		if len(b.begun) > 0 {
			if _, err := conn.ExecContext(ctx, statement(name), b.begun); err != nil {
				return err
			}
		}
	}
	if len(b.mails) > 0 {
		if _, err := conn.ExecContext(ctx, statement("unsettle"), checked.ParserVersion); err != nil {
			return err
		}
	}
	return appendTo(conn, func(a *appenders) {
		for i, m := range b.mails {
			a.mail(b.ids[i], m)
		}
		for _, p := range b.postings {
			a.row("postings", p.mail, p.list)
		}
		for _, f := range b.files {
			a.row("files", f[0], f[1])
		}
		for _, p := range b.problems {
			a.row("problems", p.file, validText(p.Source), validText(p.Reason), nil)
		}
	})
}

func deleteMails(ctx context.Context, conn *sql.Conn, tables []string, keys []uint64) error {
	for _, table := range tables {
		if len(keys) == 0 {
			break
		}
		if _, err := conn.ExecContext(ctx, "DELETE FROM hearsay_tables."+table+" WHERE mail IN (SELECT unnest($1::UBIGINT[]))", keys); err != nil {
			return err
		}
	}
	return nil
}
