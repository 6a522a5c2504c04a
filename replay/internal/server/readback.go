package server

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// A watched is a setting that a session could come to have otherwise than it was given.
type watched struct {
	value    string // as the server shows it
	ofModule bool   // no module that is loaded at the start has it
	insisted bool   // the run is pointless without it
}

// watch learns how the server shows the settings that it was given, and returns those that they have changed.
// A setting of the other side's alone is watched too, or a SET could make the sides the same.
func (s *Server) watch(ctx context.Context, given map[string]string, baseline *Server) (changed map[string]string, err error) {
	now, err := s.Admin.Settings(ctx)
	if err != nil {
		return nil, err
	}
	s.started, s.watched, changed = now, map[string]watched{}, map[string]string{}
	for name := range s.Settings.Other {
		if has, exists := now[name]; exists && s.Settings.Typed {
			s.watched[name] = watched{value: has.Value, insisted: true}
		}
	}
	return changed, s.Admin.With(ctx, func(conn *pgx.Conn) error {
		for _, name := range sortedKeys(given) {
			_, exists := now[name]
			_, differs := s.Settings.Own[name]
			// The baseline may lack what the candidate's patch adds.
			w := watched{ofModule: !exists, insisted: s.Settings.Typed || differs && (exists || s != baseline)}
			var err error
			if s.IsOurs() {
				err = conn.QueryRow(ctx, "SELECT pg_catalog.current_setting($1)", name).Scan(&w.value)
			} else {
				err = conn.QueryRow(ctx, "SELECT pg_catalog.set_config($1, $2, true)", name, given[name]).Scan(&w.value)
			}
			if err != nil && exists {
				return fmt.Errorf("%s = %s: %w", name, given[name], err)
			}
			if s.watched[name] = w; err != nil { // its module is loaded, and has thrown it out
				if err := s.Unmet(name); err != nil {
					return err
				}
			} else if w.value != s.offers[name].Value {
				changed[name] = w.value
			}
		}
		return nil
	})
}

//go:embed overridden.sql
var overriddenSQL string

// Overridden returns a query for what [Server.Unmet] takes, or "" if no setting is watched.
// A module may be loaded by its first use, so it is missed only at the end of a workload.
func (s *Server) Overridden(atEnd bool) string {
	var rows []string
	for name, w := range s.watched {
		readBySQL := strings.Contains(strings.ToLower(s.Settings.SQL), name)
		rows = append(rows, fmt.Sprintf("(%s, %s, %t, %t)", literal(name), literal(w.value), w.ofModule, w.ofModule && atEnd && !readBySQL))
	}
	if rows == nil {
		return ""
	}
	return fmt.Sprintf(overriddenSQL, strings.Join(rows, ", "))
}

// literal returns some text as SQL. No quoting holds for every setting of a session, nor keeps pgbench from filling in a variable.
func literal(text string) string {
	// Version 8.2 has only the latter function, which leaves nothing but plain ASCII as it is.
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '\\' }) {
		return fmt.Sprintf("pg_catalog.convert_from(pg_catalog.decode('%x', 'hex'), 'UTF8')", text)
	}
	return fmt.Sprintf("pg_catalog.encode(pg_catalog.decode('%x', 'hex'), 'escape')", text)
}

// ReadBack makes sure that a session has the side's settings.
func (s *Server) ReadBack(ctx context.Context, conn *pgx.Conn, atEnd bool) error {
	query := s.Overridden(atEnd)
	if query == "" {
		return nil
	}
	rows, _ := conn.Query(ctx, query) // CollectRows has the error
	findings, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, finding := range findings {
		err = cmp.Or(err, s.Unmet(finding))
	}
	return err
}

// Unmet refuses to go on without a setting that was typed, or that the sides differ in. Any other is a deviation,
// and is watched no more.
func (s *Server) Unmet(finding string) error {
	name, has, overridden := strings.Cut(finding, " = ")
	w, known := s.watched[name]
	switch {
	case !known:
		return fmt.Errorf("the session has %s", finding)
	case w.insisted && overridden:
		return fmt.Errorf("refused: it is to run with %s = %s, but the setup or the script sets that to %s; take one of the two out", name, w.value, has)
	case w.insisted:
		return fmt.Errorf("refused: %s has no effect, since no module that has it is loaded and the SQL does not read it; check the name, or add its module to shared_preload_libraries", name)
	case overridden:
		s.Deviate("%s = %s is not in force on the %s: the SQL sets it to %s", name, w.value, s.Name, has)
	default:
		s.Deviate("%s has no effect on the %s: no module that has it is loaded", name, s.Name)
	}
	delete(s.watched, name)
	return nil
}
