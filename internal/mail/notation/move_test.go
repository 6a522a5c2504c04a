package notation_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/notation"
	"github.com/hearsay/hearsay/internal/mail/tie"
	"github.com/hearsay/hearsay/parser"
)

// However a copy is wrapped, a moved answer points at the same words of it, or is refused.
func TestMovedPointsAtTheSameWords(t *testing.T) {
	const (
		body   = "At first I had 500 tps here.\nThen master gave 500 tps\nand at 10:30 it gave 650 tps\nso it is 30% faster now.\n"
		answer = "setup 1 throughput \"2:1\" | base \"master\" 2:500 | cand \"10:30\" \"3:650\"\nclaim 4 \"30% faster\" better adjacent of 1\nend\n"
	)
	places := func(answer, body string) (wordsBefore [3]int) {
		report, mistakes := notation.Resolve(answer, parser.Mail{Body: body}, &parser.Report{})
		if mistakes != nil || report.Results[1].Variant != "10:30" {
			t.Fatalf("%v, for:\n%s\n%s", mistakes, answer, body)
		}
		amount := strings.Index(body, report.Claims[0].Phrase[:3])
		for i, at := range []int{report.Results[0].Start, report.Results[1].Start, amount} {
			wordsBefore[i] = len(strings.Fields(body[:at]))
		}
		return wordsBefore
	}
	want, madeOn := places(answer, body), tie.Of(&ingest.Message{Body: body})
	random := rand.New(rand.NewPCG(1, 2))
	const rounds = 300
	refused := 0
	for range rounds {
		var wrapped strings.Builder
		for word := range strings.FieldsSeq(body) {
			wrapped.WriteString(word + []string{" ", " ", " ", " ", "  ", "\n"}[random.IntN(6)])
		}
		mail := parser.Mail{Body: wrapped.String()}
		moved, err := notation.Moved(answer, mail, madeOn.Carry(mail).Line)
		if err != nil {
			refused++
		} else if got := places(moved, mail.Body); got != want {
			t.Fatalf("words %v, want %v, for:\n%s\n%s", got, want, moved, mail.Body)
		}
	}
	if refused == 0 || refused > rounds*3/4 {
		t.Errorf("%d of %d are refused; only those with the other 500 on a shared line should be", refused, rounds)
	}
}
