package ingest_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestHTMLTables(t *testing.T) {
	const data = "<tr><td>1<td>20<td>30"
	for _, c := range []struct{ name, source, want string }{
		{"spanning heads", "<table><tr><th rowspan=2>n<th colspan='2'>tps<tr><th>old<th>new" + data,
			"n | tps | tps\nn | old | new\n1 | 20  | 30\n"},
		{"empty corner", "<table><tr><td>&nbsp;<td>old<td>new" + data, "  | old | new\n1 | 20  | 30\n"},
		{"label over rows", "<table><tr><td rowspan=2>ro<td>1<td>20<tr><td>2<td>40", "ro | 1 | 20\nro | 2 | 40\n"},
		{"number over rows", "<table><tr><td rowspan=2>8<td>20<tr><td>40", "8 | 20\n8 | 40\n"},
		{"mean beside its runs", "<table><tr><td>20<td rowspan=2>30<tr><td>40", "20 | 30\n40\n"},
		{"title and caption", "<table><caption>Reads</caption><tr><td colspan=3>In tps" + data, "Reads\nIn tps\n1 | 20 | 30\n"},
		{"lines in a cell", "<table><tr><td>a<br>b<td><p>c</p><p>d</p>", "a b | c d\n"},
		{"quoted", "<blockquote><table>" + data + "</table></blockquote>Yes.", "> 1 | 20 | 30\n>\nYes.\n"},
		{"in a frame", "<table><tr><td>Hi.<table>" + data + "</table><td>Bye.</table>", "Hi.\n1 | 20 | 30\n\nBye.\n"},
		{"one column", "<table><tr><td>a: 1<br>b: 2</table>", "a: 1\nb: 2\n"},
		{"listings side by side", "<table><tr><td><pre>a  1\nb  2</pre><td>x", "a  1\nb  2\nx\n"},
		{"nested without end", strings.Repeat("<table><tr><td>", 5000) + "deep", "deep\n"},
		{"huge spans", "<table><tr><td>a<td rowspan=999999999 colspan=-5>b", "a | b\n"},
	} {
		equal(t, c.name, read(t, withHeader("Content-Type: text/html", c.source)).only(t).Body, c.want)
	}
}

func TestSpansCannotMultiplyAMail(t *testing.T) {
	source := "<table><tr><td rowspan=9999>" + strings.Repeat("x", 1<<16) + strings.Repeat("<tr><td>1", 9998)
	body := read(t, withHeader("Content-Type: text/html", source)).only(t).Body
	equal(t, "copies of the long cell", strings.Count(body, "x")>>16, 1)
	equal(t, "short cells", strings.Count(body, "1"), 9998)
}

func TestWhichAlternativeIsRead(t *testing.T) {
	intro := strings.Repeat("These are my runs. ", 30) + "Here:"
	table, rendered := "<p>"+intro+"</p><table><tr><td>n<td>old tps<tr><td>1<td>20</table>", intro+"\n\nn | old tps\n1 | 20\n"
	for _, c := range []struct{ name, plain, rich, want string }{
		{"a cell on each line", intro + "\nn\nold tps\n1\n20\n", table, rendered},
		{"cells run together", intro + "\nn old tps\n1 20\n", table, rendered},
		{"table left out", intro + "\n", table, rendered},
		{"cells apart by tabs", intro + "\n> n\told tps\n> 1\t20\n", table, ""},
		{"cells apart by pipes", intro + "\n| n | old tps |\n| 1 | 20 |\n", table, ""},
		{"notice", "Please enable HTML.\n", "<pre>old: 20 tps\nnew: 30 tps", "old: 20 tps\nnew: 30 tps\n"},
		{"preview", "These are my\n", intro, intro + "\n"},
		{"short and whole", "It is *fast*.\n", "It is <b>fast</b>.", ""},
		{"signature in a table", "Yes.\nAnn\nTel. 555 0100\n", "Yes.<table><tr><td>Ann<td>Tel. 555 0100</table>", ""},
		{"empty HTML", "Yes.\n", "<p></p>", ""},
	} {
		if c.want == "" {
			c.want = c.plain
		}
		rich := "Content-Type: text/html\nContent-Transfer-Encoding: base64\n\n" + base64Of(c.rich)
		for _, rich := range []string{rich, multipart("related", "r", rich)} {
			equal(t, c.name, read(t, mimeMail(multipart("alternative", "b", "\n"+c.plain, rich))).only(t).Body, c.want)
		}
	}
}

func rfc822(mail string) string { return "Content-Type: message/rfc822\n\n" + mail }

// outer returns a mail from the list or a forwarder, whose id is "outer".
func outer(subject, entity string) string {
	return "From: Fay <fay@example.org>\nList-Id: <talk.example.org>\nMessage-ID: <outer@example.org>\nSubject: " + subject + "\n" + entity
}

