package warehouse

import (
	"cmp"
	"context"
	"database/sql"
	"io"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/pipeline"
	"github.com/hearsay/hearsay/internal/mail/tie"
	"github.com/hearsay/hearsay/internal/mail/words"
)

// IngestOptions say what else Ingest reads, and whom it tells.
type IngestOptions struct {
	// Commits are git repositories, whose current branch's commit messages are loaded too.
	Commits []string
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Problem, if set, is called for each input that could not be read whole.
	Problem func(*ingest.Problem)
	// Progress, if set, is called now and then.
	Progress func(Progress)
}

// Progress is how far an ingest has come.
type Progress struct {
	Bytes, TotalBytes int64 // TotalBytes is 0 if it is not known
	Messages          int
}

// A Summary is what an ingest did.
type Summary struct {
	Messages, New  int
	UnchangedFiles int
	Problems       int
	// Enclosed is how many more Messages there are for taking apart digests and attached mail.
	Enclosed int
	// Skipped is how many of the Problems cost a whole mail or file. With the others, the mail is among the Messages.
	Skipped int
	// Clashes is how many more mails than before have the Message-ID of a different one. They are among the New.
	Clashes int
	// Commits is how many of the Messages are those of commits.
	Commits int
	// Dropped is how many commits were taken out because their history was rewritten.
	Dropped int
	// Forgotten is how many mails of a followed source were left out, since [Warehouse.Forget] has taken them out.
	Forgotten int
	// Unreadable is how many of the given paths yielded no mail at all.
	Unreadable int
}

// Ingest loads the mail at the paths. Loading the same mail again adds nothing, and
// after any failure the same call finishes the job.
func (w *Warehouse) Ingest(ctx context.Context, paths []string, o IngestOptions) (Summary, error) {
	all, unreadable := pipeline.FindExcept(paths, o.Commits, heldFiles())
	if err := w.wantWhole(ctx, all); err != nil {
		return Summary{}, err
	}
	s, err := w.load(ctx, all, intake{}, o)
	if err == nil {
		s.Unreadable = unreadable()
	}
	return s, err
}

func (w *Warehouse) load(ctx context.Context, all []*pipeline.Input, only intake, o IngestOptions) (Summary, error) {
	var s Summary
	l := w.newLoader(ctx)
	inputs, err := w.changed(ctx, all)
	if err != nil {
		return s, err
	}
	if s.Dropped, err = w.rewind(ctx, inputs); err != nil {
		return s, err
	}
	s.UnchangedFiles = len(all) - len(inputs)
	progress := Progress{TotalBytes: pipeline.Size(inputs)}
	options := pipeline.Options{Stdin: o.Stdin, Stored: l.stock.covers, Words: true}
	options.Unwanted = func(m *ingest.Message, id identity.Identity) bool { return only.excludes(m) && !l.stock.covers(id) }
	err = pipeline.Read(ctx, inputs, options, func(e pipeline.Event) error {
		if e.LeftOut != nil && only.forgotten[e.LeftOut.ID] {
			s.Forgotten++
		}
		if err := l.take(e, &s); err != nil {
			return err
		}
		if e.Problem != nil && o.Problem != nil {
			o.Problem(e.Problem)
		}
		if o.Progress != nil && e.Bytes > progress.Bytes {
			progress.Bytes, progress.Messages = e.Bytes, s.Messages
			o.Progress(progress)
		}
		if l.batch.size >= batchBytes {
			return l.flush(ctx)
		}
		return nil
	})
	if err == nil || ctx.Err() != nil {
		err = cmp.Or(l.flush(ctx), err)
	}
	if err = cmp.Or(l.wait(), err); err != nil {
		return s, err
	}
	before, err := w.census(ctx)
	if err == nil {
		err = w.settle(ctx)
	}
	if err != nil {
		return s, err
	}
	after, err := w.census(ctx)
	s.Clashes = max(0, after.aliases-before.aliases)
	s.New = max(0, s.New-(before.mails-after.mails)) // a cut copy and the whole are one mail
	return s, err
}

// A census counts the mails, and those that had to give up their Message-ID.
type census struct{ mails, aliases int }

func (w *Warehouse) census(ctx context.Context) (c census, err error) {
	err = w.db.QueryRowContext(ctx, statement("census")).Scan(&c.mails, &c.aliases)
	return c, err
}

