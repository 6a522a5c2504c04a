package warehouse

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/checked"
	"github.com/hearsay/hearsay/internal/correction"
)

// A Correction is a user's correction of how one mail is read.
type Correction struct {
	MessageID string
	Text      string // TOML
	Note      string
	Stored    time.Time
	// Status is "applied", "no_longer_fits", with the Problem, or "waiting" for its mail.
	Status, Problem string
}

// Corrections returns the stored corrections, by their mails' ids.
func (w *Warehouse) Corrections(ctx context.Context) (all []Correction, err error) {
	err = each(ctx, w.db, "list corrections", func(rows *sql.Rows) error {
		var c Correction
		err := rows.Scan(&c.MessageID, &c.Text, &c.Note, &c.Stored, &c.Status, &c.Problem)
		all = append(all, c)
		return err
	})
	return all, err
}

// A CorrectionFile is a correction to be stored.
type CorrectionFile struct {
	Name string // for messages
	Text string // TOML
	// For is the id of the mail that a new correction is written for, and must fit. It is empty for one that was
	// exported: that names its mail, and is kept if it waits for it, or fits only another version of the parser.
	For string
}

// Correct stores corrections in place of their mails' earlier ones, and derives again what follows from them.
// One that corrects nothing only removes the earlier one. If any has a mistake, nothing changes.
func (w *Warehouse) Correct(ctx context.Context, files ...CorrectionFile) error {
	var accepted []*correction.File
	names := map[string]string{}
	for _, given := range files {
		f, err := w.accept(ctx, given)
		if err != nil {
			return fmt.Errorf("%s: %w", given.Name, err)
		}
		if other, ok := names[f.MessageID]; ok {
			return fmt.Errorf("%s and %s correct the same mail; make them one file", other, given.Name)
		}
		accepted, names[f.MessageID] = append(accepted, f), given.Name
	}
	err := w.inTransaction(ctx, func(conn *sql.Conn) error {
		for _, f := range accepted {
			err := cmp.Or(exec(ctx, conn, "unsettle mail", f.MessageID), exec(ctx, conn, "delete other correction", f.MessageID, f.TOML()))
			if err == nil && !f.Empty() {
				err = exec(ctx, conn, "add correction", f.MessageID, time.Now().UTC().Truncate(time.Second), orNull(f.Note), f.TOML())
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.settle(context.WithoutCancel(ctx)) // it is short, and until it ends the rows are not those of the correction
}

func (w *Warehouse) accept(ctx context.Context, given CorrectionFile) (*correction.File, error) {
	f, err := correction.Read(given.Text)
	if err == nil {
		err = f.Address(given.For)
	}
	if err != nil {
		return nil, err
	}
	keys, err := queryKeys(ctx, w.db, "find mail", f.MessageID)
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		if f.Whole || given.For != "" {
			return nil, fmt.Errorf("its mail %s: %w in %s", f.MessageID, ErrNotFound, w.path)
		}
		return f, f.Reduce(checked.Text(&ingest.Message{}), nil)
	}
	mails, err := readMails(ctx, w.db, keys)
	if err != nil {
		return nil, err
	}
	text, report := checked.Text(mails[0].Message), checked.Uncorrected(mails[0].Message).Parsed
	if err := f.Reduce(text, report); err != nil {
		return nil, err
	}
	switch edits, isNew := f.Resolve(text, report), given.For != ""; {
	case edits.Misfit != nil && (isNew || !edits.Misfit.Stale):
		return nil, edits.Misfit
	case edits.Idle != nil && isNew:
		return nil, edits.Idle
	}
	return f, nil
}

// DeleteCorrection removes a mail's correction, and derives its rows again.
func (w *Warehouse) DeleteCorrection(ctx context.Context, messageID string) error {
	err := w.inTransaction(ctx, func(conn *sql.Conn) error {
		deleted, err := conn.ExecContext(ctx, statement("delete other correction"), messageID, "")
		if err != nil {
			return err
		}
		if n, _ := deleted.RowsAffected(); n == 0 { // DuckDB always tells
			return ErrNotFound
		}
		return exec(ctx, conn, "unsettle mail", messageID)
	})
	if errors.Is(err, ErrNotFound) {
		return fmt.Errorf("a correction of %s: %w in %s; 'hearsay corrections' lists them", messageID, ErrNotFound, w.path)
	} else if err != nil {
		return err
	}
	return w.settle(context.WithoutCancel(ctx))
}

// addCorrections gives stored mails their corrections, so that whatever checks one applies it.
func addCorrections(ctx context.Context, q querier, mails []storedMail) error {
	byID := map[string]*ingest.Message{}
	for _, m := range mails {
		byID[m.ID] = m.Message
	}
	return each(ctx, q, "correction texts", func(rows *sql.Rows) error {
		var id, text string
		err := rows.Scan(&id, &text)
		if m := byID[id]; m != nil {
			m.Correction = text
		}
		return err
	})
}

// corrected notes that a mail was read with its correction, and what the parser alone makes of it.
func (a *appenders) corrected(key uint64, m *checked.Mail) {
	a.row("corrected", key, orNull(m.Marks.Misfit))
	plain := checked.Uncorrected(m.Message)
	for _, r := range plain.Parsed.Results {
		a.row("superseded", key, "results", checked.Hash(digits(r.Value)), r.Quoted, string(r.Kind), r.Unit == "")
	}
	for _, c := range plain.Verified.Comparisons {
		base, other := plain.Result(c.Baseline.Results[0]), plain.Result(c.Candidate.Results[0])
		a.row("superseded", key, "comparisons", checked.Hash(pairPrint(base, other)), other.Quoted, "", false)
	}
	for _, c := range plain.Parsed.Claims {
		a.row("superseded", key, "claims", checked.Hash(strings.ToLower(c.Phrase)), c.Quoted, strings.Trim(c.Text, "."), false)
	}
	for _, f := range plain.Verified.Findings {
		a.row("superseded", key, "findings", checked.Hash(f.Text), f.Quoted, "", false)
	}
}
