package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/verify"
)

var (
	percentage = regexp.MustCompile(`(?:^|[^\d.,-])(\d+(?:\.(\d+))?) ?%`)
	loose      = regexp.MustCompile(`(?i)up to|over|more than|less than|least|most|under|within|[<>]|\d ?%? ?(-|~|to|and) ?\d|\bno\b|noise`)
)

// withPlanted adds a copy of each post for each of its true percentages, with that made false. Real mail holds too few false
// claims for weights to learn that a wrong amount is no sign of another subject.
func withPlanted(posts []*post) []*post {
	const weight = 0.3
	all := slices.Clone(posts)
	for _, p := range posts {
		for _, c := range p.Claims {
			if planted := p.plant(c); planted != nil {
				planted.weight *= weight
				all = append(all, planted)
			}
		}
	}
	return all
}

// plant triples a claim's percentage or, from 30% up, cuts it to a third. It returns nil if the claim has no plain one.
func (p *post) plant(c *labelledClaim) *post {
	compares := slices.ContainsFunc(p.Results, func(r *labelledResult) bool { return r.Role == "baseline" })
	if len(c.at) != 1 || c.at[0].Part > 0 || !compares || !slices.Equal(c.Verdicts, []string{"supported"}) {
		return nil
	}
	body, anchor := p.mail.Body, c.at[0]
	found := percentage.FindStringSubmatchIndex(body[anchor.Start:anchor.End])
	if found == nil {
		return nil
	}
	from, to := anchor.Start+found[2], anchor.Start+found[3]
	size, _ := strconv.ParseFloat(body[from:to], 64) // it matched
	if size < 3 || loose.MatchString(body[max(0, from-14):min(len(body), from+12)]) {
		return nil
	}
	if size < 30 {
		size *= 3
	} else {
		size /= 3
	}
	amount := strconv.FormatFloat(size, 'f', min(1, found[5]-found[4]), 64)
	planted := *p
	planted.mail.Body = body[:from] + amount + body[to:]
	planted.planted, planted.labels = &model.Place{Start: from, End: from + len(amount)}, p.moved(to, len(amount)-(to-from))
	return &planted
}

// moved returns a copy of the labels for a body whose text from some offset on is shifted.
func (l labels) moved(from, by int) labels {
	move := func(places []model.Place) (out []model.Place) {
		for _, at := range places {
			if at.Part == 0 {
				at.Start, at.End = at.Start+by*yes(at.Start >= from), at.End+by*yes(at.End >= from)
			}
			out = append(out, at)
		}
		return out
	}
	out := labels{doubtful: move(l.doubtful), unsure: move(l.unsure), unread: move(l.unread)}
	for _, r := range l.Results {
		if moved := *r; r.at != nil {
			moved.at = &move([]model.Place{*r.at})[0]
			out.Results = append(out.Results, &moved)
		}
	}
	claims := func(all []*labelledClaim) (out []*labelledClaim) {
		for _, c := range all {
			moved := *c
			moved.at = move(c.at)
			out = append(out, &moved)
		}
		return out
	}
	out.Claims, out.OptionalClaims = claims(l.Claims), claims(l.OptionalClaims)
	return out
}

func (m *marking) markPlanted() {
	var accused, flagged, supported bool
	amount, reason := m.mail.Text(parser.Span(*m.planted)), "it is not reported"
	for i, c := range m.read.Claims {
		if j := m.checked.Judgements[i]; overlaps(model.Place(c.Span), *m.planted) && strings.Contains(c.Phrase, amount) {
			accused, flagged = accused || accuses(string(j.Verdict)), flagged || j.Cause == parser.FiguresDiffer
			supported, reason = supported || j.Verdict == verify.Supported, fmt.Sprintf("%s (%.2f, linked %.2f)", j.Reason, c.Confidence, c.Linking)
		}
	}
	m.mark("planted accused", accused, "%s", reason)
	m.count("planted accused or figures_differ", accused || flagged)
	m.count("planted not supported", !supported)
}
