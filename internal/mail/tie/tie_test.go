package tie

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/parser"
)

const post = "Zoe <zoe@example.org> asked for two more runs of the shorter walk.\n\nmaster: 1000 tps\npatched: 1200 tps\n\nIt is 20% faster.\n"

func mail(body string, files ...string) *ingest.Message {
	m := &ingest.Message{ID: "one@example.org", Author: "Ada", Subject: "Ring walk", Body: body}
	for _, text := range files {
		m.Attachments = append(m.Attachments, ingest.Attachment{Text: text})
	}
	return m
}

func TestFit(t *testing.T) {
	const footer = "\nChecked by gateway 2.\n"
	byMax, aliased := mail(post+footer), mail(post)
	byMax.Author, aliased.ID = "Max", identity.Alias(aliased.ID, 1)
	for name, c := range map[string]struct {
		then, now *ingest.Message
		want      Fit
	}{
		"spacing":          {mail(post), mail("\n\n" + post), Same},
		"alias":            {mail(post), aliased, Same},
		"footer added":     {mail(post), mail(post + footer), Altered},
		"footer gone":      {mail(post + footer), mail(post), Altered},
		"banner or footer": {mail(post + footer), mail("From outside.\n\n" + post), Altered},
		"was cut":          {mail(post[:len(post)-30]), mail(post), Altered},
		"cut in address":   {mail("Two runs.\n" + post[:14]), mail("Two runs.\n" + post), Altered},
		"file lost":        {mail(post, "SELECT 1;"), mail(post), Altered},
		"file was cut":     {mail(post, "SELECT"), mail(post, "SELECT 1;"), Altered},
		"other file":       {mail(post, "SELECT 1;"), mail(post, "SELECT 2;"), Other},
		"other figure":     {mail(post), mail(strings.Replace(post, "1200", "1300", 1)), Other},
		"other claim":      {mail(post), mail(strings.Replace(post, "20%", "30%", 1)), Other},
		"other author":     {mail(post), byMax, Other},
	} {
		if got := Of(c.then).Fit(c.now); got != c.want {
			t.Errorf("%s: the fit is %d, want %d", name, got, c.want)
		}
	}
}

// Lines that are alike are told apart by their order, in any wrapping and at any place among the attachments.
func TestLinesAreCarried(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(all ...string) string { return all[random.IntN(len(all))] }
		then, now := "", pick("", "Take care: this is from outside.\n\n")
		var want []parser.Span
		for range 2 + random.IntN(20) {
			words := []string{"run", fmt.Sprint(random.IntN(2)), "gave", "1000", "tps"}
			then += strings.Join(words, " ") + "\n"
			start := len(now)
			now += strings.Join(words, pick(" ", "  ", "\n", "\n> "))
			want = append(want, parser.Span{Part: 2, Start: start, End: len(now)})
			now += pick("\n", "\n\n", " ")
		}
		carried := Of(mail(post, then), 1).Carry(parser.Mail{Body: post, Attachments: []string{"SELECT 1;", now + "\nSent by the list\n"}})
		for i := range want {
			if got, _ := carried.Line(1, i+1); got != want[i] {
				t.Fatalf("seed %d: line %d is at %v, want %v, in\n%s", seed, i+1, got, want[i], now)
			}
		}
	}
}

// Ties are kept in warehouses and in exported files.
func TestAWrittenTieStillFits(t *testing.T) {
	written, err := Parse("Abpyjny7z13VuDk_IVwHM0SNGKaj7XNIq0TurVINUMGMJPcAHemRNZYf03e14QAdwLpruKiIxeoCEOOXAa6wFnge")
	if err != nil || !reflect.DeepEqual(written, Of(mail(post, "SELECT 1;"))) {
		t.Errorf("%v; it is now written as %s", err, Of(mail(post, "SELECT 1;")))
	}
}

func FuzzTie(f *testing.F) {
	f.Add(post, "Banner\n"+post)
	f.Add("a at b.c\n\n@", "a\nat b.c")
	f.Fuzz(func(t *testing.T, then, now string) {
		_, _ = Parse(then)
		written, err := Parse(Of(mail(then, now), 1).String())
		if err != nil || written.Fit(mail(then, now)) != Same {
			t.Fatalf("it does not fit its own mail: %v", err)
		}
		carried := written.Carry(parser.Mail{Body: now})
		for n := range strings.Count(then, "\n") + 2 {
			if span, ok := carried.Line(0, n); ok && (span.Start < 0 || span.End > len(now)) {
				t.Errorf("line %d is at %v, outside the text", n, span)
			}
		}
	})
}
