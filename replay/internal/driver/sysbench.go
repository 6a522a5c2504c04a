package driver

import (
	"context"
	"strconv"

	"github.com/hearsay/hearsay/replay/internal/workload"
)

type sysbench struct{}

func (sysbench) args(t Trial, stage workload.Stage) []string {
	// The password goes by the environment.
	return append([]string{t.Builtins[0], "--db-driver=pgsql", "--pgsql-host=" + t.DB.Host, "--pgsql-port=" + strconv.Itoa(t.DB.Port),
		"--pgsql-user=" + t.DB.User, "--pgsql-db=" + t.DB.Database}, workload.Args("sysbench", stage, t.Options)...)
}

func (s sysbench) load(ctx context.Context, t Trial) error {
	_, err := t.call(ctx, program{name: "sysbench"}, append(s.args(t, workload.Load), "prepare")...)
	return err
}

func (s sysbench) run(ctx context.Context, t Trial, seconds int) (Result, error) {
	return t.measured(ctx, seconds, program{name: "sysbench"}, append(s.args(t, workload.Run), "--threads="+strconv.Itoa(t.Clients), "--time="+strconv.Itoa(seconds), "run")...)
}
