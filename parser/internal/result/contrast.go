package result

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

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

// isContrasted reports whether the figure is one of several variants, repeats or loads.
func (r *Result) isContrasted() bool {
	return r.isSided() || r.anyLabel(func(l *layout.Label) bool {
		return l.Repeat || l.Aggregate != "" || l.Config.Clients+l.Config.Threads+l.Config.Scale > 0 ||
			l.Axis.Contrast() >= layout.Names && l.Form != gloss.Statement && (l.Varied || l.Name.Has(vocab.Workload|vocab.Dimension|vocab.Benchmark))
	})
}

func (r *Result) ownLabel() *layout.Label {
	if len(r.Labels) == 0 {
		return nil
	}
	return r.Labels[len(r.Labels)-1]
}

// namesOwnMetric reports whether one of the figure's labels takes turns with ones that name a metric, and so names another.
func (r *Result) namesOwnMetric() bool {
	const sample = 20
	return r.Measure.Kind == "" && slices.ContainsFunc(r.Labels, func(own *layout.Label) bool {
		workload := own.Name.Has(vocab.Workload) && (own.Place != layout.InColumn || own.Name.Words() <= 2)
		named := own.Key != "" && own.Words.Words() > 0 && own.Form != gloss.Side && !workload && !own.Name.Any(func(t *token.Token) bool { return t.Kind == token.Number })
		return own.Name.Any((*token.Token).IsSetting) && len(own.Name) == 1 && own.Axis.Contrast() == layout.Names && len(own.Axis.Labels) > 4 ||
			named && own.Axis.Contrast() < layout.States && slices.ContainsFunc(own.Axis.Labels[:min(len(own.Axis.Labels), sample)], func(l *layout.Label) bool {
				return l.Kind != "" && l.Aggregate == "" && !l.Deviation && !l.Aside
			})
	})
}
