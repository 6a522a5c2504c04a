package checked

import (
	"slices"
	"strings"
	"sync"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// InThread checks a reply together with an earlier mail of its thread. Each is taken as it is read alone, by whoever
// read it. The claims are the reply's, in their order. Spans point into the joined text, which is the result's Body.
func InThread(reply, earlier *ingest.Message) *Mail {
	a, _ := Check(reply) // a mail that cannot be parsed has no claims
	b, _ := Check(earlier)
	return a.After(b)
}

// After is [InThread] for mails that are checked already.
func (m *Mail) After(earlier *Mail) (joined *Mail) {
	defer func() {
		if recover() != nil { // text that trips the parser settles nothing
			joined = m
		}
	}()
	t := newThread(m, earlier)
	loans := make([]loan, len(m.Parsed.Claims))
	for n := range loans {
		loans[n] = t.borrow(n)
	}
	if slices.Contains(loans, byCorrection) {
		t.dropQuotes()
	}
	t.Verified = verify.Check(t.Parsed)
	where := "; the figures are in an earlier mail of its thread"
	if t.direct {
		where = "; the figures are in the mail that it answers"
	}
	// The earlier mail's claims were there for the safeguards, which ask what else is said of the figures.
	t.Parsed.Claims, t.Verified.Judgements = t.Parsed.Claims[t.first:], t.Verified.Judgements[t.first:]
	t.ClaimIDs, t.Borrows = m.ClaimIDs, make([]bool, len(m.ClaimIDs))
	for n, c := range t.Parsed.Claims {
		j := &t.Verified.Judgements[n]
		t.Borrows[n] = loans[n] == byCorrection || loans[n] == byParser && j.Verdict != verify.Unverifiable
		if t.Borrows[n] && len(j.Comparisons) > 0 {
			j.Reason += where
		}
		onCorrected := earlier.Marks.Misfit != "" || slices.ContainsFunc(c.Results, func(id int) bool { return t.Marks.Setups[t.Result(id).Setup] })
		t.Marks.Claims[n] = m.Marks.Claims[n] || loans[n] == byCorrection || t.Borrows[n] && onCorrected
	}
	return t.Mail
}

// A loan is why a claim is linked to the earlier mail's figures.
type loan int

const (
	noLoan       loan = iota
	byParser          // it counts only if it settles the claim
	byCorrection      // of either mail
)

// A thread is two readings made one, while the reply's claims are linked to the earlier mail's results.
type thread struct {
	*Mail
	reply, earlier *Mail
	plain          func() *Mail    // the earlier mail without its correction
	direct         bool            // no mail stands between the two, which may have had other figures
	figures        []parser.Result // the earlier mail's
	ids            map[int]int     // of those, by their IDs in it
	first          int             // the index of the reply's first claim
	// parsed is the parser's reading of the joined text. Only its links are used.
	parsed *parser.Report
}

func newThread(reply, earlier *Mail) *thread {
	j, refs := newJoint(reply.Message, earlier.Message), reply.References
	t := &thread{reply: reply, earlier: earlier, direct: len(refs) > 0 && refs[len(refs)-1] == earlier.ID}
	t.parsed = parser.ParseReply(Text(&j.Message), parser.Answered{End: j.lead, Direct: t.direct})
	t.Mail, t.plain = t.blank(&j.Message), sync.OnceValue(func() *Mail { return Uncorrected(earlier.Message) })
	t.ids = t.take(earlier, j.fromEarlier)
	t.figures, t.first = slices.Clip(t.Parsed.Results), len(t.Parsed.Claims)
	t.take(reply, j.fromReply)
	return t
}

// blank returns the joined text as a mail with no results or claims yet.
func (t *thread) blank(joined *ingest.Message) *Mail {
	return &Mail{
		Message: joined,
		Parsed:  &parser.Report{ReadBy: t.reply.Parsed.ReadBy, Stated: t.parsed.Stated, Unread: t.parsed.Unread, Figures: t.parsed.Figures},
		Marks: correction.Marks{
			Results: map[int]bool{}, Setups: map[int]bool{}, Claims: map[int]bool{}, Note: t.reply.Marks.Note, Misfit: t.reply.Marks.Misfit,
		},
	}
}

// borrow links the reply's nth claim to the earlier mail's results, if it speaks of those.
func (t *thread) borrow(n int) (why loan) {
	c := &t.Parsed.Claims[t.first+n]
	lacksFigures := len(t.reply.Verified.Comparisons) == 0 && t.reply.Verified.Judgements[n].Verdict == verify.Unverifiable
	switch tie, isTied := t.reply.Marks.Ties[n]; {
	case isTied && tie.FiguresIn == t.earlier.ID:
		_ = tie.Tie(c, t.figures) // the claim's doubt tells of a mistake
		why = byCorrection
	case isTied || c.Quoted:
	case lacksFigures && t.link(c):
		why = byParser
	case t.earlier.Correction != "" && !t.onOwnCorrection(n) && t.unquote(c, n):
		why = byCorrection
	}
	if why != noLoan && t.earlier.Marks.Misfit != "" {
		c.Doubt, c.Cause = "a correction of the figures no longer fits", parser.Ambiguous
	}
	return why
}

// onOwnCorrection reports whether the reply's own correction changes the figures of its nth claim.
func (t *thread) onOwnCorrection(n int) bool {
	return slices.ContainsFunc(t.reply.Parsed.Claims[n].Results, func(id int) bool { return t.reply.Marks.Setups[t.reply.Result(id).Setup] })
}

// link gives a claim with no figures those that the parser finds for it in the earlier text.
func (t *thread) link(c *parser.Claim) bool {
	same := func(o parser.Claim) bool {
		sameAmount := c.Amount == o.Amount || c.Amount != nil && o.Amount != nil && *c.Amount == *o.Amount
		return o.Part == c.Part && o.Start < c.End && c.Start < o.End && o.Direction == c.Direction && sameAmount
	}
	at := slices.IndexFunc(t.parsed.Claims, same)
	ruledOut := t.reply.Reading != "" && c.Cause != parser.NoFigures && c.Cause != parser.FiguresElsewhere
	// Some mail up a thread bears out any bare direction.
	if at < 0 || ruledOut || !t.direct && c.Amount == nil {
		return false
	}
	linked, re := t.parsed.Claims[at], t.rereading()
	disputed := t.earlier.Reading != "" && slices.ContainsFunc(linked.Results, func(id int) bool {
		was, is := re.Before[id-1], re.Now[id]
		return is.ID > 0 && !t.Marks.Results[is.ID] && (is.Role != was.Role || is.Kind != was.Kind)
	})
	re.Relink(&linked)
	switch foundNone := linked.Cause == parser.NoFigures || linked.Cause == parser.Unpaired; {
	case disputed && linked.Doubt == "":
		linked.Cause, linked.Doubt = parser.Ambiguous, "the model and the parser differ on which way the figures go"
	case len(linked.Results) > 0:
	case foundNone && c.Amount != nil && t.earlier.Parsed.ReadBy != parser.ByParser:
		// The parser cannot link to figures that it does not see. They may still give the amount.
		for _, r := range t.figures {
			linked.Results = append(linked.Results, r.ID)
		}
		linked.Ground, linked.Cause, linked.Doubt = parser.Distant, parser.OtherSubject, "it may speak of another measurement"
	default:
		return false
	}
	linked.Text, linked.Phrase, linked.Source, linked.Every, linked.Average = c.Text, c.Phrase, c.Source, c.Every, c.Average
	*c = linked
	return true
}

// rereading matches the parser's results in the joined text with the readings', by their places.
func (t *thread) rereading() correction.Rereading {
	at := map[parser.Span]parser.Result{}
	for _, r := range t.Parsed.Results {
		at[parser.Span{Part: r.Part, Start: r.Start}] = r
	}
	re := correction.Rereading{Before: t.parsed.Results, Now: map[int]parser.Result{}}
	for _, r := range t.parsed.Results {
		if now, ok := at[parser.Span{Part: r.Part, Start: r.Start}]; ok {
			re.Now[r.ID] = now
		}
	}
	return re
}

// unquote moves the reply's nth claim from its quote of some figures to the figures themselves, if those are corrected.
func (t *thread) unquote(c *parser.Claim, n int) bool {
	moved, plain := t.reply.Parsed.Claims[n], t.plain()
	re := correction.Rereading{Before: t.reply.Parsed.Results, Now: map[int]parser.Result{}}
	corrected, foreign := t.earlier.Marks.Misfit != "", false
	for _, id := range slices.Concat(moved.Results, moved.Others) {
		quote := t.reply.Result(id)
		now, before := t.earlier.original(t.reply, quote), plain.original(t.reply, quote)
		switch {
		case now != nil && t.ids[now.ID] > 0:
			re.Now[id], corrected = *t.Result(t.ids[now.ID]), corrected || t.earlier.Marks.Setups[now.Setup]
		case before != nil:
			corrected = true
		default:
			foreign = foreign || slices.Contains(moved.Results, id)
		}
	}
	switch {
	case !corrected || len(moved.Results) == 0 || foreign && len(re.Now) == 0 && t.earlier.Marks.Misfit != "":
		return false
	case foreign:
		c.Doubt, c.Cause = "some of its figures are quoted from a mail whose reading is corrected", parser.Ambiguous
	default:
		re.Relink(&moved)
		moved.Source = c.Source
		*c = moved
	}
	return true
}

// dropQuotes takes out the reply's quotes of the earlier figures, where no claim rests on them. They would repeat the old reading.
func (t *thread) dropQuotes() {
	used, dropped := map[int]bool{}, map[parser.Span]bool{}
	for _, c := range t.Parsed.Claims {
		for _, id := range c.Results {
			used[id] = true
		}
	}
	for i := range t.reply.Parsed.Results {
		quote, joined := &t.reply.Parsed.Results[i], t.Parsed.Results[len(t.figures)+i]
		dropped[joined.Span] = !used[joined.ID] && (t.earlier.original(t.reply, quote) != nil || t.plain().original(t.reply, quote) != nil)
	}
	all := t.Mail
	t.Mail = t.blank(all.Message)
	t.take(all, func(s *parser.Source) bool { return !dropped[s.Span] })
}

// original returns m's own result that a reply's result quotes, or nil. The words on their lines must agree, however they are wrapped.
func (m *Mail) original(reply *Mail, quote *parser.Result) *parser.Result {
	if !quote.Quoted {
		return nil
	}
	var found *parser.Result
	before, after := reply.around(quote.Span)
	for i := range m.Parsed.Results {
		r := &m.Parsed.Results[i]
		if r.Value != quote.Value || r.Quoted {
			continue
		}
		switch b, a := m.around(r.Span); {
		case b == before && a == after:
			return r
		case found == nil && strings.HasSuffix(b, before) && strings.HasPrefix(a, after):
			found = r
		}
	}
	return found
}

// around returns the text before and from the start of a span on its line, with no spaces or marks of quoting.
func (m *Mail) around(s parser.Span) (before, after string) {
	text := m.Body
	if s.Part > 0 {
		text = m.Attachments[s.Part-1].Text
	}
	after, _, _ = strings.Cut(text[s.Start:], "\n")
	bare := func(text string) string { return strings.Join(strings.Fields(strings.ReplaceAll(text, ">", "")), "") }
	return bare(text[strings.LastIndexByte(text[:s.Start], '\n')+1 : s.Start]), bare(after)
}
