package warehouse

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"unique"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/checked"
)

// A loader adds mail in batches. Each batch is one transaction, so a crash loses no more than the batch
// in hand, and a file counts as loaded only once the batch that ends it is in.
type loader struct {
	w      *Warehouse
	copies copies              // of every mail that is stored or in a batch
	lists  map[uint64][]string // that each text was posted to
	stamps map[string]string   // of the files that were loaded whole

	batch   *batch
	writing chan error // for the batch before, while it is being written
}

type posting struct {
	mail uint64
	list string
}

type keptMail struct {
	keptCopy
	mail *checked.Mail
}

type batch struct {
	mails    []keptMail
	replaced []uint64 // copies that give way to fuller ones
	postings []posting
	begun    []string // files whose old problems are void
	files    [][2]string
	problems []fileProblem
	size     int
}

type fileProblem struct {
	file string
	*ingest.Problem
	messageID string // of the mail, if it is kept
}

// batchBytes trades memory against the fixed cost of a transaction.
const batchBytes = 24 << 20

func (w *Warehouse) newLoader(ctx context.Context) (*loader, error) {
	l := &loader{w: w, lists: map[uint64][]string{}, stamps: map[string]string{}, batch: &batch{}}
	err := each(ctx, w.db, "known files", func(rows *sql.Rows) error {
		var path, stamp string
		err := rows.Scan(&path, &stamp)
		l.stamps[path] = stamp
		return err
	})
	return l, err
}

// learn reads which mail is stored. It is put off until some file turns out to be new.
func (l *loader) learn(ctx context.Context) (err error) {
	if l.copies, err = l.w.storedCopies(ctx); err != nil {
		return err
	}
	return each(ctx, l.w.db, "known postings", func(rows *sql.Rows) error {
		var text uint64
		var list string
		err := rows.Scan(&text, &list)
		l.lists[text] = append(l.lists[text], unique.Make(list).Value())
		return err
	})
}

// stored returns a test, safe on any goroutine, of whether a copy as full as a message was there at the start.
func (l *loader) stored() func(checked.Identity) bool { return maps.Clone(l.copies).cover }

// add puts a mail in the batch, and reports whether it is new.
func (l *loader) add(id checked.Identity, m *checked.Mail) bool {
	b := l.batch
	if m.List != "" && !slices.Contains(l.lists[id.Text], m.List) {
		l.lists[id.Text] = append(l.lists[id.Text], unique.Make(m.List).Value())
		for _, kept := range l.copies[id.Text] {
			b.postings = append(b.postings, posting{kept.key, m.List})
		}
	}
	if l.copies.cover(id) {
		return false
	}
	kept := keptCopy{id.Key(), id}
	replaced := l.copies.keep(kept)
	b.drop(replaced)
	b.mails = append(b.mails, keptMail{kept, m})
	for _, list := range l.lists[id.Text] {
		b.postings = append(b.postings, posting{kept.key, list})
	}
	b.size += len(m.Body) + 1000 + 500*len(m.Parsed.Results)
	for _, a := range m.Attachments {
		b.size += len(a.Text)
	}
	return len(replaced) == 0
}

// drop takes mails out, whether they are in the batch or stored.
func (b *batch) drop(keys []uint64) {
	for _, key := range keys {
		if i := slices.IndexFunc(b.mails, func(m keptMail) bool { return m.key == key }); i >= 0 {
			b.mails = slices.Delete(b.mails, i, i+1)
		} else {
			b.replaced = append(b.replaced, key)
		}
		b.postings = slices.DeleteFunc(b.postings, func(p posting) bool { return p.mail == key })
	}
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
	l.batch, l.writing = &batch{}, make(chan error, 1)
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
		for _, m := range b.mails {
			a.mail(m.keptCopy, m.mail)
		}
		for _, p := range b.postings {
			a.row("postings", p.mail, p.list)
		}
		for _, f := range b.files {
			a.row("files", f[0], f[1])
		}
		for _, p := range b.problems {
			a.row("problems", p.file, validText(p.Source), validText(p.Reason), orNull(p.messageID))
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
