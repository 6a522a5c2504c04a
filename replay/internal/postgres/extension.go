package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// monitorsGrants lists the statements that give a role what one extension gives pg_monitor, which is only to look.
// Before version 10 there is no such role, and they are none.
const monitorsGrants = `
	SELECT format('GRANT EXECUTE ON FUNCTION %s TO %I', d.objid::regprocedure, $2::text)
	FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid, pg_roles m
	WHERE e.extname = $1 AND d.deptype = 'e' AND m.rolname = 'pg_monitor'
	  AND d.classid = 'pg_proc'::regclass AND has_function_privilege(m.oid, d.objid, 'execute')
	UNION ALL
	SELECT format('GRANT SELECT ON %s TO %I', d.objid::regclass, $2::text)
	FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid, pg_roles m
	WHERE e.extname = $1 AND d.deptype = 'e' AND m.rolname = 'pg_monitor'
	  AND d.classid = 'pg_class'::regclass AND has_table_privilege(m.oid, d.objid, 'select')`

// CreateExtension makes an extension in the address's database, and lets a role use the parts of it that only inspect.
func (a Address) CreateExtension(ctx context.Context, name, role string) error {
	return a.With(ctx, func(conn *pgx.Conn) error {
		if _, err := conn.Exec(ctx, "CREATE EXTENSION IF NOT EXISTS "+pgx.Identifier{name}.Sanitize()); err != nil {
			return err
		}
		rows, _ := conn.Query(ctx, monitorsGrants, name, role) // CollectRows has the error
		grants, err := pgx.CollectRows(rows, pgx.RowTo[string])
		for _, grant := range grants {
			if _, err := conn.Exec(ctx, grant); err != nil {
				return fmt.Errorf("cannot open %s to %s: %w", name, role, err)
			}
		}
		return err
	})
}

// CreatePLpgSQL gives the address's database that language, which it has from the start only since version 9.0.
func (a Address) CreatePLpgSQL(ctx context.Context) error {
	return a.With(ctx, func(conn *pgx.Conn) error {
		rows, err := readRows(ctx, conn, "SELECT 1 FROM pg_catalog.pg_language WHERE lanname = 'plpgsql'")
		if err == nil && len(rows) == 0 {
			_, err = conn.Exec(ctx, "CREATE LANGUAGE plpgsql")
		}
		return err
	})
}
