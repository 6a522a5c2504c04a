package result

import (
	"slices"
	"sort"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// isRegular reports whether a bare number is set out as results are, which it must be to take a measure from outside
// its block. Any listing may happen to stand under a heading that names one.
func (s *sifter) isRegular(b *block, r *Result) bool {
	if r.isOpposedBeside() || r.hasChangeBeside() || r.isLoaded() || r.isPaired() {
		return true
	}
	if b.Layout == layout.Table {
		// With no unit anywhere, columns that merely have different names are more likely what is counted.
		column := r.column()
		counts := r.Measure.Unit == nil && column.Axis.Contrast() == layout.Names && !column.Swept && !column.Varied && (len(column.Axis.Labels) > 3 && !r.isLikeRow(b, unlikeRepeats) || !r.isOpposed())
		return r.isSweep() || len(column.Words) > 0 && !counts && r.isLikeRow(b, unlikeMetrics) && !r.anyLabel(isWordy)
	}
	if !r.isLikeRow(b, unlikeRepeats) || r.Value/r.Step < 10 && !r.isRoleNamed() {
		return false
	}
	own := r.ownLabel()
	if own == nil || own.Key == "" {
		return true
	}
	swept := own.Swept || own.Varied || own.Repeat || own.Form == gloss.Side || own.Axis.Contrast() >= layout.States
	return !isWordy(own) && !own.Words.Last().Is(vocab.OtherMetric) && (swept && len(b.results) > 1 || s.recurs(b, own))
}

// How many times larger than another on its line a figure may be, and still measure the same thing.
const unlikeRepeats, unlikeMetrics = 5, 1000

func (r *Result) isLikeRow(b *block, most float64) bool {
	return !slices.ContainsFunc(b.rowOf(r), func(o *Result) bool {
		listed := b.Layout == layout.Table || o.ownLabel() == r.ownLabel()
		return listed && (o.Lack == "" || o.Lack == nothing && b.Layout != layout.Table) && o.Unit == nil && (o.Value > most*r.Value || r.Value > most*o.Value)
	})
}

// rowOf returns the figures on a result's line.
func (b *block) rowOf(r *Result) []*Result {
	const most = 64
	from := sort.Search(len(b.results), func(i int) bool { return b.results[i].Row >= r.Row })
	to := from
	for to < min(len(b.results), from+most) && b.results[to].Row == r.Row {
		to++
	}
	return b.results[from:to]
}

// ownLabel returns the label that is written just before the figure on its line, or nil.
func (r *Result) ownLabel() *layout.Label {
	for _, l := range slices.Backward(r.Labels) {
		if l.Place == layout.OnLine {
			return l
		}
	}
	return nil
}

func isWordy(l *layout.Label) bool {
	const longest = 16 // tokens
	return (l.Place == layout.OnLine || l.Place == layout.InRow) && len(l.Words) > longest
}

// A rowKey is the label of a line, as one writer spells it.
type rowKey struct {
	voice int
	key   string
}

// recurs reports whether a line's label also stands in another block of speeds, as it does on the other side of a comparison.
func (s *sifter) recurs(b *block, own *layout.Label) bool {
	if s.rows == nil {
		s.rows = map[rowKey]int{}
		for _, other := range s.blocks {
			seen := map[rowKey]bool{}
			for _, r := range other.results {
				if l := r.ownLabel(); l != nil && r.Measure.Kind.IsSpeed() && !seen[rowKey{other.Voice, l.Key}] {
					seen[rowKey{other.Voice, l.Key}] = true
					s.rows[rowKey{other.Voice, l.Key}]++
				}
			}
		}
	}
	return s.rows[rowKey{b.Voice, own.Key}] > 1 && b.any((*Result).isOpposed)
}
