package outline

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// A Cell is the range of Doc.Text that one field of a CSV file or a sheet takes, without its quotes.
type Cell struct{ Start, End int }

func (c Cell) empty() bool  { return c.Start == c.End }
func (c Cell) filled() bool { return c.Start < c.End }

// A record is one line, read as cells.
type record struct {
	line   *Line
	cells  []Cell
	spaced bool // a space follows some separator
}

func (r record) text(c Cell) string { return r.line.Text[c.Start-r.line.Start : c.End-r.line.Start] }

func (r record) count(test func(string) bool) (n int) {
	for _, c := range r.cells {
		n += count(c.filled() && test(r.text(c)))
	}
	return n
}

func (r record) filled() int { return r.count(func(string) bool { return true }) }

// record reads line i as CSV. It has no cells if the line is not that.
func (d *Doc) record(i int, separator byte) record {
	r := record{line: &d.Lines[i]}
	text := r.line.Text
	if d.buffer == nil {
		d.buffer = bufio.NewReader(nil)
	}
	d.buffer.Reset(strings.NewReader(text))
	in := csv.NewReader(d.buffer)
	in.Comma, in.LazyQuotes, in.TrimLeadingSpace = rune(separator), true, separator != '\t'
	fields, err := in.Read()
	if err != nil {
		return r
	}
	r.cells = make([]Cell, len(fields))
	for j, field := range fields {
		_, column := in.FieldPos(j)
		start := min(column-1, len(text))
		end := start + len(field)
		r.spaced = r.spaced || j > 0 && text[start-1] == ' '
		if hasPrefix(text[start:], `"`) {
			start, end = start+1, end+1+strings.Count(field, `"`)
		}
		inner := strings.TrimRight(text[start:min(end, len(text))], " ")
		end = r.line.Start + start + len(inner)
		r.cells[j] = Cell{end - len(unindented(inner)), end}
	}
	return r
}

// regroup mends "8, 18,210, 19,400", where only a comma with a space after it parts cells.
func (r *record) regroup() {
	var cells []Cell
	for _, c := range r.cells {
		if last := len(cells) - 1; last >= 0 && c.Start == cells[last].End+1 && isFigure(r.text(cells[last])) && isFigure(r.text(c)) {
			cells[last].End = c.End
		} else {
			cells = append(cells, c)
		}
	}
	r.cells = cells
}

// isFigure reports whether a cell is a number, with no more than a unit or a spread after it.
func isFigure(text string) bool {
	text = strings.TrimLeft(text, "+-~.")
	return text != "" && token.IsDigit(text[0]) && len(text) <= 32 && strings.Count(text, " ") <= 3
}

// isCount reports whether a cell is a bare number such as may head a column: of clients, or of a version.
func isCount(text string) bool { return strings.Trim(text, "0123456789.") == "" }

// isTorn reports whether a cell is a piece of something else, such as a call, a sentence or a table with other columns.
func isTorn(text string) bool {
	const longest = 80
	return len(text) > longest || strings.ContainsAny(text, "|\t{}") || strings.Contains(text, "   ") ||
		strings.Count(text, "(") != strings.Count(text, ")") || strings.Count(text, "[") != strings.Count(text, "]")
}

var moment = regexp.MustCompile(`^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T]+\d\d?:\d\d`)

// isMoment reports whether a cell is a date with its time of day.
func isMoment(text string) bool {
	return len(text) > 10 && token.IsDigit(text[0]) && moment.MatchString(text)
}

// dropEmptyColumns takes out the margins and gutters of records that have one width.
func dropEmptyColumns(records []record) {
	used := make([]bool, len(records[0].cells))
	for _, r := range records {
		for j, c := range r.cells {
			used[j] = used[j] || c.filled()
		}
	}
	if !slices.Contains(used, false) {
		return
	}
	for i, r := range records {
		records[i].cells = r.cells[:0]
		for j, c := range r.cells {
			if used[j] {
				records[i].cells = append(records[i].cells, c)
			}
		}
	}
}

// breaksInCell reports whether all[i] ends inside a quoted cell, which the next line closes.
func breaksInCell(all []stretch, i int) bool {
	const separators = ",;\t"
	line := all[i].text
	open := strings.LastIndexByte(line, '"')
	if open < 0 || i+1 == len(all) || all[i+1].depth != all[i].depth || open > 0 && !endsIn(line[:open], separators) {
		return false
	}
	_, after, closed := strings.Cut(all[i+1].text, `"`)
	parted := after == "" && open > 0 || hasPrefix(after, ",", ";", "\t") && !hasPrefix(after[1:], " ")
	return closed && parted && open+1 < len(line) && line[open+1] != ' '
}
