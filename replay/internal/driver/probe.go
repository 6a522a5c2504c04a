package driver

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// A Way is how some work has to be run. Both sides run in the same one.
type Way struct {
	// Writes gives each run a fresh copy of the data.
	Writes bool
	// Once is for a timed statement that would not do the same again.
	Once bool
	// FileCopy makes the copy with a checkpoint, where a logged one cannot be had or is not wanted.
	FileCopy bool
	// WarmUp is how long, in seconds, a tool writes to the copy before it is measured.
	WarmUp int
}

// Join returns the way that suits two sides.
func (a Way) Join(b Way) Way {
	return Way{a.Writes || b.Writes, a.Once || b.Once, a.FileCopy || b.FileCopy, max(a.WarmUp, b.WarmUp)}
}

// A prober is a driver that runs scripts, of which only the server can tell what they do.
type prober interface {
	// probe runs the scripts briefly, and reads the settings back from their sessions.
	probe(ctx context.Context, t Trial) (observed, error)
}

// observed is what a probe has seen.
type observed struct {
	sawWrite     bool // something on the server wrote while the scripts ran
	unrepeatable bool // they fail if their session runs them again
}

// Probe tries the work on a copy of its data, and returns how to run it. It fails if a setting that must hold does not.
func (t Trial) Probe(ctx context.Context) (way Way, err error) {
	size, err := t.Size(ctx, t.DB)
	if err != nil {
		return way, err
	}
	// An author who times a statement after a CHECKPOINT means to include the full-page writes.
	wantsCheckpoint := t.Tool == "sql" && slices.ContainsFunc(script.Read(t.Setup), func(s script.Statement) bool { return s.Verb() == "checkpoint" })
	way.FileCopy = wantsCheckpoint || !t.CanLogCopy(ctx, size)
	way.Writes = slices.ContainsFunc(t.Builtins, workload.Writes)
	if len(t.Scripts) == 0 {
		return way, t.DB.With(ctx, func(conn *pgx.Conn) error { return t.ReadBack(ctx, conn, true) })
	}
	t.Way = way
	wrote, unrepeatable, err := t.observe(ctx)
	// VACUUM and its like change pages, and need no transaction for it.
	wrote = wrote || slices.ContainsFunc(t.statements(), func(s script.Statement) bool { return s.Kind() == script.Upkeep })
	way.Writes, way.Once = way.Writes || wrote, wrote || unrepeatable
	return way, err
}

// observe asks the server whether the scripts write. Its totals show every write, but also autovacuum's and
// on someone else's server anyone's. The copy's counts of rows are its own, but miss a row lock or a sequence.
func (t Trial) observe(ctx context.Context) (wrote, unrepeatable bool, err error) {
	var seen observed
	switch can, err := t.CanCopy(ctx, t.DB); {
	case err != nil:
		return false, false, err
	case !can: // it can then only be read; the rounds see to that
		seen, err = drivers[t.Tool].(prober).probe(ctx, t)
		return seen.sawWrite && t.IsOurs(), seen.unrepeatable, err
	}
	for range 2 { // autovacuum is not there both times
		err = t.onCopy(ctx, func(t Trial) (err error) {
			if seen, err = drivers[t.Tool].(prober).probe(ctx, t); err == nil && seen.sawWrite {
				wrote, err = t.WasWritten(ctx, t.DB)
			}
			return err
		})
		if othersWrote := !t.IsOurs() && t.CountsRows(); err != nil || wrote || !seen.sawWrite || othersWrote {
			return wrote, seen.unrepeatable, err
		}
	}
	return true, seen.unrepeatable, nil
}

// usesSettings reports whether the settings are read back before a statement. A query before any other could
// get in the way of a SET TRANSACTION.
func usesSettings(s script.Statement) bool {
	return !slices.Contains([]script.Kind{script.Meta, script.Setting, script.Control}, s.Kind()) && s.Verb() != "lock"
}

// unthrottled returns the trial with no limit on its rate, so that a second of it shows something.
func (t Trial) unthrottled() Trial {
	t.Options = maps.Clone(t.Options)
	delete(t.Options, "rate")
	delete(t.Options, "latency-limit")
	return t
}
