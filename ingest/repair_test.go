package ingest_test

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"
)

func TestCharsets(t *testing.T) {
	for _, c := range []struct{ charset, body, want string }{
		{"unknown-8bit", "caf\xe9", "café"},
		{"x-unknown", "café", "café"},
		{"default_charset", "\x93so\x94", "“so”"},
		{"iso-8858-1", "caf\xe9", "café"},
		{"iso885915", "5 \xa4", "5 €"},
		{"koi8-r", "\xc4\xc1", "да"},
		{"x-gbk", "\xd6\xd0", "中"},
		{"cn-big5", "\xa4\xa4", "中"},
		{"windows-874", "\xa1", "ก"},
		{"iso-2022-jp", "\x1b$B$\"\x1b(B", "あ"},
		{"iso-2022-kr", "\x1b$)C120 tps", "\x1b$)C120 tps"},
		{"iso-8859-1", "café", "café"},
		{"us-ascii", "caf\xe9", "café"},
		{"", strings.Repeat("x", 2000) + " 2 µs", strings.Repeat("x", 2000) + " 2 µs"},
		{"utf-8", "café caf\xe9", "café caf\ufffd"},
		{"utf-8", "a\x00b", "ab"},
	} {
		t.Run(c.charset, func(t *testing.T) {
			equal(t, "body", read(t, withHeader("Content-Type: text/plain; charset="+c.charset, c.body)).only(t).Body, c.want+"\n")
		})
	}
}

func TestDates(t *testing.T) {
	const day, received = "Date: Mon, 6 May 2019 ", "\nReceived: by b; 8 May 2019 09:00:00 +0000\nReceived: by a;\n 7 May 2019 08:00:00 +0000"
	for header, want := range map[string]string{
		day + "14:30:00 +0200 (CEST)":                "2019-05-06 12:30",
		day + "14:30:00 -7700":                       "2019-05-06 14:30",
		day + "14:30:00 +1.00":                       "2019-05-06 13:30",
		day + "14:30:00 +05-30":                      "2019-05-06 09:00",
		day + "14:30:00 0100":                        "2019-05-06 13:30",
		day + "14:30:00 -500":                        "2019-05-06 19:30",
		day + "14:30 EDT":                            "2019-05-06 18:30",
		day + "14:30:00 Eastern Daylight Time":       "2019-05-06 18:30",
		day + "14:30:00 -0400 Eastern Daylight Time": "2019-05-06 18:30",
		day + "14:30:00 MET DST":                     "2019-05-06 12:30",
		day + "99:99:00 +0000":                       "2019-05-06 00:00",
		"Date: mar., 6 août 2019 14:30:00 +0000":     "2019-08-06 14:30",
		"Date: 6 May 98 14:30 GMT":                   "1998-05-06 14:30",
		"Date: Mon, 6 May 0102 14:30:00 +0000":       "2002-05-06 14:30",
		"Date: 2019-05-06T14:30:00+02:00":            "2019-05-06 12:30",
		"Sent: Monday, May 6, 2019 2:30 PM":          "2019-05-06 14:30",
		"Date: 6 May 2019 14:30\nSent: 1 Jun 2001":   "2019-05-06 14:30",
		"Date: 6 May 2037 14:30 +0000" + received:    "2019-05-07 08:00",
		"Date: soon" + received:                      "2019-05-07 08:00",
		"Date: Thu, 1 Jan 1970 00:00:00 +0000":       "",
		"Date: 31 Feb 2019 14:30:00 +0000":           "",
		"Date: 05/06/2019":                           "",
		"Date:":                                      "",
	} {
		got := ""
		if sent := read(t, "From: ann@example.org\nSubject: s\n"+header+"\n\nText.\n").only(t).Sent; !sent.IsZero() {
			got = sent.Format("2006-01-02 15:04")
		}
		equal(t, header, got, want)
	}
}

func TestDateFromEnvelope(t *testing.T) {
	const undated = "From: ann@example.org\nSubject: s\n\nText.\n"
	equal(t, "stored time", read(t, envelope+undated).only(t).Sent, time.Date(2019, 5, 6, 14, 30, 0, 0, time.UTC))
	equal(t, "download time", read(t, "From nobody Mon May  6 14:30:00 2019\n"+undated).only(t).Sent, time.Time{})
}

