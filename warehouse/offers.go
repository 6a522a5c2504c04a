package warehouse

import (
	"fmt"
	"slices"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/tie"
)

// An offer is a correction file on its way into the warehouse.
type offer struct {
	CorrectionFile
	file *correction.File
	mail *storedMail // nil if that is not loaded
}

// readOffers returns files by the Message-IDs that they name, and those in order.
func readOffers(files []CorrectionFile) (offers map[string][]offer, ids []string, _ error) {
	offers = map[string][]offer{}
	for _, given := range files {
		f, err := correction.Read(given.Text)
		if err == nil {
			err = f.Address(given.For)
		}
		id := ""
		if err == nil {
			if id = identity.BareID(f.MessageID); given.For != "" && id != identity.BareID(given.For) {
				err = f.NotFor(given.For)
			}
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", given.Name, err)
		}
		if offers[id] == nil {
			ids = append(ids, id)
		}
		offers[id] = append(offers[id], offer{CorrectionFile: given, file: f})
	}
	return offers, ids, nil
}

// acceptAll checks the offers under one Message-ID, and returns them oldest first.
func (w *Warehouse) acceptAll(offers []offer, among namesakes) ([]offer, error) {
	for i := range offers {
		o := &offers[i]
		if err := w.accept(o, among); err != nil {
			return nil, fmt.Errorf("%s: %w", o.Name, err)
		}
		for _, other := range offers[:i] {
			// An export leaves two files of a mail whose id has changed. Their dates tell which holds.
			a, b := o.file.Date, other.file.Date
			ordered := !a.IsZero() && !b.IsZero() && (!a.Equal(b) || o.file.TOML() == other.file.TOML())
			if o.rivals(other.row()) && !ordered {
				return nil, fmt.Errorf("%s and %s correct the same mail; make them one file", other.Name, o.Name)
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return a.file.Date.Compare(b.file.Date) })
	return offers, nil
}

// find sets the mail that an offer is for, if that is loaded.
func (o *offer) find(among namesakes) error {
	f := o.file
	madeOn, err := tie.Parse(f.MadeOn)
	switch isTied := err == nil; {
	case o.For != "":
		if o.mail = among.named(o.For); o.mail != nil && isTied && madeOn.Fit(o.mail.Message) == tie.Other {
			return f.NotFor(o.For)
		}
	case isTied:
		o.mail = among.nearest(madeOn)
	default:
		if o.mail = among.likeliest(f.MessageID, func(m storedMail) bool { return couldBeFor(f, m) }); o.mail == nil {
			o.mail = among.named(f.MessageID) // to tell what is wrong
		}
	}
	return nil
}

func (w *Warehouse) accept(o *offer, among namesakes) error {
	if err := o.find(among); err != nil {
		return err
	}
	isNew := o.For != ""
	if o.mail == nil {
		if o.file.Whole || isNew {
			return fmt.Errorf("its mail %s: %w in %s", o.file.MessageID, ErrNotFound, w.path)
		}
		return o.file.Reduce(checked.Text(&ingest.Message{}), nil)
	}
	base := *o.mail.Message
	if isNew || o.file.Whole {
		o.file.OnModel = base.Reading != ""
	} else if !o.file.OnModel {
		base.Reading = ""
	}
	text, report := checked.Text(&base), checked.Uncorrected(&base).Parsed
	// An exported file stays as it is, so that it is the same on every machine.
	if isNew || o.file.Whole {
		var lost *correction.Mistake
		if o.file, lost = o.file.Carried(text, report); lost != nil {
			return lost
		}
		o.file.Date = time.Time{}
	}
	f := o.file
	if err := f.Reduce(text, report); err != nil {
		return err
	}
	switch edits := f.Resolve(text, report); {
	case edits.Misfit != nil && (isNew || !edits.Misfit.Stale):
		return edits.Misfit
	case edits.Idle != nil && isNew:
		return edits.Idle
	}
	if f.MadeOn == "" {
		f.TieTo(o.mail.Message, report)
	}
	return nil
}

func (o offer) row() storedCorrection {
	f := o.file
	return storedCorrection{f.MessageID, f.Date.UTC().Truncate(time.Second), f.Note, f.TOML(), f.MadeOn}
}

// rivals reports whether a correction is of the offer's mail.
func (o offer) rivals(c storedCorrection) bool {
	if o.mail != nil {
		return c.fit(*o.mail) > tie.Other
	}
	ours, ourErr := tie.Parse(o.file.MadeOn)
	theirs, theirErr := tie.Parse(c.madeOn)
	if ourErr != nil || theirErr != nil {
		return c.name == o.file.MessageID
	}
	return ours.Key() == theirs.Key()
}

// enter puts an offer among the corrections under its Message-ID, which are newest first, in place of its rivals.
func (o offer) enter(stored []storedCorrection, force bool) ([]storedCorrection, *Conflict) {
	c, now := o.row(), time.Now().UTC().Truncate(time.Second)
	var conflict *Conflict
	if i := slices.IndexFunc(stored, o.rivals); i >= 0 {
		old := stored[i]
		isOlder := !c.date.IsZero() && c.date.Before(old.date)
		if c.text == old.text && (c.madeOn == old.madeOn || c.madeOn == "") && !c.date.After(old.date) {
			return stored, nil
		}
		if c.text != old.text || isOlder {
			conflict = &Conflict{File: o.Name, MessageID: old.name, Stored: old.date, Kept: isOlder && !force}
		}
		if isOlder && !force {
			return stored, conflict
		}
		// Its date must be the later, also within a second and after a clock that ran fast.
		if !now.After(old.date) {
			now = old.date.Add(time.Second)
		}
	}
	if c.date.IsZero() {
		c.date = now
	}
	if stored = slices.DeleteFunc(stored, o.rivals); !o.file.Empty() {
		stored = append(stored, c)
	}
	slices.SortStableFunc(stored, func(a, b storedCorrection) int { return b.date.Compare(a.date) })
	return stored, conflict
}
