package warehouse

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/trailer"
	"github.com/hearsay/hearsay/warehouse/internal/threads"
)

// trailers writes what a commit's message says of mail and of other commits.
func (a *appenders) trailers(key uint64, m *ingest.Message) {
	ids, _ := trailer.Discussions(m.Body)
	for _, id := range ids {
		a.row("citations", key, validText(id), threads.Link(id))
	}
	if trailer.MayRevert(m.Body) {
		a.row("reverts", key, "")
	}
}

// linkReverts works out anew what each revert undoes, since any commit that comes or goes may change that.
func linkReverts(ctx context.Context, conn *sql.Conn) error {
	keys, err := queryKeys(ctx, conn, "commits that may revert")
	if err != nil || len(keys) == 0 {
		return err
	}
	reverts, err := scanBodies(ctx, conn, "mails in order", keys)
	if err != nil {
		return err
	}
	said := map[uint64]trailer.Revert{}
	for _, m := range reverts {
		said[m.Key] = trailer.Reverts(m.Body)
	}
	var commits []trailer.Commit
	err = each(ctx, conn, "titles of commits", func(rows *sql.Rows) error {
		var key uint64
		var c trailer.Commit
		var committed sql.NullTime
		err := rows.Scan(&key, &c.Hash, &c.Subject, &committed)
		c.Committed, c.Reverts = committed.Time, said[key]
		commits = append(commits, c)
		return err
	})
	if err != nil {
		return err
	}
	if err := exec(ctx, conn, "drop reverts"); err != nil {
		return err
	}
	undone := trailer.Undone(commits)
	return appendTo(conn, func(a *appenders) {
		for _, m := range reverts {
			a.row("reverts", m.Key, "")
			for _, hash := range undone[m.Commit.Hash] {
				a.row("reverts", m.Key, hash)
			}
		}
	})
}

// RevertedBy returns the hash of the commit that undid the one whose message this is, or "".
func (w *Warehouse) RevertedBy(ctx context.Context, m *ingest.Message) (hash string, err error) {
	if m.Commit != nil {
		err = w.db.QueryRowContext(ctx, statement("reverted by"), m.Commit.Hash).Scan(&hash)
	}
	return hash, err
}

// linkCommits notes which mail has, or refers to, a Message-ID that a commit cites. Either may have come first.
func linkCommits(ctx context.Context, conn *sql.Conn) error {
	var some, fresh bool
	if err := conn.QueryRowContext(ctx, statement("has citations")).Scan(&some, &fresh); err != nil || !some {
		return err
	}
	if err := exec(ctx, conn, "link new mail"); err != nil || !fresh {
		return err
	}
	return exec(ctx, conn, "link new commits")
}

// addCommits tells the messages of commits which those are.
func addCommits(ctx context.Context, q querier, mails []storedMail) error {
	named := slices.DeleteFunc(slices.Clone(mails), func(m storedMail) bool { return !strings.HasSuffix(m.sentID, ingest.CommitSuffix) })
	if len(named) == 0 {
		return nil
	}
	commits := map[uint64]*ingest.Commit{}
	err := each(ctx, q, "commits of", func(rows *sql.Rows) error {
		var key uint64
		var c ingest.Commit
		err := rows.Scan(&key, &c.Hash, &c.Parent, &c.Repository)
		commits[key] = &c
		return err
	}, keysOf(named))
	for _, m := range named {
		m.Commit = commits[m.Key]
	}
	return err
}

// A Citation is a commit, and a thread that it cites.
type Citation struct {
	Commit, MessageID, Title string
	Committed                time.Time
	RevertedBy               string // a hash
	ThreadID, Subject        string
}

// Citations returns, oldest first, the commits that cite a mail's thread or, for a commit's message, the threads that it cites.
func (w *Warehouse) Citations(ctx context.Context, messageID string) (all []Citation, err error) {
	err = each(ctx, w.db, "citations of", func(rows *sql.Rows) error {
		var c Citation
		var committed sql.NullTime
		err := rows.Scan(&c.Commit, &c.MessageID, &c.Title, &committed, &c.RevertedBy, &c.ThreadID, &c.Subject)
		c.Committed = committed.Time
		all = append(all, c)
		return err
	}, messageID)
	return all, err
}

// CommitTotals counts the commits, those that cite mail, and those that cite a thread in the warehouse.
type CommitTotals struct{ Commits, Citing, Linked int }

// CommitTotals returns how many commits the warehouse holds.
func (w *Warehouse) CommitTotals(ctx context.Context) (CommitTotals, error) {
	var t CommitTotals
	err := w.db.QueryRowContext(ctx, statement("commit totals")).Scan(&t.Commits, &t.Citing, &t.Linked)
	return t, err
}
