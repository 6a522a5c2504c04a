package warehouse

import (
	"context"
	"database/sql"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/words"
	"github.com/hearsay/hearsay/warehouse/internal/concordance"
)

// A MailFilter selects mail. A zero field selects all.
type MailFilter struct {
	// Words must all be in the mail, and so must each phrase that they have in double quotes. They count as whole words,
	// without regard to case or accents, in the subject, the author's name and the body, less its quotations and patches.
	// A Message-ID, or the start of a commit's hash or a claim's id, finds its own mail before those that mention it.
	Words string
	// Since and Until select what was sent at or after the one, and before the other.
	Since, Until time.Time
	// Committed selects commits and the threads that they cite, or else the other mail.
	Committed     *bool
	Offset, Limit int
}

// Search returns the mails of [Warehouse.Matches] for some words, without their attachments.
func (w *Warehouse) Search(ctx context.Context, text string, offset, limit int) (found []*ingest.Message, err error) {
	if limit > 0 {
		err = w.search(ctx, MailFilter{Words: text, Offset: offset, Limit: limit}, func(m storedMail, _ namedClaim) { found = append(found, m.Message) })
	}
	return found, err
}

// search calls found with each mail that passes a filter, in the order of the answer.
func (w *Warehouse) search(ctx context.Context, f MailFilter, found func(storedMail, namedClaim)) error {
	const most, atOnce = math.MaxInt32, 2000
	offset, limit := min(max(f.Offset, 0), most), min(f.Limit, most)
	if limit <= 0 {
		limit = most
	}
	q := words.Parse(f.Words)
	if len(q) == 0 && strings.TrimSpace(f.Words) != "" {
		return nil
	}
	first, named, err := w.withID(ctx, f)
	if err != nil {
		return err
	}
	isNamed := func(key uint64) bool { return slices.Contains(first, key) }
	// The few that only seem to match are dropped later, so some more than are wanted must be ranked.
	keys, err := w.ranked(ctx, q, f, 2*(offset+limit)+100)
	keys = slices.Concat(first, slices.DeleteFunc(keys, isNamed))
	for keys = keys[min(offset, len(keys)):]; err == nil && limit > 0 && len(keys) > 0; {
		wanted := keys[:min(len(keys), limit, atOnce)]
		keys = keys[len(wanted):]
		var mails []storedMail
		mails, err = scanBodies(ctx, w.db, "mails in order", wanted)
		slices.SortFunc(mails, func(a, b storedMail) int { return slices.Index(wanted, a.Key) - slices.Index(wanted, b.Key) })
		for _, m := range mails {
			if isNamed(m.Key) || q.Matches(m.Message) {
				found(m, named[m.Key])
				limit--
			}
		}
	}
	return err
}

// narrow returns a statement with the filter's conditions on dates and commits, and all of its arguments.
func (f MailFilter) narrow(name string, args ...any) (string, []any) {
	args = append(args, sql.Named("since", orNull(f.Since)), sql.Named("until", orNull(f.Until)))
	committed := "" // its join is made only if it is asked for
	if f.Committed != nil {
		committed, args = "\n"+statement("is committed"), append(args, sql.Named("committed", *f.Committed))
	}
	return strings.Replace(statement(name), "{committed}", committed, 1), args
}

var (
	// pastedID is an id alone, in a header, or at the end of an archive's link.
	pastedID = regexp.MustCompile(`(?i)^[\s"]*(?:message-id:\s*|commit\s+|claim\s+)?(https?://\S+/(?:m|r|all|flat|message-id|commit)/)?<?([^\s<>"]+?)/?>?[\s"]*$`)
	// A word of letters alone is not looked up, to keep the usual search quick.
	plainWord = regexp.MustCompile(`^\pL+$`)
	hashStart = regexp.MustCompile(`^[0-9a-fA-F]{7,}$`)
)

// A namedClaim is the claim whose id was searched for, if one was.
type namedClaim struct{ id, text string }

// withID returns the mails whose id a filter's words are.
func (w *Warehouse) withID(ctx context.Context, f MailFilter) (keys []uint64, claims map[uint64]namedClaim, _ error) {
	m := pastedID.FindStringSubmatch(f.Words)
	if m == nil {
		return nil, nil, nil
	}
	id, hash := m[2], ""
	if unescaped, err := url.PathUnescape(id); err == nil && m[1] != "" {
		id = unescaped
	}
	if hashStart.MatchString(id) {
		hash = strings.ToLower(id)
	} else if plainWord.MatchString(id) {
		return nil, nil, nil
	}
	claims = map[uint64]namedClaim{}
	query, args := f.narrow("named mails", sql.Named("id", id), sql.Named("hash", orNull(hash)))
	err := eachOf(ctx, w.db, query, func(rows *sql.Rows) error {
		var key uint64
		var c namedClaim
		err := rows.Scan(&key, &c.id, &c.text)
		keys, claims[key] = append(keys, key), c
		return err
	}, args...)
	return keys, claims, err
}

// ranked returns the keys of the mails that pass a filter as far as the index tells, in the order of a search's answer.
func (w *Warehouse) ranked(ctx context.Context, q words.Query, f MailFilter, limit int) ([]uint64, error) {
	texts, err := w.indexed(ctx, q)
	if err != nil || len(texts) == 0 && len(q) > 0 {
		return nil, err
	}
	matching := make(sieve, sieveBits/8)
	for text := range texts {
		matching.add(text)
	}
	query, args := f.narrow("ranked mails", sql.Named("all", len(q) == 0), sql.Named("sieve", []byte(matching)), sql.Named("limit", limit))
	var ranked []uint64
	err = eachOf(ctx, w.db, query, func(rows *sql.Rows) error {
		var key, text uint64
		if err := rows.Scan(&key, &text); err != nil || !texts[text] && len(q) > 0 {
			return err
		}
		ranked = append(ranked, key)
		return nil
	}, args...)
	return ranked, err
}

// indexed returns the texts that the index has for a query.
func (w *Warehouse) indexed(ctx context.Context, q words.Query) (map[uint64]bool, error) {
	if len(q) == 0 {
		return nil, nil
	}
	texts := map[uint64]bool{}
	var pages concordance.Pages
	return texts, each(ctx, w.db, "index pages", func(rows *sql.Rows) error {
		var n int
		var page []byte
		err := rows.Scan(&n, &page)
		if pages[n] = page; n == concordance.Contents { // a batch's last
			for _, text := range pages.Search(q) {
				texts[text] = true
			}
			pages = concordance.Pages{}
		}
		return err
	}, concordance.Needed(q))
}

// index writes the words of some mails. It names each by its text, which unlike its key a reparse never changes.
func (a *appenders) index(mails []keptMail) {
	count := 0
	for _, m := range mails {
		count += len(m.words)
	}
	b := concordance.NewBuilder(count)
	for _, m := range mails {
		b.Add(m.Text, m.words)
	}
	for n, page := range b.Pages {
		if len(page) > 0 {
			a.row("words", n, page)
		}
	}
}
