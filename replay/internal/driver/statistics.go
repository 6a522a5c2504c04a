package driver

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/replay/internal/script"
)

//go:embed sampled.sql
var sampledSQL string

// Redraw gives the loaded database new samples for its statistics. One sample for all rounds could give each side
// a plan of its own by luck, which no interval would cover. A table that has no statistics gets none.
func (t Trial) Redraw(ctx context.Context) error {
	if len(t.Scripts) == 0 { // the built-in tests look rows up by their keys
		return nil
	}
	setup := script.Read(script.Filled(nil, t.Setup))
	var outdated bool
	err := t.DB.With(ctx, func(conn *pgx.Conn) error {
		if t.minds() {
			if err := send(ctx, conn, script.StatisticsTarget(setup)); err != nil {
				return err
			}
		}
		rows, _ := conn.Query(ctx, sampledSQL) // CollectRows has the error
		tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[sampled])
		isOutdated := script.Outdated(script.Read(t.Setup))
		outdated = t.minds() && slices.ContainsFunc(tables, func(s sampled) bool { return isOutdated(strings.ToLower(s.Name)) })
		for _, table := range tables {
			if err == nil && !outdated {
				err = conn.PgConn().Exec(ctx, "ANALYZE "+table.Quoted).Close()
			}
		}
		return err
	})
	if err != nil || !outdated {
		return err
	}
	// Statistics that are older than the rows may be the very point, and only the setup can make them so again.
	return t.Reload(ctx)
}

type sampled struct{ Quoted, Name string }

// Reload makes the database anew, unless its setup has made what outlasts it.
func (t Trial) Reload(ctx context.Context) error {
	free, err := t.CanCopy(ctx, t.DB)
	if err != nil {
		return err
	}
	if !free || slices.ContainsFunc(script.Read(t.Setup), script.Statement.OutlastsDatabase) {
		t.Deviate("the setup cannot be run twice, so the interval does not cover the luck of its data and statistics")
		return nil
	}
	if err := t.DropDatabase(ctx, t.DB); err != nil {
		return err
	}
	return t.Load(ctx)
}
