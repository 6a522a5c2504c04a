package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// A hearing is a claim, and what the figures would say of it if it were about them.
type hearing struct {
	*checker
	claim *parser.Claim
	ruling
}

// decide is the one place where a ground and a measured change become a verdict. An accusation needs all of these:
//
//  1. The sentence reports its writer's own measurement. If not, the reading gives the claim a Doubt.
//  2. The results, their pairing and the link are each beyond doubt.
//  3. The claim has no alibi.
//  4. The disagreement is one that a person could make.
func (h *hearing) decide() {
	claim := h.claim
	switch {
	case h.verdict == Supported && h.mayMatchByChance():
		h.withhold(parser.Ambiguous, "nothing but a loose match ties it to the figures")
	case h.verdict == Supported:
	case h.verdict == Unverifiable && (len(h.rests) > 0 || claim.Doubt == ""):
		h.cause = cmp.Or(h.cause, parser.Ambiguous)
	case claim.Doubt != "" && (claim.Cause != parser.FiguresDiffer || len(h.rests) == 0):
		h.withhold(cmp.Or(claim.Cause, parser.Ambiguous), claim.Doubt)
	case claim.Ground == parser.Corrected && len(claim.Sides) > 0: // a person has named the figures, which settles all but how they are written
		if doubt := h.failed(misreadings); doubt != "" {
			h.withhold(parser.FiguresDiffer, doubt)
		}
	default:
		if alibi := h.alibi(); alibi != "" {
			h.withhold(parser.Ambiguous, alibi)
		} else if doubt := cmp.Or(claim.Doubt, h.failed(misreadings), h.failed(safeguards)); doubt != "" {
			h.withhold(parser.FiguresDiffer, doubt)
		}
	}
}

func (r *ruling) withhold(cause parser.Cause, why string) {
	r.verdict, r.cause, r.doubt = Unverifiable, cause, why
}

// A safeguard is a way for a reading to be less than sure, or for a disagreement to be no human one.
type safeguard struct {
	text  string
	holds func(h *hearing) bool
}

func (h *hearing) failed(some []safeguard) string {
	for _, s := range some {
		if s.holds(h) {
			return s.text
		}
	}
	return ""
}

// The confidences from which a claim, its link and its figures are beyond doubt.
const (
	sureClaim    = 0.7
	sureLink     = 0.8
	sureFigures  = 0.7
	sureOpposite = 0.95 // a link to figures that go the other way
)

// isUnsure reports whether weights gave a confidence, and a low one.
func isUnsure(confidence, sure float64) bool { return confidence > 0 && confidence < sure }

// misreadings are the safeguards that a tie between a claim and its figures does not settle.
var misreadings = []safeguard{
	{"a point or comma in the figures may mark either decimals or thousands", func(h *hearing) bool {
		return slices.ContainsFunc(h.rests, func(r row) bool { return h.hangsOnSeparator(r.pair) })
	}},
	{"the mail does not say whether higher figures are better", func(h *hearing) bool {
		return h.rests[0].base.KindAssumed && h.rests[0].growth() < 1 && h.claim.Direction != parser.Same
	}},
}

var safeguards = []safeguard{
	{"the sentence stands too far from the figures", func(h *hearing) bool { return h.claim.Ground == parser.Distant }},
	{"it may be no claim of a measured speed", func(h *hearing) bool { return isUnsure(h.claim.Confidence, sureClaim) }},
	{"it may speak of other figures", func(h *hearing) bool {
		return isUnsure(h.claim.Linking, sureLink) || h.verdict == Contradicted && isUnsure(h.claim.Linking, sureOpposite)
	}},
	{"the figures may be misread or wrongly paired", func(h *hearing) bool { return isUnsure(h.confidence(h.rests[0].pair), sureFigures) }},
	{"the text that holds the figures was too long to be read whole", func(h *hearing) bool {
		cut := func(s parser.Span) bool { return s.Part == h.rests[0].base.Part }
		return h.claim.Ground != parser.Inline && slices.ContainsFunc(h.mail.Unread, cut)
	}},
	{"the mail does not say which side is the reference", func(h *hearing) bool {
		bothNamed := h.claim.Subject != "" && h.claim.Against != "" || len(h.claim.Sides) > 0 && !h.claim.EitherWay && !h.rests[0].other.RoleAssumed
		return !bothNamed && (!h.rests[0].ordered() || h.rests[0].other.RoleAssumed)
	}},
	{"the rows that it may speak of go both ways", func(h *hearing) bool {
		opposed, others := split(h.rests, row.opposes)
		return h.claim.Amount != nil && !h.claim.Every && len(opposed) > 0 && len(others) > 0
	}},
	{"it holds if the sides are taken the other way round", (*hearing).holdsTurnedRound},
	{"figures under one label differ too much to be repeats", func(h *hearing) bool { return h.rests[0].noise() > mixedRepeats }},
	{"the two sides differ in more than one thing", func(h *hearing) bool { return len(h.claim.Sides) == 0 && unlike(h.rests[0].pair) != "" }},
	{"the two are so far apart that it may be about other figures, or a unit may be lost", (*hearing).isAbsurd},
}

// mixedRepeats is the spread beyond which figures under one label may be different tests.
const mixedRepeats = 0.3

// holdsTurnedRound reports whether only the direction is wrong. Where the size fits, that is likelier our slip than the writer's.
func (h *hearing) holdsTurnedRound() bool {
	r := h.rests[0]
	moves := r.claim.Amount != nil && (r.claim.Direction == parser.Higher || r.claim.Direction == parser.Lower)
	shaky := r.base.Unit == "" || r.inverted || moves
	r.inverted = !r.inverted
	return shaky && h.verdict == Contradicted && r.holds(true)
}

// isAbsurd reports whether the figures are further from the claim than anyone who had them in view would be.
func (h *hearing) isAbsurd() bool {
	const (
		undersold    = 5 // times what is claimed
		oversold     = 10
		thousandfold = 300
	)
	r := h.rests[0]
	growth := max(r.ratio(), 1/r.ratio())
	if h.claim.Amount == nil {
		return slices.ContainsFunc(h.rests, func(r row) bool { return max(r.ratio(), 1/r.ratio())-1 > undersold*sameWithin })
	}
	claimed, _ := stated(h.claim.Amount, h.claim.Amount.High)
	measured := math.Abs(r.size(&claimed))
	bold := claimed > 100 && (claimed > oversold*measured || h.verdict == Contradicted)
	// A cut cannot pass 100%, so a slip is also sized by the growth that the claimed cut would be.
	farBeyond := measured > undersold*claimed || claimed < 100 && growth-1 > oversold*claimed/(100-claimed)
	return growth > thousandfold || farBeyond || bold
}

// mayMatchByChance reports whether a claim of a mere direction fits so loosely that it could not well have missed.
func (h *hearing) mayMatchByChance() bool {
	claim, r := h.claim, h.rests[0]
	if claim.Amount != nil || claim.Ground == parser.Inline || isNoChange(claim) {
		return false
	}
	return r.growth() < 1+point/100.0 || r.either && claim.Direction != parser.Different
}
