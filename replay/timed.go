package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/replay/internal/script"
)

// timedSQL times a statement as psql's \timing does: from sending it to its last row.
type timedSQL struct{}

func (timedSQL) load(ctx context.Context, t trial) error {
	if !script.NeedsPgbenchTables(t.work.sql()) {
		return nil
	}
	return pgbench{}.load(ctx, t)
}

// run repeats a statement that only reads. One that writes runs once, since it would not find the same data again.
func (timedSQL) run(ctx context.Context, t trial, length int) (report RunReport, err error) {
	text, once := "", t.work.writes()
	for _, c := range t.statements(t.work.script(t.work.Scripts[0])) {
		if c.Rows != nil {
			return report, errors.New("COPY FROM STDIN cannot be timed")
		}
		text += strings.TrimSuffix(c.SQL(), ";") + ";"
	}
	err = t.db.With(ctx, func(conn *pgx.Conn) error {
		var took time.Duration
		for started := time.Now(); report.Transactions == 0 || !once && took < seconds(length); report.Transactions++ {
			if err := conn.PgConn().Exec(ctx, text).Close(); err != nil {
				return fmt.Errorf("the statement failed: %w", err)
			}
			took = time.Since(started)
		}
		report.TPS = float64(report.Transactions) / took.Seconds()
		report.LatencyMS = 1000 / report.TPS
		report.Output = fmt.Sprintf("executions: %d\nmean time: %.3f ms\n", report.Transactions, report.LatencyMS)
		return nil
	})
	return report, err
}
