package notation

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// claims returns the claims in the mail's order. One that is given again for a later part of the mail, where its figures are, counts as given there.
func (r *resolver) claims(said []*claim, report *parser.Report) (out []parser.Claim) {
	slices.SortStableFunc(said, func(a, b *claim) int { return byPlace(a.span, b.span) })
	for _, c := range said {
		if !slices.ContainsFunc(said, func(later *claim) bool { return later.span == c.span && later.round > c.round }) {
			out = append(out, r.claim(c, report))
		}
	}
	return out
}

func (r *resolver) claim(c *claim, report *parser.Report) parser.Claim {
	out := r.sentence(c.span)
	l := link{claim: c, text: r.text, report: report, worded: out.Direction, sentence: &out}
	out.Direction, out.Every, out.Average = c.direction, c.every, c.average
	out.Quoted = out.Quoted && c.voice != "own" || c.voice == "quoted"
	if !out.Quoted {
		out.Author = ""
	}
	switch {
	case c.cause != "":
		out.Cause, out.Doubt = c.cause, causes[c.cause]
		return out
	case opposite[l.worded] == c.direction:
		// Turned round, a false claim would be borne out, which a doubt does not prevent.
		out.Direction, out.Cause, out.Doubt = l.worded, parser.Ambiguous, "the model reads it the other way round than its words go"
		return out
	case out.Amount == nil && !isNoChange(c.direction) && looksLikeAmount.MatchString(out.Phrase):
		// As a bare direction, it would be borne out by a change of any size.
		out.Cause, out.Doubt = parser.Ambiguous, "its amount could not be read"
		return out
	}
	for _, p := range c.pairs {
		out.Sides = append(out.Sides, parser.Sides{Baseline: p.against.ids(), Candidate: p.subject.ids()})
		out.Results = append(append(out.Results, p.against.ids()...), p.subject.ids()...)
	}
	slices.Sort(out.Results)
	out.Results = slices.Compact(out.Results)
	out.Subject, out.Against, out.EitherWay, out.Ground = c.of.name, c.vs.name, c.eitherWay, l.soundGround()
	if i := slices.IndexFunc(doubts, func(d doubt) bool { return d.holds(l) }); i >= 0 && out.Doubt == "" {
		out.Cause, out.Doubt = parser.Ambiguous, doubts[i].text
	}
	return out
}

var looksLikeAmount = regexp.MustCompile(`(?i)\d ?(?:%|x\b|×|times\b)|\bper ?cent\b|fold\b`)

var opposite = map[parser.Direction]parser.Direction{parser.Better: parser.Worse, parser.Worse: parser.Better}

// A link is a claim with the figures that an answer ties it to.
type link struct {
	*claim
	text     *text
	report   *parser.Report
	sentence *parser.Claim
	worded   parser.Direction // what the words themselves say, if the parser can tell
}

func (l link) result(f *figure) *parser.Result { return &l.report.Results[f.id-1] }

func (l link) anyFigure(test func(*figure) bool) bool {
	return slices.ContainsFunc(l.pairs, func(p pair) bool {
		return slices.ContainsFunc(p.subject.figures, test) || slices.ContainsFunc(p.against.figures, test)
	})
}

// soundGround returns the answer's ground if the text bears it out, and else the next weaker one that it does.
func (l link) soundGround() parser.Ground {
	const near = 15 // lines, which is about what a tool prints above its result
	within := func(lines int) bool {
		return l.anyFigure(func(f *figure) bool { return l.text.within(lines, l.sentence.Span, f.found.Span) })
	}
	switch {
	case l.ground == parser.Inline && within(0):
		return parser.Inline
	case l.ground == parser.Named && l.namesALabel():
		return parser.Named
	case l.ground != parser.Distant && within(near):
		return parser.Adjacent
	}
	return parser.Distant
}

// namesALabel reports whether the sentence shares a word with what the figures are called.
func (l link) namesALabel() bool {
	said := digitsOrWord.FindAllString(strings.ToLower(l.sentence.Text), -1)
	isSaid := func(word string) bool { return (len(word) > 2 || isDigit(word[0])) && slices.Contains(said, word) }
	return slices.ContainsFunc(l.pairs, func(p pair) bool {
		v := l.result(p.subject.figures[0])
		labels := []string{v.Label, v.Metric, v.Variant, p.against.name, v.Workload}
		for _, n := range []int{v.Clients, v.Scale} {
			if n > 0 {
				labels = append(labels, strconv.Itoa(n))
			}
		}
		return slices.ContainsFunc(digitsOrWord.FindAllString(strings.ToLower(strings.Join(labels, " ")), -1), isSaid)
	})
}

// A doubt is a reason not to hold a model's reading against an author.
type doubt struct {
	text  string
	holds func(link) bool
}

var doubts = []doubt{
	{"the model that read it is unsure of what it speaks of", func(l link) bool { return l.unsure }},
	{"it is a question", func(l link) bool { return strings.HasSuffix(l.sentence.Text, "?") }},
	{"the model and the parser differ on whether it claims a change", func(l link) bool {
		return l.worded != "" && isNoChange(l.worded) != isNoChange(l.direction)
	}},
	{"the model and the parser differ on which way the figures go", func(l link) bool {
		return l.anyFigure(func(f *figure) bool { return f.disputed })
	}},
	{"the figures are another writer's", func(l link) bool {
		return l.sentence.Quoted && l.anyFigure(func(f *figure) bool {
			v := l.result(f)
			return !v.Quoted || v.Author != l.sentence.Author
		})
	}},
	{"the sides are in different units, and the mail does not have each beside its figure", func(l link) bool {
		return slices.ContainsFunc(l.pairs, l.mixesUnits)
	}},
	{"a figure is only one end of a range", func(l link) bool {
		return l.anyFigure(func(f *figure) bool { return l.text.inRange(f.found.Span) })
	}},
}

func isNoChange(d parser.Direction) bool {
	return d == parser.Same || d == parser.NoWorse || d == parser.NoBetter
}

// mixesUnits reports whether a pair's ratio rests on a unit that only the answer gives.
func (l link) mixesUnits(p pair) bool {
	all := slices.Concat(p.subject.figures, p.against.figures)
	first := l.result(all[0])
	differs := func(f *figure) bool {
		return cmp.Or(l.result(f).Unit, first.Unit) != cmp.Or(first.Unit, l.result(f).Unit)
	}
	return slices.ContainsFunc(all, differs) && slices.ContainsFunc(all, func(f *figure) bool { return !f.unitSeen })
}
