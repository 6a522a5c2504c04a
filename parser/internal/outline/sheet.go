package outline

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A sheet is a table whose cells are parted by one character: a CSV file, a spreadsheet, or rows pasted from either.
// Its head says how many cells a row has, which alone tells that "64,540,610" is three numbers.
type sheet struct {
	separator byte
	attached  bool
	records   []record
	head      record
	sided     bool // it names a baseline or a candidate
	fits      bool // some row shows which head each cell is under
}

const (
	mostHeadLines = 3
	longestBreak  = 3 // lines between two rows that are none
	sparsestRow   = 4 // heads for each of its cells, so that filling short rows up costs little
	widestSheet   = 200
)

// sheetSpan gives their cells to the lines of the sheet whose head is line i. It covers only that line, since
// what stands between the rows keeps its own genre.
func sheetSpan(d *Doc, i int, _ string) int {
	for _, separator := range []byte{'\t', ';', ','} {
		if !d.mayHeadSheet(i, separator) {
			continue
		}
		s := &sheet{separator: separator, attached: d.Lines[i].Part > 0}
		if next, ok := s.readHeads(d, i); ok && s.readRows(d, next) {
			s.mark()
			return count(d.Lines[i].Genre == Table)
		}
	}
	return 0
}

// mayHeadSheet spares nearly all prose the reading: a cell that starts with a digit must follow closely.
func (d *Doc) mayHeadSheet(i int, separator byte) bool {
	if l := &d.Lines[i]; l.Cells != nil || strings.IndexByte(unindented(l.Text), separator) < 0 {
		return false
	}
	for j := i + 1; j <= i+mostHeadLines && d.alongside(i, j); j++ {
		text := d.Lines[j].Text
		for at := strings.IndexByte(text, separator); at >= 0; at = strings.IndexByte(text, separator) {
			text = text[at+1:]
			if rest := strings.TrimLeft(text, ` "+-~.`); rest != "" && token.IsDigit(rest[0]) {
				return true
			}
		}
	}
	return false
}

// readHeads takes the lines of heads from i on, and returns the line after them.
func (s *sheet) readHeads(d *Doc, i int) (next int, ok bool) {
	if s.head = d.record(i, s.separator); !s.isHead(s.head) {
		return 0, false
	}
	s.records = []record{s.head}
	for next = i + 1; next < i+mostHeadLines && d.alongside(i, next); next++ {
		r := d.record(next, s.separator)
		if r.count(isFigure) > 0 || !s.isHead(r) {
			break
		}
		if r.spaced != s.head.spaced || len(r.cells) != len(s.head.cells) && s.separator != '\t' {
			return 0, false // a title or a sentence
		}
		if s.records = append(s.records, r); len(r.cells) >= len(s.head.cells) {
			s.head = r
		}
	}
	return next, s.head.filled() > 1 && !s.isAligned()
}

// isAligned reports whether the tabs in a mail's own text may only line things up, which their place then tells better.
func (s *sheet) isAligned() bool {
	return s.separator == '\t' && !s.attached && (slices.ContainsFunc(s.head.cells[1:], Cell.empty) || s.head.count(isFigure) > 0)
}

func (s *sheet) isHead(r record) bool {
	figures := r.count(isFigure)
	switch {
	case len(r.cells) < 2 || len(r.cells) > widestSheet || figures == r.filled() || r.count(isTorn) > 0:
		return false
	case r.spaced && s.separator != '\t':
		return figures == 0 && !endsIn(r.line.Text, ".:,;?!") && r.count(isClause) == 0
	}
	return r.count(isLabelled) == 0 && (figures == 0 || len(r.cells) > 2 && r.count(isMeasured) == 0)
}

func isClause(text string) bool   { return strings.Count(text, " ") > 4 || isLabelled(text) }
func isLabelled(text string) bool { return strings.Contains(text, ": ") || endsIn(text, ":=") }

