package correction

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// A likeness is what two results must share to be compared. The label is last.
type likeness [7]string

func likenessOf(r *parser.Result) likeness {
	count := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	metric := r.Metric
	if strings.HasSuffix(metric, "B/s") { // MB/s is set against GB/s
		metric = "B/s"
	}
	return likeness{strconv.FormatBool(r.Quoted), string(r.Kind), metric, r.Conditions.Workload, count(r.Clients), count(r.Scale), r.Label}
}

// fits reports whether all that is known of one holds for the other.
func (l likeness) fits(other likeness) bool {
	for i := range l {
		if l[i] != "" && l[i] != other[i] {
			return false
		}
	}
	return true
}

// A setup is rows that are compared with each other.
type setup []*row

func setupsOf(rows []*row) []setup {
	by := map[int]setup{}
	for _, r := range rows {
		by[r.Setup] = append(by[r.Setup], r)
	}
	var all []setup
	for _, id := range slices.Sorted(maps.Keys(by)) {
		all = append(all, by[id])
	}
	return all
}

func (s setup) has(variant string) bool {
	return slices.ContainsFunc(s, func(r *row) bool { return r.Variant == variant })
}

// isOpen reports whether a setup may be joined with another: it has variants, and the file does not list its results.
func (s setup) isOpen() bool { return len(s) > 0 && s[0].given.Setup == nil && s[0].Variant != "" }

// isLonely reports whether a correction left a setup with one side only.
func (s setup) isLonely() bool {
	return s.isOpen() && slices.ContainsFunc(s, func(r *row) bool { return r.edited }) &&
		!slices.ContainsFunc(s, func(r *row) bool { return r.Variant != s[0].Variant })
}

// regroup makes each setup hold like with like again.
func regroup(rows []*row) {
	partRepeats(rows)
	split(rows)
	setups := setupsOf(rows)
	for i, s := range setups {
		if !s.isLonely() {
			continue
		}
		if j := s.nearest(setups); j >= 0 {
			s.join(setups[j][0])
			setups[i], setups[j] = nil, append(setups[j], s...)
		}
	}
	pairAcrossLabels(setups)
}

// partRepeats gives names of their own to the two sides that the parser took for repeats of one.
func partRepeats(rows []*row) {
	type side struct {
		setup   int
		variant string
		role    parser.Role
	}
	stated := map[side]bool{}
	for _, r := range rows {
		if r.given.Role != nil {
			stated[side{r.Setup, r.Variant, r.Role}] = true
		}
	}
	for _, r := range rows {
		if r.given.Role != nil && r.given.Variant == nil && stated[side{r.Setup, r.Variant, parser.Baseline}] && stated[side{r.Setup, r.Variant, parser.Candidate}] {
			r.Variant = string(r.Role)
		}
	}
}

// split parts each setup by whatever was changed in it, and sets apart the results that are added or listed.
func split(rows []*row) {
	type key struct {
		setup  int
		listed bool
		likeness
	}
	last, changed := 0, map[int][len(likeness{})]bool{}
	for _, r := range rows {
		now, before, parts := likenessOf(&r.Result), likenessOf(&r.before), changed[r.Setup]
		for i := range now {
			parts[i] = parts[i] || now[i] != before[i]
		}
		last, changed[r.Setup] = max(last, r.Setup), parts
	}
	ids := map[key]int{}
	for _, r := range rows {
		k := key{setup: r.Setup, likeness: likenessOf(&r.Result)}
		for i, parts := range changed[r.Setup] {
			if !parts && r.before.ID > 0 {
				k.likeness[i] = ""
			}
		}
		if r.given.Setup != nil {
			k = key{setup: *r.given.Setup, listed: true}
		} else if k.likeness == (likeness{}) && changed[r.Setup] == [len(likeness{})]bool{} {
			continue
		}
		if ids[k] == 0 {
			last++
			ids[k] = last
		}
		r.Setup = ids[k]
	}
}

// nearest returns the setup that a lonely one belongs in, or -1. One that lacks its side comes first.
func (s setup) nearest(setups []setup) int {
	const far = math.MaxInt32
	r, like := s[0], likenessOf(&s[0].Result)
	best, least := -1, int64(math.MaxInt64)
	for j, other := range setups {
		if !other.isOpen() || other[0] == r || !like.fits(likenessOf(&other[0].Result)) {
			continue
		}
		distance := int64(max(other[0].Start-r.Start, r.Start-other[0].Start))
		if other[0].Part != r.Part {
			distance += far
		}
		if other.has(r.Variant) {
			if r.before.ID > 0 && like == likenessOf(&r.before) {
				continue // the parser had a reason to keep these apart
			}
			distance += 2 * far
		}
		if distance < least {
			best, least = j, distance
		}
	}
	return best
}

// join moves rows to another's setup, whose configuration is then theirs too.
func (s setup) join(to *row) {
	for _, r := range s {
		r.Setup, r.Metric, r.Label, r.Clients, r.Scale = to.Setup, cmp.Or(r.Metric, to.Metric), to.Label, to.Clients, to.Scale
		if r.Workload, r.Conditions.Workload = to.Workload, to.Conditions.Workload; r.before.ID == 0 {
			r.Author, r.Conditions.Silent.Workload = to.Author, to.Conditions.Silent.Workload
		}
	}
}

// pairAcrossLabels joins the sides that the parser took for cases, where that can be done in only one way.
func pairAcrossLabels(setups []setup) {
	alike := map[likeness][]setup{}
	for _, s := range setups {
		if s.isLonely() && s[0].given.Label == nil && (s[0].given.Role != nil || s[0].given.Variant != nil) {
			like := likenessOf(&s[0].Result)
			like[len(like)-1] = ""
			alike[like] = append(alike[like], s)
		}
	}
	for _, sides := range alike {
		variants := map[string]bool{}
		for _, s := range sides {
			variants[s[0].Variant] = true
		}
		if len(sides) > 1 && len(variants) == len(sides) {
			sides[0][0].Label = ""
			slices.Concat(sides...).join(sides[0][0])
		}
	}
}

// assignRoles gives a variant one role throughout its setup, and the other side the role that is left.
func assignRoles(rows []*row) {
	known := map[string]*parser.Result{}
	for _, r := range slices.Backward(rows) {
		known[r.before.Variant] = &r.before
	}
	for _, r := range rows {
		if r.given.Role != nil {
			known[r.Variant] = &r.Result
		}
	}
	for _, r := range rows {
		if other := known[r.Variant]; other != nil && r.Variant != r.before.Variant && r.given.Role == nil {
			r.Role, r.RoleAssumed = other.Role, other.RoleAssumed
		}
	}
	for _, s := range setupsOf(rows) {
		stated, variants := map[string]parser.Role{}, map[string]bool{}
		for _, r := range s {
			if variants[r.Variant] = true; r.given.Role != nil {
				stated[r.Variant] = r.Role
			}
		}
		roles := slices.Collect(maps.Values(stated))
		for _, r := range s {
			role, isStated := stated[r.Variant]
			switch {
			case isStated:
			case r.Variant != "" && slices.Contains(roles, parser.Baseline):
				role = parser.Candidate
			case r.Variant != "" && slices.Contains(roles, parser.Candidate) && len(variants) == 2:
				role = parser.Baseline
			default:
				continue
			}
			r.Role, r.RoleAssumed = role, false
		}
	}
}
