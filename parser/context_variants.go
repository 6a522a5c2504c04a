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

// roleOf returns the role that a name's own words give it.
func roleOf(l token.List) Role {
	candidate := l.Index(vocab.Candidate)
	switch {
	case candidate > 0 && slices.ContainsFunc(l.Clip(candidate-4, candidate), func(t token.Token) bool {
		return slices.Contains([]string{"without", "before", "pre", "no", "w / o", "non", "not"}, t.Text)
	}):
		return Baseline // "without the foo patch"
	case candidate >= 0 && !(l[candidate].Text == "now" && l.Has(vocab.Baseline)):
		return Candidate
	case l.Has(vocab.Baseline):
		return Baseline
	case slices.ContainsFunc(l, isPatchNumber), l.At(0).Text == "+":
		return Candidate
	}
	return ""
}

// isPatchNumber reports whether t is 0002 or v3. From v9 on it is more likely a release.
func isPatchNumber(t token.Token) bool {
	return t.Kind == token.Version && strings.HasPrefix(t.Text, "00") || len(t.Text) == 2 && t.Text[0] == 'v' && t.Text[1] >= '1' && t.Text[1] < '9'
}

func assignRoles(sides []*side) strength {
	dropCommonWords(sides)
	for _, s := range sides {
		s.role = roleOf(s.own)
	}
	demoteExtendedBaselines(sides)
	baselines, candidates, unnamed := withRole(sides, Baseline), withRole(sides, Candidate), withRole(sides, "")
	if len(baselines) == 1 && len(candidates) == 0 && len(unnamed[0].words) > 0 && isTip(baselines[0].own) && (baselines[0] != sides[0] || unnamed[0].words[0].Text[0] != 'v') && !slices.ContainsFunc(unnamed, func(s *side) bool { return !isRelease(s.words) }) {
		makeBaseline(sides, oldest(unnamed)) // "15.4" against "master": master is the newer
		return byState
	}
	if len(baselines) == 0 {
		strength := rolesByState(sides)
		switch {
		case len(candidates) > 0 && len(unnamed) == 1 && !unnamed[0].swept:
			makeBaseline(sides, unnamed[0])
			return byOneRole
		case len(candidates) > 0 && len(unnamed) > 0:
			return max(strength, loneRole)
		}
		return strength
	}
	for _, s := range unnamed {
		s.role = Candidate
	}
	switch {
	case len(candidates) > 0:
		return byBothRoles
	case len(unnamed) > 0:
		return byOneRole
	}
	for _, s := range sides {
		s.role = ""
	}
	return rolesByState(sides)
}

// rolesByState orders variants that have no role in their names.
func rolesByState(sides []*side) strength {
	count := func(is func(*side) bool) (n int) {
		for _, s := range sides {
			if is(s) {
				n++
			}
		}
		return n
	}

	isBare := func(s *side) bool {
		return s.own.Words() == 0 && !slices.ContainsFunc(s.own, func(t token.Token) bool { return t.Kind != token.Mark })
	}
	sweptSides := count((*side).isSwept)
	swept := 2*sweptSides > len(sides) || len(sides) > 2 && 2*sweptSides == len(sides)
	// Which value of a setting is the reference depends on the setting, so only "default" says.
	settings := count(func(s *side) bool { return s.varied && slices.ContainsFunc(s.words, token.Token.IsSetting) }) == len(sides)
	isOff := func(s *side) bool {
		if settings && len(sides) == 2 || s.own.Find("default") >= 0 {
			return s.own.Find("default") >= 0
		}
		return s.own.Has(vocab.Off) && (!swept && (s.own.Words() <= 4 || s.own[0].Is(vocab.Off)) || s.own.Words() == 1 || s.own[len(s.own)-1].Text == "off" || s.own[0].Text == "without")
	}
	switch {
	case count(isOff) > 0 && count(isOff) < len(sides):
		for _, s := range sides {
			if s.role = Candidate; isOff(s) {
				s.role = Baseline
			}
		}
	case count(isBare) == 1 && (!swept || count(func(s *side) bool { return s.own.At(0).Text == "+" || s.own.Has(vocab.On) }) > 0):
		makeBaseline(sides, sides[slices.IndexFunc(sides, isBare)]) // "X" against "X + Y"
	case count(func(s *side) bool { return len(s.words) == 1 && s.words[0].Value >= 6 && s.words[0].Value <= 30 }) == len(sides) && count(func(s *side) bool { return s.words[0].Step < 1 }) > 0:
		makeBaseline(sides, slices.MinFunc(sides, func(a, b *side) int { return cmp.Compare(a.words[0].Value, b.words[0].Value) })) // 9.6 and 12
	case count(func(s *side) bool { return version(s.words) != nil }) == len(sides) && !sameVersion(sides):
		makeBaseline(sides, oldest(sides))
	case 2*count(func(s *side) bool { return s.varied }) > len(sides):
	case swept, count(func(s *side) bool { return s.kind == Time && s.metric != "" }) == len(sides) && len(sides) > 2:
		return notCompared
	default:
		return merelyNamed
	}
	return byState
}

