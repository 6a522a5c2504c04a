package post

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
)

// String lays the post out. Only a line of a Text can be wider than Width.
func (p *Post) String() string {
	var b strings.Builder
	line := func(at int, text string) {
		if text != "" {
			b.WriteString(strings.Repeat(" ", margin+at) + text)
		}
		b.WriteByte('\n')
	}
	for _, t := range p.Tables {
		for _, text := range t.lines() {
			line(0, text)
		}
		line(0, "")
	}
	for _, f := range p.Facts {
		name := f.Name
		for _, item := range f.Items {
			for i, piece := range Wrap(item, ItemWidth) {
				if i > 0 {
					line(carryAt, piece)
				} else {
					line(0, fmt.Sprintf("%-*s%s", itemAt, name, piece))
				}
				name = ""
			}
		}
		for text := range strings.Lines(f.Text) {
			line(textAt, strings.TrimSuffix(text, "\n"))
		}
	}
	return b.String()
}

// The most columns that a line of a Text, and of an item, can have.
const (
	TextWidth = Width - margin - textAt
	ItemWidth = Width - margin - carryAt
)

// Title returns the line above the table's heads. A long name is cut, and stands whole among the facts.
func (t Table) Title() string {
	rest := ", " + Measures[t.Metric]
	if t.Scale > 0 {
		rest = fmt.Sprintf(" at scale %d%s", t.Scale, rest)
	}
	return runewidth.Truncate(strings.Join(strings.Fields(t.Workload), " "), Width-margin-len(rest), "...") + rest
}

func (t Table) lines() []string {
	cells := [][]string{heads}
	for _, r := range t.Rows {
		interval := "none yet"
		if r.Low > 0 {
			interval = change(r.Low) + " to " + change(r.High)
		}
		cells = append(cells, []string{strconv.Itoa(r.Clients), Figure(r.Baseline), Figure(r.Candidate),
			change(r.Candidate / r.Baseline), interval, strconv.Itoa(r.Runs)})
	}
	widths := make([]int, len(heads))
	for _, row := range cells {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	lines := []string{t.Title()}
	for _, row := range cells {
		padded := make([]string, len(row))
		for i, cell := range row {
			padded[i] = fmt.Sprintf("%*s", widths[i], cell)
		}
		lines = append(lines, strings.Join(padded, "  "))
	}
	return lines
}

// change writes a ratio, with more digits as it nears -100%, where one would not tell a 500th from a 1000th.
func change(ratio float64) string {
	const mostDecimals = 3
	decimals := min(mostDecimals, max(1, 1+int(-math.Log10(ratio))))
	return fmt.Sprintf("%+.*f%%", decimals, (ratio-1)*100)
}

// Figure writes a value with enough digits for the change to follow from two of them.
func Figure(v float64) string {
	const digits = 5
	return strconv.FormatFloat(v, 'f', max(0, digits-1-int(math.Floor(math.Log10(v)))), 64)
}

// Wrap breaks text into lines between its words. A word that is longer than a line is broken with a backslash.
func Wrap(text string, width int) (lines []string) {
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && runewidth.StringWidth(line+" "+word) <= width {
			line += " " + word
			continue
		}
		if line != "" {
			lines = append(lines, line)
		}
		for line = word; runewidth.StringWidth(line) > width; {
			head := runewidth.Truncate(line, width-1, "")
			lines, line = append(lines, head+`\`), line[len(head):]
		}
	}
	if line != "" {
		lines = append(lines, line)
	}
	return lines
}
