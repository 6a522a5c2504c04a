package pair

import (
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A strength is how surely a tag names the thing compared.
type strength uint8

// The strengths, from none.
const (
	noVariant     strength = iota
	namedRows              // they merely have different names
	namedColumns           //
	loneState              // "with jit off", which may have its opposite elsewhere in the mail
	settingValues          // of a setting or a flag
	states                 // on and off, versions, or under a head such as "branch"
	loneRole               // "patched", with nothing else on its axis
	oneRole
	bothRoles
)

// mostNamed is the most variants that are taken for such on their names alone.
const mostNamed = 4

func (t *tag) strength() strength {
	if t.known == nil {
		t.known = new(t.findStrength())
	}
	return *t.known
}

func (t *tag) findStrength() strength {
	a, inProse := t.axis, t.from.Place == layout.InClause && t.from.Side == 0
	switch {
	case t.from.Side == layout.From || t.from.Side == layout.To:
		return bothRoles
	case t.from.Side != 0 && a.contrast <= layout.States:
		return states
	case t.Key == "" && t.from.Side == 0, t.Form == gloss.Statement, inProse && t.Swept:
		return noVariant
	case a.contrast == layout.BothRoles:
		return bothRoles
	case a.contrast == layout.OneRole:
		return oneRole
	case t.Form == gloss.Side && a.contrast == layout.Alike && layout.IsName(t.Name):
		return loneRole
	case a.contrast == layout.States, a.contrast == layout.Names && a.headed:
		return states
	case a.contrast == layout.Alike && layout.IsName(t.Name) && (t.Varied || t.Name.Has(vocab.State) || gloss.Version(t.Name) != nil):
		return loneState
	case t.Form == gloss.Command && !t.Varied && a.names == 2:
		return namedRows
	case a.contrast == layout.Alike || a.swept:
		return noVariant
	case a.varied:
		return settingValues
	case a.names > mostNamed:
		return noVariant
	case t.from.Place == layout.InColumn:
		return namedColumns
	}
	return namedRows
}

// strongest returns the result's strongest tag, the innermost among equals, or nil if none could name a variant.
func (r *Result) strongest() (best *tag) {
	for _, t := range r.tags {
		if s := t.strength(); s >= loneState && (best == nil || s >= best.strength()) {
			best = t
		}
	}
	return best
}

// sideNames stand for the sides of a pair that have no words of their own.
var sideNames = map[layout.Side]string{layout.From: "before", layout.To: "after", layout.Left: "first", layout.Right: "second"}

// name returns what the variant is called.
func (t *tag) name() string {
	moved := t.from.Side == layout.From || t.from.Side == layout.To
	if t.Key == "" || moved && (t.Swept || t.role() != gloss.RoleOf(t.Name)) {
		return sideNames[t.from.Side]
	}
	return t.Name.String()
}

// key tells the variant from the others in a setup.
func (t *tag) key() string {
	if t.from.Side != 0 {
		return sideNames[t.from.Side]
	}
	return t.Key
}

// role returns the one that the tag gives by itself.
func (t *tag) role() gloss.Role {
	switch t.from.Side {
	case layout.From:
		return gloss.Baseline
	case layout.To:
		return gloss.Candidate
	}
	return gloss.RoleOf(t.Name)
}
