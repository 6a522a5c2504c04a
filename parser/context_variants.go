package parser

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A contrast is an axis read as a set of variants.
type contrast struct {
	strength strength
	sides    map[string]*side // by the key of a label's meaning
}

// strength is how surely an axis is what the mail compares. Of a figure's axes, the strongest gives its variant.
type strength int

const (
	notCompared   strength = iota
	loneMention            // "with the patch I get:", and nothing to set it against
	printedByTool          // the query mode differs
	merelyNamed            // "foo", "bar"
	loneRole               // one heading "master"
	byState                // on and off, versions, values of a setting
	byOneRole              // "master", "foo"
	byBothRoles
)

type side struct {
	*meaning
	figure  *figure    // the first that it labels
	own     token.List // its words that not all the others have
	name    string
	role    Role
	assumed bool   // see Result.RoleAssumed
	extra   string // see figure.extra
}

func sideKey(l *layout.Label, m *meaning) string {
	if l.Side != 0 {
		return strconv.Itoa(int(l.Side))
	}
	return m.key
}

// assignVariants chooses each figure's variant from among its labels.
func (r *reading) assignVariants(live, all []*figure) {
	inUse, order := map[*layout.Axis][]*layout.Label{}, []*layout.Axis{}
	first := map[*layout.Label]*figure{}
	for _, f := range live {
		for _, l := range f.labels {
			if first[l] == nil {
				if first[l] = f; inUse[l.Axis] == nil {
					order = append(order, l.Axis)
				}
				inUse[l.Axis] = append(inUse[l.Axis], l)
			}
		}
	}
	bases := r.basesOfChanges(all)
	contrasts := map[*layout.Axis]*contrast{}
	for _, axis := range order {
		contrasts[axis] = r.contrastOf(inUse[axis], first, bases[axis])
	}
	for _, f := range live {
		best := notCompared
		for _, l := range f.labels {
			c := contrasts[l.Axis]
			if s := c.sides[sideKey(l, r.meaning(l))]; s != nil && c.strength > notCompared && c.strength >= best {
				best, f.variant, f.Variant, f.Role, f.extra = c.strength, l, s.name, s.role, s.extra
				f.RoleAssumed = s.assumed
			}
		}
		if f.variant != nil {
			f.strength = best
			f.from("variant", f.variant)
		}
	}
	r.pairUnnamed(live)
	numberNamesakes(live)
}

// numberNamesakes keeps two sentences that name a variant alike from counting as repeats: they differ in words we do not know.
func numberNamesakes(live []*figure) {
	type name struct {
		axis    *layout.Axis
		variant string
		kind    Kind
		config  Config
	}
	rows := map[name][]int{}
	for _, f := range live {
		if f.variant == nil || f.variant.Place != layout.InClause || f.Role == Baseline {
			continue
		}
		n := name{f.variant.Axis, f.Variant, f.Kind, f.Config}
		if !slices.Contains(rows[n], f.Row) && len(rows[n]) < 20 {
			rows[n] = append(rows[n], f.Row)
		}
		if len(rows[n]) > 1 {
			f.Variant += " (" + strconv.Itoa(len(rows[n])) + ")"
		}
	}
}

// pairUnnamed compares the only two figures of a paragraph, if nothing but words we do not know tells them apart.
func (r *reading) pairUnnamed(live []*figure) {
	for i := 0; i+1 < len(live); i++ {
		a, b := live[i], live[i+1]
		alone := (i == 0 || live[i-1].block != a.block) && (i+2 == len(live) || live[i+2].block != a.block)
		if a.block.Layout != layout.Sentences || b.block != a.block || !alone || a.Kind != b.Kind || a.Config != b.Config || a.Variant != "" && b.Variant != "" || a.Result.Unit != b.Result.Unit {
			continue
		}
		cases := func(f *figure) bool {
			return slices.ContainsFunc(terms(f.lastLabel().Text), func(t token.Token) bool {
				return t.Is(vocab.Workload|vocab.Dimension|vocab.Aggregate|vocab.Aside) && !t.Is(vocab.Plain)
			})
		}
		timed := func(f *figure) bool {
			return f.Kind != Time || a.Role != b.Role || terms(f.lastLabel().Text).Has(vocab.Measured|vocab.Time)
		}
		// Figures in two sentences are a pair only if the sentence after them draws the comparison.
		verdict := r.sentenceAfter(b.block.End)
		if a.Row != b.Row && (!verdict.Has(vocab.Better|vocab.Worse) || verdict.Has(vocab.Unreal) || a.Role != b.Role) {
			continue
		}
		if !timed(a) || !timed(b) || a.Row == b.Row && cases(a) && cases(b) || a.lastLabel().Side != 0 {
			continue
		}
		a.Variant, b.Variant = cmp.Or(a.Variant, "first"), cmp.Or(b.Variant, "second")
		a.variant, b.variant, a.strength, b.strength = a.lastLabel(), b.lastLabel(), merelyNamed, merelyNamed
		if opposite := map[Role]Role{Baseline: Candidate, Candidate: Baseline}; a.Role != b.Role {
			a.Role, b.Role = cmp.Or(a.Role, opposite[b.Role]), cmp.Or(b.Role, opposite[a.Role])
		} else if a.Row != b.Row {
			sides := []*side{{figure: a}, {figure: b}}
			orientByClaim(verdict, sides)
			a.Role, b.Role, a.RoleAssumed, b.RoleAssumed = sides[0].role, sides[1].role, true, true
		}
	}
}

