package result

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// evidence is what speaks for a figure in a table or a list.
type evidence struct {
	several bool // the writer has others of its kind
	united  bool // a unit is written after it
	headed  bool // its own row or column says what it measures
	near    bool // the text around it, or the way it is set out, speaks of speed
	talks   bool // some text in the mail does
}

func (s *sifter) evidenceFor(b *block, r *Result, near bool) evidence {
	e := evidence{several: s.alike[r.family()] > 1, united: r.Unit != nil, talks: s.prose.talks}
	e.headed = !e.united && !r.Assumed && r.Governor.At >= b.Start
	listed := b.Layout == layout.Labelled && b.results[len(b.results)-1].Row > b.results[0].Row+1
	e.near = near || e.several && e.united && r.followsStatement() || e.headed && listed && r.anyLabel(namesSpeed) ||
		!e.united && r.Measure.Unit != nil && (r.hasChangeBeside() || r.Measure.Kind == gloss.Throughput && r.Governor.Place == declaration)
	return e
}

// weighSetOut keeps a table's or a list's figure on the first evidence that fits it, from the strongest.
func (s *sifter) weighSetOut(b *block, r *Result, near bool) {
	r.drop(slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return r.isSetBy(l.Words) }), aSetting)
	r.drop(s.prose.supposes(b.Block), supposed)
	e, line := s.evidenceFor(b, r, near), s.page.Doc.Lines[s.page.Doc.LineAt(r.Start)].Tokens
	r.drop(r.Unit == nil && line[0].Start == r.Start && line.At(1).Text == "." && line.At(1).Glued() && line.At(2).Kind == token.Word, irregular) // it numbers an item
	if r.Measure.Kind == gloss.Time {
		s.weighSetOutTime(b, r, line)
	}
	r.drop(r.isLinkSpeed() && !r.isOpposedBeside() && !r.isLoaded(), aSetting)
	written, kept := e.united || e.headed, false
	r.Basis = Compared
	switch {
	case r.isImplausible(e):
	case !written && !s.isRegular(b, r):
		r.drop(true, irregular)
	case b.monitor && len(b.rowOf(r)) > widestResults && !r.isOpposedBeside():
		r.drop(true, watched)
	case !r.isOpposedBeside() && (isMachineText(line) || s.isAmidRecords(r)), !e.united && !r.isNamedBeside() && isOdd(line):
		r.drop(true, recorded)
	case !r.isOpposedBeside() && s.isStatusField(r):
		r.drop(true, aField)
	case e.several && written && r.isOpposed(): // variants
		measured := e.talks || r.Measure.Unit != nil || b.Layout == layout.Table
		kept = r.isLoaded() || measured && (e.near || r.isRoleNamed() || r.isStateBeside())
	case e.several && (r.isLoaded() || r.isRoleNamed() || r.isStateBeside() && r.Measure.Unit != nil && s.isLedInto(r)): // the same, with the measure written further off
		kept = e.talks || r.Measure.Unit != nil || r.isLoaded() && r.isOpposed()
	case b.monitor:
		r.drop(true, watched)
	case e.several && written && (r.isContrasted() || e.headed && r.anyLabel(namesSpeed) && e.near): // repeats or cases
		kept = e.near
	case e.several && e.headed && b.Layout == layout.Table && b.beside && r.Measure.Unit != nil:
		kept = true
	case e.united && s.isSeries(b, r):
		const few = 8 // a long list of times is more likely a log
		kept = b.beside || (e.near || s.prose.talkers > 3) && (r.Measure.Kind == gloss.Throughput || s.alike[r.family()] <= few)
	case !written: // so both the measure and the figures have to be plainly what they seem
		plain := r.isContrasted() || r.isSweep() || r.hasChangeBeside() || len(r.Labels) == 0 && r.Measure.Unit != nil
		kept = e.several && plain && (r.Assumed || e.near && s.isLedInto(r))
	default:
		r.Basis = Reported
		r.drop(r.isRunLength(), aSetting)
		kept = b.beside && (r.Measure.Unit != nil || r.anyLabel(func(l *layout.Label) bool { return l.Key == "" }))
	}
	r.drop(!kept, notCompared)
}

// keepColumns keeps a figure with a unit that lacked only evidence, where others in its column have that.
func (b *block) keepColumns() {
	if b.Layout != layout.Table {
		return
	}
	kept := map[*layout.Label]bool{}
	for _, r := range b.results {
		kept[r.column()] = kept[r.column()] || r.isSpeed() && r.Basis == Compared
	}
	for _, r := range b.results {
		if r.Lack == notCompared && r.Unit != nil && !r.Clock && kept[r.column()] && !r.isImplausible(evidence{united: true}) {
			r.Lack, r.Basis = "", Compared
		}
	}
}

// dropStrays asks again of a figure that was kept as one of several, where none of the others was. It is compared with
// nothing, so it needs what a lone figure does. Most such are the one number of a listing that no rule caught.
func (s *sifter) dropStrays() {
	s.countAlike()
	for _, b := range s.blocks {
		for _, r := range b.results {
			if r.isSpeed() && r.Basis == Compared && s.alike[r.family()] == 1 {
				r.Basis = Reported
				r.drop(r.Unit == nil && (r.Measure.Unit == nil || !r.isNamedBeside()) || r.Clock || !b.beside && !b.any(func(o *Result) bool { return o != r && o.isSpeed() }), notCompared)
			}
		}
	}
}

// isImplausible reports whether a figure is more likely a time of day, an age or an address than a measurement.
func (r *Result) isImplausible(e evidence) bool {
	const largest = 1e10
	changed := r.hasChangeBeside() || slices.ContainsFunc(r.Block.Figures[:min(len(r.Block.Figures), 8)], func(f *layout.Figure) bool { return len(f.Beside) > 0 && f.Beside[0].Signed })
	return r.Clock && !r.isRoleNamed() && (r.Step >= 1 && !changed || !e.near) ||
		e.united && r.Unit.Name == "h" && !r.isOpposedBeside() ||
		r.Value > largest && !e.united && !e.headed ||
		r.Value > largest/10 && r.Step == 1 && !e.united && !r.isOpposedBeside() && !r.isRoleNamed()
}

func (r *Result) hasChangeBeside() bool {
	return slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return l.Place == layout.InColumn && l.Axis.HasChange() })
}

// isSeries reports whether a figure is one of several in one unit: in its block, or each under a statement.
func (s *sifter) isSeries(b *block, r *Result) bool {
	const sample = 8
	alike := func(o *Result) bool { return o != r && o.Row != r.Row && o.Unit != nil && o.Unit.Class == r.Unit.Class }
	return slices.ContainsFunc(b.results[:min(len(b.results), sample)], alike) || r.followsStatement() && s.alike[r.family()] > 1
}

func (r *Result) followsStatement() bool {
	return r.anyLabel(func(l *layout.Label) bool { return l.Place == layout.InSQL })
}

func namesSpeed(l *layout.Label) bool {
	return l.Words.Contains("throughput", "tps", "iops", "latency")
}

// isLedInto reports whether what governs a figure stands just above its block, or is declared for all the figures.
func (s *sifter) isLedInto(r *Result) bool {
	const lines = 12
	doc := s.page.Doc
	return r.Governor.Place == declaration || r.Governor.Place == layout.InColumn || doc.LineAt(r.Block.Start)-doc.LineAt(r.Governor.At) <= lines || r.isSided()
}