// isSwept is swept for a name among others: "write-through" and "write-back" share their word of workload, and differ in another.
func (s *side) isSwept() bool {
	const sweeps = vocab.Workload | vocab.Dimension | vocab.LowEnd | vocab.HighEnd
	return s.swept && (s.class == statementClass || len(s.own) == len(s.words) || s.own.Has(sweeps) ||
		!slices.ContainsFunc(s.own, func(t token.Token) bool {
			return t.Kind == token.Word && len(t.Text) > 2 && t.Unit == nil && !token.HasDigit(t.Text)
		}))
}

func rolesOfPair(labels []*layout.Label, sides []*side) strength {
	a, b := roleOf(sides[0].words), roleOf(sides[1].words)
	named := sides[0].key != sides[1].key
	if !named {
		sides[0].name, sides[1].name, a, b = "", "", "", ""
	}
	sweeps := sides[0].config != sides[1].config && sides[0].config.Clients*sides[1].config.Clients > 0
	names := [2]string{"first", "second"}
	switch {
	case sweeps:
		return notCompared // from 100 tps at 1 client to 700 at 8
	case a == Baseline && b != Baseline, b == Candidate && a == "", a == b && labels[0].Side == layout.From:
		makeBaseline(sides, sides[0])
		names = [2]string{"before", "after"}
	case b == Baseline && a != Baseline, a == Candidate && b == "" && labels[0].Side != layout.From, a == b && labels[0].Side == layout.To:
		makeBaseline(sides, sides[1])
		names = [2]string{"after", "before"}
	case labels[0].Side == layout.From: // "the patch takes it from A to B"
		makeBaseline(sides, sides[0])
		sides[0].name, sides[1].name, names = "", cmp.Or(sides[1].name, sides[0].name), [2]string{"before", "after"}
	case named && sides[0].key != "" && sides[1].key != "":
		dropCommonWords(sides)
		rolesByState(sides)
	}
	if sides[0].role == "" {
		orientByClaim(terms(labels[0].Head), sides)
	}
	if sides[0].role == "" && sides[0].name == "" && sides[1].name == "" && !terms(labels[0].Head).Has(vocab.Change|vocab.Same) && sides[0].figure.Kind == Time {
		return notCompared // nothing names the two times or speaks of a change, so they may be two cases
	}
	for i, s := range sides {
		s.name = cmp.Or(s.name, names[i])
	}
	return byOneRole
}

// orientByClaim orders "A vs. B" so that it goes the way that its sentence says.
func orientByClaim(sentence token.List, sides []*side) {
	cue := sentence.Index(vocab.Better | vocab.Worse | vocab.Up | vocab.Down)
	if cue < 0 {
		return
	}
	value := func(s *side) float64 { return s.figure.Quantity.Value * cmp.Or(s.figure.Common, 1) }
	rises := sentence[cue].Is(vocab.Up) || sentence[cue].Is(vocab.Better|vocab.Worse) && sentence[cue].Is(vocab.Better) == (sides[0].figure.Kind != Time)
	if rises == (value(sides[0]) < value(sides[1])) {
		makeBaseline(sides, sides[0])
	} else {
		makeBaseline(sides, sides[1])
	}
	sides[0].assumed, sides[1].assumed = true, true
}

