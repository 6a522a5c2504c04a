package warehouse

import (
	"context"
	"database/sql"
	"iter"
	"slices"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/tie"
)

// InDoubt returns the ids of the mails where a second reader would help most: those with claims or results that are
// unpaired, unlinked or unsure. Those with such claims come first, and the newest of them.
func (w *Warehouse) InDoubt(ctx context.Context) ([]string, error) {
	const sure = 0.9
	return queryTexts(ctx, w.db, "mails in doubt", sure)
}

// Unanswered yields those of some mails that no model has read, in the given order, but last those that one failed to.
// It passes over those whose corrections would overrule one.
func (w *Warehouse) Unanswered(ctx context.Context, messageIDs []string) iter.Seq2[*ingest.Message, error] {
	return func(yield func(*ingest.Message, error) bool) {
		keys, err := queryKeys(ctx, w.db, "mails to reread", append([]string{}, messageIDs...))
		if err != nil {
			yield(nil, err)
			return
		}
		const atOnce = 200
		for chunk := range slices.Chunk(keys, atOnce) {
			mails, err := readMails(ctx, w.db, chunk)
			if err != nil {
				yield(nil, err)
				return
			}
			slices.SortFunc(mails, func(a, b storedMail) int { return slices.Index(chunk, a.Key) - slices.Index(chunk, b.Key) })
			for _, m := range mails {
				if !checked.OverrulesModel(m.Message) && !yield(m.Message, nil) {
					return
				}
			}
		}
	}
}

// An Answer is what came of asking a model to read a mail.
type Answer struct {
	Message  *ingest.Message // as the model was given it
	Question string          // is equal for mails that are put to a model in the same words
	Text     string
	Err      error // why there is no Text
}

// StoreAnswers keeps answers as their mails' readings, and derives again what follows from them.
// One that failed, or does not fit its mail, becomes a row of the view problems until the mail has a reading.
func (w *Warehouse) StoreAnswers(ctx context.Context, answers ...Answer) error {
	var ids []string
	for _, a := range answers {
		ids = append(ids, a.Message.ID)
	}
	s, err := w.readShelf(ctx, ids)
	if err != nil {
		return err
	}
	failures := map[uint64]string{}
	var failed []uint64
	for _, a := range answers {
		id := identity.BareID(a.Message.ID)
		m := s.mails[id].nearest(tie.Of(a.Message)) // it may have been replaced or forgotten meanwhile
		if r, err := a.reading(); err == nil {
			s.readings[id] = s.readings[id].without(m, s.mails[id]).with(r)
		} else if m != nil {
			failures[m.Key], failed = validText(err.Error()), append(failed, m.Key)
		}
	}
	return w.change(ctx, func(conn *sql.Conn) error {
		if err := deleteMails(ctx, conn, []string{"unanswered"}, failed); err != nil {
			return err
		}
		err := appendTo(conn, func(a *appenders) {
			for key, reason := range failures {
				a.row("unanswered", key, reason)
			}
		})
		if err != nil {
			return err
		}
		return s.write(ctx, conn)
	})
}

func (a Answer) reading() (storedReading, error) {
	if a.Err != nil {
		return storedReading{}, a.Err
	}
	report, err := readByModel(a.Message, a.Text)
	if err != nil {
		return storedReading{}, err
	}
	var parts []int
	for _, r := range report.Results {
		parts = append(parts, r.Part)
	}
	for _, c := range report.Claims {
		parts = append(parts, c.Part)
	}
	return storedReading{
		ID: identity.BareID(a.Message.ID), Date: time.Now().UTC().Truncate(time.Second),
		MadeOn: tie.Of(a.Message, parts...).String(), Question: a.Question, Answer: a.Text,
	}, nil
}

// without leaves out the reading that a mail has, if no other has it too.
func (all readings) without(m *storedMail, among namesakes) readings {
	if m == nil {
		return all
	}
	i := all.of(*m)
	if i < 0 || among.first(func(other storedMail) bool { return other.Key != m.Key && all.of(other) == i }) != nil {
		return all
	}
	return slices.Delete(all, i, i+1)
}