func TestHeaders(t *testing.T) {
	for _, c := range []struct{ header, field, want string }{
		{`From: "Example, Bo" <bo@example.org>`, "from", "Example, Bo|bo@example.org"},
		{"From: bo at example.org (Bo Example)", "from", "Bo Example|bo@example.org"},
		{"From: Bo <bo(at)example(dot)org>", "from", "Bo|bo@example.org"},
		{"From: bo@example.org", "from", "bo|bo@example.org"},
		{`From: "=?iso-8859-1?Q?Zo=EB?=" <z@example.org>`, "from", "Zoë|z@example.org"},
		{"Subject: =?utf-8?B?Y2Fm?=\n =?x-unknown?Q?=E9?=", "subject", "café"},
		{"Subject: caf\xe9 =?utf-8?B?***?=", "subject", "café =?utf-8?B?***?="},
		{"From: Bo Example (Acme) <bo@example.org>", "from", "Bo Example (Acme)|bo@example.org"},
		{`From: "Bo <the elder>" <bo@example.org>`, "from", "Bo <the elder>|bo@example.org"},
		{"Subject: a fold\n \n with a gap", "subject", "a fold with a gap"},
		{"Message-ID: <x y@example.org> (added)", "id", "xy@example.org"},
		{"Message-ID: x@example.org", "id", "x@example.org"},
		{"References: <2@x> <1@x> <2@x> <a@example.org>\nIn-Reply-To: <2@x> from <bo@example.org>", "references", "1@x 2@x"},
		{"List-Id: Talk <pgsql-hackers.lists.example.org>", "list", "pgsql-hackers|https://www.postgresql.org/message-id/a@example.org"},
		{"Archived-At: <https://example.org/1>", "list", "|https://example.org/1"},
	} {
		m := read(t, withHeader(c.header, "Text.\n")).only(t)
		equal(t, c.header, map[string]string{
			"from": m.Author + "|" + m.Address, "subject": m.Subject, "id": m.ID,
			"references": strings.Join(m.References, " "), "list": m.List + "|" + m.URL,
		}[c.field], c.want)
		equal(t, "body after "+c.header, m.Body, "Text.\n")
	}
}

func TestMissingHeaders(t *testing.T) {
	ids := map[string]bool{}
	for _, c := range []struct{ content, subject, body string }{
		{"Subject: Only this\n\nText.\n", "Only this", "Text.\n"},
		{"From: ann@example.org\nSubject: No body", "No body", ""},
		{"Subject: One line and no end", "One line and no end", ""},
		{"From: ann@example.org\nSubject: No gap\ntps = 120\n\nMore.\n", "No gap", "tps = 120\n\nMore.\n"},
		{"master: 120\npatched: 130\n", "", "master: 120\npatched: 130\n"},
		{"From what I see, it is faster.\n", "", "From what I see, it is faster.\n"},
		{envelope + "\nBare text.\n", "", "\nBare text.\n"},
	} {
		m := read(t, c.content).only(t)
		equal(t, "subject", m.Subject, c.subject)
		equal(t, "body", m.Body, c.body)
		if ids[m.ID] || !strings.HasSuffix(m.ID, "@hearsay.invalid") {
			t.Errorf("%q got the id %q", c.content, m.ID)
		}
		ids[m.ID] = true
	}
}

