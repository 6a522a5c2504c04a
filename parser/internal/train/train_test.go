package main

import (
	"regexp"
	"slices"
	"testing"

	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/parser"
)

func marksOf(t *testing.T, sources ...string) (marks []*marking) {
	t.Helper()
	posts, err := load(sources)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range posts {
		marks = append(marks, markOf(p, parser.Parse(p.mail)))
	}
	return marks
}

func hold(t *testing.T, marks []*marking, floors map[string]float64) {
	t.Helper()
	for measure, floor := range floors {
		mean, _, _ := total(marks, measure)
		if t.Logf("%s: %.3f", measure, mean); mean < floor {
			t.Errorf("%s fell to %.3f, from at least %.2f", measure, mean, floor)
		}
	}
	if _, right, all := total(marks, "accusations right"); right < all {
		t.Errorf("%.0f of %.0f accusations are false", all-right, all)
	}
}

// The weights were trained on these mails, so the scores say nothing of new ones. They fall when a feature or a reader
// changes and the weights are not made again.
func TestScoresOnTheCorpusHold(t *testing.T) {
	marks := marksOf(t, testenv.Corpus(t, "labelled"), testenv.Corpus(t, "training"))
	hold(t, marks, map[string]float64{
		"ceiling": 0.98, "results found": 0.95, "results right": 0.96, "context": 0.95, "pairs found": 0.86, "pairs right": 0.91,
		"claims found": 0.88, "claims right": 0.93, "verdicts": 0.8, "links": 0.96,
	})
	founding := regexp.MustCompile(`^(hot|clog|sinval|locks)-`)
	marks = slices.DeleteFunc(marks, func(m *marking) bool { return !founding.MatchString(m.name) })
	exact := map[string]float64{}
	for _, measure := range measures[:len(measures)-1] {
		exact[measure] = 1
	}
	hold(t, marks, exact)
}

func TestScoresOnMadeUpMailHold(t *testing.T) {
	hold(t, marksOf(t, "../../labelled/tests.txtar", "../../labelled/written.txtar"), map[string]float64{
		"results found": 0.96, "results right": 0.97, "pairs found": 0.92, "pairs right": 0.94, "claims found": 0.94, "verdicts": 0.85,
	})
}

func TestACorrectionBecomesLabels(t *testing.T) {
	*archive = "../../../examples"
	marks := marksOf(t, "testdata/corrections")
	if len(marks) != 1 {
		t.Fatalf("%d posts", len(marks))
	}
	var values []float64
	for _, r := range marks[0].Results {
		values = append(values, r.Value)
	}
	if want := []float64{18210, 251400, 262900, 540300, 610800}; !slices.Equal(values, want) || len(marks[0].Claims) != 1 {
		t.Errorf("the labels have the results %v and %d claims, want %v and 1", values, len(marks[0].Claims), want)
	}
}

func TestAPlantedAmountMovesTheLabels(t *testing.T) {
	const mail = "The patch is 5% faster:\n\nmaster: 200 tps\npatched: 210 tps\n"
	p, err := newPost("made-up", []byte(mail), labels{
		Results: []*labelledResult{{Value: 200, Line: 3, Column: 9, Text: "200", Role: "baseline"}},
		Claims:  []*labelledClaim{{Anchor: "5% faster", Verdicts: []string{"supported"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	planted := p.plant(p.Claims[0])
	claim, result := planted.mail.Text(parser.Span(planted.Claims[0].at[0])), planted.mail.Text(parser.Span(*planted.Results[0].at))
	if claim != "15% faster" || result != "200" {
		t.Errorf("the labels point at %q and %q", claim, result)
	}
}
