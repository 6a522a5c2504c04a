package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

const (
	// A load has a fixed cost, and keeps all readers out while it lasts.
	batchMonths, batchBytes = 24, 128 << 20
	// tries is how often one run asks for a month.
	tries = 4
	// mostFailures is how many months in a row may fail before the site counts as down.
	mostFailures = 5
)

// A listUpdate is the work on one list in one run.
type listUpdate struct {
	*Run
	target Target
	site   *site
	result Result

	exists       bool // the site has answered for one of its months
	asked, total int
	batch        []warehouse.Month
	batchSize    int64
	// Of the last months asked for, how many in a row failed, and how many may be empty.
	failing, silent int
	firstFailure    error
	unsaved         error // why the login could not be kept
}

func (r *Run) updateList(ctx context.Context, t Target) (Result, error) {
	defer r.Status("")
	u := &listUpdate{Run: r, target: t}
	failure := u.fetchAll(ctx)
	if ctx.Err() != nil {
		return u.result, ctx.Err()
	}
	if t.isNew && !u.exists {
		return u.result, cmp.Or(u.firstFailure, failure)
	}
	if failure == nil && u.firstFailure != nil {
		failure = fmt.Errorf("%s failed, and will be tried next time; %w", phrase.Count(u.result.Failed, "month"), u.firstFailure)
	}
	failure = cmp.Or(failure, u.unsaved)
	err := r.with(ctx, true, func(w *warehouse.Warehouse) error {
		err := u.load(ctx, w)
		failure = cmp.Or(failure, err)
		return r.note(ctx, w, t, failure)
	})
	return u.result, cmp.Or(failure, err)
}

// fetchAll returns an error if it had to stop.
func (u *listUpdate) fetchAll(ctx context.Context) (err error) {
	if u.site, err = u.siteOf(u.target); err != nil {
		return err
	}
	var known []warehouse.Month
	err = u.with(ctx, false, func(w *warehouse.Warehouse) (err error) {
		known, err = w.Months(ctx, u.target.Name)
		return err
	})
	if err != nil && !errors.Is(err, warehouse.ErrMissing) {
		return err
	}
	months, gaps := due(known, u.target.Since, u.Now(), u.target.named)
	u.exists, u.total = len(known) > 0, len(months)+len(gaps)
	for _, m := range months {
		n := tries
		if u.silent >= 2 && !m.HasMail { // the list had not begun, most likely
			n = 1
		}
		if err := u.fetch(ctx, m, n); err != nil {
			return err
		}
	}
	for _, g := range gaps {
		if err := u.probe(ctx, g); err != nil {
			return err
		}
	}
	if len(known) == 0 && u.result.Fetched == 0 && u.result.MaybeEmpty > fewMonths {
		return errors.New("the server answered 500 for every month; it is broken, or the list has no mail of that time")
	}
	return nil
}

// probe tries one month of a gap. If that comes, the gap was an outage, and it goes on until a few in a row do not.
func (u *listUpdate) probe(ctx context.Context, g gap) error {
	left := 1
	for i := 0; i < len(g) && left > 0; i++ {
		before := u.result.Fetched
		if err := u.fetch(ctx, g[i], 1); err != nil {
			return err
		}
		if left--; u.result.Fetched > before {
			left = fewMonths
		}
	}
	return nil
}

