package replay

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/internal/sqlscan"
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
	setup, text := t.work.setup(), t.work.Scripts[0].Text
	timed := script.Filled(setup.Script, t.work.script(t.work.Scripts[0]).Script)
	var session sqlscan.Script
	for _, s := range script.Read(script.Filled(nil, setup.Script)) {
		byUs := s.HarmlessExtension() != "" && t.guest == nil || s.Verb() == "checkpoint"
		if s.IsForSession() || t.work.setsUpEachRun() && !byUs {
			session = append(session, s.Command)
		}
	}
	once := script.Writes(text)
	err = t.db.With(ctx, func(conn *pgx.Conn) error {
		if err := send(ctx, conn, session); err != nil {
			return fmt.Errorf("the setup failed: %w", err)
		}
		var total time.Duration
		for started := time.Now(); report.Transactions == 0 || !once && time.Since(started) < seconds(length); report.Transactions++ {
			took, err := timeOnce(ctx, conn, timed, t.options()["figure"])
			if err != nil {
				return fmt.Errorf("the statement failed: %w", err)
			}
			total += took
		}
		report.TPS = float64(report.Transactions) / max(total, time.Microsecond).Seconds()
		report.LatencyMS = 1000 / report.TPS
		report.Output = fmt.Sprintf("executions: %d\nmean time: %.3f ms\n", report.Transactions, report.LatencyMS)
		return nil
	})
	return report, err
}

// figures are the times that EXPLAIN prints, by the value of the option that asks for one.
var figures = map[string]*regexp.Regexp{
	"planning":  regexp.MustCompile(`(?i)^planning time: ([\d.]+) ms`),
	"execution": regexp.MustCompile(`(?i)^(?:execution time|total runtime): ([\d.]+) ms`),
}

// timeOnce returns the time of some statements by the clock or, given a figure, as the last of them prints it.
func timeOnce(ctx context.Context, conn *pgx.Conn, timed sqlscan.Script, figure string) (time.Duration, error) {
	if started := time.Now(); figure == "" || len(timed) == 0 {
		err := send(ctx, conn, timed)
		return time.Since(started), err
	}
	if err := send(ctx, conn, timed[:len(timed)-1]); err != nil {
		return 0, err
	}
	results, err := conn.PgConn().Exec(ctx, timed[len(timed)-1].SQL()).ReadAll()
	if err != nil {
		return 0, err
	}
	for _, result := range results {
		for _, row := range result.Rows {
			if m := figures[figure].FindSubmatch(bytes.Join(row, nil)); m != nil {
				return time.ParseDuration(string(m[1]) + "ms")
			}
		}
	}
	return 0, fmt.Errorf("it prints no %s time; make it an EXPLAIN ANALYZE, or take the option figure out of the plan", figure)
}
