package verify

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// A hearing is a claim, and what the figures would say of it if it were about them.
type hearing struct {
	*checker
	claim *parser.Claim
	ruling
	// borneOut holds the candidates whose change another sentence gives rightly.
	borneOut map[*sample]bool
}

// A safeguard is a condition under which nobody is accused.
type safeguard struct {
	cause parser.Cause
	text  string
	holds func(h *hearing) bool
}

// safeguards are what verdicts.md asks of an accusation beyond its ground.
var safeguards = []safeguard{
	{parser.Ambiguous, "a point or comma in the figures may mark either decimals or thousands", func(h *hearing) bool {
		return slices.ContainsFunc(h.rests, func(r row) bool { return h.hangsOnSeparator(r.pair) })
	}},
	{parser.Ambiguous, "the text that holds the figures was too long to be read whole", func(h *hearing) bool {
		cut := func(s parser.Span) bool { return s.Part == h.rests[0].base.Part }
		return h.claim.Ground != parser.Inline && slices.ContainsFunc(h.mail.Unread, cut)
	}},
	{parser.Ambiguous, "the sentence stands too far from the figures", func(h *hearing) bool {
		return h.claim.Ground == parser.Distant
	}},
	{parser.Unpaired, "the mail does not say which side is the reference", func(h *hearing) bool {
		r := h.rests[0]
		bothNamed := h.claim.Subject != "" && h.claim.Against != "" || len(h.claim.Sides) > 0 && !h.claim.EitherWay
		return !r.ordered() && !bothNamed || r.other.RoleAssumed
	}},
	{parser.Ambiguous, "the mail does not say whether higher figures are better", func(h *hearing) bool {
		return h.rests[0].base.KindAssumed && h.verdict == Contradicted && h.claim.Direction != parser.Same
	}},
	{parser.Ambiguous, "it holds if the sides are taken the other way round", func(h *hearing) bool {
		r := h.rests[0]
		shaky := r.inverted || r.base.Unit == ""
		r.inverted = !r.inverted
		return shaky && h.verdict == Contradicted && (r.claim.Amount != nil || !r.inverted) && r.holds(true)
	}},
	{parser.Ambiguous, "another sentence gives these figures rightly, so this one may be about others", func(h *hearing) bool {
		spokenFor := !slices.ContainsFunc(slices.Concat(h.rests, h.others), func(r row) bool { return !h.borneOut[r.other] })
		return spokenFor && h.claim.Ground != parser.Inline
	}},
	{parser.Ambiguous, "the figures show so much more that it may be about others", func(h *hearing) bool {
		const far = 5 // nobody undersells their own result by this much
		if h.verdict != Understated || h.claim.Ground == parser.Inline {
			return false
		}
		size, _ := stated(h.claim.Amount, h.claim.Amount.High)
		return h.rests[0].size(&size) > far*size
	}},
	{parser.Ambiguous, "figures under one label differ too much to be repeats", func(h *hearing) bool {
		return h.rests[0].noise() > mixedRepeats
	}},
	{parser.Ambiguous, "it may set one row against another", func(h *hearing) bool {
		return h.claim.Amount != nil && h.holdsAcrossRows()
	}},
	{parser.Ambiguous, "the two sides differ in more than one thing", func(h *hearing) bool {
		return unlike(h.rests[0].pair) != ""
	}},
}

// decide is the one place where a ground and a measured change become a verdict.
func (h *hearing) decide() {
	switch {
	case h.verdict == Supported:
		if h.mayMatchByChance() {
			h.withhold(cmp.Or(h.claim.Cause, parser.Ambiguous), cmp.Or(h.claim.Doubt, "nothing but a loose match ties it to the figures"))
		}
		return
	case h.verdict == Unverifiable && (len(h.rests) > 0 || h.claim.Doubt == ""):
		h.cause = cmp.Or(h.cause, parser.Ambiguous)
		return
	case h.claim.Doubt != "":
		h.withhold(cmp.Or(h.claim.Cause, parser.Ambiguous), h.claim.Doubt)
		return
	case h.claim.Ground == parser.Corrected && len(h.claim.Sides) > 0:
		return // a person has named the figures
	}
	for _, s := range safeguards {
		if s.holds(h) {
			h.withhold(s.cause, s.text)
			return
		}
	}
}

