package warehouse

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"

	"github.com/hearsay/hearsay/internal/mail/identity"
)

// A keptCopy is the copy of a mail that is stored.
type keptCopy struct {
	key uint64 // the identity's, except for mail of format 1 that was never reparsed
	identity.Identity
}

// copies is the stored mail that has one text. There are several only if their attachments differ.
// None covers another, so they end up the same whatever the order of arrival.
// The slices are shared between goroutines, and so never changed in place.
type copies struct {
	kept  []keptCopy
	lists []string // that any copy was posted to
}

func (c copies) covering(id identity.Identity) (keptCopy, bool) {
	for _, kept := range c.kept {
		if kept.Covers(id) {
			return kept, true
		}
	}
	return keptCopy{}, false
}

func (c copies) cover(id identity.Identity) bool {
	_, ok := c.covering(id)
	return ok
}

// keep adds a mail that none covers, and returns the keys of the copies that give way to it.
func (c *copies) keep(mail keptCopy) (replaced []uint64) {
	left := []keptCopy{mail}
	for _, kept := range c.kept {
		if mail.Covers(kept.Identity) {
			replaced = append(replaced, kept.key)
		} else {
			left = append(left, kept)
		}
	}
	c.kept = left
	return replaced
}

// post notes a list, and reports whether it is a new one.
func (c *copies) post(list string) bool {
	if list == "" || slices.Contains(c.lists, list) {
		return false
	}
	c.lists = append(slices.Clip(c.lists), list)
	return true
}

// A ledger has the copies of each text that a load has met. Nearly all are one mail with no attachment, and are kept
// without pointers, or the collector would go through a whole archive's again and again.
type ledger struct {
	plain  map[uint64]plainCopy
	others map[uint64]copies
	lists  [][]string // the sets of lists that plain copies were posted to
}

type plainCopy struct {
	rank uint64
	list int
}

func newLedger() *ledger {
	return &ledger{plain: map[uint64]plainCopy{}, others: map[uint64]copies{}}
}

func (l *ledger) get(text uint64) (copies, bool) {
	if p, ok := l.plain[text]; ok {
		return copies{[]keptCopy{{text, identity.Identity{Text: text, Rank: p.rank}}}, l.lists[p.list]}, true
	}
	c, ok := l.others[text]
	return c, ok
}

func (l *ledger) set(text uint64, c copies) {
	const mostLists = 100
	list := slices.IndexFunc(l.lists, func(lists []string) bool { return slices.Equal(lists, c.lists) })
	if list < 0 && len(l.lists) < mostLists {
		list, l.lists = len(l.lists), append(l.lists, c.lists)
	}
	if only := c.kept[0]; list >= 0 && len(c.kept) == 1 && only.key == text && len(only.Files) == 0 {
		l.plain[text] = plainCopy{only.Rank, list}
	} else {
		delete(l.plain, text)
		l.others[text] = c
	}
}

// A stock tells which copies were stored when a load began. It is safe on any goroutine.
// At first it reads only a sieve of the texts, which is all that most new mail needs.
// The rest comes a shard at a time.
type stock struct {
	texts  func() (sieve, error)
	shards [32]func() (map[uint64]copies, error)
}

func (w *Warehouse) newStock(ctx context.Context) *stock {
	s := &stock{texts: sync.OnceValues(func() (sieve, error) {
		var texts []byte
		err := w.db.QueryRowContext(ctx, statement("known texts")).Scan(&texts)
		return texts, err
	})}
	for i := range s.shards {
		s.shards[i] = sync.OnceValues(func() (map[uint64]copies, error) { return w.storedCopies(ctx, i, len(s.shards)) })
	}
	return s
}

func (s *stock) copies(text uint64) (copies, error) {
	texts, err := s.texts()
	if !texts.mayHave(text) {
		return copies{}, err
	}
	shard, err := s.shards[text%uint64(len(s.shards))]()
	return shard[text], err
}

// covers reports whether a copy as full as a mail is stored. An error shows again when the mail is added.
func (s *stock) covers(id identity.Identity) bool {
	c, _ := s.copies(id.Text)
	return c.cover(id)
}

func (w *Warehouse) storedCopies(ctx context.Context, shard, shards int) (map[uint64]copies, error) {
	all := map[uint64]copies{}
	return all, each(ctx, w.db, "known mails", func(rows *sql.Rows) error {
		var kept keptCopy
		var files []any
		var lists string
		err := rows.Scan(&kept.key, &kept.Rank, &kept.Text, &files, &lists)
		for _, file := range files {
			kept.Files = append(kept.Files, file.(uint64))
		}
		c := all[kept.Text]
		c.kept = append(c.kept, kept)
		for list := range strings.SplitSeq(lists, "\n") {
			c.post(list)
		}
		all[kept.Text] = c
		return err
	}, shard, shards)
}