// fetch adds the answer for a month to the batch. It returns an error only if no other month is to be asked for.
func (u *listUpdate) fetch(ctx context.Context, m warehouse.Month, tries int) error {
	u.asked++
	u.total = max(u.total, u.asked)
	u.status(m, 0)
	got, err := u.download(ctx, m, tries)
	if err != nil && (ctx.Err() != nil || u.stopsAll(err)) {
		return err
	}
	if m.Asked, m.Problem = got.asked, ""; err != nil {
		m.Failures, m.Problem = m.Failures+1, err.Error()
	}
	switch {
	case err == nil:
		m.Status, m.Failures = warehouse.MonthFetched, 0
		if got.size > 0 {
			m.HasMail, m.File = true, got.file
		}
		u.result.Fetched, u.failing, u.silent = u.result.Fetched+1, 0, 0
	case errors.Is(err, ingest.ErrMaybeEmpty) && !m.HasMail:
		if m.Status = warehouse.MonthMaybeEmpty; !isFinal(m) { // it is due in any case, and its mail may be yet to come
			m.Failures = 0
		}
		u.result.MaybeEmpty, u.failing, u.silent = u.result.MaybeEmpty+1, 0, u.silent+1
	default:
		m.Status = warehouse.MonthFailed
		u.firstFailure = cmp.Or(u.firstFailure, fmt.Errorf("%s: %w", m.Start.Format("2006-01"), err))
		u.result.Failed, u.failing = u.result.Failed+1, u.failing+1
	}
	u.batch, u.batchSize = append(u.batch, m), u.batchSize+got.size
	if u.failing >= mostFailures {
		return fmt.Errorf("%d months in a row failed, so the rest wait until next time; %w", u.failing, err)
	} else if u.failing > 0 {
		return nil
	}
	if u.exists = true; u.unsaved == nil {
		u.unsaved = u.site.keepLogin(err == nil)
	}
	// A new source is remembered at once, so that a bare follow can finish the job.
	if u.target.followed && len(u.batch) < batchMonths && u.batchSize < batchBytes {
		return nil
	}
	return u.with(ctx, true, func(w *warehouse.Warehouse) error { return u.load(ctx, w) })
}

// stopsAll reports whether an error would be the same for every month.
func (u *listUpdate) stopsAll(err error) bool {
	isDisk := errors.As(err, new(*fs.PathError))
	return isDisk || errors.Is(err, ingest.ErrRefused) || errors.Is(err, ingest.ErrNoList) && !u.exists
}

func (u *listUpdate) download(ctx context.Context, m warehouse.Month, tries int) (download, error) {
	address := ingest.MonthAddress(u.target.Name, m.Start)
	if left, ok := u.spool.find(address); ok && isFinal(warehouse.Month{Start: m.Start, Asked: left.asked}) {
		return left, nil
	}
	return u.spool.save(address, u.Now(), func(w io.Writer) (int64, error) {
		return u.site.archive.Download(ctx, address, tries, &meter{Writer: w, tell: func(mb int64) { u.status(m, mb) }})
	})
}

// load stores the batch.
func (u *listUpdate) load(ctx context.Context, w *warehouse.Warehouse) error {
	if !u.target.followed {
		if err := w.Follow(ctx, u.target.Source); err != nil {
			return err
		}
		u.target.followed = true
	}
	if len(u.batch) == 0 {
		return nil
	}
	u.Status(fmt.Sprintf("%s: loading %s", u.progress(), phrase.Count(len(u.batch), "month")))
	batch := u.batch
	u.batch, u.batchSize = nil, 0
	s, err := w.LoadSource(ctx, u.target.Name, batch, warehouse.IngestOptions{})
	if u.result.add(s); err != nil {
		return err
	}
	for _, m := range batch {
		u.spool.remove(ingest.MonthAddress(u.target.Name, m.Start))
	}
	if s.Unreadable > 0 {
		return fmt.Errorf("no mail could be read from %s", phrase.Count(s.Unreadable, "month"))
	}
	return nil
}

func (u *listUpdate) progress() string {
	return fmt.Sprintf("%s, month %d of %d", path.Base(u.target.Name), u.asked, u.total)
}

func (u *listUpdate) status(m warehouse.Month, mb int64) {
	text := u.progress() + ": " + m.Start.Format("2006-01")
	if mb > 0 {
		text += fmt.Sprintf(", %d MB", mb)
	}
	u.Status(text)
}

// A meter tells of every ten megabytes that pass.
type meter struct {
	io.Writer
	size int64
	tell func(mb int64)
}

func (m *meter) Write(p []byte) (int, error) {
	const step = 10 << 20
	before := m.size
	if m.size += int64(len(p)); m.size/step > before/step {
		m.tell(m.size >> 20)
	}
	return m.Writer.Write(p)
}
