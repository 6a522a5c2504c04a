package warehouse

import (
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/words"
	"github.com/hearsay/hearsay/warehouse/internal/concordance"
)

// Search returns the mails that have all the words of a text, and each phrase that it has in double quotes.
// It looks at whole words, without regard to case or accents, in the subject, the author's name and the body, less
// its quotations and patches. Mail with results comes first, and then the newest. Attachments are left out.
// An empty text gives all the mail, newest first.
func (w *Warehouse) Search(ctx context.Context, text string, offset, limit int) ([]*ingest.Message, error) {
	var keys []uint64
	var err error
	q := words.Parse(text)
	if strings.TrimSpace(text) == "" {
		keys, err = queryKeys(ctx, w.db, "newest mails", offset, limit)
	} else if len(q) > 0 {
		// The few that only seem to match are dropped later, so some more than are wanted must be ranked.
		const most = math.MaxInt32
		keys, err = w.indexed(ctx, q, 2*(min(max(offset, 0), most)+min(max(limit, 0), most))+100)
		keys = keys[min(max(offset, 0), len(keys)):]
	}
	var found []*ingest.Message
	for err == nil && len(found) < limit && len(keys) > 0 {
		wanted := keys[:min(len(keys), limit-len(found))]
		keys = keys[len(wanted):]
		var mails []storedMail
		mails, err = scanBodies(ctx, w.db, "mails in order", wanted)
		slices.SortFunc(mails, func(a, b storedMail) int { return slices.Index(wanted, a.Key) - slices.Index(wanted, b.Key) })
		for _, m := range mails {
			if q.Matches(m.Message) {
				found = append(found, m.Message)
			}
		}
	}
	return found, err
}

// indexed returns the keys of the mails that the index has for a query, in the order of a search's answer.
func (w *Warehouse) indexed(ctx context.Context, q words.Query, limit int) ([]uint64, error) {
	texts := map[uint64]bool{}
	var pages concordance.Pages
	err := each(ctx, w.db, "index pages", func(rows *sql.Rows) error {
		var n int
		var page []byte
		err := rows.Scan(&n, &page)
		if pages[n] = page; n == concordance.Contents { // a batch's last
			for _, text := range pages.Search(q) {
				texts[text] = true
			}
			pages = concordance.Pages{}
		}
		return err
	}, concordance.Needed(q))
	if err != nil || len(texts) == 0 {
		return nil, err
	}
	matching := make(sieve, sieveBits/8)
	for text := range texts {
		matching.add(text)
	}
	var ranked []uint64
	err = each(ctx, w.db, "ranked mails", func(rows *sql.Rows) error {
		var key, text uint64
		if err := rows.Scan(&key, &text); err != nil || !texts[text] {
			return err
		}
		ranked = append(ranked, key)
		return nil
	}, []byte(matching), limit)
	return ranked, err
}

// index writes the words of some mails. It names each by its text, which unlike its key a reparse never changes.
func (a *appenders) index(mails []keptMail) {
	count := 0
	for _, m := range mails {
		count += len(m.words)
	}
	b := concordance.NewBuilder(count)
	for _, m := range mails {
		b.Add(m.Text, m.words)
	}
	for n, page := range b.Pages {
		if len(page) > 0 {
			a.row("words", n, page)
		}
	}
}
