package layout

// align gives every row of a table drawn with white space the same columns.
func (p *Page) align(t *table) {
	if t.delimiter != spaces {
		return
	}
	split := func(at cut) (widest row, even bool) {
		t.cut, even = at, true
		for i := range t.rows {
			r := &t.rows[i]
			r.cells = p.split(r.segment, spaces, at)
			even = even && len(r.cells) == len(t.rows[0].cells) && r.numbers() > 0
			if len(r.cells) > len(widest.cells) {
				widest = *r
			}
		}
		return widest, even
	}
	if widest, even := split(atWideGaps); even || placeUnder(t.rows, widest.cells) {
		return
	}
	if _, even := split(atAnySpace); !even {
		t.mergeLabels()
	}
}

// placeUnder spreads the cells of shorter rows under those of the widest, if each stands under just one.
func placeUnder(rows []row, columns []cell) bool {
	placed := make([][]cell, len(rows))
	for i, r := range rows {
		placed[i] = make([]cell, len(columns))
		for _, c := range r.cells {
			under := overlapped(c, columns)
			if len(under) != 1 || !placed[i][under[0]].empty() || r.numbers() == 0 {
				return false
			}
			placed[i][under[0]] = c
		}
	}
	for i := range rows {
		rows[i].cells = placed[i]
	}
	return true
}

// absolute returns how many figures a row has without its printed changes, which the baseline's row often lacks.
func (r row) absolute() int {
	n := r.figures
	for j := len(r.cells) - 1; n > 0 && r.cells[j].numeric() && r.cells[j].values[0].Relative(); j-- {
		n--
	}
	return n
}

// mergeLabels makes one cell of the words before each row's figures.
func (t *table) mergeLabels() {
	fewest, width := len(t.rows[0].cells), 0
	for _, r := range t.rows {
		if n := r.absolute(); n > 0 {
			fewest = min(fewest, n)
		}
	}
	for i := range t.rows {
		r := &t.rows[i]
		words := len(r.cells) - r.figures + max(0, r.absolute()-fewest)
		var label cell
		for j, c := range r.cells[:words] {
			if j == 0 {
				label.start, label.from = c.start, c.from
			}
			label = label.joined(c)
		}
		r.cells = append([]cell{label}, r.cells[words:]...)
		width = max(width, len(r.cells))
	}
	for i := range t.rows {
		t.rows[i].cells = append(t.rows[i].cells, make([]cell, width-len(t.rows[i].cells))...)
	}
}

// columns returns the screen extent of each column.
func (t *table) columns() []cell {
	const sample = 50
	out := make([]cell, len(t.rows[0].cells))
	for _, r := range t.rows[:min(len(t.rows), sample)] {
		for j, c := range r.cells[:min(len(r.cells), len(out))] {
			if c.end > c.start && out[j].to == 0 {
				out[j] = c
			} else if c.end > c.start {
				out[j].from, out[j].to = min(out[j].from, c.from), max(out[j].to, c.to)
			}
		}
	}
	return out
}

// figureColumns returns how many columns at the table's right hold figures.
func (t *table) figureColumns() int {
	cells := t.rows[0].cells
	n := 0
	for n < len(cells) && (cells[len(cells)-1-n].numeric() || !cells[len(cells)-1-n].filled()) {
		n++
	}
	return n
}
