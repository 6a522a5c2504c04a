package ingest_test

import (
	"fmt"
	"io"
	"math/rand"
	"mime/quotedprintable"
	"regexp"
	"strings"
	"testing"
	"testing/quick"
	"unicode/utf8"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		mbox("a", "b"), gzipped(f, mbox("a")), zipped(f, "m", mbox("a")), messagePage, "\xff\xfea\x00\r\x00", "a: 1\rb: 2\r",
		withHeader("Subject: =?koi8-r?B?xME=?=\nList-Id: <\xff.x>\nArchived-At: <http://example.org/?\xff>", "\xff"),
		mimeMail(multipart("alternative", "b", "Content-Type: text/html\n\n<pre>a&#13;b", attached("p", "+new"))),
		"From ", "<div><pre>a&#13;b&#0;", "<table><tr><td rowspan=2>1<td colspan=2>a<tr><td><table><td>2</table><td>3",
		outer("Fwd", multipart("digest", "d", "\n"+mail("a", "x"), rfc822(mail("b", "y")))),
		outer("a Digest", "\n--------------------\n\nMessage: 1\n"+mail("a", "x")),
		envelope + withHeader("In-Reply-To: from <a@x> of 1:00 <b@x>", "Bo wrote:\n>From x\n>y\n"),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		r := read(t, string(content))
		if len(r.mails)+len(r.problems) == 0 {
			t.Error("neither a mail nor a problem")
		}
		for _, m := range r.mails {
			texts := append([]string{m.ID, m.Subject, m.Author, m.Address, m.List, m.URL, m.Body}, m.References...)
			for _, a := range m.Attachments {
				texts = append(texts, a.Name, a.Type, a.Text)
			}
			for _, text := range texts {
				if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
					t.Errorf("%q is not clean UTF-8", text)
				}
			}
			equal(t, "has an id", m.ID != "", true)
		}
		for _, p := range r.problems {
			equal(t, "valid UTF-8: "+p, utf8.ValidString(p), true)
		}
	})
}

// Any bodies, in any transfer encoding, line ends and packing, come back as they were.
func TestBodiesSurvive(t *testing.T) {
	lines := []string{"", "From now on", ">From a quote", "Subject: no header", "--b", "tps = 12.5 ", "\tµs é 中", envelope + "is an envelope", "=20"}
	fromLine := regexp.MustCompile(`(?m)^>*From `)
	property := func(seed int64) bool {
		random := rand.New(rand.NewSource(seed))
		var bodies []string
		var box string
		for i := range 1 + random.Intn(5) {
			body := ""
			for range random.Intn(12) {
				body += lines[random.Intn(len(lines))] + "\n"
			}
			body += "End.\n"
			bodies = append(bodies, body)
			encoding := []string{"8bit", "base64", "quoted-printable"}[random.Intn(3)]
			switch encoding {
			case "base64":
				body = base64Of(body) + "\n"
			case "quoted-printable":
				body = compress(t, body, func(w io.Writer) (io.WriteCloser, error) { return quotedprintable.NewWriter(w), nil })
			}
			box += envelope + "Content-Transfer-Encoding: " + encoding + "\n" + mail(fmt.Sprint(i), fromLine.ReplaceAllString(body, ">$0"))
		}
		box = strings.ReplaceAll(strings.ReplaceAll(box, "\r", ""), "\n", []string{"\n", "\r\n"}[random.Intn(2)])
		for range random.Intn(3) {
			box = []string{gzipped(t, box), tarred(t, "m", box), zipped(t, "m", box)}[random.Intn(3)]
		}
		var got []string
		for _, m := range read(t, box).mails {
			got = append(got, m.Body)
		}
		return strings.Join(got, "\x00") == strings.Join(bodies, "\x00")
	}
	must(t, quick.Check(property, &quick.Config{MaxCount: 200, Rand: rand.New(rand.NewSource(1))}))
}
