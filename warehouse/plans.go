package warehouse

import (
	"context"
	"database/sql"
	"path"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay"
)

// showsWorkload reports whether a mail has anything that a replay could run. It spares most mail the planner.
func showsWorkload(m *checked.Mail) bool {
	ours := func(r parser.Result) bool {
		return r.Unit == "tps" || slices.Contains([]string{"pgbench", "sysbench", "psql", "explain"}, r.Tool)
	}
	attached := func(a ingest.Attachment) bool { return strings.EqualFold(path.Ext(a.Name), ".sql") }
	named := func(c parser.Claim) bool { return strings.Contains(c.Text, "pgbench") }
	p := m.Parsed
	return len(p.Commands)+len(p.Scripts) > 0 || slices.ContainsFunc(p.Claims, named) ||
		slices.ContainsFunc(p.Results, ours) || len(p.Results) > 0 && slices.ContainsFunc(m.Attachments, attached)
}

// A wanted is a claim to plan, and the mail that has its figures if its own does not.
type wanted struct {
	mail, figures uint64
	n             int
	id            string
}

// planClaims stores what the plan of each claim lacks. A plan draws on its whole thread, so it changes as that grows.
func planClaims(ctx context.Context, conn *sql.Conn) error {
	if err := exec(ctx, conn, "drop plans"); err != nil {
		return err
	}
	claims, mails := map[string][]wanted{}, map[string][]uint64{}
	var threads []string
	err := each(ctx, conn, "claims to plan", func(rows *sql.Rows) error {
		var thread string
		var c wanted
		err := rows.Scan(&thread, &c.mail, &c.n, &c.id, &c.figures)
		if len(mails[thread]) == 0 {
			threads = append(threads, thread)
		}
		if known := mails[thread]; len(known) == 0 || known[len(known)-1] != c.mail {
			mails[thread] = append(known, c.mail)
		}
		if c.id != "" {
			claims[thread] = append(claims[thread], c)
		}
		return err
	})
	const atOnce = 200
	for chunk := range slices.Chunk(threads, atOnce) {
		if err == nil {
			err = planThreads(ctx, conn, chunk, claims, mails)
		}
	}
	return err
}

func planThreads(ctx context.Context, conn *sql.Conn, threads []string, claims map[string][]wanted, mails map[string][]uint64) error {
	var keys []uint64
	threadOf := map[uint64]string{}
	for _, thread := range threads {
		for _, key := range mails[thread] {
			keys, threadOf[key] = append(keys, key), thread
		}
	}
	stored, err := readMails(ctx, conn, keys)
	if err != nil {
		return err
	}
	byKey, byThread := map[uint64]*ingest.Message{}, map[string][]*ingest.Message{}
	for _, m := range stored {
		byKey[m.Key], byThread[threadOf[m.Key]] = m.Message, append(byThread[threadOf[m.Key]], m.Message)
	}
	planned := inParallel(threads, func(thread string) (lacks [][]string) {
		var planner replay.Planner
		for _, c := range claims[thread] {
			lacks = append(lacks, lacking(planner.Plan(replay.Request{Message: byKey[c.mail], Figures: byKey[c.figures], Thread: byThread[thread], ClaimID: c.id})))
		}
		return lacks
	})
	return appendTo(conn, func(a *appenders) {
		for t, thread := range threads {
			for i, c := range claims[thread] {
				a.row("plans", c.mail, c.n, planned[t][i])
			}
		}
	})
}

func lacking(plan *replay.Plan, err error) []string {
	if err != nil {
		return []string{validText(err.Error())}
	}
	missing := []string{}
	for _, what := range plan.Missing {
		missing = append(missing, validText(what))
	}
	return missing
}