func withRole(sides []*side, role Role) []*side {
	return slices.DeleteFunc(slices.Clone(sides), func(s *side) bool { return s.role != role })
}

func makeBaseline(sides []*side, baseline *side) {
	for _, s := range sides {
		if s.role = Candidate; s == baseline {
			s.role = Baseline
		}
	}
}

func dropCommonWords(sides []*side) {
	counts := map[string]int{}
	for _, s := range sides {
		for i, t := range s.words {
			if s.words.Find(t.Text) == i {
				counts[t.Text]++
			}
		}
	}
	for _, s := range sides {
		s.own = slices.DeleteFunc(slices.Clone(s.words), func(t token.Token) bool { return counts[t.Text] == len(sides) })
	}
}

// demoteExtendedBaselines makes "master + foo" a candidate when plain "master" is there too and no candidate has foo.
func demoteExtendedBaselines(sides []*side) {
	if !slices.ContainsFunc(sides, func(s *side) bool { return s.role == Baseline && len(s.details()) == 0 }) {
		return
	}
	ofCandidates := wordSet{}
	for _, s := range sides {
		if s.role != Baseline {
			ofCandidates.add(s.own)
		}
	}
	for _, s := range sides {
		if d := s.details(); s.role == Baseline && len(d) > 0 && (s.own.Find("+") >= 0 || !ofCandidates.has(d[len(d)-1])) {
			s.role = Candidate
		}
	}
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

func isTip(l token.List) bool {
	return slices.ContainsFunc(l, func(t token.Token) bool { return t.Text == "master" || t.Text == "head" })
}

// isRelease reports whether a name is just a release of PostgreSQL: 9.6, v15, PG 14, REL_16_STABLE.
func isRelease(l token.List) bool {
	v := version(l)
	return v != nil && v[0] >= 6 && v[0] <= 30 && (len(l) > 1 || l[0].Kind != token.Number || l[0].Step < 1) &&
		!slices.ContainsFunc(l, func(t token.Token) bool {
			return t.Kind == token.Word && !isVersion(t) && !slices.Contains([]string{"pg", "postgres", "postgresql", "stable", "release"}, t.Text)
		})
}

func isVersion(t token.Token) bool {
	if t.Kind == token.Version {
		return true
	}
	prefix := strings.TrimRight(strings.TrimSuffix(t.Text, "_stable"), "0123456789._")
	return t.Kind == token.Word && token.HasDigit(t.Text) && slices.Contains([]string{"v", "pg", "rel", "postgres"}, prefix)
}

// version returns the numbers of the first version in a name, or nil.
func version(l token.List) []int {
	for i, t := range l {
		product := slices.Contains([]string{"pg", "postgres", "postgresql", "linux", "kernel", "version"}, l.At(i-1).Text)
		if !isVersion(t) && (t.Kind != token.Number || !product && (t.Step == 1 || len(l) > 3 || t.Value < 2 || l.Words() > 0)) {
			continue
		}
		var out []int
		for _, part := range strings.FieldsFunc(t.Text, func(c rune) bool { return c < '0' || c > '9' }) {
			n, _ := strconv.Atoi(part) // one too long to read sorts first
			out = append(out, n)
		}
		return out
	}
	return nil
}

func sameVersion(sides []*side) bool {
	return !slices.ContainsFunc(sides, func(s *side) bool { return !slices.Equal(version(s.words), version(sides[0].words)) })
}

func oldest(sides []*side) *side {
	if len(sides) == 0 {
		return nil
	}
	return slices.MinFunc(sides, func(a, b *side) int { return slices.Compare(version(a.words), version(b.words)) })
}
