package mask

import (
	"testing"
	"unicode/utf8"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"Ann <ann@example.org> wrote:":                        "Ann <ann@***********> wrote:",
		"a(dot)b(at)example(dot)org.":                         "a(dot)b(at)***************.",
		"From: ann at example.org (Ann)":                      "From: ann at *********** (Ann)",
		"mailto:ann%40example.org":                            "mailto:ann%40***********",
		"é@bücher.example":                                    "é@***************",
		"-f a.sql@5, 90 tps@1.5 GHz at 8.3":                   "-f a.sql@5, 90 tps@1.5 GHz at 8.3",
		"Bob <bob@\n> > example.org> wrote:":                  "Bob <bob@\n> > ***********> wrote:",
		"bob@mail.example.\norg, and":                         "bob@*************\n***, and",
		"ask bob@example.org.\nThen wait":                     "ask bob@***********.\nThen wait",
		"bob at example dot org, or":                          "bob at ***************, or",
		"Bob AT mail DOT example DOT de":                      "Bob AT ***********************",
		"x\nbob\nat example dot\norg":                         "x\nbob\nat ***********\n***",
		"bob (at) example (dot) org":                          "bob (at) *****************",
		"bob @ example.org":                                   "bob @ ***********",
		`"bob b."@example.org`:                                `"bob b."@***********`,
		"Head Gardener @ example.org":                         "Head Gardener @ example.org",
		"bob@[192.0.2.1]":                                     "bob@***********",
		"it stops at the dot in a name":                       "it stops at the dot in a name",
		"it is available at example.org":                      "it is available at example.org",
		"@@ -1 +1 @@\n nbtree.save":                           "@@ -1 +1 @@\n nbtree.save",
		"https://postgr.es/m/1.2@example.org a@example.org":   "https://postgr.es/m/1.2@example.org a@***********",
		"https://example.org/message-id/flat/1%40example.org": "https://example.org/message-id/flat/1%40example.org",
		"look at example.org for the figures":                 "look at example.org for the figures",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestKnownIDsStay(t *testing.T) {
	ids := IDs(func(word string) bool { return word == "1$a@example.org#b3" })
	const text, want = "<1$a@example.org#b3>, a@example.org", "<1$a@example.org#b3>, a@***********"
	if got := ids.Cell("any", text); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzText(f *testing.F) {
	f.Add("é <a@example.org>\nb at example.org")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Text(text); len(got) != len(text) || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Fatalf("Text gives %q", got)
		}
	})
}
