package driver

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// setUp runs a workload's setup in a database that has the tool's own tables.
func (t Trial) setUp(ctx context.Context) error {
	if t.IsOurs() && t.takesPLpgSQLForGranted() {
		if err := t.Admin.In(t.DB.Database).CreatePLpgSQL(ctx); err != nil {
			return fmt.Errorf("the setup failed: %w", err)
		}
	}
	var commands sqlscan.Script
	for _, s := range script.Read(t.Setup) {
		switch name := s.HarmlessExtension(); {
		case name != "" && t.IsOurs():
			// Now or never: the superuser does not enter a database that a mail's SQL has been in, where a trap could lie.
			if err := t.Admin.In(t.DB.Database).CreateExtension(ctx, name, t.DB.User); err != nil {
				return fmt.Errorf("the setup failed: %w", err)
			}
		case s.Verb() == "checkpoint" && !t.Superuser:
			t.Deviate("the setup's CHECKPOINT comes at its end, and only on a cluster of hearsay's own")
		default:
			commands = append(commands, s.Command)
		}
	}
	for _, name := range script.LeftOut(commands) {
		t.Deviate("in the setup, psql's %s is left out", name)
	}
	if t.SetsUpEachRun() {
		return nil
	}
	if err := t.runSetup(ctx, commands); err != nil {
		return fmt.Errorf("the setup failed: %w", err)
	}
	if t.minds() {
		return nil
	}
	if len(commands) > 0 {
		t.Deviate("the tables are vacuumed and analyzed after the setup")
	}
	return t.DB.Exec(ctx, "VACUUM ANALYZE")
}

var makesLanguage = regexp.MustCompile(`\bcreate (or replace )?(trusted )?(procedural )?language\b`)

func (w Work) takesPLpgSQLForGranted() bool {
	sql := strings.ToLower(w.Setup.String())
	return strings.Contains(sql, "plpgsql") && !makesLanguage.MatchString(sql)
}

// minds reports whether a workload vacuums or analyzes by itself, so that doing it once more would change what is measured.
func (w Work) minds() bool {
	return slices.ContainsFunc(append(script.Read(w.Setup), w.statements()...), func(s script.Statement) bool { return s.Kind() == script.Upkeep && s.Verb() != "checkpoint" })
}

// SetsUpEachRun reports whether the setup makes something that lasts only as long as the session that is timed.
func (w Work) SetsUpEachRun() bool {
	return w.Tool == "sql" && slices.ContainsFunc(script.Read(w.Setup), script.Statement.IsTemporary)
}

func (t Trial) runSetup(ctx context.Context, commands sqlscan.Script) error {
	// Tables of random rows would differ between the sides in every round alike, and no interval would cover that.
	seed, _ := sqlscan.Parse("SET seed = 0.5;", sqlscan.Psql) // it is well formed
	if commands = append(seed, commands...); !script.NeedsPsql(commands) {
		return t.DB.With(ctx, func(conn *pgx.Conn) error { return send(ctx, conn, commands) })
	}
	write := func(content string) (string, error) { return t.Box.WriteFile("setup-*", content) }
	text, err := script.ForPsql(commands, write)
	if err != nil {
		return err
	}
	path, err := write(text)
	if err != nil {
		return err
	}
	_, err = t.call(ctx, t.Programs.psql.program, "-X", "-q", "-w", "-v", "ON_ERROR_STOP=1", "-o", "/dev/null", "-f", path)
	return err
}

// send runs a script's statements, each on its own: some cannot share a message with others.
func send(ctx context.Context, conn *pgx.Conn, commands sqlscan.Script) (err error) {
	for _, c := range commands {
		switch {
		case c.IsMeta():
		case c.Rows != nil:
			_, err = conn.PgConn().CopyFrom(ctx, strings.NewReader(*c.Rows), c.SQL())
		default:
			err = conn.PgConn().Exec(ctx, c.SQL()).Close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
