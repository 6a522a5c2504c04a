package ingest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	deepestTable = 8       // deeper ones are read as running text
	tableGrowth  = 8 << 20 // what spans and padding may add to a document
	widestSpan   = 100
	tallestSpan  = 65534
)

// An htmlTable is a table whose end has not been read yet.
type htmlTable struct {
	outside *textWriter // where it will be written
	rows    [][]htmlCell

	frames bool // it holds another table or preformatted text, so it only lays out the page
}

type htmlCell struct {
	text          *textWriter
	rows, columns int
}

// A renderer writes HTML as text, and holds back each table's cells until their columns are known.
type renderer struct {
	*textWriter // of the document, or of the open cell
	open        []*htmlTable
	tooDeep     int
	room        allowance
	figures     grid // the rows of the tables that hold figures
}

func (r *renderer) start(z *html.Tokenizer) {
	name, hasAttributes := z.TagName()
	tag := atom.Lookup(name)
	switch inTable := len(r.open) > 0 && r.tooDeep == 0; {
	case tag == atom.Table && len(r.open) < deepestTable:
		r.markFrame()
		r.open = append(r.open, &htmlTable{outside: r.textWriter})
	case tag == atom.Table:
		r.tooDeep++
	case tag == atom.Tr && inTable:
		t := r.leaveCell()
		t.rows = append(t.rows, nil)
	case (tag == atom.Td || tag == atom.Th) && inTable:
		t := r.leaveCell()
		if t.rows == nil {
			t.rows = append(t.rows, nil)
		}
		cell := htmlCell{&textWriter{}, 1, 1}
		for hasAttributes {
			var key, value []byte
			key, value, hasAttributes = z.TagAttr()
			switch n, _ := strconv.Atoi(strings.TrimSpace(string(value))); string(key) { // what is no number is 1
			case "rowspan":
				cell.rows = min(max(n, 1), tallestSpan)
			case "colspan":
				cell.columns = min(max(n, 1), widestSpan)
			}
		}
		t.rows[len(t.rows)-1] = append(t.rows[len(t.rows)-1], cell)
		r.textWriter = cell.text
	default:
		r.textWriter.open(tag)
	}
}

func (r *renderer) end(tag atom.Atom) {
	switch {
	case tag == atom.Table && r.tooDeep > 0:
		r.tooDeep--
	case tag == atom.Table && len(r.open) > 0:
		t := r.leaveCell()
		r.open = r.open[:len(r.open)-1]
		r.writeTable(t)
	case (tag == atom.Td || tag == atom.Th) && len(r.open) > 0 && r.tooDeep == 0:
		r.leaveCell()
	default:
		if r.close(tag); tag == atom.Pre && strings.Count(r.String()[max(0, r.Len()-200):], "\n") > 1 {
			r.markFrame()
		}
	}
}

func (r *renderer) markFrame() {
	if len(r.open) > 0 {
		r.open[len(r.open)-1].frames = true
	}
}

// leaveCell sends what follows, such as a caption, to the text before the table.
func (r *renderer) leaveCell() *htmlTable {
	t := r.open[len(r.open)-1]
	r.textWriter = t.outside
	return t
}

func (r *renderer) writeTable(t *htmlTable) {
	r.endLine()
	if g, ok := t.grid(&r.room); ok {
		if g.holdsFigures() {
			r.figures = append(r.figures, g...)
		}
		r.writeGrid(g)
	} else {
		for _, cell := range slices.Concat(t.rows...) {
			for line := range strings.Lines(cell.text.String()) {
				r.write(strings.TrimSuffix(line, "\n"))
				r.newLine()
			}
		}
	}
	r.newLine()
}

// grid puts the cells in their columns. It fails for a table that is not one of data, or that grows too far.
func (t *htmlTable) grid(room *allowance) (g grid, ok bool) {
	if t.frames {
		return nil, false
	}
	var spans []span
	var coveredTo []int // for each column, the row at which it is free again
	for row, cells := range t.rows {
		column := 0
		for _, cell := range cells {
			for column < len(coveredTo) && coveredTo[column] > row {
				column++
			}
			if !g.set(row, column, oneLine(cell.text.String()), room) {
				return nil, false
			}
			if cell.rows > 1 || cell.columns > 1 {
				spans = append(spans, span{row, column, cell.rows, cell.columns})
			}
			for range cell.columns {
				if column == len(coveredTo) {
					coveredTo = append(coveredTo, 0)
				}
				coveredTo[column], column = row+cell.rows, column+1
			}
		}
	}
	width := g.width()
	// A cell across the whole table is a title, and stands once.
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.columns >= width })
	return g, width > 1 && g.spread(spans, room)
}

func (g grid) holdsFigures() bool {
	n := 0
	for _, cell := range slices.Concat(g...) {
		if figure.MatchString(cell) {
			n++
		}
	}
	return n >= 2
}

// writeGrid aligns the pipes, so that an empty first cell does not look like a border.
func (w *textWriter) writeGrid(g grid) {
	const widestPadding = 30
	widths := make([]int, g.width())
	for _, row := range g {
		for i := 0; len(row) > 1 && i < len(row); i++ {
			widths[i] = min(max(widths[i], runewidth.StringWidth(row[i])), widestPadding)
		}
	}
	for _, row := range g {
		var cells []string
		for i, text := range row {
			if widths[i] > 0 || text != "" { // an empty column is a spacer
				cells = append(cells, runewidth.FillRight(strings.ReplaceAll(text, "|", "¦"), widths[i]))
			}
		}
		if slices.ContainsFunc(row, func(text string) bool { return text != "" }) {
			w.write(strings.TrimRight(strings.Join(cells, " | "), " "))
			w.newLine()
		}
	}
}
