package claim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
)

func TestCandidates(t *testing.T) {
	for sentence, want := range map[string]string{
		"Perf: 117 x":                                  "117x different",
		"The walk is ~x2.6 faster.":                    "2.6x better",
		"The walk took longer.":                        "worse",
		"The run time went down by 58%.":               "58% lower",
		"It is orders of magnitude faster.":            "manifold better",
		"It is two orders of magnitude slower.":        "100x worse",
		"That is 5% faster for reads, and 9% for all.": "5% better; 9% better",
		"I see no regression on x86.":                  "no worse",
		"Its share went from 20% to 3%.":               "20% different moving; 3% different moving",
	} {
		var got []string
		for _, c := range inSentence(outline.Sentence{Tokens: token.Of(sentence)}) {
			text := string(c.Direction)
			switch a := c.Amount; {
			case c.Manifold:
				text = "manifold " + text
			case a != nil && a.Factor:
				text = fmt.Sprintf("%vx %s", a.High.Value, text)
			case a != nil:
				text = fmt.Sprintf("%v%% %s", a.High.Value, text)
			}
			if movesOn(c) {
				text += " moving"
			}
			got = append(got, text)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q gives %q, want %q", sentence, got, want)
		}
	}
}
