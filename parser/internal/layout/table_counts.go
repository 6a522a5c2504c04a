package layout

import (
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// settleCounts undoes what programs do to a column of counts, such as of clients: they write 64.0, and add it up.
func (t *table) settleCounts() {
	for j, h := range t.heads {
		if len(h.words) != 1 || !h.words.Has(vocab.Count) {
			continue
		}
		sum := 0.0
		for i, r := range t.rows {
			if j >= len(r.cells) || len(r.cells[j].words) != 1 || !r.cells[j].numeric() {
				continue
			}
			n := *r.cells[j].words[0]
			if i > 1 && i == len(t.rows)-1 && n.Value == sum && r.isTotal() {
				t.rows[i].cells = make([]cell, len(r.cells)) // no run had that many
			} else if n.Step == 0.1 && n.Value == math.Trunc(n.Value) {
				n.Step, r.cells[j].values[0].Step = 1, 1
				r.cells[j].words = token.List{&n}
			}
			sum += n.Value
		}
	}
}

func (r row) isTotal() bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return len(c.words) == 1 && c.words[0].In("total", "sum") })
}
