package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// roleOf returns the role that a name's own words give it.
func roleOf(l token.List) Role {
	candidate := l.Index(vocab.Candidate)
	switch {
	case candidate > 0 && slices.ContainsFunc(l.Clip(candidate-4, candidate), func(t token.Token) bool {
		return vocab.Absence.Has(t.Text)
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
