package ingest_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/ingest"
)

var megabyte = strings.Repeat(strings.Repeat("x", 1023)+"\n", 1024)

func TestMailTooLarge(t *testing.T) {
	parts := []io.Reader{strings.NewReader(mbox("a", "huge"))}
	for range 256 {
		parts = append(parts, strings.NewReader(megabyte))
	}
	var r result
	r.add(t, ingest.Read("input", io.MultiReader(append(parts, strings.NewReader(mbox("b")))...)))
	r.want(t, "a b", "input, mail 2:", "256 MB")
}

func TestLimitsWithinAMail(t *testing.T) {
	nested := func(depth int) string {
		entity := "\nLast."
		for i := range depth {
			entity = multipart("mixed", fmt.Sprint("level", i), entity)
		}
		return entity
	}
	bomb := attached("b.gz", strings.Repeat(gzipped(t, megabyte), 33))
	for _, c := range []struct {
		name    string
		parts   []string
		problem []string
	}{
		{"deepest allowed", []string{nested(19)}, nil},
		{"too deep", []string{nested(20)}, []string{"mail 1:", "deeper than 20"}},
		{"too many parts", append(slices.Repeat([]string{"\nx"}, 2000), "\nLast."), []string{"mail 1:", "2000"}},
		{"text too large", []string{"\nLast." + strings.Repeat(megabyte, 32)}, []string{"mail 1:", "32 MB"}},
		{"attachment too large", []string{bomb}, []string{"mail 1:", "b.gz", "32 MB"}},
		{"attachments too large", slices.Repeat([]string{bomb}, 20), []string{"mail 1:", "64 MB"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := read(t, envelope+mimeMail(multipart("mixed", "top", append([]string{"\nFirst."}, c.parts...)...))+mbox("b"))
			r.want(t, "a b", c.problem...)
			equal(t, "first part kept", strings.HasPrefix(r.mails[0].Body, "First."), true)
			equal(t, "last part kept", strings.Contains(r.mails[0].Body, "Last."), c.problem == nil)
		})
	}
}

func TestLayers(t *testing.T) {
	packed := mbox("a")
	for range 5 {
		packed = gzipped(t, packed)
	}
	read(t, packed).want(t, "a")
	read(t, tarred(t, "deep", packed, "next", mbox("b"))).want(t, "b", "input/deep:", "5 layers")
}

func TestExpansion(t *testing.T) {
	bomb := gzipped(t, mbox("a", "huge")) + strings.Repeat(denseMember(t), 200)
	read(t, bomb).want(t, "a", "input:", "250 times")
	read(t, zipped(t, "bomb", bomb, "next", mbox("b"))).want(t, "a b", "input/bomb:", "250 times")
	read(t, zipped(t, "1", bomb, "2", bomb, "3", bomb, "next", mbox("b"))).want(t, "a a a", "input:", "the rest")
}

// denseMember is a gzip member that expands about a thousandfold.
func denseMember(t testing.TB) string { return gzipped(t, strings.Repeat("x", 1<<20)) }

func TestLongReferences(t *testing.T) {
	header := "References:"
	for i := range 300 {
		header += fmt.Sprintf(" <%d@example.org>", i)
	}
	got := read(t, withHeader(header, "")).only(t).References
	equal(t, "references", fmt.Sprintf("%d %s %s", len(got), got[0], got[len(got)-1]), "200 0@example.org 299@example.org")
}
