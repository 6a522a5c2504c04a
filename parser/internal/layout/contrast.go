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
	off, added, versions, plain := 0, 0, 0, 0 // the last counts names that are little else than a role
	twins, alike := 0, map[string]bool{}      // names that differ only in "with" and "without"
	var first []int
	for _, g := range labels {
		if g.Key == "" || keys[g.Key] || g.Delta || g.Deviation {
			continue
		}
		keys[g.Key] = true
		if g.Form == gloss.Statement || g.Form == gloss.Command && !g.Varied {
			continue
		}
		if IsName(g.Name) {
			role := gloss.RoleOf(g.Name)
			if roles[role]++; role != "" && (g.Name.Words() <= 3 && len(g.Name) <= 8 || g.Name.Says(changeNouns)) {
				plain++
			}
		}
		if stateless := gloss.KeyOf(g.Name.Without(func(t *token.Token) bool { return t.Is(vocab.State) })); stateless != g.Key {
			twins, alike[stateless] = twins+count(alike[stateless]), true
		}
		if g.Name.Words() > longestState {
			continue
		}
		if IsOff(g.Name) && len(g.Name) <= 2*longestState {
			off++
		}
		if plus := g.Name.Find("+"); plus > 0 && keys[gloss.KeyOf(g.Name[:plus])] { // "v6 + series", after "v6"
			added++
		}
		if v := gloss.Version(g.Name); v != nil && (first == nil || !slices.Equal(v, first)) {
			first, versions = v, versions+1
		}
	}
	switch named := roles[gloss.Baseline] + roles[gloss.Candidate]; {
	case len(keys) < 2:
		return Alike
	case roles[gloss.Baseline] > 0 && roles[gloss.Candidate] > 0 && (len(keys) <= 12 && plain > 0 || 2*named > len(keys)):
		return BothRoles
	case named > 0 && (len(keys) <= 6 && plain > 0 || 3*named >= len(keys) && len(keys) <= 2 || 3*plain >= len(keys)):
		return OneRole
	case twins > 0 && len(keys) <= 4*twins, added > 0 && added < len(keys) && len(keys) <= 6, off > 0 && off < len(keys) && len(keys) <= 4*off, versions > 1 && 2*versions > len(keys) && len(keys) <= 24:
		return States
	}
	return Names
}

// longestState is the most words in which a state or a version is named.
const longestState = 6

var changeNouns = vocab.Named("change-noun")

// IsName reports whether a label is short enough for a role word in it to name a side, or says what is changed.
func IsName(name token.List) bool {
	if open := name.Find("("); open > 0 {
		name = name[:open]
	}
	return name.Words() <= longestState || name.Words() <= 2*longestState && (name.Says(changeNouns) || name[0].Is(vocab.Role))
}

// IsOff reports whether a name says that something is absent or off.
func IsOff(name token.List) bool {
	return name.Has(vocab.Off) || len(name) > 1 && name.Last().Text == "0" && (name.At(len(name)-2).Text == "=" || name.At(len(name)-2).Kind == token.Word)
}

// HasChange reports whether one of the labels heads a change that the author worked out.
func (a *Axis) HasChange() bool {
	const sample = 20
	return slices.ContainsFunc(a.Labels[:min(len(a.Labels), sample)], func(l *Label) bool { return l.Delta || l.Relative && l.Key == "" })
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
