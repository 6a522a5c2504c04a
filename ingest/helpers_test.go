package ingest_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/ingest"
)

const envelope = "From list-owner@example.org Mon May  6 14:30:00 2019\n"

// mail returns a small mail whose id is name@example.org.
func mail(name, body string) string {
	return "From: Ann Example <ann@example.org>\nDate: Mon, 6 May 2019 14:30:00 +0000\nSubject: About " + name +
		"\nMessage-ID: <" + name + "@example.org>\n\n" + body
}

// mbox has no blank line between mails, as the official archive has none.
func mbox(names ...string) string {
	var out strings.Builder
	for _, name := range names {
		out.WriteString(envelope + mail(name, "Text of "+name+".\n"))
	}
	return out.String()
}

// withHeader returns a mail that has some more header lines.
func withHeader(lines, body string) string { return lines + "\n" + mail("a", body) }

func multipart(kind, boundary string, parts ...string) string {
	return fmt.Sprintf("Content-Type: multipart/%s; boundary=%q\n\n--%[2]s\n%s\n--%[2]s--\n", kind, boundary, strings.Join(parts, "\n--"+boundary+"\n"))
}

// mimeMail puts a mail's header before an entity's.
func mimeMail(entity string) string { return strings.TrimSuffix(mail("a", ""), "\n") + entity }

type result struct {
	mails    []*ingest.Message
	problems []string
}

func (r *result) add(t testing.TB, items iter.Seq2[ingest.Item, error]) {
	t.Helper()
	for item, err := range items {
		if err != nil {
			if p := new(*ingest.Problem); !errors.As(err, p) {
				t.Fatalf("%v is not a Problem", err)
			}
			r.problems = append(r.problems, err.Error())
			continue
		}
		m, problems := item.Decode()
		r.mails = append(r.mails, m)
		for _, p := range problems {
			r.problems = append(r.problems, p.Error())
		}
	}
}

func read(t testing.TB, content string) (r result) {
	t.Helper()
	r.add(t, ingest.Read("input", strings.NewReader(content)))
	return r
}

func readPath(t *testing.T, path string) (r result) {
	t.Helper()
	for file, err := range ingest.Files(path) {
		must(t, err)
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			r.add(t, ingest.ReadInbox(t.Context(), file))
		} else {
			r.add(t, ingest.Read(file, strings.NewReader(contentOf(t, file))))
		}
	}
	return r
}

// want checks the mails' names, and that there is a problem with all the words or, given none, no problem.
func (r result) want(t testing.TB, names string, words ...string) {
	t.Helper()
	var got []string
	for _, m := range r.mails {
		got = append(got, strings.TrimSuffix(m.ID, "@example.org"))
	}
	if strings.Join(got, " ") != names {
		t.Fatalf("mails %q, want %q; problems %q", got, names, r.problems)
	}
	matches := func(p string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(p, word) })
	}
	if slices.ContainsFunc(r.problems, matches) != (len(words) > 0) {
		t.Fatalf("problems %q, want %q", r.problems, words)
	}
}

func (r result) only(t testing.TB) *ingest.Message {
	t.Helper()
	if len(r.mails) != 1 || len(r.problems) != 0 {
		t.Fatalf("%d mails and problems %q, want one mail", len(r.mails), r.problems)
	}
	return r.mails[0]
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contentOf(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func write(t testing.TB, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func compress(t testing.TB, content string, open func(io.Writer) (io.WriteCloser, error)) string {
	t.Helper()
	var out bytes.Buffer
	w, err := open(&out)
	must(t, err)
	_, err = io.WriteString(w, content)
	must(t, errors.Join(err, w.Close()))
	return out.String()
}

func gzipped(t testing.TB, content string) string {
	return compress(t, content, func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil })
}

// tarred and zipped take each member's name and then its content.
func tarred(t testing.TB, members ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for m := range slices.Chunk(members, 2) {
		must(t, w.WriteHeader(&tar.Header{Name: m[0], Size: int64(len(m[1]))}))
		_, err := io.WriteString(w, m[1])
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}

func zipped(t testing.TB, members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for m := range slices.Chunk(members, 2) {
		f, err := w.Create(m[0])
		must(t, err)
		_, err = io.WriteString(f, m[1])
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}
