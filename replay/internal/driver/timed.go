package driver

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// timedSQL times a statement as psql's \timing does: from sending it to its last row.
type timedSQL struct{}

func (timedSQL) load(ctx context.Context, t Trial) error { return pgbench{}.load(ctx, t) }

func (timedSQL) run(ctx context.Context, t Trial, length int) (Result, error) {
	r, err := t.openTimed(ctx)
	if err != nil {
		return Result{}, err
	}
	defer r.Close()
	if t.Way.Once {
		// Afterwards the data are other ones.
		if r.plan, err = explain(ctx, r.conn, r.timed); err != nil {
			return Result{}, err
		}
		length = 0
	}
	if err := r.Go(ctx, seconds(length), true); err != nil {
		return Result{}, err
	}
	return r.End(ctx)
}

func (timedSQL) probe(ctx context.Context, t Trial) (seen observed, err error) {
	r, err := t.openTimed(ctx)
	if err != nil {
		return seen, err
	}
	defer r.Close()
	statements := script.Read(r.timed)
	seen.sawWrite, err = t.SeesWrite(ctx, func() error {
		for _, s := range statements {
			if usesSettings(s) {
				if err := t.ReadBack(ctx, r.conn, false); err != nil {
					return err
				}
			}
			if err := send(ctx, r.conn, sqlscan.Script{s.Command}); err != nil {
				return fmt.Errorf("the statement failed: %w", err)
			}
		}
		return t.ReadBack(ctx, r.conn, true)
	})
	// A PREPARE or a DECLARE writes nothing, and may still find its name taken.
	if err == nil && !seen.sawWrite && slices.ContainsFunc(statements, func(s script.Statement) bool { return s.Kind() != script.Query }) {
		seen.unrepeatable = send(ctx, r.conn, r.timed) != nil
	}
	return seen, err
}

// sliceFor has no need to look: a slice ends only between two executions.
func (timedSQL) sliceFor(context.Context, Trial) (time.Duration, error) { return ShortestSlice, nil }

// A timedSession is a connection that times one statement.
type timedSession struct {
	Trial
	conn  *pgx.Conn
	timed sqlscan.Script
	plan  []string

	executions int64
	total      time.Duration
	cpuAtStart time.Duration
}

func (timedSQL) begin(ctx context.Context, t Trial) (Runner, error) { return t.openTimed(ctx) }

func (t Trial) openTimed(ctx context.Context) (*timedSession, error) {
	var session sqlscan.Script
	for _, s := range script.Read(script.Filled(nil, t.Setup)) {
		byUs := s.HarmlessExtension() != "" && t.IsOurs() || s.Verb() == "checkpoint"
		if s.IsForSession() || t.SetsUpEachRun() && !byUs {
			session = append(session, s.Command)
		}
	}
	conn, err := t.DB.Connect(ctx)
	if err != nil {
		return nil, err
	}
	r := &timedSession{Trial: t, conn: conn, timed: script.Filled(t.Setup, t.Scripts[0].Commands)}
	if err := send(ctx, conn, session); err != nil {
		r.Close()
		return nil, fmt.Errorf("the setup failed: %w", err)
	}
	return r, nil
}

// Go runs the statement at least once.
func (r *timedSession) Go(ctx context.Context, length time.Duration, counts bool) error {
	if r.executions == 0 {
		r.cpuAtStart, _ = r.CPU(r.conn.PgConn().PID()) // End finds out if it is not known
	}
	figure := r.Options["figure"]
	for started, first := time.Now(), true; first || time.Since(started) < length; first = false {
		took, err := timeOnce(ctx, r.conn, r.timed, figure)
		if err != nil {
			return fmt.Errorf("the statement failed: %w", err)
		}
		if counts {
			r.executions, r.total = r.executions+1, r.total+took
		}
	}
	return nil
}

func (r *timedSession) End(ctx context.Context) (_ Result, err error) {
	report := Result{Transactions: r.executions, TPS: float64(r.executions) / max(r.total, time.Microsecond).Seconds()}
	report.LatencyMS = 1000 / report.TPS
	report.Output = fmt.Sprintf("executions: %d\nmean time: %.3f ms\n", report.Transactions, report.LatencyMS)
	if cpu, known := r.CPU(r.conn.PgConn().PID()); known {
		report.CPUMS = new(1000 * (cpu - r.cpuAtStart).Seconds() / float64(r.executions))
		report.Output += fmt.Sprintf("mean CPU time of the server: %.3f ms\n", *report.CPUMS)
	}
	// Only now has a prepared statement the plan that it keeps.
	if !r.Way.Once {
		r.plan, err = explain(ctx, r.conn, r.timed)
	}
	const mostLines = 100
	if report.Plan = outline(r.plan); len(r.plan) > 0 {
		report.Output += "plan:\n" + strings.Join(r.plan[:min(len(r.plan), mostLines)], "\n") + "\n"
	}
	return report, err
}

func (r *timedSession) Close() { _ = r.conn.Close(context.Background()) } // the figures are in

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
