package trailer

import (
	"slices"
	"strings"
	"testing"
)

var forms = map[string]string{
	"Discussion: https://postgr.es/m/a+b=c@example.org":                                  "a+b=c@example.org",
	"Discussion: http://www.postgresql.org/message-id/a%2Bb%3Dc%40example.org":           "a+b=c@example.org",
	"Discussion: https://www.postgresql.org/message-id/flat/a%40example.org#0cdf7b":      "a@example.org",
	"Discussion: https://www.postgresql.org/message-id/flat/a@example.org/":              "a@example.org",
	"Discussion: https://www.postgresql.org/message-id/flat/a%2540example.org":           "a@example.org",
	"Discussion: https://postgr.es/m/X//a/b@example.org":                                 "X//a/b@example.org",
	"Discussion: https://postgr.es/m/C1.a%25ann@example.org":                             "C1.a%ann@example.org",
	"Discussion: https://postgr.es/m/C1.a%zed@example.org":                               "C1.a%zed@example.org",
	"Discussion: https://postgr.es/m/a%40%5B192.0.2.1%5D":                                "a@[192.0.2.1]",
	"Discussion: postgr.es/m/a@example.org.":                                             "a@example.org",
	"Discussion: <a@example.org>":                                                        "a@example.org",
	"discussion: a%41@example.org, b@host":                                               "a%41@example.org b@host",
	"Discussion:\n  https://postgr.es/m/a@example.org\nand b@example.org\nAuthor: c@d.e": "a@example.org b@example.org",
	"Discussion: a@example.org,\n\tb@example.org\n\nc@example.org":                       "a@example.org b@example.org",
	"Discussion: a@example.org\n    Ann Author <ann@example.org>":                        "a@example.org",
	"Disussion: ttps:/posgr.es/m/a@example.org":                                          "a@example.org",
	"Discussion https://postgr.es/a@example.org":                                         "a@example.org",
	"Discussion: Discussion: [1] https://postgr.es/m/a@example.org":                      "a@example.org",
	"Reported-by: Ann <ann@example.org>\nDiscussion of a@example.org shows it":           "",
}

func TestEveryFormOfAddressIsRead(t *testing.T) {
	for text, want := range forms {
		if ids, unread := Discussions("Title\n\n" + text + "\n"); strings.Join(ids, " ") != want || unread != nil {
			t.Errorf("%q gives %q, and leaves %q; want %q", text, ids, unread, want)
		}
	}
}

func TestTrailerThatNamesNoMailIsReported(t *testing.T) {
	for _, text := range []string{
		"Discussion: in the hallway", "Discussion: Ann Author <ann@example.org>", "Discussion: https://postgr.es/m/cut-short",
		"Discussion: https://example.org/issues/1?by=ann@example.org", "Discussion:",
	} {
		if ids, unread := Discussions(text + "\n"); ids != nil || !slices.Equal(unread, []string{text}) {
			t.Errorf("%q gives %q, and leaves %q", text, ids, unread)
		}
	}
}

func FuzzDiscussions(f *testing.F) {
	for text := range forms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ids, _ := Discussions(text)
		for _, id := range ids {
			if strings.Count(id, "@") != 1 || strings.ContainsAny(id, " \n<>") {
				t.Errorf("%q is no Message-ID", id)
			}
		}
	})
}
