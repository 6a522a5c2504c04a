package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/notation"
	"github.com/hearsay/hearsay/internal/mail/tie"
	"github.com/hearsay/hearsay/parser"
)

// A storedReading is a model's answer, as a row of the table and as an exported file.
type storedReading struct {
	ID       string        `toml:"message_id"`
	ReadBy   parser.ReadBy `toml:"read_by"`
	Date     time.Time     `toml:"read_at"`
	MadeOn   string        `toml:"made_on"`
	Question string        `toml:"question"`
	Answer   string        `toml:"answer,multiline"`
}

// readings are those under one Message-ID, newest first.
type readings []storedReading

func readReadings(ctx context.Context, q querier, ids []string) (map[string]readings, error) {
	byID := map[string]readings{}
	return byID, each(ctx, q, "readings under", func(rows *sql.Rows) error {
		var r storedReading
		err := rows.Scan(&r.ID, &r.MadeOn, &r.Date, &r.Question, &r.Answer)
		byID[r.ID] = append(byID[r.ID], r)
		return err
	}, ids)
}

// of returns the index of a mail's reading, or -1: the nearest, and of those the first.
func (all readings) of(m storedMail) int {
	best, most := -1, tie.Other
	for i, r := range all {
		if t, err := tie.Parse(r.MadeOn); err == nil {
			if fit := t.Fit(m.Message); fit > most {
				best, most = i, fit
			}
		}
	}
	return best
}

// rivals reports whether two readings are of one text.
func (r storedReading) rivals(other storedReading) bool {
	ours, ourErr := tie.Parse(r.MadeOn)
	theirs, theirErr := tie.Parse(other.MadeOn)
	return ourErr == nil && theirErr == nil && ours.Key() == theirs.Key()
}

// with returns the readings with a new one in place of its rivals.
func (all readings) with(r storedReading) readings {
	all = append(readings{r}, slices.DeleteFunc(all, r.rivals)...)
	slices.SortStableFunc(all, func(a, b storedReading) int { return b.Date.Compare(a.Date) })
	return all
}

// carriedTo returns the answer in the line numbers of a mail's present text, or why it does not fit that.
func (r storedReading) carriedTo(m *ingest.Message) (string, error) {
	madeOn, err := tie.Parse(r.MadeOn)
	if err != nil {
		return "", err
	}
	answer, text := r.Answer, checked.Text(m)
	if lines := madeOn.Carry(text); !lines.Unmoved() {
		// A reading takes the place of all the parser's, so it would hide the results of any text that the model did not see.
		if madeOn.Fit(m) != tie.Same {
			return "", errors.New("the model read a copy of the mail that has other text")
		}
		if answer, err = notation.Moved(answer, text, lines.Line); err != nil {
			return "", err
		}
	}
	if _, err := readByModel(m, answer); err != nil {
		return "", err
	}
	return answer, nil
}

// readByModel returns what an answer alone makes of a mail, or its mistakes.
func readByModel(m *ingest.Message, answer string) (*parser.Report, error) {
	plain := *m
	plain.Correction = ""
	mail, err := checked.WithReading(&plain, answer)
	var mistakes notation.Mistakes
	switch {
	case mail.Parsed.ReadBy == parser.ByModel:
		return mail.Parsed, nil
	case errors.As(err, &mistakes):
		return nil, mistakes
	case err == nil:
		err = errors.New("the answer is empty")
	}
	return nil, err
}

// takeReading gives a mail an answer that fits it, unless that yields to its correction.
func (m storedMail) takeReading(answer string) {
	if m.Reading = answer; answer != "" && checked.OverrulesModel(m.Message) {
		m.Reading = ""
	}
}

// A givenReading is a row of the table "answered".
type givenReading struct {
	mail                   uint64
	madeOn, answer, misfit string
}

// giveTo gives each mail its reading, or none.
func (all readings) giveTo(among namesakes) (given []givenReading) {
	for _, m := range among {
		i := all.of(m)
		if i < 0 {
			m.takeReading("")
			continue
		}
		g := givenReading{mail: m.Key, madeOn: all[i].MadeOn}
		var err error
		if g.answer, err = all[i].carriedTo(m.Message); err != nil {
			g.misfit = err.Error()
		}
		m.takeReading(g.answer)
		given = append(given, g)
	}
	return given
}

// writeReadings replaces those under some Message-IDs, and gives them to their mails.
func writeReadings(ctx context.Context, conn *sql.Conn, ids []string, all map[string]readings, mails map[string]namesakes) error {
	if err := exec(ctx, conn, "delete readings under", ids); err != nil {
		return err
	}
	err := appendTo(conn, func(a *appenders) {
		for _, id := range ids {
			for _, r := range all[id] {
				a.row("readings", r.ID, r.MadeOn, r.Date, r.Question, r.Answer)
			}
		}
	})
	if err != nil {
		return err
	}
	return giveReadings(ctx, conn, ids, all, mails)
}

// giveReadings notes which reading each of the mails under some Message-IDs has.
func giveReadings(ctx context.Context, conn *sql.Conn, ids []string, all map[string]readings, mails map[string]namesakes) error {
	var given []givenReading
	var keys, read []uint64
	for _, id := range ids {
		given, keys = append(given, all[id].giveTo(mails[id])...), append(keys, mails[id].keys()...)
	}
	for _, g := range given {
		if g.answer != "" {
			read = append(read, g.mail)
		}
	}
	if err := errors.Join(deleteMails(ctx, conn, []string{"answered"}, keys), deleteMails(ctx, conn, []string{"unanswered"}, read)); err != nil {
		return err
	}
	return appendTo(conn, func(a *appenders) {
		for _, g := range given {
			a.row("answered", g.mail, g.madeOn, orNull(g.answer), orNull(validText(g.misfit)))
		}
	})
}

// addReadings gives stored mails, which have their corrections, their readings.
func addReadings(ctx context.Context, q querier, mails []storedMail) error {
	answers := map[uint64]string{}
	err := each(ctx, q, "answers of", func(rows *sql.Rows) error {
		var key uint64
		var answer string
		err := rows.Scan(&key, &answer)
		answers[key] = answer
		return err
	}, keysOf(mails))
	for _, m := range mails {
		m.takeReading(answers[m.Key])
	}
	return err
}
