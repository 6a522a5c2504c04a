package postgres

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A server is asked in today's words first, and in older ones if it does not know those. Its version number would not tell:
// a build from between two releases has some of the next one's functions, and lacks the rest.

// The codes of the errors that are told apart.
const (
	syntaxError       = "42601"
	undefinedColumn   = "42703"
	undefinedObject   = "42704"
	undefinedFunction = "42883"
	undefinedTable    = "42P01"
	objectInUse       = "55006"
)

func hasCode(err error, codes ...string) bool {
	refusal, is := errors.AsType[*pgconn.PgError](err)
	return is && slices.Contains(codes, refusal.Code)
}

// IsUnknown reports whether a server has refused a statement for a word or a name that it does not have.
func IsUnknown(err error) bool {
	return hasCode(err, syntaxError, undefinedColumn, undefinedObject, undefinedFunction, undefinedTable)
}

// A row has its values by column, for a catalog whose columns differ from version to version. A null is empty.
type row map[string]string

func readRows(ctx context.Context, conn *pgx.Conn, query string) (rows []row, err error) {
	results, err := conn.PgConn().Exec(ctx, query).ReadAll()
	for _, result := range results {
		for _, values := range result.Rows {
			r := row{}
			for i, column := range result.FieldDescriptions {
				r[column.Name] = string(values[i])
			}
			rows = append(rows, r)
		}
	}
	return rows, err
}
