package render

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/warehouse"
)

// An Answer writes the rows of a query as they come.
type Answer interface {
	Row(columns []warehouse.Column, values []any) error
	// End finishes the output. It is given the columns again, since there may have been no rows.
	End(columns []warehouse.Column) error
}

// NewAnswer returns the writer for a format: table, markdown, csv, json or jsonl.
func NewAnswer(t *Terminal, format string) Answer {
	switch format {
	case "csv":
		return &csvAnswer{out: csv.NewWriter(t), to: t}
	case "json", "jsonl":
		return &jsonAnswer{out: t, lines: format == "jsonl"}
	}
	return &tableAnswer{out: t, markdown: format == "markdown"}
}

func names(columns []warehouse.Column) []string {
	return each(columns, func(_ int, c warehouse.Column) string { return c.Name })
}

type tableAnswer struct {
	out      *Terminal
	markdown bool
	table    Table
}

func (a *tableAnswer) Row(columns []warehouse.Column, values []any) error {
	a.table.Rows = append(a.table.Rows, each(values, func(i int, v any) string {
		if v == nil {
			return "NULL"
		}
		return Text(v, columns[i])
	}))
	return nil
}

func (a *tableAnswer) End(columns []warehouse.Column) error {
	a.table.Heads, a.table.Right = names(columns), each(columns, func(_ int, c warehouse.Column) bool { return IsNumeric(c) })
	switch {
	case a.markdown:
		a.out.MarkdownTable(a.table)
	case a.out.IsTerminal && len(a.table.Rows) <= 20 && len(columns) > 4 && a.table.width(30) > a.out.Width:
		a.out.records(a.table)
	case a.out.IsTerminal:
		a.out.Table(a.table, "", max(30, 2*a.out.Width/max(1, len(columns))))
	default:
		a.out.Table(a.table, "", 0)
	}
	return nil
}

type csvAnswer struct {
	out     *csv.Writer
	to      *Terminal
	started bool
}

// inert keeps a spreadsheet from running a text cell as a formula.
func inert(text string) string {
	if trimmed := strings.TrimLeft(text, " \n"); trimmed != "" && strings.ContainsRune("=+-@\t\r", rune(trimmed[0])) {
		return "'" + text
	}
	return text
}

func (a *csvAnswer) write(cells []string) error {
	if a.to.IsTerminal {
		cells = each(cells, func(_ int, text string) string { return SafeLines(text) })
	}
	if len(cells) != 1 || cells[0] != "" {
		return a.out.Write(cells)
	}
	// encoding/csv would write an empty line, which readers skip.
	a.out.Flush()
	_, err := io.WriteString(a.to, "\"\"\n")
	return err
}

func (a *csvAnswer) start(columns []warehouse.Column) error {
	if a.started {
		return nil
	}
	a.started = true
	return a.write(each(names(columns), func(_ int, name string) string { return inert(name) }))
}

func (a *csvAnswer) Row(columns []warehouse.Column, values []any) error {
	if err := a.start(columns); err != nil {
		return err
	}
	return a.write(each(values, func(i int, v any) string {
		text := Text(v, columns[i])
		if IsNumeric(columns[i]) {
			return text
		}
		return inert(text)
	}))
}

func (a *csvAnswer) End(columns []warehouse.Column) error {
	if err := a.start(columns); err != nil {
		return err
	}
	a.out.Flush()
	return a.out.Error()
}

type jsonAnswer struct {
	out   io.Writer
	lines bool // one object a line, in no array
	rows  int
}

// object writes a row as a JSON object with its keys in the order of the columns.
func object(columns []warehouse.Column, values []any) (string, error) {
	keys := names(columns)
	fields := make([]string, len(values))
	for i, v := range values {
		for n := 1; slices.Contains(keys[:i], keys[i]); n++ {
			keys[i] = fmt.Sprintf("%s_%d", columns[i].Name, n)
		}
		key, _ := json.Marshal(keys[i]) // a string always can be
		value, err := json.Marshal(plain(v, columns[i].Type))
		if err != nil {
			return "", fmt.Errorf("column %s: %w; cast it to VARCHAR", keys[i], err)
		}
		fields[i] = string(key) + ": " + string(value)
	}
	return SafeJSON("{" + strings.Join(fields, ", ") + "}"), nil
}

func (a *jsonAnswer) Row(columns []warehouse.Column, values []any) error {
	text, err := object(columns, values)
	if err != nil {
		return err
	}
	if a.lines {
		_, err = io.WriteString(a.out, text+"\n")
		return err
	}
	lead := ",\n  "
	if a.rows++; a.rows == 1 {
		lead = "[\n  "
	}
	_, err = io.WriteString(a.out, lead+text)
	return err
}

func (a *jsonAnswer) End([]warehouse.Column) error {
	if a.lines {
		return nil
	}
	end := "\n]\n"
	if a.rows == 0 {
		end = "[]\n"
	}
	_, err := io.WriteString(a.out, end)
	return err
}
