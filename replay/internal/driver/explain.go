package driver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// explain returns the plans that a session has for some statements, and leaves the session as it was.
// A statement has none if the server cannot explain it, as when it needs what the one before it makes.
func explain(ctx context.Context, conn *pgx.Conn, timed sqlscan.Script) (plan []string, err error) {
	exec := func(sql string) error { return conn.PgConn().Exec(ctx, sql).Close() }
	begin, undo := "BEGIN", "ROLLBACK"
	if conn.PgConn().TxStatus() != 'I' {
		begin, undo = "SAVEPOINT hearsay_plans", "ROLLBACK TO hearsay_plans"
	}
	if err := exec(begin); err != nil {
		return nil, err
	}
	// attempt keeps a statement that fails from ending the transaction.
	attempt := func(sql string) (*pgconn.Result, error) {
		if err := exec("SAVEPOINT hearsay_plan"); err != nil {
			return nil, err
		}
		// The extended protocol takes one statement, and no more.
		result := conn.PgConn().ExecParams(ctx, sql, nil, nil, nil, nil).Read()
		if result.Err != nil {
			return result, exec("ROLLBACK TO hearsay_plan")
		}
		return result, nil
	}
	for _, s := range script.Read(timed) {
		forms := []string{"EXPLAIN (COSTS OFF) " + s.Planned().SQL(), "EXPLAIN " + s.Planned().SQL()} // the latter if it takes no options
		switch {
		case s.Kind() == script.Control:
			continue
		case s.Kind() == script.Setting && s.IsForSession():
			forms = []string{s.SQL()}
		}
		for _, sql := range forms {
			result, err := attempt(sql)
			if err != nil {
				return nil, err
			}
			for _, row := range result.Rows {
				plan = append(plan, costs.ReplaceAllString(string(row[0]), ""))
			}
			if !postgres.IsUnknown(result.Err) {
				break
			}
		}
	}
	return plan, exec(undo)
}

// costs change with every sample of the statistics, also where the plan does not.
var costs = regexp.MustCompile(`  \(cost=[\d.]+ rows=\d+ width=\d+\)$`)

// outline returns a plan's nodes on one line. The rest of a plan is spelled differently from version to version.
func outline(plan []string) string {
	var nodes []string
	for _, line := range plan {
		if node, isChild := strings.CutPrefix(strings.TrimLeft(line, " "), "->  "); isChild || node == line {
			nodes = append(nodes, node)
		}
	}
	const most = 12
	if len(nodes) > most {
		sum := sha256.Sum256([]byte(strings.Join(nodes, "\n")))
		nodes = append(nodes[:most], fmt.Sprintf("%d more (%.4x)", len(nodes)-most, sum))
	}
	return strings.Join(nodes, ", ")
}