func TestEnclosedMail(t *testing.T) {
	a, b := mail("a", "Text of a.\n"), mail("b", "Text of b.\n")
	digest := multipart("digest", "d", "\n"+a, rfc822(b))
	const long, short = "\n----------------------------------------------------------------------\n\n", "\n------------------------------\n\n"
	mailman := "Today's Topics:\n" + long + "Message: 1\n" + a + short + "Message: 2\n" + b + short +
		"Subject: Digest Footer\n\ntalk list\n" + short + "End of talk Digest\n******\n"
	for _, c := range []struct{ name, subject, entity, want string }{
		{"forwarded", "Fwd: a", multipart("mixed", "m", "\nFYI", rfc822(a)), "outer a"},
		{"as a file", "Fwd: a", multipart("mixed", "m", "\nFYI", attached("A.EML", envelope+a)), "outer a"},
		{"as the whole body", "Fwd: a", "content-type:\n Message/RFC822\n\n" + a, "outer a"},
		{"twice", "Fwd: a", rfc822(strings.Replace(outer("Fwd", rfc822(a)), "outer", "first", 1)), "outer first a"},
		{"several, with a note", "Two", multipart("mixed", "m", "\nFYI", digest), "outer a b"},
		{"bounce", "Undelivered", multipart("report", "m", "\nSorry.", rfc822(a)), "outer"},
		{"MIME digest", "News", digest, "a b"},
		{"Mailman's MIME digest", "talk Digest, Vol 1", multipart("mixed", "m", "\nTopics", digest, "\nFooter"), "a b"},
		{"Mailman's digest", "talk Digest, Vol 1", "\n" + mailman, "a b"},
		{"digest in base64", "talk Digest, Vol 1", "Content-Transfer-Encoding: base64\n\n" + base64Of(mailman), "a b"},
		{"Majordomo's digest", "talk-digest V1 #2", "\nIn this issue:\n" + long + a + short + b + short + "End of talk-digest\n", "a b"},
		{"reply to a digest", "Re: talk Digest, Vol 1", "\nNo.\n" + mailman, "outer"},
		{"mail about digests", "A faster digest", "\nAnn said so:\n" + long + a, "outer"},
	} {
		t.Run(c.name, func(t *testing.T) {
			content := outer(c.subject, c.entity)
			for _, content := range []string{content, envelope + strings.ReplaceAll(content, "\n", "\r\n")} {
				r := read(t, content)
				r.want(t, c.want)
				for _, m := range r.mails {
					if name := strings.TrimSuffix(m.ID, "@example.org"); len(name) == 1 {
						equal(t, "author and body", m.Author+": "+m.Body, "Ann Example: Text of "+name+".\n")
						equal(t, "is of the list", m.List == "talk", c.want == "a b")
					}
				}
			}
		})
	}
}

func TestRuleWithinADigestsMail(t *testing.T) {
	const rule = "\n------------------------------\n\n"
	body := "See:\n" + rule + mail("quoted", "Old.\n")
	r := read(t, outer("talk Digest", "\n"+rule+"Message: 1\n"+mail("a", body)+rule+"Message: 2\n"+mail("b", "x")))
	r.want(t, "a b")
	equal(t, "body", r.mails[0].Body, body)
}

func TestMailsEnclosedTooDeep(t *testing.T) {
	content := mail("a", "Text.\n")
	for range 50 {
		content = outer("Fwd", rfc822(content))
	}
	read(t, content).want(t, "outer outer outer outer outer outer", "more than 5 deep")
}

func TestInReplyTo(t *testing.T) {
	const id, date = "<1@example.org>", `"Mon, 05 Jun 2006 10:00:00 GMT."`
	for field, found := range map[string]bool{
		"Message from Bo <bo@example.org>\n of " + date + " " + id:     true,
		"Message from <bo@example.org> of " + date + " " + id:          true,
		"Message from bo@example.org (Bo) of " + date + " " + id:       true,
		"Your message of " + date + " " + id:                           true,
		"Bo's message of 5 Jun 96 " + id:                               true,
		"<bo@example.org>'s message of " + date + " " + id:             true,
		"Message " + id + " from Bo <bo@example.org>":                  true,
		id + ` from "Bo" <bo@example.org> at Jun 5, 2006 10:00:00 am`:  true,
		"Message from Bo <bo@example.org> of " + date:                  false,
		"Your message of " + date + " from Bo <bo@example.org>":        false,
		`Bo Example <bo@example.org> "Re: Spinlocks" (Jun 5, 10:00am)`: false,
	} {
		got := read(t, withHeader("In-Reply-To: "+field, "")).only(t).References
		equal(t, field, strings.Join(got, " "), map[bool]string{true: "1@example.org"}[found])
	}
}

func TestFromLineIsQuotedOrEscaped(t *testing.T) {
	const line = "From these runs it is faster.\n"
	for around, quoted := range map[string]bool{
		"Bo wrote:\n>old: 1\n>%s\nNo.\n":    true,
		"Bo wrote:\n>%sNo.\n":               true,
		"Bo wrote:\n\n>%s\nNo.\n":           true,
		"> old: 1\n>%s> new: 2\n":           true,
		"> old: 1\n>%s\nNo.\n":              true,
		">old: 1\n\nHm.\n\n>%s\nNo.\n":      true,
		">>old: 1\n>>%s":                    true,
		"Hi.\n\n>%s\nBye.\n":                false,
		"> old: 1\n\n>%s":                   false,
		"> Is it?\n>%sSo yes.\n":            false,
		">old: 1\n\n>%sAnd that is mine.\n": false,
	} {
		want := fmt.Sprintf(around, line)
		got := read(t, envelope+mail("a", want)).only(t).Body
		if !quoted {
			want = strings.Replace(want, ">From", "From", 1)
		}
		equal(t, "body", got, want)
	}
}
