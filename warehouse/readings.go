package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/notation"
	"github.com/hearsay/hearsay/internal/mail/tie"
	"github.com/hearsay/hearsay/parser"
)

// A Reading is a language model's stored answer for one mail.
type Reading struct {
	MessageID string
	Read      time.Time
	Question  string // as it was given to [Warehouse.StoreAnswers]
	Answer    string
	// Text is a TOML file that [Warehouse.ImportCorrections] takes. It is the same in every warehouse.
	Text string
	// Status is "applied", "overruled" by a correction, "no_longer_fits", with the Problem, or "waiting" for its mail.
	Status, Problem string
}

// Readings returns the stored readings, by their mails' ids.
func (w *Warehouse) Readings(ctx context.Context) (all []Reading, err error) {
	err = each(ctx, w.db, "list readings", func(rows *sql.Rows) error {
		var r Reading
		s := storedReading{ReadBy: parser.ByModel}
		if err := rows.Scan(&r.MessageID, &s.ID, &s.MadeOn, &s.Date, &s.Question, &s.Answer, &r.Status, &r.Problem); err != nil {
			return err
		}
		text, err := toml.Marshal(s)
		r.Read, r.Question, r.Answer, r.Text = s.Date, s.Question, s.Answer, string(text)
		all = append(all, r)
		return err
	})
	return all, err
}

// DeleteReadings removes some mails' readings, and derives their rows again. If one has none, nothing changes.
// It returns how many there were.
func (w *Warehouse) DeleteReadings(ctx context.Context, messageIDs ...string) (deleted int, _ error) {
	s, err := w.readShelf(ctx, messageIDs)
	if err != nil {
		return 0, err
	}
	doomed := map[string]bool{}
	for _, name := range messageIDs {
		id := identity.BareID(name)
		own := s.readings[id].named(name, s.mails[id])
		if len(own) == 0 {
			return 0, fmt.Errorf("a reading of %s: %w in %s; 'hearsay readings' lists them", name, ErrNotFound, w.path)
		}
		for _, r := range own {
			doomed[r.MadeOn] = true
		}
	}
	for id, all := range s.readings {
		s.readings[id] = slices.DeleteFunc(all, func(r storedReading) bool { return doomed[r.MadeOn] })
	}
	return len(doomed), w.change(ctx, func(conn *sql.Conn) error { return s.write(ctx, conn) })
}

// named returns the reading of the mail with an id, and those that wait under that id.
func (all readings) named(id string, among namesakes) (own readings) {
	named := among.named(id)
	for i, r := range all {
		waits := among.first(func(m storedMail) bool { return all.of(m) == i }) == nil
		if waits && r.ID == id || named != nil && all.of(*named) == i {
			own = append(own, r)
		}
	}
	return own
}

// A shelf is the mails and the readings under some Message-IDs, while the readings are being changed.
type shelf struct {
	ids      []string
	mails    map[string]namesakes
	readings map[string]readings
}

func (w *Warehouse) readShelf(ctx context.Context, messageIDs []string) (s shelf, err error) {
	ids := map[string]bool{}
	for _, id := range messageIDs {
		ids[identity.BareID(id)] = true
	}
	if s.ids = slices.Sorted(maps.Keys(ids)); len(ids) == 0 {
		return s, nil
	}
	if s.mails, err = readNamesakes(ctx, w.db, s.ids); err == nil {
		s.readings, err = readReadings(ctx, w.db, s.ids)
	}
	return s, err
}

// write stores the readings, and leaves their mails to be derived again.
func (s shelf) write(ctx context.Context, conn *sql.Conn) error {
	if len(s.ids) == 0 {
		return nil
	}
	keys := []uint64{}
	for _, among := range s.mails {
		keys = append(keys, among.keys()...)
	}
	if err := writeReadings(ctx, conn, s.ids, s.readings, s.mails); err != nil {
		return err
	}
	return exec(ctx, conn, "unsettle", keys)
}

// change runs a transaction, and derives again what that unsettled.
func (w *Warehouse) change(ctx context.Context, work func(*sql.Conn) error) error {
	if err := w.inTransaction(ctx, work); err != nil {
		return err
	}
	return w.settle(context.WithoutCancel(ctx)) // it is short, and until it ends the rows are not those of the change
}

// A readingFile is an exported reading on its way into the warehouse.
type readingFile struct {
	name string
	storedReading
}

// IsReading reports whether a file is an exported reading of a model's, and no correction.
func (f CorrectionFile) IsReading() bool {
	var head struct {
		Answer *string `toml:"answer"`
	}
	return f.For == "" && toml.Unmarshal([]byte(f.Text), &head) == nil && head.Answer != nil
}

func decodeReading(text string) (r storedReading, _ error) {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&r)
	var unknown *toml.StrictMissingError
	if errors.As(err, &unknown) {
		return r, fmt.Errorf("a model's reading has no key %q", strings.Join(unknown.Errors[0].Key(), "."))
	} else if err != nil {
		return r, err
	}
	// Git may change a file's line ends.
	r.Answer, r.Date = strings.ReplaceAll(r.Answer, "\r\n", "\n"), r.Date.UTC().Truncate(time.Second)
	r.ID = identity.BareID(r.ID)
	switch _, err := tie.Parse(r.MadeOn); {
	case r.ID == "" || r.MadeOn == "" || r.Date.IsZero():
		return r, errors.New("a model's reading needs message_id, read_at and made_on, as an export has them")
	case err != nil:
		return r, fmt.Errorf("made_on: %w", err)
	case r.ReadBy != parser.ByModel:
		return r, fmt.Errorf("read_by must be %q in a file with an answer", parser.ByModel)
	case len(r.Answer) > notation.LongestAnswer:
		return r, fmt.Errorf("its answer is over the limit of %d kB", notation.LongestAnswer>>10)
	}
	return r, nil
}

// importReadings puts exported readings on a shelf, each in place of an older one of its text.
func (w *Warehouse) importReadings(ctx context.Context, force bool, given []CorrectionFile) (shelf, []Conflict, error) {
	var files []readingFile
	var ids []string
	for _, f := range given {
		r, err := decodeReading(f.Text)
		if err != nil {
			return shelf{}, nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		files, ids = append(files, readingFile{f.Name, r}), append(ids, r.ID)
	}
	s, err := w.readShelf(ctx, ids)
	if err != nil {
		return s, nil, err
	}
	slices.SortStableFunc(files, func(a, b readingFile) int { return a.Date.Compare(b.Date) })
	var conflicts []Conflict
	for _, f := range files {
		if err := f.check(s.mails[f.ID]); err != nil {
			return s, nil, fmt.Errorf("%s: %w", f.name, err)
		}
		if i := slices.IndexFunc(s.readings[f.ID], f.rivals); i >= 0 {
			old := s.readings[f.ID][i]
			kept := f.Date.Before(old.Date) && !force
			if f.Answer != old.Answer {
				conflicts = append(conflicts, Conflict{File: f.name, MessageID: f.ID, Stored: old.Date, Kept: kept, Reading: true})
			}
			if kept {
				continue
			}
		}
		s.readings[f.ID] = s.readings[f.ID].with(f.storedReading)
	}
	return s, conflicts, nil
}

// check refuses an answer that does not fit the very text that it was made on, if that is loaded.
func (f readingFile) check(among namesakes) error {
	madeOn, err := tie.Parse(f.MadeOn)
	if m := among.nearest(madeOn); err == nil && m != nil && madeOn.Carry(checked.Text(m.Message)).Unmoved() {
		_, err = readByModel(m.Message, f.Answer)
	}
	return err
}
