package pair

import (
	"slices"
	"strconv"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A tag is a label, or the part of one that says one thing: "master, read-only" is two tags.
type tag struct {
	*gloss.Gloss
	from  *layout.Label
	axis  *axis
	known *strength
}

// An axis is the tags that take turns in one place.
type axis struct {
	contrast layout.Contrast
	swept    bool // most of them name workloads or sizes
	varied   bool // they give a setting its values
	headed   bool // a table's head calls them variants
	names    int
}

// own reports whether the tag is written beside the figure, in a table or a list. Only such a tag surely describes it.
func (t *tag) own() bool {
	return t.from.Place == layout.InColumn || t.from.Place == layout.InRow || t.from.Place == layout.OnLine
}

type tagger struct {
	legends *legends
	tags    map[*layout.Label][]*tag
	modes   map[*layout.Block]*tag // pgbench's query modes, if the mail has several
}

func newTagger(p *layout.Page) *tagger {
	t := &tagger{legends: &legends{page: p}, tags: map[*layout.Label][]*tag{}, modes: map[*layout.Block]*tag{}}
	modes := &axis{contrast: layout.Names, varied: true}
	seen := map[string]bool{}
	for _, b := range p.Blocks {
		if b.Run != nil && b.Run.Mode != "" {
			seen[b.Run.Mode] = true
			t.modes[b] = &tag{Gloss: gloss.OfLabel(token.Of(b.Run.Mode)), from: &layout.Label{Start: b.Start, Place: printed}, axis: modes}
		}
	}
	if modes.names = len(seen); modes.names < 2 {
		t.modes = nil
	}
	return t
}

// printed is the place of what a tool's output says of itself.
const printed layout.Place = "output"

func (t *tagger) tagsOf(f *layout.Figure) []*tag {
	var out []*tag
	if mode := t.modes[f.Block]; mode != nil {
		out = append(out, mode)
	}
	for _, l := range f.AllLabels() {
		if t.tags[l] == nil {
			t.read(l.Axis, f.Block.Voice)
		}
		out = append(out, t.tags[l]...)
	}
	return out
}

// read makes the tags of all the labels on an axis.
func (t *tagger) read(a *layout.Axis, voice int) {
	glosses := make([]*gloss.Gloss, len(a.Labels))
	for i, l := range a.Labels {
		glosses[i] = t.legends.decode(l, voice)
	}
	nameThreads(glosses)
	factors := [][]*gloss.Gloss{glosses}
	if place := a.Labels[0].Place; place != layout.InClause && place != layout.InSQL && place != layout.InCommand {
		factors = factor(glosses)
	}
	for _, part := range factors {
		shared := newAxis(a, part)
		for i, l := range a.Labels {
			t.tags[l] = append(t.tags[l], &tag{Gloss: part[i], from: l, axis: shared})
		}
	}
}

// nameThreads names commands by their -j if they differ in nothing else. Usually -j just follows -c.
func nameThreads(all []*gloss.Gloss) {
	first := all[0]
	if slices.ContainsFunc(all, func(g *gloss.Gloss) bool {
		return g.Form != gloss.Command || g.Key != first.Key || g.Config.Clients != first.Config.Clients || g.Config.Threads == 0
	}) || all[len(all)-1].Config.Threads == first.Config.Threads {
		return
	}
	for i, g := range all {
		all[i] = g.Renamed(token.Of("-j" + strconv.Itoa(g.Config.Threads)))
		all[i].Varied, all[i].Swept = true, false
	}
}

func newAxis(from *layout.Axis, glosses []*gloss.Gloss) *axis {
	a := &axis{contrast: layout.ContrastOf(glosses), headed: from.Head.Has(vocab.Variant)}
	if from.Labels[0].Side != 0 {
		a.contrast = from.Contrast()
	}
	seen, swept, varied := map[string]bool{}, 0, 0
	for _, g := range glosses {
		if g.Key == "" || seen[g.Key] || g.Delta {
			continue
		}
		seen[g.Key] = true
		if g.Swept {
			swept++
		} else if g.Varied {
			varied++
		}
	}
	a.names = len(seen)
	a.swept, a.varied = 2*swept >= a.names || from.Head.Has(vocab.Workload), 2*varied >= a.names
	return a
}

// factor parts the names on an axis into the variants and the cases that they cross, where they do.
func factor(all []*gloss.Gloss) [][]*gloss.Gloss {
	isSide := func(t *token.Token) bool {
		return t.Is(vocab.Role|vocab.State) || gloss.IsVersion(t) || gloss.IsPatchNumber(t)
	}
	sided := layout.ContrastOf(all) >= layout.States
	if hasOneBaseline(all) {
		return [][]*gloss.Gloss{all}
	}
	if !sided {
		if parts := commaParts(all); parts != nil {
			return parts
		}
		isSide = func(t *token.Token) bool {
			return t.Kind != token.Mark && !t.Is(vocab.Workload)
		}
	}
	isCase := caseWords(all, isSide)
	variants, cases := make([]*gloss.Gloss, len(all)), make([]*gloss.Gloss, len(all))
	crossed, numbered := 0, true
	for i, g := range all {
		words := spanOf(g.Name, isCase)
		variants[i], cases[i] = g.Renamed(without(g.Name, isCase)), (&gloss.Gloss{}).Renamed(words)
		cases[i].Swept, crossed = true, crossed+min(1, len(words))
		numbered = numbered && len(words) == 1 && words[0].Whole() && words[0].Glued() && int(words[0].Value) <= len(all)/2
	}
	switch {
	case crossed == 0 || !sided && crossed < len(all):
		return [][]*gloss.Gloss{all}
	case numbered: // base.1.out and base.2.out are repeats
		return [][]*gloss.Gloss{variants}
	}
	return [][]*gloss.Gloss{cases, variants}
}

// hasOneBaseline reports whether just one of some names is called the baseline in so many words. All the rest are set against it.
func hasOneBaseline(all []*gloss.Gloss) bool {
	named := slices.DeleteFunc(slices.Clone(all), func(g *gloss.Gloss) bool { return gloss.RoleOf(g.Name) != gloss.Baseline })
	return len(named) == 1 && named[0].Name.Contains("baseline")
}

// caseWords returns a test for the words that some names have, and that recur on more than one side.
func caseWords(all []*gloss.Gloss, isSide func(*token.Token) bool) func(*token.Token) bool {
	sideOf, recurs, count, seen := map[string]string{}, map[string]bool{}, map[string]int{}, map[string]bool{}
	for _, g := range all {
		if seen[g.Key] || g.Key == "" {
			continue
		}
		seen[g.Key] = true
		side, counted := gloss.KeyOf(g.Name.Without(func(t *token.Token) bool { return !isSide(t) })), map[string]bool{}
		for _, t := range g.Name {
			if t.Kind == token.Mark || isSide(t) || counted[t.Text] {
				continue
			}
			first, known := sideOf[t.Text]
			recurs[t.Text], counted[t.Text] = recurs[t.Text] || known && first != side, true
			sideOf[t.Text] = side
			count[t.Text]++
		}
	}
	const fewest = 4 // two sides of two cases
	return func(t *token.Token) bool { return len(seen) >= fewest && recurs[t.Text] && count[t.Text] < len(seen) }
}

// without leaves out the tokens for which a test holds, each with the mark that ties it to the word before.
func without(l token.List, test func(*token.Token) bool) (out token.List) {
	for i, t := range l {
		if next := l.At(i + 1); !test(t) && (t.Kind != token.Mark || !t.Glued() || !next.Glued() || !test(next)) {
			out = append(out, t)
		}
	}
	return out
}

// spanOf returns the tokens from the first to the last for which a test holds, without the words between that fail it.
func spanOf(l token.List, test func(*token.Token) bool) token.List {
	first := slices.IndexFunc(l, test)
	if first < 0 {
		return nil
	}
	last := len(l) - 1
	for !test(l[last]) {
		last--
	}
	return l[first : last+1].Without(func(t *token.Token) bool { return t.Kind != token.Mark && !test(t) })
}

// commaParts cuts names such as "tcp, prepared" in two, if all have a comma and the halves recur.
func commaParts(all []*gloss.Gloss) [][]*gloss.Gloss {
	parts, whole, halves := make([][]*gloss.Gloss, 2), map[string]bool{}, [2]map[string]bool{{}, {}}
	for _, g := range all {
		comma := g.Name.Find(",")
		if comma < 0 {
			return nil
		}
		parts[0], parts[1] = append(parts[0], g.Renamed(g.Name[:comma])), append(parts[1], (&gloss.Gloss{}).Renamed(g.Name[comma+1:]))
		whole[g.Key], halves[0][gloss.KeyOf(g.Name[:comma])], halves[1][gloss.KeyOf(g.Name[comma+1:])] = true, true, true
	}
	if len(halves[0]) == len(whole) || len(halves[1]) == len(whole) {
		return nil
	}
	return parts
}
