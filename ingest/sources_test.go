package ingest_test

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"

	"github.com/hearsay/hearsay/ingest"
)

func xzOf(t testing.TB, s string) string {
	return compress(t, s, func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) })
}

func zstdOf(t testing.TB, s string) string {
	return compress(t, s, func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) })
}

// stored is gzip without compression, so that a test can cut or change it at a known word.
func stored(t testing.TB, s string) string {
	return compress(t, s, func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriterLevel(w, gzip.NoCompression) })
}

func TestPackedSources(t *testing.T) {
	both := mbox("a", "b")
	for name, content := range map[string]string{
		"gzip":         gzipped(t, both),
		"gzip, joined": gzipped(t, mbox("a")) + gzipped(t, mbox("b")),
		"bzip2":        contentOf(t, "testdata/two-mails.bz2"), // Go has no writer for it
		"xz":           xzOf(t, both),
		"zstd":         zstdOf(t, both),
		"tar":          tarred(t, "a.zip", mail("a", "Text of a.\n"), "b.gz", mbox("b")),
		"zip":          zipped(t, "dir/", "", "dir/a", mbox("a"), "../b", mbox("b")),
		"nested":       gzipped(t, tarred(t, "x", zipped(t, "y", xzOf(t, mbox("a"))), "z", zstdOf(t, mbox("b")))),
		"clutter":      zipped(t, "__MACOSX/m", "junk", ".DS_Store", "junk", ".git/HEAD", "junk", "m", both),
	} {
		t.Run(name, func(t *testing.T) {
			r := read(t, content)
			r.want(t, "a b")
			equal(t, "last body", r.mails[1].Body, "Text of b.\n")
		})
	}
}

func TestDamagedSources(t *testing.T) {
	before := func(s, word string) string { return s[:strings.LastIndex(s, word)] }
	archive := tarred(t, "one", mbox("a"), "two", mbox("b", "c"))
	zipFile := zipped(t, "dir/", "", "one", mbox("a"), "two", mbox("b"), "three", mbox("c"))
	for _, c := range []struct{ name, content, mails, source, cause string }{
		{"cut gzip", before(stored(t, mbox("a", "b", "c")), "of c"), "a b", "input:", "cut short"},
		{"cut gzip header", gzipped(t, mbox("a"))[:5], "", "input:", "cut short"},
		{"cut xz", xzOf(t, mbox("a"))[:40], "", "input:", "cut short"},
		{"cut zstd", zstdOf(t, mbox("a"))[:40], "", "input:", "cut short"},
		{"cut bzip2", contentOf(t, "testdata/two-mails.bz2")[:60], "", "input:", "cut short"},
		{"cut tar", before(archive, "of c"), "a b", "input/two:", "cut short"},
		{"zip without its index", zipFile[:strings.Index(zipFile, "PK\x01\x02")], "a b c", "input:", "cut short"},
		{"zip cut in a member", zipFile[:strings.Index(zipFile, "three")+20], "a b", "input/three:", "cut short"},
		{"corrupt gzip", strings.Replace(stored(t, mbox("a", "b")), "of b", "of B", 1), "a", "input:", "checksum"},
		{"corrupt tar.gz", strings.Replace(stored(t, archive+strings.Repeat("\x00", 8192)), "of b", "of B", 1), "a b c", "input:", "checksum"},
		{"binary member", tarred(t, "logo", "\x89PNG\r\n\x1a\n\x00\x00\x00\x01", "m", mbox("a")), "a", "input/logo:", "binary"},
		{"archive of clutter", tarred(t, ".hidden", "x"), "", "input:", "no mail"},
		{"CR line ends", strings.ReplaceAll(mbox("a"), "\n", "\r"), "", "input:", "CR alone"},
		{"empty", " \n", "", "input:", "empty"},
	} {
		t.Run(c.name, func(t *testing.T) { read(t, c.content).want(t, c.mails, c.source, c.cause) })
	}
}

