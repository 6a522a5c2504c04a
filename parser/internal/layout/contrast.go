package layout

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Contrast is how clearly some labels name things that are set against each other.
type Contrast uint8

// The contrasts, from the weakest.
const (
	Alike     Contrast = iota + 1 // they have one name between them
	Names                         // they differ
	States                        // on and off, or versions
	OneRole                       // one names a side by its role
	BothRoles                     // they name the baseline and the candidate
)

// Contrast returns that of the axis's labels. It is for use once the page is read.
func (a *Axis) Contrast() Contrast {
	if a.contrast == 0 {
		var glosses []*gloss.Gloss
		for _, l := range a.Labels {
			glosses = append(glosses, l.Gloss)
		}
		a.contrast = ContrastOf(glosses)
		if side := a.Labels[0].Side; side == From || side == To {
			a.contrast = BothRoles
		} else if side != 0 {
			a.contrast = max(a.contrast, States)
		}
	}
	return a.contrast
}

// ContrastOf returns the contrast between the names of some labels.
func ContrastOf(labels []*gloss.Gloss) Contrast {
	keys, roles := map[string]bool{}, map[gloss.Role]int{}
	off, versions := 0, 0
	var first []int
	for _, g := range labels {
		if g.Key == "" || keys[g.Key] || g.Delta || g.Deviation {
			continue
		}
		keys[g.Key] = true
		if g.Form == gloss.Statement || g.Form == gloss.Command && !g.Varied {
			continue
		}
		roles[gloss.RoleOf(g.Name)]++
		if IsOff(g.Name) {
			off++
		}
		if v := gloss.Version(g.Name); v != nil && (first == nil || !slices.Equal(v, first)) {
			first, versions = v, versions+1
		}
	}
	switch named := roles[gloss.Baseline] + roles[gloss.Candidate]; {
	case len(keys) < 2:
		return Alike
	case roles[gloss.Baseline] > 0 && roles[gloss.Candidate] > 0:
		return BothRoles
	case named > 0 && (len(keys) <= 6 || 3*named >= len(keys)):
		return OneRole
	case off > 0 && off < len(keys) && len(keys) <= 4*off, versions > 1 && 2*versions > len(keys):
		return States
	}
	return Names
}

// IsOff reports whether a name says that something is absent or off.
func IsOff(name token.List) bool {
	return name.Has(vocab.Off) || len(name) > 1 && name.Last().Text == "0" && !name.At(len(name)-2).Numeric()
}
