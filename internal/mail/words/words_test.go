package words

import (
	"testing"

	"github.com/hearsay/hearsay/ingest"
)

var mail = &ingest.Message{Subject: "Re: Ring walk", Author: "Álvaro Søren", Body: `On Monday, Zed wrote:
> Is the spinlock needed?

The read-only test with shared_buffers at 9.6 GB shows lock
contention, says Zoe` + "\u0308" + ` of the STRAẞE. 性能测试 — naïve.
>> Older still.
After that.

@@ -1,2 +1,2 @@ walk(void)
 	int slot;
-	removed();
+	added();
 indented afterword
-----Original Message-----
Unmarked quotation.
`}

func TestQueries(t *testing.T) {
	const absent, outsideBody = "absent", ""
	for typed, want := range map[string]string{
		"contention LOCK":   "contention",
		`"lock contention"`: "lock\ncontention",
		`“lock contention`:  "lock\ncontention",
		`"contention lock"`: absent,
		"lock missing":      absent,
		"content":           absent,
		"buffers":           absent,
		"shared_buffers":    "shared_buffers",
		"read-only":         "read-only",
		"only-read":         absent,
		"9.6":               "9.6",
		"alvaro soren":      outsideBody,
		"ring naive":        "naïve",
		"ZOË":               "Zoe\u0308",
		"strasse":           "STRAẞE",
		"测试":                "测试",
		"试测":                absent,
		"spinlock":          absent,
		"Zed":               absent,
		"older":             absent,
		"unmarked":          absent,
		`"naive after"`:     absent,
		`"walk alvaro"`:     absent,
		"slot":              absent,
		"added":             absent,
		"afterword":         "afterword",
	} {
		q, got := Parse(typed), absent
		if q.Matches(mail) {
			start, end, _ := q.Find(mail.Body)
			got = mail.Body[start:end]
		}
		if got != want {
			t.Errorf("%s finds %q, want %q", typed, got, want)
		}
	}
}

func FuzzAnyTextFindsItself(f *testing.F) {
	f.Add("a\u0308 \u0301\u0301 ๅั่ ﬁn 漢a字 \xff")
	f.Fuzz(func(t *testing.T, text string) {
		if !Parse(text).Matches(&ingest.Message{Subject: text}) {
			t.Errorf("%q does not", text)
		}
	})
}
