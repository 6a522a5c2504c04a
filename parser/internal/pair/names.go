package pair

import (
	"slices"
	"strconv"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/result"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// nameVariants names each side by the words that tell it from the others. A role that no such words state is assumed.
func (s *Setup) nameVariants() {
	if len(s.Variants) == 1 {
		s.nameLoneSide()
		return
	}
	names, stated := map[string]bool{}, false
	for i, v := range s.Variants {
		first, other := v.Results[0], s.Variants[max(0, 1-i)].Results[0]
		var origin result.Origin
		if t := first.tagAgainst(other); t != nil {
			v.Name, v.Words, origin = t.name(), t.Name, result.Origin{Place: t.from.Place, At: t.from.Start}
			if stated = stated || t.role() == v.Role; v.Name == sideNames[t.from.Side] {
				v.Words = nil // they are of its clause, and do not name it
			}
		} else if v.Words = first.wordsAgainst(other); len(v.Words) > 0 {
			v.Name, origin = v.Words.String(), result.Origin{Place: layout.OnLine, At: v.Words[0].Start}
		}
		stated = stated || v.statesRole() || first.role == v.Role && other.role != v.Role
		if v.Name == "" && v.Role != "" && len(s.Variants) == 2 {
			v.Name = string(v.Role)
		}
		if v.Name == "" || names[v.Name] {
			v.Name = "side " + strconv.Itoa(i+1)
		}
		names[v.Name] = true
		for _, r := range v.Results {
			r.Origins["variant"] = origin
		}
	}
	for _, v := range s.Variants {
		v.Assumed = v.Role != "" && (v.Assumed || !stated)
	}
}

// statesRole reports whether a side's own name gives it the role that it has.
func (v *Variant) statesRole() bool {
	return gloss.RoleOf(v.Words) == v.Role || v.Role == gloss.Baseline && (layout.IsOff(v.Words) || gloss.Version(v.Words) != nil)
}

// nameLoneSide keeps the variant of results that are set against nothing only if their label plainly is one.
func (s *Setup) nameLoneSide() {
	v, t := s.Variants[0], s.Results[0].strongest()
	if t != nil && layout.IsName(t.Name) && (t.role() != "" || t.Varied || t.from.Side != 0) {
		v.Name, v.Words, v.Role = t.name(), t.Name, t.role()
		return
	}
	for _, r := range s.Results {
		r.Variant = nil
	}
}

// tagAgainst returns the strongest tag that a result has and another lacks, or nil.
func (r *Result) tagAgainst(other *Result) (best *tag) {
	for _, t := range r.tags {
		if t.key() != "" && !other.has(t) && (best == nil || t.strength() >= best.strength()) {
			best = t
		}
	}
	if best != nil && best.strength() == noVariant && !best.own() && best.Name.Words() > longestLabel/4 {
		return nil // a whole statement or command is named better by the words in which it differs
	}
	return best
}

func (r *Result) has(t *tag) bool {
	return slices.ContainsFunc(r.tags, func(o *tag) bool { return o.key() == t.key() })
}

// wordsAgainst returns the nearest few words that a result has and another lacks.
func (r *Result) wordsAgainst(other *Result) token.List {
	const most = 3
	var nearest token.List
	for _, b := range []bearing{column, before, opening, after, heading, prelude, section} {
		own := gloss.Tidy(only(r.words[b], other.words[b]).Without(func(t *token.Token) bool { return t.Unit != nil || t.Is(vocab.Function) }))
		if role := own.Index(vocab.Role); role >= 0 {
			return spaced(own[role : role+1])
		}
		if nearest == nil && !r.InProse && own.Words() > 0 && len(own) <= most {
			nearest = spaced(own)
		}
	}
	return nearest
}

func spaced(l token.List) (out token.List) {
	for _, t := range l {
		out = append(out, t.WithGap(token.Space))
	}
	return out
}

// findCases keeps the named labels that all of the setup's results have, other than a lone side's variant.
func (s *Setup) findCases() {
	first := s.Results[0]
	for _, t := range first.tags {
		everywhere := !slices.ContainsFunc(s.Results, func(r *Result) bool { return !r.has(t) })
		isVariant := first.Variant != nil && first.Variant.Words.At(0) == t.Name.At(0)
		if len(t.Name) > 0 && everywhere && !isVariant && (t.axis.names > 1 || t.own()) && t.from.Place != layout.InClause {
			s.Cases = append(s.Cases, t.Gloss)
		}
	}
	if len(s.Cases) == 0 && first.Block.Layout == layout.Loose && !first.InProse && len(s.Variants) > 1 && len(first.words[opening]) > 0 &&
		first.keys[opening] == s.Results[len(s.Results)-1].keys[opening] {
		s.Cases = append(s.Cases, gloss.OfLabel(first.words[opening]))
	}
}

// Names returns the words that a sentence could name the setup by: those of its labels, of its sides and of its workload.
func (s *Setup) Names() (all []token.List) {
	first := s.Results[0]
	for _, g := range s.Cases {
		all = append(all, g.Name)
	}
	for _, v := range s.Variants {
		all = append(all, v.Words)
	}
	if !first.InProse {
		all = append(all, first.words[opening], first.words[column])
	}
	if run := first.Block.Run; run != nil {
		all = append(all, token.Of(run.Job))
	}
	return append(all, first.words[heading], token.Of(first.Config.Tool+" "+first.Config.Workload+" "+first.Config.Mode+" "+first.Metric()))
}
