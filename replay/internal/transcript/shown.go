package transcript

import (
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// pointsAtSQL is how a sentence speaks of a statement that the mail shows.
var pointsAtSQL = pattern.MustCompile(`(?i)\b(this|that|above|following|same) (\w+ )?(query|statement|example|test( ?case)?|benchmark)\b|` +
	`\b(query|statement|example|test( ?case)?|benchmark) ((shown|given|quoted) )?(above|below)\b`)

// ShowsStatement reports whether a claim with no figures, at a result's place, is about the one statement that the mail shows.
// It is if it points to one, or leads into it. That the mail has only one is not enough.
func (k *Reader) ShowsStatement(claim *parser.Result) bool {
	t := k.transcript(claim)
	all := t.candidates(0, len(t.all))
	timed, _ := t.timed(claim)
	if len(all) != 1 || !timed.found() || t.key(timed) != t.key(all[0]) {
		return false
	}
	p := t.all[timed.from].in
	leadsIn := p.Part == claim.Part && claim.End <= p.Start && strings.HasSuffix(strings.TrimSpace(p.text()[claim.Start:p.Start]), ":") &&
		strings.Trim(p.text()[claim.End:p.Start], ": \t\n") == ""
	return p.Quoted == claim.Quoted && (leadsIn || pointsAtSQL.MatchString(k.Claim))
}

// SetupFor returns the SQL of the thread that makes what some other statements use, or "".
func (k *Reader) SetupFor(measured []script.Statement) string {
	steps := make([]step, len(measured))
	for i, s := range measured {
		steps[i].Statement = s
	}
	return textOf(k.completed(nil, steps))
}
