package mask

import (
	"testing"
	"unicode/utf8"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"Ann <ann@example.org> wrote:":        "Ann <ann@***********> wrote:",
		"a(dot)b(at)example(dot)org.":         "a(dot)b(at)***************.",
		"From: ann at example.org (Ann)":      "From: ann at *********** (Ann)",
		"mailto:ann%40example.org":            "mailto:ann%40***********",
		"é@bücher.example":                    "é@***************",
		"-f a.sql@5, 90 tps@1.5 GHz at 8.3":   "-f a.sql@5, 90 tps@1.5 GHz at 8.3",
		"look at example.org for the figures": "look at example.org for the figures",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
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
