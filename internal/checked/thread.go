package checked

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/verify"
)

// InThread checks a reply as if it began with the text of the mail that it answers.
// A claim gets a verdict only if it is clearly about that mail's figures.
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
	mail, _ := Check(&joined) // without results it settles nothing
	mail.numberClaims(lead.Len())
	// A mail that is missing from between the two may have had other figures.
	direct := len(reply.References) > 0 && reply.References[len(reply.References)-1] == parent.ID
	for i, c := range mail.Parsed.Claims {
		j := &mail.Verified.Judgements[i]
		if len(j.Comparisons) == 0 || c.Quoted || mail.ClaimIDs[i] == "" {
			continue
		}
		before := reply.Body
		if c.Part == 0 {
			before = joined.Body[lead.Len():c.Start]
		}
		fresh := newWork.MatchString(quotedLine.ReplaceAllString(before, "") + c.Text)
		// A size that matches is a link in itself, unless someone else measured it anew.
		agrees := j.Verdict == verify.Supported && c.Amount != nil && (own || !fresh)
		if agrees || direct && !fresh && pointsBack(reply, before, c.Text) {
			j.Reason += "; the figures are in the mail that it answers"
		} else {
			*j = verify.Judgement{Verdict: verify.Unverifiable, Evidence: verify.NoEvidence, Claimed: j.Claimed,
				Reason: "it may be about other figures than those in the mail that it answers"}
		}
	}
	return mail
}

const figureWords = `(numbers|figures|results?|table|measurements?|benchmarks?)`

var (
	quotedLine = regexp.MustCompile(`(?m)^>.*$`)
	// newWork is a sign of another run, machine or version of the patch.
	newWork = regexp.MustCompile(`(?i)\b((I|we)('ve| have)?\s+((also|just|only|still)\s+)?(re-?)?(ran|run|tried|tested|measured|did|wrote|get|got|see|saw)|` +
		`(my|our)\s+(own|laptop|machine|box|server|system)|here|now|attached|v\d+|(new|next|updated|revised)\s+(version|patch))\b`)
	earlierFigures = regexp.MustCompile(`(?i)\b((your|those|above|earlier|previous)\s+(\w+\s+)?` + figureWords + `|` + figureWords + `\s+(above|upthread|(I|you)\s+(posted|sent)))\b`)
	conclusion     = regexp.MustCompile(`(?i)^(that\s+is|that's|that\s+makes|so|in\s+other\s+words|to\s+sum\s+up|in\s+short)\b`)
	greeting       = regexp.MustCompile(`(?i)^\s*((hi|hello|thanks|nice)\b[^\n.,!]{0,20}[.,!]?\s*)*$`)
)

// pointsBack reports whether a sentence names the earlier figures, or opens its mail by drawing a conclusion from them.
func pointsBack(reply *ingest.Message, before, sentence string) bool {
	return earlierFigures.MatchString(sentence) || conclusion.MatchString(sentence) && greeting.MatchString(before) && len(reply.Attachments) == 0
}
