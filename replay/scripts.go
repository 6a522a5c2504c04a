package replay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/replay/internal/driver"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/workload"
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

func (p parsed) statements() []script.Statement { return script.Read(p.Script) }

// measured returns the statements of a workload's scripts.
func (w *Workload) measured() (all []script.Statement) {
	for _, f := range w.Scripts {
		all = append(all, w.script(f).statements()...)
	}
	return all
}

func (w *Workload) statements() []script.Statement {
	return append(w.setup().statements(), w.measured()...)
}

// scripts returns the setups and scripts of all workloads, as each side runs them.
func (p *Plan) scripts() (all []parsed) {
	for _, shared := range p.Workloads {
		for i, side := range p.sides() {
			if i > 0 && sameSQL(p.Baseline, p.Candidate) {
				break
			}
			w := shared.on(side)
			all = append(all, w.setup())
			for _, f := range w.Scripts {
				all = append(all, w.script(f))
			}
		}
	}
	return all
}

func (p *Plan) hasSQL() bool {
	return slices.ContainsFunc(p.scripts(), func(s parsed) bool { return len(s.Script) > 0 })
}

func sameSQL(a, b Side) bool {
	return a.Setup == b.Setup && slices.EqualFunc(a.Scripts, b.Scripts, func(a, b File) bool { return a.Text == b.Text && a.Weight == b.Weight })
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

// on returns a workload as one side runs it.
func (w Workload) on(side *Side) *Workload {
	if side.Setup != "" {
		w.Setup = strings.TrimLeft(w.Setup+"\n;\n"+side.Setup, "\n;")
	}
	if len(side.Scripts) > 0 {
		w.Scripts = side.Scripts
	}
	return &w
}

// work returns a cell's workload with the SQL of both sides, to tell what it costs.
func (p *Plan) work(c Cell) *Workload {
	w := *p.workload(c.Workload)
	w.Setup, w.Scripts = w.Setup+p.Baseline.Setup+p.Candidate.Setup, slices.Concat(w.Scripts, p.Baseline.Scripts, p.Candidate.Scripts)
	return &w
}

// sql returns all of a workload that came from a mail.
func (w *Workload) sql() string {
	text := w.Setup
	for _, f := range w.Scripts {
		text += "\n" + f.Text
	}
	return text
}

// scales reports whether a workload's data is made to a scale.
func (w *Workload) scales() bool { return len(w.Builtins) > 0 || script.NeedsPgbenchTables(w.sql()) }

// writes reports whether a workload looks as if it changes its data. That is for estimates: a run asks the server.
func (w *Workload) writes() bool {
	changes := func(s script.Statement) bool {
		return slices.Contains([]script.Kind{script.Change, script.Define, script.Drop, script.Upkeep}, s.Kind())
	}
	return w.forDriver().SetsUpEachRun() || slices.ContainsFunc(w.Builtins, workload.Writes) || slices.ContainsFunc(w.measured(), changes)
}

// forDriver returns a workload as a driver takes it, still without a cell's sizes.
func (w *Workload) forDriver() driver.Work {
	work := driver.Work{Tool: w.Tool, Builtins: w.Builtins, Options: map[string]string{}, Setup: w.setup().Script, PgbenchTables: script.NeedsPgbenchTables(w.sql())}
	maps.Copy(work.Options, w.Options)
	for _, f := range w.Scripts {
		work.Scripts = append(work.Scripts, driver.Script{Commands: w.script(f).Script, Weight: f.Weight})
	}
	return work
}
