package ingest_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/hearsay/hearsay/ingest"
)

func pageMail(name string) string {
	return `<table class="table-sm message-header">
<tr><th>From:</th><td>Ann Example &lt;ann(at)example(dot)org&gt;</td></tr>
<tr><th>Date:</th><td>2019-05-06 14:30:00</td></tr>
<tr><th>Message-ID:</th><td><a href="#">` + name + `@example.org</a></td></tr></table>
<div class="message-content"><p>On a 5160(at)3ghz:</p>
<p>  1 |	20<br>&gt; 16 |  300</p></div>
<table class="message-attachments"><thead><tr><th>Attachment</th></tr></thead><tbody>
<tr><th><a href="/message-id/attachment/1/v1.patch">v1.patch</a></th><td>text/x-diff</td><td>5 bytes</td></tr></tbody></table>`
}

const pageTop = `<!doctype html><html><body><table class="message-header"><tr><th>Lists:</th><td>pgsql-hackers</td></tr></table>`

var (
	messagePage = pageTop + `<h1 class="subject">Faster locks</h1>` + pageMail("a") +
		`<h3>In response to</h3><a href="/message-id/p%2Bq%40example.org">x</a><h3>Responses</h3><a href="/message-id/r%40example.org">y</a>`
	flatPage = pageTop + `<h1 id="flatMsgSubject">Faster locks</h1>` + pageMail("a") + pageMail("b")
)

func TestSavedPages(t *testing.T) {
	want := &ingest.Message{
		ID: "a@example.org", Subject: "Faster locks", Author: "Ann Example", Address: "ann@example.org",
		Sent: time.Date(2019, 5, 6, 14, 30, 0, 0, time.UTC), List: "pgsql-hackers", URL: "https://www.postgresql.org/message-id/a@example.org",
		References: []string{"p+q@example.org"}, Body: "On a 5160@3ghz:\n\n  1 |\t20\n> 16 |  300\n",
		Attachments: []ingest.Attachment{{Name: "v1.patch", Type: "text/x-diff", Size: 5}},
	}
	for _, top := range []string{"", "\ufeff\n", "<!-- saved from url=(0020)https://example.org/ -->\n"} {
		if got := read(t, top+messagePage).only(t); !reflect.DeepEqual(got, want) {
			t.Errorf("after %q: got %+v\nwant %+v", top, got, want)
		}
	}
	flat := read(t, flatPage)
	flat.want(t, "a b")
	if want.References = nil; !reflect.DeepEqual(flat.mails[0], want) {
		t.Errorf("flat: got %+v\nwant %+v", flat.mails[0], want)
	}
	equal(t, "second mail's list", flat.mails[1].List, "pgsql-hackers")
}

func TestHTMLOnly(t *testing.T) {
	for source, want := range map[string]string{
		"<html><style>p{}</style><p>a\n b&nbsp;&lt;c<br>d</p>":                                    "a b <c\nd\n",
		"<div>yes<blockquote>why<blockquote>so</blockquote></blockquote>":                         "yes\n> why\n>> so\n",
		"<table><tr><th>n<th>tps<tr><td><p>1</p></td><td><p>20</p></table>":                       "n | tps\n1 | 20\n",
		"<div><pre> 1  |  2\n16  |  3</pre>":                                                      " 1  |  2\n16  |  3\n",
		"<p>one&#13;\ntwo</p>":                                                                    "one two\n",
		"<html><meta http-equiv=content-type content='text/html; charset=koi8-r'><p>\xc4\xc1</p>": "да\n",
		"<html><head><title/></head><body><p>after an empty title</p></body>":                     "after an empty title\n",
	} {
		equal(t, "file "+source, read(t, source).only(t).Body, want)
		equal(t, "mail "+source, read(t, withHeader("Content-Type: text/html", source)).only(t).Body, want)
	}
}
