package warehouse

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/pipeline"
)

// A Source is a list, a mailbox or a repository that is followed.
type Source struct {
	// Name is an absolute path, or a list's address, which ends in /list/NAME/ and holds no login.
	Name  string
	Kind  ingest.Kind
	Since time.Time // a day; zero for all
	// Checked is when it was last brought up to date, and Problem why that failed.
	Checked time.Time
	Problem string
}

// A MonthStatus is what came of asking for a month of a list.
type MonthStatus string

// The statuses of a month.
const (
	MonthFetched    MonthStatus = "fetched"
	MonthMaybeEmpty MonthStatus = "maybe_empty" // see [ingest.ErrMaybeEmpty]
	MonthFailed     MonthStatus = "failed"
)

// A Month is the last answer for one month of a list.
type Month struct {
	Start, Asked time.Time
	Status       MonthStatus
	HasMail      bool // in this answer or an earlier one
	Failures     int  // runs in a row that did not fetch it
	Problem      string
	// File holds its mbox, for [Warehouse.LoadSource]. It is not stored.
	File string
}

// Sources returns the sources that are followed, by name.
func (w *Warehouse) Sources(ctx context.Context) (all []Source, err error) {
	err = each(ctx, w.db, "followed", func(rows *sql.Rows) error {
		var s Source
		var since, checked sql.NullTime
		err := rows.Scan(&s.Name, &s.Kind, &since, &checked, &s.Problem)
		s.Since, s.Checked = since.Time, checked.Time
		all = append(all, s)
		return err
	})
	return all, err
}

// Months returns the months of a list that have been asked for, oldest first, even if it is no longer followed.
func (w *Warehouse) Months(ctx context.Context, list string) (all []Month, err error) {
	err = each(ctx, w.db, "months", func(rows *sql.Rows) error {
		var m Month
		err := rows.Scan(&m.Start, &m.Asked, &m.Status, &m.HasMail, &m.Failures, &m.Problem)
		all = append(all, m)
		return err
	}, list)
	return all, err
}

// Follow remembers a source, in place of one with the same name.
func (w *Warehouse) Follow(ctx context.Context, s Source) error {
	if s.Kind == ingest.KindList {
		s.Name = ingest.Redact(s.Name)
	} else if inputs, _ := s.inputs(); len(inputs) > 0 { // an earlier date wants mail that was left out
		if err := w.wantWhole(ctx, inputs); err != nil {
			return err
		}
	}
	return w.inTransaction(ctx, func(conn *sql.Conn) error {
		if err := exec(ctx, conn, "unfollow", []string{s.Name}); err != nil {
			return err
		}
		return exec(ctx, conn, "follow", s.Name, string(s.Kind), orNull(s.Since))
	})
}

// Unfollow stops following a source, and keeps its mail.
func (w *Warehouse) Unfollow(ctx context.Context, name string) error {
	return w.inTransaction(ctx, func(conn *sql.Conn) error { return exec(ctx, conn, "unfollow", []string{name}) })
}

// NoteCheck stores the Checked and the Problem of a source that is followed.
func (w *Warehouse) NoteCheck(ctx context.Context, s Source) error {
	return w.inTransaction(ctx, func(conn *sql.Conn) error {
		return exec(ctx, conn, "note check", s.Name, s.Checked, validText(s.Problem))
	})
}

// LoadSource is [Warehouse.Ingest] for a source that is followed. It leaves out mail that was forgotten or is too old.
// It fetches nothing: of a list it loads the files of some months, and then notes those months.
func (w *Warehouse) LoadSource(ctx context.Context, name string, months []Month, o IngestOptions) (Summary, error) {
	all, err := w.Sources(ctx)
	if err != nil {
		return Summary{}, err
	}
	at := slices.IndexFunc(all, func(s Source) bool { return s.Name == name })
	if at < 0 {
		return Summary{}, fmt.Errorf("%w among the sources that %s follows", ErrNotFound, w.path)
	}
	only, err := w.intakeOf(ctx, all[at])
	if err != nil {
		return Summary{}, err
	}
	if all[at].Kind == ingest.KindList {
		return w.loadMonths(ctx, name, slices.Clone(months), only, o)
	}
	inputs, unreadable := all[at].inputs()
	s, err := w.load(ctx, inputs, only, o)
	if err == nil {
		s.Unreadable = unreadable()
	}
	return s, err
}

func (s Source) inputs() (inputs []*pipeline.Input, unreadable func() int) {
	if s.Kind == ingest.KindCommits {
		return pipeline.FindExcept(nil, []string{s.Name}, heldFiles())
	}
	return pipeline.FindExcept([]string{s.Name}, nil, heldFiles())
}

func (w *Warehouse) loadMonths(ctx context.Context, list string, months []Month, only intake, o IngestOptions) (Summary, error) {
	var inputs []*pipeline.Input
	of := map[*pipeline.Input]*Month{}
	for i, m := range months {
		if m.File != "" {
			in := pipeline.Downloaded(ingest.MonthAddress(list, m.Start), m.File)
			inputs, of[in] = append(inputs, in), &months[i]
		}
	}
	s, err := w.load(ctx, inputs, only, o)
	if err != nil {
		return s, err
	}
	for in, m := range of {
		if in.Failed() {
			m.Status, m.Failures, m.Problem = MonthFailed, m.Failures+1, "no mail could be read from it"
			s.Unreadable++
		}
	}
	return s, w.inTransaction(ctx, func(conn *sql.Conn) error {
		for _, m := range months {
			if err := exec(ctx, conn, "drop month", list, m.Start); err != nil {
				return err
			}
		}
		return appendTo(conn, func(a *appenders) {
			for _, m := range months {
				a.row("months", list, m.Start, m.Asked, string(m.Status), m.HasMail, m.Failures, orNull(validText(m.Problem)))
			}
		})
	})
}

// unfollow forgets all that following knew of the sources, and returns those that were followed.
func (s sources) unfollow(ctx context.Context, conn *sql.Conn) ([]string, error) {
	if len(s.files) == 0 {
		return nil, nil
	}
	names, err := queryTexts(ctx, conn, "followed among", s.files)
	for _, name := range []string{"unfollow", "drop months", "drop forgotten", "drop partial"} {
		if err == nil {
			err = exec(ctx, conn, name, s.files)
		}
	}
	return names, err
}
