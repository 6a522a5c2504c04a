package ingest

import (
	"regexp"
	"strings"
)

// A grid is the cells of a table or a sheet, row by row. Rows may differ in length.
type grid [][]string

// A span is a cell that is merged with those to its right and below it.
type span struct{ row, column, rows, columns int }

func (g grid) at(row, column int) string {
	if row < 0 || row >= len(g) || column < 0 || column >= len(g[row]) {
		return ""
	}
	return g[row][column]
}

func (g grid) width() (n int) {
	for _, row := range g {
		n = max(n, len(row))
	}
	return n
}

var figure = regexp.MustCompile(`^[-+−~]?\d[\d,.]*( ?[^\s\d]{1,8})?( ?[(±].{1,20})?$`)

// An allowance is the bytes that a document may still grow by, since a few bytes can ask for a cell a million times.
type allowance int

// take reports whether there is room for some cells, the last of which holds text.
func (a *allowance) take(cells int, text string) bool {
	const cellSize = 16
	*a -= allowance(cells*cellSize + len(text))
	return *a >= 0
}

// set fills a cell, and reports whether there was room.
func (g *grid) set(row, column int, text string, room *allowance) bool {
	if missing := row + 1 - len(*g); missing > 0 {
		if !room.take(missing, "") {
			return false
		}
		*g = append(*g, make(grid, missing)...)
	}
	cells := (*g)[row]
	missing := max(0, column+1-len(cells))
	if !room.take(max(1, missing), text) {
		return false
	}
	(*g)[row] = append(cells, make([]string, missing)...)
	(*g)[row][column] = text
	return true
}

// spread repeats each spanning head in the cells that it covers, and reports whether there was room.
// A figure that follows another is a measurement and stays single, or it would count as several runs.
func (g grid) spread(spans []span, room *allowance) bool {
	starts := map[[2]int]bool{}
	for _, s := range spans {
		starts[[2]int{s.row, s.column}] = true
	}
	var heads []span
	for _, s := range spans {
		before := [2]int{s.row - 1, s.column}
		if s.rows > 1 {
			before = [2]int{s.row, s.column - 1}
		}
		text := g.at(s.row, s.column)
		measured := figure.MatchString(text) && figure.MatchString(g.at(before[0], before[1])) && !starts[before]
		if text != "" && !measured {
			heads = append(heads, s)
		}
	}
	width := g.width()
	for _, s := range heads {
		for row := s.row; row < min(s.row+s.rows, len(g)); row++ {
			for column := s.column; column < min(s.column+s.columns, width); column++ {
				if !g.set(row, column, g[s.row][s.column], room) {
					return false
				}
			}
		}
	}
	return true
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
