package result

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// isPaired reports whether the figure is one of "from A to B" or "A vs. B".
func (r *Result) isPaired() bool {
	return slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return l.Side != 0 })
}

func (r *Result) anyLabel(test func(*layout.Label) bool) bool {
	return slices.ContainsFunc(r.Labels, test) || slices.ContainsFunc(r.Block.Headings, test)
}

// isSided reports whether a label names the figure's side in a comparison.
func (r *Result) isSided() bool {
	return r.anyLabel(func(l *layout.Label) bool {
		return l.Side != 0 || l.Form == gloss.Side && layout.IsName(l.Name) && l.Key != "now" || l.Axis.Contrast() >= layout.States
	})
}

// isSidedLike reports whether two figures have one label, or labels that set them against each other.
func (r *Result) isSidedLike(other *Result) bool {
	a, b := r.ownLabel(), other.ownLabel()
	if a == nil || b == nil {
		return r.isSided() && other.isSided()
	}
	return a.Key == b.Key && r.isSided() || a.Axis == b.Axis && a.Axis.Contrast() >= layout.States && len(a.Words) > 0 && !a.Words.Last().IsCompound() && !strings.Contains(a.Key, "_") ||
		a.Side != 0 || r.Row != other.Row && a.Swept && b.Swept && r.isSided()
}

// isOpposed reports whether the figure's label takes turns with one that names the other side.
func (r *Result) isOpposed() bool {
	return r.anyLabel(func(l *layout.Label) bool { return l.Axis.Contrast() >= layout.States })
}

// isOpposedBeside reports whether the figure's own line, row or column names its side.
func (r *Result) isOpposedBeside() bool {
	return slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return l.Axis.Contrast() == layout.BothRoles && l.Side == 0 })
}

// isNamedBeside reports whether the figure's own line, row or column names a side or a speed.
func (r *Result) isNamedBeside() bool {
	return slices.ContainsFunc(r.Labels, func(l *layout.Label) bool {
		return namesSpeed(l) || l.Form == gloss.Side && l.Words.Words() <= 4 && !l.Words.Any((*token.Token).Numeric)
	})
}

// isStateBeside reports whether the figure's own line or column names one of a few states or versions.
func (r *Result) isStateBeside() bool {
	const few = 4
	return r.Measure.Unit != nil && slices.ContainsFunc(r.Labels, func(l *layout.Label) bool {
		return l.Axis.Contrast() == layout.States && l.Side == 0 && len(l.Axis.Labels) <= few && l.Place != layout.InNote
	})
}

// isRoleNamed reports whether a label names the figure's side, or the other, by its role.
func (r *Result) isRoleNamed() bool {
	return r.anyLabel(func(l *layout.Label) bool { return l.Axis.Contrast() >= layout.OneRole })
}

// isSweep reports whether the figure stands in a table without heads, against a rising count.
func (r *Result) isSweep() bool {
	return r.Block.Layout == layout.Table && len(r.Labels[len(r.Labels)-1].Words) == 0 && len(r.Labels) == 2 && r.Step < 1 && len(r.Labels[0].Axis.Head) == 0
}

// isLoaded reports whether the figure is one of a sweep over clients.
func (r *Result) isLoaded() bool {
	return slices.ContainsFunc(r.Labels, func(l *layout.Label) bool {
		return l.Config.Clients > 0 && (l.Place != layout.InRow || len(l.Axis.Labels) > 1 || r.Measure.Unit != nil)
	})
}

// isContrasted reports whether the figure is one of several variants, repeats or loads.
func (r *Result) isContrasted() bool {
	return r.isSided() || r.anyLabel(func(l *layout.Label) bool {
		return l.Repeat || l.Aggregate != "" || l.Config.Clients+l.Config.Threads+l.Config.Scale > 0 ||
			l.Axis.Contrast() >= layout.Names && l.Form != gloss.Statement && (l.Varied || l.Name.Has(vocab.Workload|vocab.Dimension|vocab.Benchmark))
	})
}
