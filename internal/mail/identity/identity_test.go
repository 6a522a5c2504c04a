package identity

import (
	"strings"
	"testing"

	"github.com/hearsay/hearsay/ingest"
)

const post = `On Monday, Zoë <zoe@example.org> wrote:
> Could you measure the shorter walk once more, on the large machine this time?

From the runs below, it is 25% faster at 64 clients.

clients | master | patched
--------+--------+--------
     64 |   5403 |    6108
--
cold: 1200 tps
`

func identify(subject, body string, files ...string) Identity {
	m := &ingest.Message{ID: "one@example.org", Subject: subject, Body: body}
	for _, text := range files {
		m.Attachments = append(m.Attachments, ingest.Attachment{Text: text})
	}
	return Of(m)
}

func TestCopiesShareAKey(t *testing.T) {
	want := identify("Re: Ring walk", post).Key()
	mailman := "____________________\nHackers mailing list\nhackers@example.org\n"
	for name, body := range map[string]string{
		"signature rule":  post + "\n-- \nSent through the performance list\n",
		"mailman":         post + mailman,
		"one dash":        post + "-\nTo unsubscribe, write to majordomo@example.org\n",
		"tip":             post + "\n-----(end of broadcast)-----\nTIP 4: Search first:\n\n  http://example.org/\n",
		"no separator":    post + "\nTo unsubscribe, write to leave@example.org\n",
		"advertisement":   post + strings.Repeat("-", 70) + "\nBuild 2x sooner!\nhttp://example.org/ad\n" + mailman,
		"scrubbed":        post + "-------------- next part --------------\nAn HTML attachment was scrubbed...\n",
		"pipermail":       strings.NewReplacer("@", " at ", "ë", "?", "\nFrom", "\n>From").Replace(post),
		"archive's page":  strings.Replace(post, "zoe@example.org", "zoe(at)example(dot)org", 1),
		"wrapped, spaced": strings.NewReplacer("once ", "once\n> ", "\n", " \n").Replace(post),
	} {
		if identify("[hackers] Re: Ring  walk", body).Key() != want {
			t.Errorf("%s: it is taken for another mail", name)
		}
	}
	if identify("Re: Ring walk", post, mailman).Key() != want {
		t.Error("a footer in a part of its own makes another mail")
	}
}

func TestDifferentMailsHaveDifferentKeys(t *testing.T) {
	changed := func(old, to string) Identity { return identify("Ring walk", strings.Replace(post, old, to, 1)) }
	seen := map[uint64]string{}
	for name, id := range map[string]Identity{
		"the first":             identify("Ring walk", post),
		"subject":               identify("Clock sweep", post),
		"figure under a rule":   changed("6108", "7000"),
		"decimal point":         changed("6108", "610.8"),
		"figure under a --":     changed("1200", "1300"),
		"line with an at":       changed("at 64", "at 32"),
		"word":                  changed("faster", "slower"),
		"line with an address":  changed("Monday", "Friday"),
		"paragraph added":       identify("Ring walk", post+"\nI withdraw that.\n"),
		"on the mailing list":   identify("Ring walk", post+"\nI will tell the mailing list.\n"),
		"diff":                  identify("Ring walk", post+"---\n+ walk(1);\n-- \n2.40\n"),
		"other diff":            identify("Ring walk", post+"---\n- walk(1);\n-- \n2.40\n"),
		"attachment":            identify("Ring walk", post, "SELECT 1;"),
		"other attachment":      identify("Ring walk", post, "SELECT 2;"),
		"another script":        identify("Ring walk", "Стало быстрее."),
		"other words in script": identify("Ring walk", "Стало медленнее."),
	} {
		if other, ok := seen[id.Key()]; ok {
			t.Errorf("%q and %q are taken for one mail", name, other)
		}
		seen[id.Key()] = name
	}
}

func FuzzFooterLeavesIdentityAlone(f *testing.F) {
	f.Add(post)
	f.Add("a at b.\n--\n@.@\n\n____\n")
	f.Fuzz(func(t *testing.T, body string) {
		if identify("", body).Text != identify("", body+"\n-- \nHackers mailing list\n").Text {
			t.Errorf("a footer makes another mail of %q", body)
		}
	})
}
