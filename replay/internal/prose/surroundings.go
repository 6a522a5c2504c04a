package prose

import (
	"cmp"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
)

// surroundings is what a mail may say was around its benchmark, and a replay does not set up.
var surroundings = []struct {
	said *pattern.Pattern
	what string
}{
	{pattern.MustCompile(`(?i)\b(pgbouncer|pgpool|odyssey|pgcat)\b`), "the pooler that the clients went through"},
	{pattern.MustCompile(`(?i)\b(with|against|on|to|and) (a|an|one|two|three|the|\d+) (\w+ ){0,2}(standbys?|replicas?|subscribers?)\b|\bsynchronous (replication|standby)\b`),
		"the second server"},
	{pattern.MustCompile(`(?i)\b(\d[\d,]*k?|many|some) (\w+ )?idle (\w+ )?(connections|sessions|backends|listeners)\b|` +
		`\b(while|with) (a second|another|a concurrent|a long[- ]running|an open|an old|one other) (\w+ )?(session|transaction|client|backend|snapshot)\b|` +
		`\bin (the background|(another|a second) (session|terminal))\b`), "what ran beside the benchmark"},
	{pattern.MustCompile(`(?i)\bdrop_caches\b|\bcold[- ](os |page |file ?system )?caches?\b`), "a way to empty the caches before each run"},
}

var measuring = pattern.MustCompile(`(?i)\b(I|we|ran|run|running|test\w*|measur\w+|pgbench|benchmark\w*|setup|results?|tps)\b`)

// Surroundings returns what the mail or a claim says was part of a measurement, beyond one server and one tool.
func (t *Text) Surroundings(first *parser.Result, claim string) (all []string) {
	text := t.Above(first)
	if t.around[text] == nil {
		t.around[text] = surroundingsIn(text)
	}
	for i, claimed := range surroundingsIn(claim) {
		if what := cmp.Or(t.around[text][i], claimed); what != "" {
			all = append(all, what)
		}
	}
	return all
}

// surroundingsIn returns what a text says of each of the surroundings, or "".
func surroundingsIn(text string) []string {
	found := make([]string, len(surroundings))
	for i, s := range surroundings {
		for _, at := range s.said.FindAllStringIndex(text, 20) {
			lead := sentenceAt(text, at[0])
			rest, _, _ := strings.Cut(text[at[0]:min(len(text), at[1]+100)], ".")
			// The same words also say what a patch is good for.
			if !supposing.MatchString(lead) && (measuring.MatchString(lead+rest) || len(lead) < 20) {
				found[i] = s.what + ` ("` + text[at[0]:at[1]] + `")`
				break
			}
		}
	}
	return found
}
