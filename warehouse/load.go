package warehouse

import (
	"context"
	"database/sql"
	"slices"
	"unique"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/words"
	"github.com/hearsay/hearsay/warehouse/internal/threads"
)

// A loader adds mail in batches. Each batch is one transaction, so a crash loses no more than the batch
// in hand, and a file counts as loaded only once the batch that ends it is in.
type loader struct {
	w     *Warehouse
	stock *stock
	met   *ledger // as they are once the batches are in

	batch   *batch
	writing chan error // for the batch before, while it is being written
}

type posting struct {
	mail uint64
	list string
}

type keptMail struct {
	keptCopy
	links []uint64
	mail  *checked.Mail
	words []words.Word
}

type batch struct {
	mails    []keptMail
	replaced []uint64 // copies that give way to fuller ones
	postings []posting
	origins  origins
	begun    []string // files whose old problems are void
	partial  []string // files that had mail which was left out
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

func (w *Warehouse) newLoader(ctx context.Context) *loader {
	return &loader{w: w, stock: w.newStock(ctx), met: newLedger(), batch: &batch{}}
}

// add puts a mail from some input in the batch, and reports whether it is new.
func (l *loader) add(file string, id identity.Identity, m *checked.Mail, its []words.Word) (isNew bool, err error) {
	b := l.batch
	c, met := l.met.get(id.Text)
	if !met {
		if c, err = l.stock.copies(id.Text); err != nil {
			return false, err
		}
	}
	defer func() { l.met.set(id.Text, c) }()
	if c.post(unique.Make(m.List).Value()) {
		for _, kept := range c.kept {
			b.postings = append(b.postings, posting{kept.key, m.List})
		}
	}
	if kept, ok := c.covering(id); ok {
		b.origins.note(kept.key, file, false)
		return false, nil
	}
	kept := keptCopy{id.Key(), id}
	replaced := c.keep(kept)
	b.drop(replaced)
	b.origins.pass(replaced, kept.key)
	b.origins.note(kept.key, file, len(replaced) == 0)
	b.mails = append(b.mails, keptMail{kept, threads.Links(m.Message), m, its})
	for _, list := range c.lists {
		b.postings = append(b.postings, posting{kept.key, list})
	}
	b.size += len(m.Body) + 4*len(its) + 1000 + 500*len(m.Parsed.Results)
	for _, a := range m.Attachments {
		b.size += len(a.Text)
	}
	return len(replaced) == 0, nil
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
	if len(b.origins.rows)+len(b.begun)+len(b.partial)+len(b.files)+len(b.problems) == 0 {
		return nil
	}
	l.batch, l.writing = &batch{}, make(chan error, 1)
	// An interrupt lets the write finish: it is short, and it keeps the work.
	ctx = context.WithoutCancel(ctx)
	// A checkpoint that ran out of memory could not be tried again, so a huge mail gets its room at once.
	const copiesHeld = 4
	extra := copiesHeld * int64(max(0, b.size-2*batchBytes))
	go func() {
		l.writing <- l.w.withMemory(ctx, extra, func() error {
			return l.w.inTransaction(ctx, func(conn *sql.Conn) error { return b.write(ctx, conn) })
		})
	}()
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
	if err := b.origins.write(ctx, conn); err != nil {
		return err
	}
	restamped := slices.Clone(b.begun)
	for _, f := range b.files {
		restamped = append(restamped, f[0])
	}
	for name, files := range map[string][]string{"forget files": restamped, "forget problems": b.begun, "note partial": b.partial} {
		if len(files) > 0 {
			if err := exec(ctx, conn, name, files); err != nil {
				return err
			}
		}
	}
	if len(b.mails) > 0 {
		if err := exec(ctx, conn, "note parser", checked.ParserVersion); err != nil {
			return err
		}
	}
	return appendTo(conn, func(a *appenders) {
		for _, m := range b.mails {
			a.mail(m)
		}
		a.index(b.mails)
		for _, key := range b.replaced {
			a.row("unsettled", key)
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
