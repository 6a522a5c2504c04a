package checked

import (
	"cmp"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/parser"
)

// InThread checks a reply as if it began with the text of the mail that it answers.
// Its own claims keep their ids. Its spans point into the joined text, which is the result's Body.
func InThread(reply, parent *ingest.Message) *Mail {
	if reply.Reading != "" { // an answer points into the reply alone, and the parser must not overrule it
		mail, _ := Check(reply)
		return mail
	}
	var lead strings.Builder
	// People who follow up their own mail speak of their own figures. Anyone else is quoting.
	own := reply.Address != "" && strings.EqualFold(reply.Address, parent.Address)
	if !own {
		lead.WriteString(cmp.Or(parent.Author, "Someone") + " wrote:\n")
	}
	body, _, _ := strings.Cut(parent.Body, "\n-- \n")
	shifts, at := map[int]int{}, 0 // how far each line moves, by where it started
	for line := range strings.Lines(body + "\n") {
		if at += len(line); strings.HasPrefix(line, ">") {
			continue
		}
		if !own {
			lead.WriteString("> ")
		}
		lead.WriteString(line)
		shifts[at-len(line)] = lead.Len() - at
	}
	var edits []*correction.Edits
	if parent.Correction != "" {
		edits = append(edits, editsOf(parent, Uncorrected(parent).Parsed).Moved(func(s *parser.Source) bool {
			if s.Part > 0 {
				return false
			}
			shift, kept := shifts[strings.LastIndexByte(parent.Body[:s.Start], '\n')+1]
			s.Start, s.End, s.Quoted = s.Start+shift, s.End+shift, !own
			return kept
		}))
	}
	if reply.Correction != "" {
		edits = append(edits, editsOf(reply, Uncorrected(reply).Parsed).Moved(func(s *parser.Source) bool {
			if s.Part == 0 {
				s.Start, s.End = s.Start+lead.Len()+1, s.End+lead.Len()+1
			}
			return true
		}))
	}
	joined := *reply
	joined.Body = lead.String() + "\n" + reply.Body
	// A mail that is missing from between the two may have had other figures.
	direct := len(reply.References) > 0 && reply.References[len(reply.References)-1] == parent.ID
	mail, _ := check(&joined, parser.Answered{End: lead.Len(), Direct: direct}, edits...) // without results it settles nothing
	for i := range mail.Parsed.Claims {
		if j := &mail.Verified.Judgements[i]; mail.ClaimIDs[i] != "" && len(j.Comparisons) > 0 {
			j.Reason += "; the figures are in the mail that it answers"
		}
	}
	return mail
}