// isMeasured reports whether a cell is a figure that no column is named by, as it is by "8" and by "8 clients".
func isMeasured(text string) bool {
	if !isFigure(text) || isCount(text) {
		return false
	}
	q, ok := token.Of(text).Quantity(0, true)
	return ok && (q.Measures() || q.Relative() || q.Unit == nil && q.Step < 1)
}

// readRows takes the rows from line i on, and reports whether they make a sheet.
func (s *sheet) readRows(d *Doc, i int) bool {
	var between []record // empty rows and subheadings
	heads := len(s.records)
	for j, last := i, i-1; j <= last+1+longestBreak && d.alongside(i-1, j) && d.Lines[j].Genre == Prose; j++ {
		if text := d.trimmed(j); text == "" || isRule(text) && !strings.Contains(text, "\t") {
			continue
		}
		r := d.record(j, s.separator)
		if s.separator == ',' && r.spaced && len(r.cells) > len(s.head.cells) {
			r.regroup()
		}
		switch isRow := s.isRow(r); {
		case isRow:
			s.fits = s.fits || len(r.cells) >= len(s.head.cells) || s.separator == '\t' && s.head.cells[0].filled()
			s.records, between, last = append(append(s.records, between...), r), nil, j
		case s.separator == '\t' && !s.attached && r.count(token.HasNumber) > 0 && j == last+1 && len(r.cells) > 1:
			return false // its tabs line columns up, and part no cells
		case r.filled() <= 1 && len(r.cells) == len(s.head.cells):
			between = append(between, r)
		case len(r.cells) > 1 && s.isHead(r) || len(s.records) == heads:
			return s.fits
		}
	}
	return s.fits
}

func (s *sheet) isRow(r record) bool {
	width := len(s.head.cells)
	switch {
	case len(r.cells) < 2 || r.count(isFigure) == 0 || slices.ContainsFunc(r.cells[min(width, len(r.cells)):], Cell.filled):
		return false
	case sparsestRow*len(r.cells) < width, len(r.cells) < width && s.separator == ',' && !s.attached:
		return false
	case width == 2 && s.separator == ',' && s.head.spaced && !r.spaced: // "12,345" under "Results, in tps"
		return false
	case r.count(isMoment) > 0 && !s.namesSides(r): // a monitor's log
		return false
	case s.separator != '\t' && (s.attached || width > 2 && !r.spaced && !s.head.spaced && !isSeveral(r.line.Text)):
		return true
	}
	isSentence := r.spaced && s.separator != '\t' && (endsIn(r.line.Text, ".,") || r.count(isClause) > 0)
	return !isSentence && r.count(isTorn)+r.count(isSeveral) == 0 && (s.separator == '\t' || r.count(isLabelled) == 0)
}

// isSeveral reports whether a cell holds columns of its own.
func isSeveral(text string) bool { return strings.Contains(text, "  ") }

func (s *sheet) namesSides(r record) bool {
	names := func(text string) bool { return token.Of(text).Unjoined().Has(vocab.Role) }
	s.sided = s.sided || s.head.count(names) > 0 || r.count(names) > 0
	return s.sided
}

func (s *sheet) mark() {
	width := len(s.head.cells)
	for i, r := range s.records {
		end := Cell{r.line.End(), r.line.End()}
		for j, c := range r.cells {
			if isMoment(r.text(c)) { // when a run was made sets it apart from no other
				r.cells[j].End = c.Start
			}
		}
		s.records[i].cells = append(r.cells, slices.Repeat([]Cell{end}, max(0, width-len(r.cells)))...)[:width]
	}
	dropEmptyColumns(s.records)
	for _, r := range s.records {
		switch filled := r.filled(); {
		case filled == 0:
			r.line.Genre = Blank
		case filled == 1 && r.cells[0].filled(): // a title or a subheading
			r.line.Cells = r.cells[:1]
		default:
			r.line.Cells, r.line.Separator, r.line.Genre = r.cells, s.separator, Table
		}
	}
}
