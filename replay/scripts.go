package replay

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/sqlscan"
)

// A parsed is a workload's setup or one of its scripts, read into commands.
// Those are what is checked and what is run; a plan's own text never reaches a tool or a server.
type parsed struct {
	sqlscan.Script
	of      string // as in an Origin
	dialect sqlscan.Dialect
	err     error
}

func parse(of, text string, d sqlscan.Dialect) parsed {
	s, err := sqlscan.Parse(text, d)
	return parsed{s, of, d, err}
}

func (w *Workload) setup() parsed { return parse("setup", w.Setup, sqlscan.Psql) }

func (w *Workload) script(f File) parsed {
	if w.Tool == "pgbench" {
		return parse("script "+f.Name, f.Text, sqlscan.Pgbench)
	}
	return parse("script "+f.Name, f.Text, sqlscan.Psql)
}

// scripts returns the setups and scripts of all workloads.
func (p *Plan) scripts() (all []parsed) {
	for _, w := range p.Workloads {
		all = append(all, w.setup())
		for _, f := range w.Scripts {
			all = append(all, w.script(f))
		}
	}
	return all
}

// readable returns an error for a script that cannot be read for certain. Trust does not help there.
func (p *Plan) readable() error {
	for _, s := range p.scripts() {
		if s.err != nil {
			return fmt.Errorf("the %s%s cannot be read: %w", s.of, p.where(s.of), s.err)
		}
	}
	return nil
}

// statements returns what psql would send of a script, and records the meta-commands that are left out.
func (s *session) statements(p parsed) (out sqlscan.Script) {
	for _, name := range script.LeftOut(p.Script) {
		s.deviate("in the %s, psql's %s is left out", p.of, name)
	}
	for _, c := range p.Script {
		if !c.IsMeta() {
			out = append(out, c)
		}
	}
	return out
}

// send runs statements, each on its own: some cannot share a message with others.
func send(ctx context.Context, db postgres.Address, statements sqlscan.Script) error {
	return db.With(ctx, func(conn *pgx.Conn) (err error) {
		for _, c := range statements {
			if c.Rows != nil {
				_, err = conn.PgConn().CopyFrom(ctx, strings.NewReader(*c.Rows), c.SQL())
			} else {
				err = conn.PgConn().Exec(ctx, c.SQL()).Close()
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
