package web

import (
	"cmp"
	"context"
	"slices"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/offer"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/verify"
	"github.com/hearsay/hearsay/warehouse"
)

// A judgement is a claim on its mail's page, with what a reader needs to check it.
type judgement struct {
	ID, Text, Verdict, Evidence, Reason string
	Ground, Cause, ReadBy               string
	Quoted, Corrected                   bool
	Shown                               bool   // it is in the text that the page has
	FiguresID                           string // the earlier mail that has its figures
	Grounds                             *excerpt
	Replay                              *offer.Offer
	Correct                             string           // the command that edits its mail's reading
	Outcomes                            []*replay.Report // its replays that count, the latest first
	Controls                            int              // those that do not

	span parser.Span
	uses map[int]use // by the ID of a result of this mail
}

// A use is what a result is to a claim.
type use int

const (
	unrelated use = iota
	spokenOf
	restedOn // by the verdict
)

// A side is one half of the comparison that a verdict rests on.
type side struct{ Role, Variant string }

// judgements returns a mail's claims, with the verdict from its thread where that has the figures.
func (s *site) judgements(ctx context.Context, w *warehouse.Warehouse, m *checked.Mail) ([]*judgement, error) {
	if len(m.ClaimIDs) == 0 {
		return nil, nil
	}
	stored, err := offer.Claims(ctx, w, m.ID)
	if err != nil {
		return nil, err
	}
	request := offer.Request{Warehouse: w, Hints: s.hints(), Message: m.Message}
	var inThread *checked.Mail
	var out []*judgement
	for i, c := range m.Parsed.Claims {
		id := m.ClaimIDs[i]
		j := &judgement{ID: id, Text: mask.Text(c.Text), Quoted: c.Quoted, ReadBy: string(m.Parsed.ReadBy), Correct: s.correctCommand(m), span: c.Span}
		j.uses = j.read(m, i)
		if parent := stored[id].FiguresID; parent != "" {
			if inThread == nil { // a mail answers only one
				found, err := w.Find(ctx, parent)
				if err != nil {
					return nil, err
				}
				request.Figures, inThread = found.Message, checked.InThread(m.Message, found.Message)
			}
			if at := slices.Index(inThread.ClaimIDs, id); at >= 0 {
				j.read(inThread, at)
				if j.FiguresID = parent; j.Grounds != nil {
					j.Grounds.Others = false // they are not on this page
				}
			}
		}
		if j.Replay, err = request.Offer(ctx, id, stored[id]); err != nil {
			return nil, err
		}
		out = append(out, j)
	}
	return out, nil
}

// read takes the verdict on a mail's nth claim, and returns what it makes of each of the mail's figures.
func (j *judgement) read(m *checked.Mail, n int) map[int]use {
	v := m.Verified.Judgements[n]
	j.Corrected = j.Corrected || m.Marks.Claims[n]
	j.Verdict, j.Evidence, j.Reason = string(v.Verdict), string(v.Evidence), mask.Text(v.Reason)
	j.Ground, j.Cause = string(v.Ground), string(v.Cause)
	if len(v.Comparisons) == 0 {
		return nil
	}
	uses, level := map[int]use{}, restedOn
	for _, i := range v.Comparisons {
		c := m.Verified.Comparisons[i]
		for _, id := range slices.Concat(c.Baseline.Results, c.Candidate.Results) {
			uses[id] = cmp.Or(uses[id], level)
		}
		level = spokenOf
	}
	j.Grounds = newExcerpt(m, uses)
	first := m.Verified.Comparisons[v.Comparisons[0]]
	for _, s := range []verify.Side{first.Baseline, first.Candidate} {
		j.Grounds.Sides = append(j.Grounds.Sides, side{string(m.Result(s.Results[0]).Role), mask.Text(s.Variant)})
	}
	return uses
}

// takeReplays picks the claim's own out of its mail's replays, which come oldest first.
func (j *judgement) takeReplays(all []*replay.Report) {
	for _, r := range slices.Backward(all) {
		switch {
		case r.Plan.ClaimID != j.ID:
		case r.Control:
			j.Controls++
		default:
			j.Outcomes = append(j.Outcomes, r)
		}
	}
}