// mayMatchByChance reports whether a claim on weak ground fits so loosely, or among so many rows, that it could not well have missed.
func (h *hearing) mayMatchByChance() bool {
	const many = 8 // results
	claim, r := h.claim, h.rests[0]
	switch a := claim.Amount; {
	case a == nil && !isNoChange(claim) && claim.Ground != parser.Inline && (r.growth() < 1+point/100.0 || r.either && claim.Direction != parser.Different):
		return true
	case a == nil && claim.Cause == parser.OtherSubject && claim.Ground == parser.Adjacent && len(h.rests) > many && len(h.others) > 0:
		return true
	case claim.Ground != parser.Distant && !h.distant:
		return false
	case isNoChange(claim):
		return r.noise() > mixedRepeats
	case a == nil && claim.Cause == parser.OtherSubject && len(h.others)+len(claim.Others) > 0:
		return true
	case a == nil:
		return len(h.others) > len(h.rests) || r.either && !r.ordered() || r.noise() > mixedRepeats
	case claim.Cause != parser.OtherSubject && !h.distant:
		return false
	default:
		loose := a.Bound == parser.Over || a.Bound == parser.Under || a.Low != a.High
		return !r.holds(false) || loose && len(claim.Results) > many && len(h.others) > 2*len(h.rests)
	}
}

// hangsOnSeparator reports whether a pair's ratio depends on how a number such as 1.113 is read. It does not if all
// are written so, or if the other reading would set it further from a whole number such as 985 than it is.
func (h *hearing) hangsOnSeparator(p pair) bool {
	const near = 10 // times
	var either, whole []float64
	guessed := false
	for _, id := range slices.Concat(p.base.ids, p.other.ids) {
		r := h.result(id)
		switch value := r.Value * cmp.Or(r.Common, 1); {
		case r.Separator != "" && r.Step < 1:
			either = append(either, value*1000)
		case r.Separator != "":
			either = append(either, value/1000)
		case r.Step == 1:
			whole = append(whole, value)
		}
		guessed = guessed || r.Separator == parser.Guessed
	}
	if len(either) == 0 || len(whole) == 0 {
		return false
	}
	return guessed || slices.Min(either) < near*slices.Max(whole) && slices.Min(whole) < near*slices.Max(either)
}

// mixedRepeats is the spread beyond which figures under one label may be different tests.
const mixedRepeats = 0.3

func (r *ruling) withhold(cause parser.Cause, why string) {
	r.verdict, r.cause, r.doubt = Unverifiable, cause, why
}

// holdsAcrossRows reports whether two figures that are not each other's sides bear the claim out: the baseline of one
// case and the candidate of another, as two changes together may, or the ends of a sweep, as a claim of scaling does.
func (h *hearing) holdsAcrossRows() bool {
	const few = 4
	rows := h.rests[:min(len(h.rests), mostListed*few)]
	for _, a := range rows {
		for _, b := range rows {
			if a.base == b.base || a.base.Metric != b.base.Metric || h.claim.Amount.Bound == parser.Under {
				continue
			}
			together := row{pair: pair{a.base, b.other}, claim: h.claim}
			swept := a.base.Clients != b.base.Clients || a.base.Scale != b.base.Scale
			if len(rows) <= few && !swept && together.holds(false) {
				return true
			}
			for _, scaled := range []pair{{a.base, b.base}, {a.other, b.other}} {
				if h.claim.Amount.Factor && h.claim.Amount.Bound == "" && (row{pair: scaled, claim: h.claim}).holds(false) {
					return true
				}
			}
		}
	}
	return false
}
