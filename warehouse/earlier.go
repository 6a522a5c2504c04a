package warehouse

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/hearsay/hearsay/internal/mail/checked"
)

// A lender is a mail whose figures a later one's claims may speak of.
type lender struct {
	key     uint64
	id      string
	ifNamed bool // it counts only if a correction names it
}

// judgeInThreads judges claims on the figures of an earlier mail. All of a reply's claims go to one: the one that its
// correction names, or else the nearest that settles any.
func judgeInThreads(ctx context.Context, conn *sql.Conn) error {
	if err := exec(ctx, conn, "drop thread verdicts"); err != nil {
		return err
	}
	lenders := map[uint64][]lender{}
	err := each(ctx, conn, "lenders of figures", func(rows *sql.Rows) error {
		var reply uint64
		var l lender
		err := rows.Scan(&reply, &l.key, &l.id, &l.ifNamed)
		lenders[reply] = append(lenders[reply], l)
		return err
	})
	if err != nil {
		return err
	}
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(lenders)), 500) {
		if err := judgeReplies(ctx, conn, keys, lenders); err != nil {
			return err
		}
	}
	return nil
}

func judgeReplies(ctx context.Context, conn *sql.Conn, keys []uint64, lenders map[uint64][]lender) error {
	replies, err := checkMails(ctx, conn, keys)
	if err != nil {
		return err
	}
	var wanted []uint64
	for key, reply := range replies {
		named := reply.mail.FiguresIn()
		lenders[key] = slices.DeleteFunc(lenders[key], func(l lender) bool { return l.id != named && (named != "" || l.ifNamed) })
		for _, l := range lenders[key] {
			wanted = append(wanted, l.key)
		}
	}
	if wanted == nil {
		return nil
	}
	earlier, err := checkMails(ctx, conn, wanted)
	if err != nil {
		return err
	}
	type loan struct {
		from   storedMail
		joined *checked.Mail
	}
	loans := inParallel(keys, func(key uint64) loan {
		for _, l := range lenders[key] {
			if joined := replies[key].mail.After(earlier[l.key].mail); slices.Contains(joined.Borrows, true) {
				return loan{earlier[l.key].stored, joined}
			}
		}
		return loan{}
	})
	return appendTo(conn, func(a *appenders) {
		for i, l := range loans {
			if l.joined != nil {
				a.threadVerdicts(keys[i], l.from, l.joined)
			}
		}
	})
}

type checkedMail struct {
	stored storedMail
	mail   *checked.Mail
}

func checkMails(ctx context.Context, conn *sql.Conn, keys []uint64) (map[uint64]checkedMail, error) {
	stored, err := readMails(ctx, conn, keys)
	byKey := map[uint64]checkedMail{}
	for _, m := range inParallel(stored, func(m storedMail) checkedMail {
		mail, _ := checked.Check(m.Message) // a mail that cannot be parsed has no claims and no figures
		return checkedMail{m, mail}
	}) {
		byKey[m.stored.Key] = m
	}
	return byKey, err
}

// threadVerdicts writes a row for each claim of a reply that is judged on an earlier mail.
func (a *appenders) threadVerdicts(reply uint64, earlier storedMail, joined *checked.Mail) {
	for n, j := range joined.Verified.Judgements {
		if joined.Borrows[n] {
			a.row("thread_verdicts", reply, n, earlier.Key, earlier.Rank,
				string(j.Verdict), string(j.Evidence), j.Reason, toolOf(joined, j), deref(j.Measured), nil,
				orNull(string(j.Ground)), orNull(string(j.Cause)), joined.Marks.Claims[n],
				orNull(string(j.Sense)), orNull(j.Speedup), orNull(joined.Verified.MeasuredSpeedup(n)))
		}
	}
}
