package postgres

import (
	"cmp"
	"context"
	"regexp"
	"slices"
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
		// These two are each database's own since version 8.4, and no settings since 16.
		template, err := readTemplate(ctx, conn)
		for name, column := range map[string]string{"lc_collate": "datcollate", "lc_ctype": "datctype"} {
			all[name] = Setting{Value: cmp.Or(template[column], all[name].Value), Context: "internal"}
		}
		return err
	})
}

// ofPlace is the settings that say only where a server runs.
var ofPlace = regexp.MustCompile(`^(lc_|unix_socket|listen_|ssl|log_|primary_|default_text)|_(file|directory|command)$|` +
	`^(port|TimeZone|timezone_abbreviations|DateStyle|max_stack_depth)$`)

// NonDefault returns the settings that are not at the server's built-in values, other than those of where it runs.
// Where the server does not tell those values, it is all that were set.
func (a Address) NonDefault(ctx context.Context) (map[string]string, error) {
	out := map[string]string{}
	return out, a.With(ctx, func(conn *pgx.Conn) error {
		rows, err := readRows(ctx, conn, "SELECT *, pg_catalog.current_setting(name) AS shown FROM pg_catalog.pg_settings")
		for _, setting := range rows {
			if isChanged(setting) && !ofPlace.MatchString(setting["name"]) {
				out[setting["name"]] = setting["shown"]
			}
		}
		return err
	})
}

func isChanged(setting row) bool {
	wasSet := !slices.Contains([]string{"default", "override", "client"}, setting["source"])
	builtIn, isTold := setting["boot_val"]
	if !isTold {
		return wasSet
	}
	byInitdb := setting["name"] == "data_checksums" || setting["name"] == "wal_segment_size"
	return (wasSet || byInitdb) && setting["setting"] != builtIn
}
