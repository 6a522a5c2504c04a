package warehouse

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/mail/words"
)

// A ClaimFilter selects claims. A zero field selects all.
type ClaimFilter struct {
	Verdicts, Evidence []string
	Grounds, Causes    []string
	ReadBy             []string // parser, model or person
	Senses             []string // gain, loss or none
	Tool               string
	// Author has words that must all be in the author's name, and Search those for the claim, its subject or that name.
	// They may be parts of words, in any order, case and accents. Words in double quotes are a phrase.
	Author, Search string
	MessageID      string
	ThreadID       string
	Year           int
	// MinSpeedup and MaxSpeedup bound the claimed speedup, and leave out the claims that have none.
	MinSpeedup, MaxSpeedup float64
	// Since and Until select what was sent at or after the one, and before the other.
	Since, Until time.Time
	// Committed selects the claims that have a commit, or those that have none.
	Committed *bool
	// Replayable selects the claims whose plans lack nothing.
	Replayable bool
	// Order is newest (the default), oldest, claimed or measured (the largest change first), author or verdict.
	Order         string
	Offset, Limit int
}

// A Claim is a row of the claims view.
type Claim struct {
	ID, MessageID             string
	Sent                      time.Time
	Author, Subject, Text     string
	Phrase                    string // the words of Text that make the claim
	Verdict, Evidence, Reason string
	Ground, Cause             string // one of them is set, unless the row is from the first parser
	Tool                      string
	Quoted                    bool
	Commit                    string  // that makes it, or cites its thread
	RevertedBy                string  // the commit that undid that one
	Corrected                 bool    // a correction bears on it
	ReadBy                    string  // who read its mail: parser, model or person
	Confidence                float64 // 0 means none
	Sense                     string  // gain, loss or none; empty if it is not known
	// ClaimedSpeedup and MeasuredSpeedup are above 1 for a gain. 0 means none.
	ClaimedSpeedup, MeasuredSpeedup float64
}

// Claims returns the claims that pass a filter, and how many do before its offset and limit.
func (w *Warehouse) Claims(ctx context.Context, f ClaimFilter) (claims []Claim, total int, err error) {
	if f.Limit <= 0 {
		f.Limit = 1 << 40
	}
	err = each(ctx, w.db, "list claims", func(rows *sql.Rows) error {
		var c Claim
		var sent sql.NullTime
		err := rows.Scan(&c.ID, &c.MessageID, &sent, &c.Author, &c.Subject, &c.Text, &c.Phrase, &c.Verdict, &c.Evidence, &c.Reason,
			&c.Ground, &c.Cause, &c.Tool, &c.Quoted, &c.Commit, &c.RevertedBy, &c.Corrected, &c.ReadBy, &c.Confidence,
			&c.Sense, &c.ClaimedSpeedup, &c.MeasuredSpeedup, &total)
		c.Sent = sent.Time
		claims = append(claims, c)
		return err
	}, sql.Named("verdicts", append([]string{}, f.Verdicts...)), sql.Named("evidence", append([]string{}, f.Evidence...)),
		sql.Named("grounds", append([]string{}, f.Grounds...)), sql.Named("causes", append([]string{}, f.Causes...)), sql.Named("tool", f.Tool), sql.Named("year", f.Year),
		sql.Named("author", termLines(f.Author)), sql.Named("search", termLines(f.Search)), sql.Named("message", f.MessageID), sql.Named("thread", f.ThreadID),
		sql.Named("committed", deref(f.Committed)), sql.Named("since", orNull(f.Since)), sql.Named("until", orNull(f.Until)),
		sql.Named("senses", append([]string{}, f.Senses...)), sql.Named("min_speedup", f.MinSpeedup), sql.Named("max_speedup", f.MaxSpeedup),
		sql.Named("readers", append([]string{}, f.ReadBy...)), sql.Named("replayable", f.Replayable), sql.Named("order", f.Order), sql.Named("offset", max(0, f.Offset)), sql.Named("limit", f.Limit))
	return claims, total, err
}

func termLines(typed string) string { return strings.Join(words.Terms(typed), "\n") }
