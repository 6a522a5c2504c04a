package warehouse

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/ingest"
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
	Reading         bool      // both are a model's readings, and no corrections
}

// ImportCorrections is [Warehouse.Correct], but for a file that is older than its mail's correction: that takes force.
// It takes the files of [Warehouse.Readings] too, on the same terms.
func (w *Warehouse) ImportCorrections(ctx context.Context, force bool, files ...CorrectionFile) ([]Conflict, error) {
	var corrections, answers []CorrectionFile
	for _, f := range files {
		if f.IsReading() {
			answers = append(answers, f)
		} else {
			corrections = append(corrections, f)
		}
	}
	read, conflicts, err := w.importReadings(ctx, force, answers)
	if err != nil {
		return nil, err
	}
	offers, ids, err := readOffers(corrections)
	if err != nil {
		return nil, err
	} else if len(ids) == 0 {
		return conflicts, w.change(ctx, func(conn *sql.Conn) error { return read.write(ctx, conn) })
	}
	mails, err := readNamesakes(ctx, w.db, ids)
	if err != nil {
		return nil, err
	}
	stored, err := readCorrections(ctx, w.db, ids)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if all, ok := read.readings[id]; ok { // a correction may build on a reading that comes with it
			all.giveTo(mails[id])
		}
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
	return conflicts, w.change(ctx, func(conn *sql.Conn) error {
		if err := read.write(ctx, conn); err != nil {
			return err
		}
		return replaceCorrections(ctx, conn, ids, stored, mails)
	})
}

func replaceCorrections(ctx context.Context, conn *sql.Conn, ids []string, all map[string][]storedCorrection, mails map[string]namesakes) error {
	changed, err := writeCorrections(ctx, conn, ids, all, mails)
	if err != nil || len(changed) == 0 {
		return err
	}
	return exec(ctx, conn, "unsettle", changed)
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
	return w.change(ctx, func(conn *sql.Conn) error { return replaceCorrections(ctx, conn, []string{id}, stored, mails) })
}

// parsedAlone returns a mail as the parser reads it.
func parsedAlone(m *ingest.Message) *checked.Mail {
	plain := *m
	plain.Reading = ""
	return checked.Uncorrected(&plain)
}

// superseded notes the rows of a reading that gave way to another, so that quotes of them do not stand in for them.
func (a *appenders) superseded(key uint64, plain *checked.Mail) {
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
