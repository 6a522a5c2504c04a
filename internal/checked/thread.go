package checked

import (
	"cmp"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/parser"
)

// InThread checks a reply as if it began with the text of the mail that it answers.
// Its own claims keep their ids. Its spans point into the joined text, which is the result's Body.
func InThread(reply, parent *ingest.Message) *Mail {
	var lead strings.Builder
	// People who follow up their own mail speak of their own figures. Anyone else is quoting.
	own := reply.Address != "" && strings.EqualFold(reply.Address, parent.Address)
	if !own {
		lead.WriteString(cmp.Or(parent.Author, "Someone") + " wrote:\n")
	}
	body, _, _ := strings.Cut(parent.Body, "\n-- \n")
	for line := range strings.Lines(body + "\n") {
		if strings.HasPrefix(line, ">") {
			continue
		}
		if !own {
			lead.WriteString("> ")
		}
		lead.WriteString(line)
	}
	joined := *reply
	joined.Body = lead.String() + "\n" + reply.Body
	// A mail that is missing from between the two may have had other figures.
	direct := len(reply.References) > 0 && reply.References[len(reply.References)-1] == parent.ID
	mail, _ := check(&joined, parser.Answered{End: lead.Len(), Direct: direct}) // without results it settles nothing
	for i := range mail.Parsed.Claims {
		if j := &mail.Verified.Judgements[i]; mail.ClaimIDs[i] != "" && len(j.Comparisons) > 0 {
			j.Reason += "; the figures are in the mail that it answers"
		}
	}
	return mail
}
