package warehouse

import (
	"context"
	"database/sql"
	"strings"
	"time"
)

// A Look marks how far someone has read the news. It counts loads, so no clock can make it skip or repeat mail.
type Look struct {
	Load int
	At   time.Time // zero if there was no look
}

// Looks says where the news starts and ends.
type Looks struct {
	Last   Look      // the stored one
	Now    Look      // the one to store once the present news is read
	Newest time.Time // when the newest mail was sent
}

// Looks returns the last look, and the next.
func (w *Warehouse) Looks(ctx context.Context) (Looks, error) {
	var l Looks
	var last, newest sql.NullTime
	err := w.db.QueryRowContext(ctx, statement("looks")).Scan(&l.Last.Load, &last, &l.Now.Load, &newest)
	l.Last.At, l.Now.At, l.Newest = last.Time, time.Now().UTC(), newest.Time
	return l, err
}

// SaveLook stores a look. An older one than the last changes nothing.
func (w *Warehouse) SaveLook(ctx context.Context, l Look) error {
	return w.inTransaction(ctx, func(conn *sql.Conn) error { return exec(ctx, conn, "save look", l.Load, l.At) })
}

// A NewsFilter selects the mail that meets any of its fields. A back-fill of old mail is selected only by its dates.
type NewsFilter struct {
	After        *Look
	ArrivedSince time.Time
	SentSince    time.Time
}

// News is what some mail has to tell.
type News struct {
	Items []NewsItem // the newest first
	// Mails counts all the selected mail, and Backfill the old mail that came with it and is left out.
	Mails, Backfill int
}

// A NewsItem is a mail or a commit that tells of speed in its own words.
type NewsItem struct {
	// Kind is slowdown, differs, gain, version, committed or reverted.
	Kind                    string
	MessageID               string
	ThreadID, ThreadSubject string // for a commit, of a thread that it cites
	Author, Subject, URL    string
	Sent, Arrived           time.Time
	Commit                  string   // its hash, if it is one
	Reverts                 []string // the hashes of the commits that it undoes
	Regression              string   // the finding, if its prose passes over one
	Claims                  int      // its own
	Claim                   *Claim   // the one that tells most, with its words, verdict and sizes
	Version                 *VersionChange
}

// A VersionChange is the result that a version of a patch changed most.
type VersionChange struct {
	Version          int
	Inherited        bool // the mail does not name the version, but answers it
	Baseline, Metric string
	Clients          int
	Speedup          float64
	// Earlier is the version before, and EarlierSpeedup its result. Both are 0 if that version is the baseline.
	Earlier        int
	EarlierSpeedup float64
}

// News returns the news in the mail that a filter selects.
func (w *Warehouse) News(ctx context.Context, f NewsFilter) (News, error) {
	var after *int
	if f.After != nil {
		after = &f.After.Load
	}
	args := []any{sql.Named("after", deref(after)), sql.Named("arrived", orNull(f.ArrivedSince)), sql.Named("sent", orNull(f.SentSince))}
	var n News
	arrivals := statement("arrivals") + "\n"
	if err := w.db.QueryRowContext(ctx, arrivals+statement("count arrivals"), args...).Scan(&n.Mails, &n.Backfill); err != nil || n.Mails == 0 {
		return n, err
	}
	err := eachOf(ctx, w.db, arrivals+statement("news"), func(rows *sql.Rows) error {
		item, err := scanNewsItem(rows)
		n.Items = append(n.Items, item)
		return err
	}, args...)
	return n, err
}

func scanNewsItem(rows *sql.Rows) (NewsItem, error) {
	var n NewsItem
	var c Claim
	var v VersionChange
	var sent, arrived sql.NullTime
	var reverts string
	err := rows.Scan(&n.Kind, &n.MessageID, &n.ThreadID, &n.ThreadSubject, &n.Author, &n.Subject, &n.URL, &sent, &arrived,
		&n.Commit, &reverts, &n.Regression, &n.Claims,
		&c.ID, &c.Text, &c.Phrase, &c.Verdict, &c.Evidence, &c.Reason, &c.Cause, &c.ReadBy, &c.Sense, &c.ClaimedSpeedup, &c.MeasuredSpeedup,
		&v.Version, &v.Inherited, &v.Baseline, &v.Metric, &v.Clients, &v.Speedup, &v.Earlier, &v.EarlierSpeedup)
	n.Sent, n.Arrived, n.Reverts = sent.Time, arrived.Time, strings.Fields(reverts)
	if c.ID != "" {
		n.Claim = &c
	}
	if v.Speedup != 0 {
		n.Version = &v
	}
	return n, err
}
