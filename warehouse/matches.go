package warehouse

import (
	"context"
	"database/sql"
	"regexp"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/mail/words"
	"github.com/hearsay/hearsay/internal/text/mask"
)

// A Match is a mail that a search found. Its ParentID is not set.
type Match struct {
	Header
	Commit     string // that it is, or that cites its thread
	RevertedBy string // the commit that undid that one
	ClaimID    string // if the search was for that; the excerpt is then the claim
	// Before, Found and After are an excerpt of the author's own text, on one line and with addresses masked.
	// Found is empty where only the subject or the author's name has the words.
	Before, Found, After string
}

// Matches returns the mails that pass a filter, the newest first. If it has words, mail with results comes before the rest.
func (w *Warehouse) Matches(ctx context.Context, f MailFilter) ([]Match, error) {
	var matches []Match
	var keys []uint64
	var sent []time.Time
	q, place := words.Parse(f.Words), map[uint64]int{}
	err := w.search(ctx, f, func(m storedMail, claim namedClaim) {
		match := Match{Header: Header{ID: m.ID, ThreadID: m.ID, Author: m.Author, Subject: m.Subject, Sent: m.Sent}}
		if match.ClaimID = claim.id; claim.id != "" {
			match.Found = mask.Text(claim.text)
		} else {
			match.Before, match.Found, match.After = excerpt(q, m.Body)
		}
		if m.Commit != nil {
			match.Commit = m.Commit.Hash
		}
		place[m.Key] = len(matches)
		matches, keys, sent = append(matches, match), append(keys, m.Key), append(sent, m.Sent)
	})
	if err != nil || matches == nil {
		return nil, err
	}
	return matches, each(ctx, w.db, "facts of matches", func(rows *sql.Rows) error {
		var key uint64
		var thread, commit, revertedBy string
		var results int
		if err := rows.Scan(&key, &thread, &results, &commit, &revertedBy); err != nil {
			return err
		}
		m := &matches[place[key]]
		m.ThreadID, m.Results, m.Commit, m.RevertedBy = thread, results, commit, revertedBy
		return nil
	}, keys, sent)
}

var spaces = regexp.MustCompile(`\s+`)

func excerpt(q words.Query, body string) (before, found, after string) {
	const reach, longestAddress = 90, 300
	start, end, ok := q.Find(body)
	if !ok {
		start = words.Opening(body)
		end = start
	}
	from, to := words.Passage(body, start)
	// More is masked than is shown, so that no part of an address is left.
	wide := max(from, start-reach-longestAddress)
	text := mask.Text(body[wide:min(to, end+reach+longestAddress)])
	start, end = start-wide, end-wide
	before, after = text[max(0, start-reach):start], text[end:min(len(text), end+reach)]
	if i := strings.IndexAny(before, " \n"); i >= 0 && start > reach {
		before = "..." + before[i:]
	}
	if i := strings.LastIndexAny(after, " \n"); i >= 0 && len(text) > end+reach {
		after = after[:i] + " ..."
	}
	oneLine := func(text string) string { return spaces.ReplaceAllString(strings.ToValidUTF8(text, ""), " ") }
	return strings.TrimLeft(oneLine(before), " "), oneLine(text[start:end]), strings.TrimRight(oneLine(after), " ")
}