// changed returns the inputs that are not as they were when they were last loaded whole.
func (w *Warehouse) changed(ctx context.Context, inputs []*pipeline.Input) ([]*pipeline.Input, error) {
	paths, stamps := make([]string, len(inputs)), map[string]string{}
	for i, in := range inputs {
		paths[i] = validText(in.Key)
	}
	err := each(ctx, w.db, "known files", func(rows *sql.Rows) error {
		var path, stamp string
		err := rows.Scan(&path, &stamp)
		stamps[path] = stamp
		return err
	}, paths)
	for i, in := range inputs {
		in.Loaded = stamps[paths[i]]
	}
	same := func(in *pipeline.Input) bool { return in.Stamp != "" && in.Stamp == in.Loaded }
	return slices.DeleteFunc(slices.Clone(inputs), same), err
}

// addedInput is the origin of mail that came by [Warehouse.Add].
const addedInput = "added"

// Add loads messages that are decoded already.
// Where an older, different mail has a message's ID too, that is changed to the one that the message is stored under.
// A message also gets its stored correction and reading.
func (w *Warehouse) Add(ctx context.Context, messages ...*ingest.Message) error {
	l := w.newLoader(ctx)
	ids := make([]identity.Identity, len(messages))
	for i, m := range messages {
		mail, _ := checked.Check(m) // a mail that cannot be parsed is still kept
		ids[i] = identity.Of(m)
		if _, err := l.add(addedInput, ids[i], mail, words.Of(m)); err != nil {
			return err
		}
	}
	if err := cmp.Or(l.flush(ctx), l.wait()); err != nil {
		return err
	}
	if err := w.settle(ctx); err != nil {
		return err
	}
	var names []string
	for _, m := range messages {
		names = append(names, identity.BareID(m.ID))
	}
	if len(names) == 0 {
		return nil
	}
	mails, err := readNamesakes(ctx, w.db, names)
	if err != nil {
		return err
	}
	for i, m := range messages {
		id := names[i]
		c, _ := l.met.get(ids[i].Text)
		kept, _ := c.covering(ids[i])
		stored := mails[id].first(func(s storedMail) bool { return s.Key == kept.key })
		if stored == nil { // a longer copy is kept
			stored = mails[id].nearest(tie.Of(m))
		}
		if stored != nil {
			m.ID, m.Correction = stored.ID, stored.Correction
			if stored.Reading != "" { // its lines are those of the stored copy
				m.Reading, _ = storedReading{MadeOn: tie.Of(stored.Message).String(), Answer: stored.Reading}.carriedTo(m) // or else the parser's stands
			}
		}
	}
	return nil
}

func (l *loader) take(e pipeline.Event, s *Summary) error {
	b, file := l.batch, validText(e.Input.Key)
	switch {
	case e.Begins:
		b.begun = append(b.begun, file)
	case e.LeftOut != nil:
		b.partial = slices.Compact(append(b.partial, file))
	case e.Mail != nil:
		if s.Messages++; e.Enclosed {
			s.Enclosed++
		}
		if e.Mail.Commit != nil {
			s.Commits++
		}
		isNew, err := l.add(file, e.Identity, e.Mail, e.Words)
		if isNew {
			s.New++
		}
		return err
	case e.Problem != nil:
		if s.Problems++; e.Kept == "" {
			s.Skipped++
		}
		if !e.Input.Missing {
			b.problems = append(b.problems, fileProblem{file, e.Problem, e.Kept})
		}
	case e.Stamp != "":
		b.files = append(b.files, [2]string{file, e.Stamp})
	}
	return nil
}

// validText makes a file's name fit for DuckDB, which takes only UTF-8.
func validText(s string) string { return strings.ToValidUTF8(s, "\ufffd") }

// Totals counts the rows of the main views.
type Totals struct{ Messages, Results, Comparisons, Claims, Findings, Problems int }

// Totals returns how much the warehouse holds.
func (w *Warehouse) Totals(ctx context.Context) (Totals, error) {
	var t Totals
	err := w.db.QueryRowContext(ctx, statement("totals")).Scan(&t.Messages, &t.Results, &t.Comparisons, &t.Claims, &t.Findings, &t.Problems)
	return t, err
}
