// Package news tells what came to a warehouse in some span, by thread, in the same words for every format.
//
// Its text is from mail, with addresses masked. Each format must still escape it.
package news

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/offer"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/warehouse"
)

// kinds are the kinds of entry, the most pressing first.
var kinds = []string{"slowdown", "differs", "gain", "version", "committed", "reverted"}

// A Digest is the news of one span.
type Digest struct {
	Basis           Basis
	Since           time.Time
	Mails, Backfill int
	Threads         []Thread
	// Look is the one to store, once the digest has reached its reader.
	Look warehouse.Look
}

// A Basis is what a span starts from.
type Basis string

// The bases.
const (
	FirstLook Basis = "first_look"
	LastLook  Basis = "last_look"
	Date      Basis = "date"
)

// A Thread holds its entries, the most pressing first.
type Thread struct {
	ID, Subject string
	Entries     []*Entry
}

// An Entry is one mail or commit.
type Entry struct {
	warehouse.NewsItem
	Replay *offer.Offer // nil unless a command replays its claim
}

// Gather returns the news since a date or, for the zero one, since the last look.
func Gather(ctx context.Context, w *warehouse.Warehouse, since time.Time) (*Digest, error) {
	looks, err := w.Looks(ctx)
	if err != nil {
		return nil, err
	}
	d := &Digest{Basis: Date, Since: since, Look: looks.Now}
	filter := warehouse.NewsFilter{ArrivedSince: since, SentSince: since}
	switch {
	case !since.IsZero():
	case looks.Last.At.IsZero():
		// The week ends with the newest mail, so that an old archive shows something too.
		d.Basis, d.Since = FirstLook, cmp.Or(looks.Newest, looks.Now.At).Truncate(24*time.Hour).AddDate(0, 0, -7)
		filter.SentSince = d.Since
	default:
		d.Basis, d.Since, filter.After = LastLook, looks.Last.At, &looks.Last
	}
	found, err := w.News(ctx, filter)
	d.Mails, d.Backfill, d.Threads = found.Mails, found.Backfill, byThread(found.Items)
	return d, err
}

// byThread groups items that come newest first. A thread stands where its most pressing entry would.
func byThread(items []warehouse.NewsItem) (threads []Thread) {
	slices.SortStableFunc(items, func(a, b warehouse.NewsItem) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	places := map[string]int{}
	for _, item := range items {
		at, known := places[item.ThreadID]
		if !known {
			at, places[item.ThreadID] = len(threads), len(threads)
			threads = append(threads, Thread{ID: item.ThreadID, Subject: cmp.Or(mask.Text(item.ThreadSubject), "(no subject)")})
		}
		threads[at].Entries = append(threads[at].Entries, &Entry{NewsItem: item})
	}
	return threads
}

// Entries returns those of all the threads.
func (d *Digest) Entries() (all []*Entry) {
	for _, t := range d.Threads {
		all = append(all, t.Entries...)
	}
	return all
}

// AddReplays gives entries their commands. That is slow, so it is done only for those that are shown.
func AddReplays(ctx context.Context, w *warehouse.Warehouse, hints hint.Place, entries []*Entry) error {
	var ids []string
	for _, e := range entries {
		if e.Claim != nil {
			ids = append(ids, e.MessageID)
		}
	}
	stored, err := offer.Claims(ctx, w, ids...)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.Claim == nil || !stored[e.Claim.ID].Promising() {
			continue
		}
		found, err := w.Find(ctx, e.Claim.ID)
		if err != nil {
			return err
		}
		request := offer.Request{Warehouse: w, Hints: hints, Message: found.Message, Figures: found.Figures}
		o, err := request.Offer(ctx, e.Claim.ID, stored[e.Claim.ID])
		if err != nil {
			return err
		} else if o.Command != "" {
			e.Replay = o
		}
	}
	return nil
}
