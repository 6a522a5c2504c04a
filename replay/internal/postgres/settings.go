package postgres

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
)

// A Setting is what a server says of one of its settings.
type Setting struct {
	Value   string // as SHOW gives it
	Unit    string // of a bare number: 8kB, MB, ms or none
	Context string // who may change it, and when: user, postmaster, internal and so on
	IsText  bool
}

// Settings returns the settings that a server has, by their names in lower case.
// Its version does not tell: a development build may lack one of its release, and a patch may add one.
func (a Address) Settings(ctx context.Context) (map[string]Setting, error) {
	all := map[string]Setting{}
	return all, a.With(ctx, func(conn *pgx.Conn) error {
		rows, _ := conn.Query(ctx, "SELECT name, current_setting(name), coalesce(unit, ''), context, vartype = 'string' FROM pg_settings") // the error shows below
		var name string
		var s Setting
		_, err := pgx.ForEachRow(rows, []any{&name, &s.Value, &s.Unit, &s.Context, &s.IsText}, func() error {
			all[strings.ToLower(name)] = s
			return nil
		})
		if err != nil {
			return err
		}
		// These two are each database's own, and no settings since version 16.
		template, err := readTemplate(ctx, conn)
		all["lc_collate"], all["lc_ctype"] = Setting{Value: template["datcollate"], Context: "internal"}, Setting{Value: template["datctype"], Context: "internal"}
		return err
	})
}
