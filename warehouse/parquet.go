package warehouse

import (
	"context"
	"database/sql/driver"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/hearsay/hearsay/internal/mail/dbfile"
	"github.com/hearsay/hearsay/internal/text/mask"
)

// ExportParquet writes the answer to a query on the warehouse at path to a file, with mail addresses masked.
// The warehouse must not be open in this process.
func ExportParquet(ctx context.Context, path, query, file string, o Options) error {
	if dbfile.Of(path).Has(file) {
		return fmt.Errorf("%s is the warehouse; name another file", file)
	}
	// A first run, where no file can be reached, shows that the query is one SELECT and nothing else.
	o.Write = false
	w, err := Open(ctx, path, o)
	if err != nil {
		return err
	}
	subquery := "query(" + literal(query) + ")"
	columns, err := w.Query(ctx, "FROM "+subquery+" LIMIT 0", nil)
	if _ = w.Close(); err != nil { // it was only read
		return err
	}
	if o.outlet, err = filepath.Abs(file); err != nil {
		return err
	}
	if w, err = Open(ctx, path, o); err != nil {
		return err
	}
	defer w.Close()
	ids, err := w.MessageIDs(ctx)
	if err != nil {
		return err
	}
	conn, err := w.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := duckdb.RegisterScalarUDF(conn, "hearsay_mask", masker{ids}); err != nil {
		return err
	}
	selected := make([]string, len(columns))
	for i, c := range columns {
		selected[i] = masked(c)
	}
	_, err = conn.ExecContext(ctx, fmt.Sprintf("COPY (SELECT %s FROM %s) TO %s (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)",
		strings.Join(selected, ", "), subquery, literal(o.outlet)))
	return queryError(ctx, subquery, err)
}

func masked(c Column) string {
	name := `"` + strings.ReplaceAll(c.Name, `"`, `""`) + `"`
	switch {
	case c.Type == "VARCHAR[]":
		return fmt.Sprintf("list_transform(%s, lambda v: hearsay_mask(%s, v)) AS %[1]s", name, literal(c.Name))
	case strings.Contains(c.Type, "VARCHAR") || strings.Contains(c.Type, "JSON"):
		return fmt.Sprintf("hearsay_mask(%s, %s::VARCHAR) AS %[2]s", literal(c.Name), name)
	}
	return name
}

type masker struct{ ids mask.IDs }

func (masker) Config() duckdb.ScalarFuncConfig {
	text, _ := duckdb.NewTypeInfo(duckdb.TYPE_VARCHAR) // it is a plain type
	return duckdb.ScalarFuncConfig{InputTypeInfos: []duckdb.TypeInfo{text, text}, ResultTypeInfo: text}
}

func (m masker) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []driver.Value) (any, error) {
		return m.ids.Cell(values[0].(string), values[1].(string)), nil
	}}
}
