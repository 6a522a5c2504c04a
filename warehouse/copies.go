package warehouse

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"

	"github.com/hearsay/hearsay/internal/identity"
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

// A stock tells which copies were stored when a load began. It is safe on any goroutine.
// At first it reads only the texts, which is all that new mail needs. The rest comes a shard at a time.
type stock struct {
	texts  func() (map[uint64]struct{}, error)
	shards [32]func() (map[uint64]copies, error)
}

func (w *Warehouse) newStock(ctx context.Context) *stock {
	s := &stock{texts: sync.OnceValues(func() (map[uint64]struct{}, error) {
		var list []any
		err := w.db.QueryRowContext(ctx, statement("known texts")).Scan(&list)
		texts := make(map[uint64]struct{}, len(list))
		for _, text := range list {
			texts[text.(uint64)] = struct{}{}
		}
		return texts, err
	})}
	for i := range s.shards {
		s.shards[i] = sync.OnceValues(func() (map[uint64]copies, error) { return w.storedCopies(ctx, i, len(s.shards)) })
	}
	return s
}

func (s *stock) copies(text uint64) (copies, error) {
	texts, err := s.texts()
	if _, known := texts[text]; !known {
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
