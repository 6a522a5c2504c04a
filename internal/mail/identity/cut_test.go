package identity

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/ingest"
)

const head = "From zoe@example.org Mon May  6 14:30:00 2019\nFrom: Zoe <zoe@example.org>\nDate: Mon, 06 May 2019 14:30:00 +0000\n" +
	"Subject: Ring walk\nMessage-ID: <one@example.org>\n"

func decoded(t *testing.T, mail string) *ingest.Message {
	for item, err := range ingest.Read("mail", strings.NewReader(mail)) {
		if err == nil {
			m, _ := item.Decode()
			return m
		}
	}
	t.Fatalf("there is no mail in %q", mail)
	return nil
}

func TestAMailCutAtAnyByteGivesWayToTheWhole(t *testing.T) {
	for name, mail := range map[string]string{
		"plain": head + "\n" + post,
		"no id": strings.Replace(head, "Message-ID", "X-Was", 1) + "\n" + post,
		"html":  head + "Content-Type: text/html\n\n<p>Before &amp; after:</p><pre>master: 5403 tps\npatched: 6108 tps</pre><p>So 13%.</p>\n",
		"mime": head + "Content-Type: multipart/mixed; boundary=cut\n\n--cut\nContent-Type: text/plain; charset=utf-8\n" +
			"Content-Transfer-Encoding: quoted-printable\n\nZo=C3=AB set work_mem =3D 4MB, and it is 25% fa=\nster.\n" +
			"--cut\nContent-Type: text/plain\nContent-Disposition: attachment; filename=runs.txt\nContent-Transfer-Encoding: base64\n\n" +
			base64.StdEncoding.EncodeToString([]byte("master: 5403 tps\npatched: 6108 tps\n")) + "\n--cut--\n",
	} {
		whole := decoded(t, mail)
		for end := strings.Index(mail, "Ring walk"); end < len(mail); end++ {
			cut := decoded(t, mail[:end])
			if !Of(whole).Covers(Of(cut)) && !Of(cut).Covers(Of(whole)) && !ExtentOf(cut).IsCutFrom(ExtentOf(whole)) {
				t.Errorf("%s: cut after %q, it is another mail: %q %v", name, mail[end-20:end], cut.Body, cut.Attachments)
			}
			if Of(cut).Key() != Of(whole).Key() && ExtentOf(whole).IsCutFrom(ExtentOf(cut)) {
				t.Errorf("%s: the whole gives way to one cut after %q", name, mail[end-20:end])
			}
		}
	}
}

func TestADifferentMailIsNoCutOne(t *testing.T) {
	whole := head + "\n" + post
	for _, change := range [][]string{
		{"1200 tps", "13"}, {"25%", "2%"}, {"From: Zoe", "From: Max"}, {"06 May", "07 May"}, {"Ring walk", "Ring"}, {"<one@", "<two@"},
	} {
		other := strings.TrimSuffix(strings.Replace(whole, change[0], change[1], 1), " tps\n")
		if ExtentOf(decoded(t, other)).IsCutFrom(ExtentOf(decoded(t, whole))) {
			t.Errorf("with %q for %q it is taken for a cut copy", change[1], change[0])
		}
	}
}
