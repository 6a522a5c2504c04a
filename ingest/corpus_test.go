package ingest_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"mime"
	mimepart "mime/multipart"
	"mime/quotedprintable"
	netmail "net/mail"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/testenv"
)

func TestCorpusArchives(t *testing.T) {
	r := readPath(t, testenv.Corpus(t, "archives"))
	ids := map[string]bool{}
	for _, m := range r.mails {
		if ids[m.ID] = true; m.Sent.IsZero() {
			t.Errorf("%s has no date", m.ID)
		}
	}
	equal(t, "distinct mails", len(ids), 1905)
	equal(t, "problems", strings.Join(r.problems, "\n"), "")
}

// Stored ids come from decoded text, so it must not drift. This is also the real mail that the repairs around go-message are for.
func TestCorpusDecodesAsReleased(t *testing.T) {
	for folder, want := range map[string]string{"archives": "955f183418e671df", "clients": "ad7653fd5f62040a"} {
		sum := sha256.New()
		for _, m := range readPath(t, testenv.Corpus(t, folder)).mails {
			fmt.Fprintln(sum, m.ID, m.Author, m.Address, m.Sent, m.Subject, m.List, m.References, m.Body)
			for _, a := range m.Attachments {
				fmt.Fprintln(sum, a.Name, a.Type, a.Size)
			}
		}
		equal(t, "digest of "+folder, fmt.Sprintf("%.8x", sum.Sum(nil)), want)
	}
}

var (
	asciiWord     = regexp.MustCompile(`[A-Za-z0-9]+`)
	markup        = regexp.MustCompile(`(?is)<style.*?</style>|<!--.*?-->|<[^>]*>`)
	clientMailTop = regexp.MustCompile(`(?m)^From .*\d\d:\d\d.*\n`)
)

// The folder has no expected output, so the standard library's reading is the reference: its words must all be there, in order.
func TestCorpusClients(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Corpus(t, "clients"), "*", "*.*"))
	must(t, err)
	equal(t, "found files", len(files) > 0, true)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			content := contentOf(t, file)
			want := []string{content}
			switch filepath.Ext(file) {
			case ".html":
				want[0] = html.UnescapeString(markup.ReplaceAllString(content, " "))
			case ".eml", ".mbox":
				if strings.HasPrefix(content, "From ") {
					want = clientMailTop.Split(content, -1)[1:]
				}
				for i, raw := range want {
					m, err := netmail.ReadMessage(strings.NewReader(raw))
					must(t, err)
					want[i] = plainText(m.Header.Get, m.Body)
				}
			}
			r := read(t, content)
			if len(r.mails) != len(want) || r.problems != nil {
				t.Fatalf("%d mails, want %d; problems %q", len(r.mails), len(want), r.problems)
			}
			for i, m := range r.mails {
				got := m.Body
				for _, a := range m.Attachments {
					got += a.Text
				}
				equal(t, "has text, all decoded", got != "" && !strings.Contains(got, "\ufffd"), true)
				for _, word := range asciiWord.FindAllString(want[i], -1) {
					var found bool
					if _, got, found = strings.Cut(got, word); !found {
						t.Fatalf("mail %d lost %q", i+1, word)
					}
				}
			}
		})
	}
}

func plainText(header func(string) string, body io.Reader) (text string) {
	kind, params, _ := mime.ParseMediaType(header("Content-Type"))
	switch encoding := strings.ToLower(header("Content-Transfer-Encoding")); {
	case strings.HasPrefix(kind, "multipart/"):
		for parts := mimepart.NewReader(body, params["boundary"]); ; {
			p, err := parts.NextRawPart()
			if err != nil {
				return text
			}
			text += plainText(p.Header.Get, p) + "\n"
		}
	case kind != "" && kind != "text/plain":
		return ""
	case encoding == "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case encoding == "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	content, _ := io.ReadAll(body) // what comes before a flaw is still a reference
	return string(content)
}
