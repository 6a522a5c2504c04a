package replay

import (
	"context"
	"strconv"

	"github.com/hearsay/hearsay/replay/internal/workload"
)

type sysbench struct{}

func (sysbench) args(t trial, stage workload.Stage) []string {
	options := t.options()
	if tables, rows := t.work.sysbenchTables(); t.cell.Scale != t.work.sysbenchScale() {
		options["table-size"] = strconv.Itoa(max(1, t.cell.Scale*rowsPerScale/tables))
		t.deviate("tables of %s rows instead of %d", options["table-size"], rows)
	}
	// The password goes by the environment.
	return append([]string{t.work.Builtins[0], "--db-driver=pgsql", "--pgsql-host=" + t.db.Host, "--pgsql-port=" + strconv.Itoa(t.db.Port),
		"--pgsql-user=" + t.db.User, "--pgsql-db=" + t.db.Database}, workload.Args("sysbench", stage, options)...)
}

func (s sysbench) load(ctx context.Context, t trial) error {
	_, err := t.call(ctx, program{name: "sysbench"}, append(s.args(t, workload.Load), "prepare")...)
	return err
}

func (s sysbench) run(ctx context.Context, t trial, seconds int) (RunReport, error) {
	return t.measured(ctx, seconds, program{name: "sysbench"}, append(s.args(t, workload.Run), "--threads="+strconv.Itoa(t.cell.Clients), "--time="+strconv.Itoa(seconds), "run")...)
}
