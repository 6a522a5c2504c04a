package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

// Matches writes the mails that a search found, each with its excerpt.
func (t *Terminal) Matches(matches []warehouse.Match) {
	for i, m := range matches {
		if i > 0 {
			t.Printf("\n")
		}
		facts := []string{m.Author, "", m.ID}
		if !m.Sent.IsZero() {
			facts[1] = m.Sent.Format(time.DateOnly)
		}
		if m.Results > 0 {
			facts = append(facts, phrase.Count(m.Results, "result"))
		}
		if m.Commit != "" {
			facts = append(facts, "committed as "+ShortHash(m.Commit))
		}
		if m.RevertedBy != "" {
			facts = append(facts, "reverted by "+ShortHash(m.RevertedBy))
		}
		facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
		t.Printf("%s\n%s\n", t.styled(bold, Safe(cmp.Or(m.Subject, "(no subject)"))), t.styled(dim, Safe(strings.Join(facts, ", "))))
		if m.Before+m.Found+m.After != "" {
			t.Printf("  %s%s%s\n", Safe(m.Before), t.styled(yellow, Safe(m.Found)), Safe(m.After))
		}
	}
}