func TestMboxDialects(t *testing.T) {
	const patch = "From 0123456789abcdef0123456789abcdef01234567 Mon Sep 17 00:00:00 2001\n"
	inline := "See below.\n" + patch + "From: Bo <bo@example.org>\nSubject: [PATCH] Tidy\n\n-old\n+new\n"
	long := strings.Repeat("x", 1<<16) + mbox("z")
	for _, c := range []struct{ name, envelope, body, want string }{
		{"unescaped From", envelope, "One.\n\nFrom here on it slows.\nTwo.\n", ""},
		{"envelope with no header after it", envelope, envelope + "is how it begins.\n", ""},
		{"inline patch", envelope, inline, ""},
		{"envelope within a long line", envelope, long, ""},
		{"mboxrd", envelope, ">From one\n>>From two\n\n", "From one\n>From two\n"},
		{"Thunderbird", "From - Mon May 06 14:30:00 2019\n", "Text.\n", ""},
		{"Thunderbird, bare", "From \r\n", "From \nthen on.\n", ""},
		{"pipermail", "From ann at example.org  Mon May  6 14:30:00 2019\n", "Text.\n", ""},
		{"no date", "From MAILER-DAEMON\n", "Text.\n", ""},
		{"file of patches", patch, "Text.\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := read(t, c.envelope+mail("a", c.body)+c.envelope+mail("b", "Last."))
			r.want(t, "a b")
			if c.want == "" {
				c.want = c.body
			}
			equal(t, "body", r.mails[0].Body, c.want)
			equal(t, "last body", r.mails[1].Body, "Last.\n")
		})
	}
}

func TestWaysOfSaving(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) func(string) string {
		return func(s string) string {
			out, err := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
			must(t, err)
			return out
		}
	}
	const text = "master: 120 tps\npatched: 130 tps\n\n  café\t| 2 µs\n"
	clean := map[string]string{
		"mail": mail("a", text), "mbox": envelope + mail("a", text) + mbox("b"), "text": text,
		"MIME": mimeMail(multipart("mixed", "b", "\n"+text, "Content-Type: text/x-diff; name=p\n\n+new")),
	}
	for way, save := range map[string]func(string) string{
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"CRLF made twice":  strings.NewReplacer("\n", "\r\r\n").Replace,
		"BOM":              func(s string) string { return "\ufeff" + s },
		"UTF-16LE":         utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         utf16(unicode.BigEndian, unicode.UseBOM),
		"Windows-1252":     strings.NewReplacer("é", "\xe9", "µ", "\xb5").Replace,
		"decomposed":       strings.NewReplacer("é", "e\u0301").Replace,
		"header case":      strings.NewReplacer("From:", "FROM:", "Subject:", "subject:", "Message-ID:", "message-id :", "Content-Type", "CONTENT-TYPE").Replace,
		"space before":     func(s string) string { return " \n\n " + s },
		"space after head": strings.NewReplacer("org>\n\n", "org>\n \n").Replace,
	} {
		for kind, content := range clean {
			t.Run(way+"/"+kind, func(t *testing.T) {
				got, want := read(t, save(content)), read(t, content)
				for _, m := range got.mails {
					m.Body = strings.ReplaceAll(strings.TrimLeft(m.Body, " \n"), "e\u0301", "é")
				}
				equal(t, "clean body", want.mails[0].Body, text)
				if !reflect.DeepEqual(got, want) {
					t.Errorf("got %+v, problems %q\nwant %+v", slices.Concat(got.mails, []*ingest.Message{nil})[0], got.problems, want.mails[0])
				}
			})
		}
	}
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"box/.Sub/cur/1": mbox("a"), "box/.Sub/new/2": mbox("b"), "box/cur/3:2,S": mail("c", "x"), "box/new/4": mail("d", "x"),
		"box/tmp/5": mbox("unfinished"), "box/subscriptions": "Sub", "other/deep/m.jpg": mbox("e"), ".hidden/m": mbox("hidden"),
	} {
		write(t, dir, name, content)
	}
	must(t, os.Symlink(dir, filepath.Join(dir, "loop")))
	must(t, os.Symlink(filepath.Join(dir, ".hidden/m"), filepath.Join(dir, "z")))
	readPath(t, dir).want(t, "a b c d e hidden")

	var problems []string
	for _, err := range ingest.Files(filepath.Join(dir, "absent")) {
		problems = append(problems, err.Error())
	}
	result{problems: problems}.want(t, "", "absent", "no such file")
}

// A range loop panics if it is called again after a break.
func TestReadStopsWhenAsked(t *testing.T) {
	cut := zipped(t, "x", mbox("a", "b"), "y", mbox("c"))
	for _, content := range []string{mbox("a", "b"), gzipped(t, tarred(t, "x", cut, "y", mbox("d"))), cut[:len(cut)-30], flatPage} {
		n := 0
		for _, err := range ingest.Read("input", strings.NewReader(content)) {
			t.Log(err) // the first item of a broken input may be its problem
			n++
			break
		}
		equal(t, "items", n, 1)
	}
}
