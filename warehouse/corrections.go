package warehouse

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/internal/mail/identity"
)

// A Correction is a user's correction of how one mail is read.
type Correction struct {
	MessageID string
	Text      string // TOML, with the date and the tie to its mail's text
	Note      string
	Stored    time.Time
	// Status is "applied", "no_longer_fits", with the Problem, or "waiting" for its mail.
	Status, Problem string
}

// Corrections returns the stored corrections, by their mails' ids.
func (w *Warehouse) Corrections(ctx context.Context) (all []Correction, err error) {
	err = each(ctx, w.db, "list corrections", func(rows *sql.Rows) error {
		var c Correction
		var madeOn string
		err := rows.Scan(&c.MessageID, &c.Text, &madeOn, &c.Note, &c.Stored, &c.Status, &c.Problem)
		c.Text = correction.Stamped(c.Text, madeOn, c.Stored)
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

// Correct stores corrections in place of their mails' earlier ones, whatever their dates, and derives again what follows
// from them. One that corrects nothing only removes the earlier one. If any has a mistake, nothing changes.
func (w *Warehouse) Correct(ctx context.Context, files ...CorrectionFile) error {
	_, err := w.ImportCorrections(ctx, true, files...)
	return err
}

// A Conflict is a file that differs from the correction that its mail had.
type Conflict struct {
	File, MessageID string
	Stored          time.Time // the date of that correction
	Kept            bool      // that is newer, and stays
}

// ImportCorrections is [Warehouse.Correct], but for a file that is older than its mail's correction: that takes force.
func (w *Warehouse) ImportCorrections(ctx context.Context, force bool, files ...CorrectionFile) ([]Conflict, error) {
	offers, ids, err := readOffers(files)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	mails, err := readNamesakes(ctx, w.db, ids)
	if err != nil {
		return nil, err
	}
	stored, err := readCorrections(ctx, w.db, ids)
	if err != nil {
		return nil, err
	}
	var conflicts []Conflict
	for _, id := range ids {
		accepted, err := w.acceptAll(offers[id], mails[id])
		if err != nil {
			return nil, err
		}
		for _, o := range accepted {
			var conflict *Conflict
			if stored[id], conflict = o.enter(stored[id], force); conflict != nil {
				conflicts = append(conflicts, *conflict)
			}
		}
	}
	return conflicts, w.replaceCorrections(ctx, ids, stored, mails)
}

func (w *Warehouse) replaceCorrections(ctx context.Context, ids []string, all map[string][]storedCorrection, mails map[string]namesakes) error {
	err := w.inTransaction(ctx, func(conn *sql.Conn) error {
		changed, err := writeCorrections(ctx, conn, ids, all, mails)
		if err != nil || len(changed) == 0 {
			return err
		}
		return exec(ctx, conn, "unsettle", changed)
	})
	if err != nil {
		return err
	}
	return w.settle(context.WithoutCancel(ctx)) // it is short, and until it ends the rows are not those of the correction
}

// DeleteCorrection removes a mail's correction, and derives its rows again.
func (w *Warehouse) DeleteCorrection(ctx context.Context, messageID string) error {
	id := identity.BareID(messageID)
	mails, err := readNamesakes(ctx, w.db, []string{id})
	if err != nil {
		return err
	}
	stored, err := readCorrections(ctx, w.db, []string{id})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(stored[id], func(c storedCorrection) bool { return c.name == messageID })
	if m := mails[id].named(messageID); i < 0 && m != nil {
		i = isFor(stored[id], *m)
	}
	if i < 0 {
		return fmt.Errorf("a correction of %s: %w in %s; 'hearsay corrections' lists them", messageID, ErrNotFound, w.path)
	}
	stored[id] = slices.Delete(stored[id], i, i+1)
	return w.replaceCorrections(ctx, []string{id}, stored, mails)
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
