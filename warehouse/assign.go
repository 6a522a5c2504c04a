package warehouse

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/tie"
)

// A storedCorrection is a row of the table. Its name is its mail's id or, while it waits, one that no stored mail has.
type storedCorrection struct {
	name               string
	date               time.Time
	note, text, madeOn string // the text has neither the date nor the tie
}

// readCorrections returns those under some Message-IDs, newest first.
func readCorrections(ctx context.Context, q querier, ids []string) (map[string][]storedCorrection, error) {
	byID := map[string][]storedCorrection{}
	return byID, each(ctx, q, "corrections under", func(rows *sql.Rows) error {
		var c storedCorrection
		err := rows.Scan(&c.name, &c.date, &c.note, &c.text, &c.madeOn)
		byID[identity.BareID(c.name)] = append(byID[identity.BareID(c.name)], c)
		return err
	}, ids)
}

// tieIfLoaded ties a correction that has only an id, once a mail is there that it can have been made for.
func (c *storedCorrection) tieIfLoaded(among namesakes) {
	if c.madeOn != "" {
		return
	}
	if f, err := correction.Read(c.text); err == nil {
		if m := among.likeliest(c.name, func(m storedMail) bool { return couldBeFor(f, m) }); m != nil {
			f.TieTo(m.Message, checked.Uncorrected(m.Message).Parsed)
			c.madeOn = f.MadeOn
		}
	}
}

// couldBeFor reports whether a mail has all the numbers and words that a file names.
func couldBeFor(f *correction.File, m storedMail) bool {
	misfit := f.Resolve(checked.Text(m.Message), checked.Uncorrected(m.Message).Parsed).Misfit
	return misfit == nil || misfit.Stale
}

func (c storedCorrection) fit(m storedMail) tie.Fit {
	if t, err := tie.Parse(c.madeOn); err == nil {
		return t.Fit(m.Message)
	} else if c.name == m.ID { // it is shown not to fit
		return tie.Altered
	}
	return tie.Other
}

// isFor returns the index of the correction that a mail is read with, or -1: the nearest, and of those the first.
func isFor(corrections []storedCorrection, m storedMail) int {
	best, most := -1, tie.Other
	for i, c := range corrections {
		if fit := c.fit(m); fit > most {
			best, most = i, fit
		}
	}
	return best
}

// assign names the corrections under one Message-ID, and returns for each mail the index of its own, or -1.
func assign(corrections []storedCorrection, among namesakes) (chosen []int) {
	for i := range corrections {
		corrections[i].tieIfLoaded(among)
	}
	taken := map[string]bool{}
	for _, m := range among {
		chosen, taken[m.ID] = append(chosen, isFor(corrections, m)), true
	}
	for i := range corrections {
		c := &corrections[i]
		if first := slices.Index(chosen, i); first >= 0 {
			c.name = among[first].ID
			continue
		}
		for key := checked.Hash(c.madeOn + c.text); taken[c.name]; key += 1 << 32 {
			c.name = identity.Alias(identity.BareID(c.name), key)
		}
		taken[c.name] = true
	}
	return chosen
}

// writeCorrections replaces those under some Message-IDs. It returns the mails that are now read with another, or with none.
func writeCorrections(ctx context.Context, conn *sql.Conn, ids []string, all map[string][]storedCorrection, mails map[string]namesakes) (changed []uint64, _ error) {
	var keys []uint64
	for _, id := range ids {
		keys = append(keys, mails[id].keys()...)
	}
	if err := exec(ctx, conn, "delete corrections under", ids); err != nil {
		return nil, err
	}
	if err := deleteMails(ctx, conn, []string{"read_with"}, keys); err != nil {
		return nil, err
	}
	err := appendTo(conn, func(a *appenders) {
		for _, id := range ids {
			corrections := all[id]
			for i, chosen := range assign(corrections, mails[id]) {
				m, now := mails[id][i], storedCorrection{}
				if chosen >= 0 {
					now = corrections[chosen]
					a.row("read_with", m.Key, now.name)
				}
				// To gain a tie changes nothing.
				if m.Correction != now.text && m.Correction != correction.Stamped(now.text, now.madeOn, time.Time{}) {
					changed = append(changed, m.Key)
				}
			}
			for _, c := range corrections {
				a.row("corrections", c.name, c.date, orNull(c.note), c.text, orNull(c.madeOn))
			}
		}
	})
	return changed, err
}

// addCorrections gives stored mails their corrections, so that whatever checks one applies it.
func addCorrections(ctx context.Context, q querier, mails []storedMail) error {
	byKey := map[uint64]*ingest.Message{}
	for _, m := range mails {
		byKey[m.Key] = m.Message
	}
	return each(ctx, q, "corrections of", func(rows *sql.Rows) error {
		var key uint64
		var text, madeOn string
		err := rows.Scan(&key, &text, &madeOn)
		if m := byKey[key]; m != nil {
			m.Correction = correction.Stamped(text, madeOn, time.Time{})
		}
		return err
	}, keysOf(mails))
}