// contrastOf reads an axis. base is the label that a printed change was worked out from, if that is known.
func (r *reading) contrastOf(labels []*layout.Label, figures map[*layout.Label]*figure, base *layout.Label) *contrast {
	c := &contrast{sides: map[string]*side{}}
	var sides []*side
	for _, l := range labels {
		m := r.meaning(l)
		key := sideKey(l, m)
		nameless := key == "" && (m.class != commandClass || l.Place == layout.InLeadIn)
		if c.sides[key] == nil && !nameless && strings.Trim(key, "' ") != "" || c.sides[key] == nil && !nameless && key == "" {
			c.sides[key] = &side{meaning: m, figure: figures[l], own: m.words, name: m.name}
			sides = append(sides, c.sides[key])
		}
	}
	switch first := labels[0]; {
	case len(sides) == 0:
		return c
	case first.Side != 0 && len(labels) == 2:
		c.strength = rolesOfPair(labels, sides)
	case len(sides) == 1:
		if sides[0].role = roleOf(sides[0].words); sides[0].role != "" && sides[0].words.Words() <= 6 {
			c.strength = loneRole
			if first.Place == layout.InLeadIn {
				c.strength = loneMention
			}
		}
	default:
		c.strength = assignRoles(sides)
		if base != nil && !slices.ContainsFunc(sides, func(s *side) bool { return !s.decoded && s.words.Has(vocab.Role) }) {
			c.strength = byOneRole
			makeBaseline(sides, c.sides[r.meaning(base).key])
		}
		if len(sides) == 2 && first.Place == layout.InColumn && first.Head == "" && sides[0].words.At(0).Kind == token.Number && len(sides[0].words) == 2 && sides[0].words[1].Glued {
			c.strength = max(c.strength, printedByTool) // two columns "8k" and "16k", where nothing else is compared
		}
		if sides[0].headed {
			c.strength = max(c.strength, byOneRole)
		}
		if first.Place == inOutput {
			c.strength = printedByTool
		}
		separateCases(sides)
	}
	for _, s := range sides {
		s.name = cmp.Or(s.name, "default")
	}
	return c
}

// details returns the words of a name that say something other than its role.
func (s *side) details() token.List {
	return slices.DeleteFunc(slices.Clone(s.own), func(t token.Token) bool { return t.Kind == token.Mark || t.Is(vocab.Role|vocab.Function) })
}

// separateCases handles labels that hold a variant and a case, as "master, read-only" does.
// Each candidate goes with the baseline whose other words it shares.
func separateCases(sides []*side) {
	const most = 200 // beyond this the labels are not names
	baselines := withRole(sides, Baseline)
	if len(baselines) == 0 || len(sides) > most {
		return
	}
	caseWords := func(s *side) token.List {
		if !s.own.Has(vocab.Role) {
			return slices.DeleteFunc(s.details(), func(t token.Token) bool { return t.Is(vocab.Off) })
		}
		return s.details()
	}
	matched := map[*side]*side{}
	for _, s := range sides {
		words := wordSet{}.add(s.own)
		for _, b := range baselines {
			shares := !slices.ContainsFunc(caseWords(b), func(t token.Token) bool { return !words.has(t) })
			if shares && (matched[s] == nil || len(caseWords(b)) > len(caseWords(matched[s]))) {
				matched[s] = b
			}
		}
	}
	if words := caseWords(baselines[0]); len(baselines) == 1 &&
		(len(matched) == 1 || !words.Has(vocab.Workload|vocab.Dimension) && !slices.ContainsFunc(words, token.Token.IsSetting)) {
		return // one reference for all
	}
	for _, s := range sides {
		b := cmp.Or(matched[s], s)
		words := caseWords(b)
		if len(words) == 0 {
			continue
		}
		s.extra = b.meaning.name[words[0].Start:words[len(words)-1].End]
		if len(baselines) > 1 && s.extra != s.meaning.name && strings.Contains(s.meaning.name, s.extra) {
			var rest meaning
			rest.setName(strings.Replace(s.meaning.name, s.extra, "", 1))
			s.name = rest.name
		}
	}
}