func base64Of(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func attached(name, content string) string {
	return "Content-Type: application/octet-stream\nContent-Disposition: attachment; filename=" + name + "\nContent-Transfer-Encoding: base64\n\n" + base64Of(content)
}

func TestMIME(t *testing.T) {
	const plain, rich = "Content-Type: text/plain\n\nPlain.", "Content-Type: text/html\n\n<p>Rich.</p>"
	patch, long := attached("p", "+new"), strings.Repeat("word ", 10)
	for _, c := range []struct{ name, entity, body, files string }{
		{"alternative", multipart("alternative", "b", plain, rich), "Plain.\n", ""},
		{"empty plain text", multipart("alternative", "b", "\n", rich), "Rich.\n", ""},
		{"file in the HTML branch", multipart("alternative", "b", plain, multipart("mixed", "b2", rich, patch)), "Plain.\n", "p=+new"},
		{"part with no type", multipart("mixed", "b", "\nOne.", "\nmaster: 120\npatched: 130"), "One.\nmaster: 120\npatched: 130\n", ""},
		{"spaces in the gap", strings.Replace(multipart("mixed", "b", plain, patch), "\n\n", "\n \n", 1), "Plain.\n", "p=+new"},
		{"no parts", "Content-Type: multipart/mixed; boundary=b\n\nText.\n", "Text.\n", ""},
		{"no closing boundary", strings.TrimSuffix(multipart("mixed", "b", plain, patch), "--b--\n"), "Plain.\n", "p=+new"},
		{"cut in a part's header", strings.TrimSuffix(multipart("mixed", "b", plain, "Content-Ty"), "\n--b--\n"), "Plain.\n", ""},
		{"mixed line ends", strings.Replace(multipart("mixed", "b", plain, patch), "--b\n", "--b\r\n", 1), "Plain.\n", "p=+new"},
		{"name with a space", multipart("mixed", "b", plain, attached("v1 a.patch", "+new")), "Plain.\n", "v1 a.patch=+new"},
		{"unknown encoding", "Content-Transfer-Encoding: 8-bit\n\nText.\n", "Text.\n", ""},
		{"raw byte in quoted-printable", "Content-Transfer-Encoding: quoted-printable\n\n\x1b[1m\n1=\n20\n", "\x1b[1m\n120\n", ""},
		{"boundary inside a line", multipart("mixed", "b", "\nsee --b\n--batch"), "see --b\n--batch\n", ""},
		{"unquoted boundary", "Content-Type: multipart/mixed; boundary==_b\n\n--=_b \n" + plain + "\n--=_b--\n", "Plain.\n", ""},
		{"signature", multipart("signed", "b", plain, "Content-Type: application/pgp-signature\n\nsig"), "Plain.\n", ""},
		{"compressed file", multipart("mixed", "b", plain, attached("p.gz", gzipped(t, "+new"))), "Plain.\n", "p.gz=+new"},
		{"series of patches", multipart("mixed", "b", attached("s.tgz", gzipped(t, tarred(t, "1", "+new")))), "", "s.tgz= s.tgz/1=+new"},
		{"binary file", multipart("mixed", "b", plain, attached("i.png", "\x89PNG\x00\x00\x01")), "Plain.\n", "i.png="},
		{"quoted-printable", "Content-Transfer-Encoding: Quoted-Printable\n\ntps =3D 1=\n20, a = b\n", "tps = 120, a = b\n", ""},
		{"cut base64", "Content-Transfer-Encoding: base64\n\n" + base64Of("Some text.")[:11], "Some tex\n", ""},
		{"footer after base64", "Content-Transfer-Encoding: base64\n\n" + base64Of("Text.") + "\n-- \nUnsubscribe\n", "Text.\n-- \nUnsubscribe\n", ""},
		{"flowed", "Content-Type: text/plain; format=flowed\n\n" + long + "\nend\n  1 | 2 \n> q\n", long + "end\n 1 | 2 \n> q\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := read(t, mimeMail(c.entity)).only(t)
			var files []string
			for _, a := range m.Attachments {
				files = append(files, a.Name+"="+a.Text)
			}
			equal(t, "body", m.Body, c.body)
			equal(t, "files", strings.Join(files, " "), c.files)
		})
	}
}

// What go-message refuses is kept as text, with a problem that says why.
func TestBrokenMailKeepsItsText(t *testing.T) {
	const last = "patched: 130"
	inPart := func(part string) string { return mimeMail(multipart("mixed", "b", "\nOne.", part)) }
	for _, c := range []struct{ name, content, cause string }{
		{"fold with no indent", mimeMail("X-Note: a fold that\nlost its indent\nTo: bo@example.org\n\n" + last), "lost its indent"},
		{"huge header", mimeMail(strings.Repeat("X-A: b\n", 200_000) + "\n" + last), "1 MB"},
		{"broken part header", inPart("Content-Type: text/plain;\ncharset=koi8-r\n\n" + last), "charset=koi8-r"},
		{"part with no header", inPart("master: 120\n" + last + "\n\nBye."), "no header"},
		{"huge part header", inPart(strings.Repeat("X-A: b\n", 200_000) + "\n" + last), "1 MB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := read(t, envelope+c.content+"\n"+mbox("b"))
			r.want(t, "a b", "input, mail 1:", c.cause)
			equal(t, "text kept", strings.Contains(r.mails[0].Body, last), true)
		})
	}
}
