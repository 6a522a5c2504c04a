package trailer

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestReverts(t *testing.T) {
	for message, want := range map[string]string{
		"Undo\n\nThis reverts commit\naaaaaaa1.":                                       "aaaaaaa1|",
		"Undo\n\nToo slow. This reverts commits aaaaaaa, bbbbbbb,\nand ccccccc.":       "aaaaaaa bbbbbbb ccccccc|",
		"Undo\n\nHence, revert aaaaaaa (Fix ccccccc) as well as the fix bbbbbbb.":      "aaaaaaa bbbbbbb|",
		"Undo\n\nThese commits are reverted:\n\naaaaaaa One\nbbbbbbb Two":              "aaaaaaa bbbbbbb|",
		"Undo\n\nThis reverts the following:\n- aaaaaaa One\n\nWe keep\nbbbbbbb here.": "aaaaaaa|",
		"Revert \"Sort faster.\"\n\nIt crashes.":                                       "|Sort faster",
		"Revert a comment.\n\naaaaaaa changed more than that.":                         "|a comment",
		"Revert \"Sort faster\"\n\nThis partially reverts commit aaaaaaa.":             "|",
		"Revert aaaaaaa\n\nThis reverts most of it.":                                   "|",
		"Undo\n\nThis reverts commit aaaaaaa, except for its tests.":                   "|",
		"Undo\n\nRevert aaaaaaa's change to the manual.":                               "|",
		"Undo\n\nRevert the tests of commit aaaaaaa.":                                  "|",
		"Undo\n\nRevert the odd change in\naaaaaaa.":                                   "|",
		"Redo\n\nIt was reverted in aaaaaaa. We could revert bbbbbbb, or not.":         "|",
	} {
		r := Reverts(message)
		if got := strings.Join(r.Hashes, " ") + "|" + r.Title; got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

func TestUndone(t *testing.T) {
	for _, c := range []struct {
		messages []string // of the commits 0000000, 1111111 and so on
		want     string
	}{
		{[]string{"Sort", `Revert "Sort"`}, "map[1111111:[0000000]]"},
		{[]string{"Sort", "Revert \"Sort\"\n\nThis reverts commit fffffff."}, "map[1111111:[0000000]]"},
		{[]string{`Revert "Sort"`, "Sort"}, "map[]"},
		{[]string{"Typo", "Typo", `Revert "Typo"`}, "map[]"},
		{[]string{"Sort", `Revert "Sort"`, `Revert "Revert "Sort""`}, "map[2222222:[1111111]]"},
		{[]string{"Sort", "Revert 0000000", "Revert 1111111", "Revert 2222222"}, "map[1111111:[0000000] 3333333:[2222222]]"},
	} {
		var commits []Commit
		for i, message := range c.messages {
			subject, _, _ := strings.Cut(message, "\n")
			commits = append(commits, Commit{strings.Repeat(fmt.Sprint(i), 7), subject, time.Unix(int64(i), 0), Reverts(message)})
		}
		if got := fmt.Sprint(Undone(commits)); got != c.want {
			t.Errorf("%q gives %s, want %s", c.messages, got, c.want)
		}
	}
}

func FuzzReverts(f *testing.F) {
	f.Add("Revert \"x\" (aaaaaaa)\n\nCommits reverted:\n- bbbbbbb y")
	f.Fuzz(func(t *testing.T, message string) {
		for _, hash := range Reverts(message).Hashes {
			if !MayRevert(message) || !strings.Contains(strings.ToLower(message), hash) {
				t.Fatalf("finds %q", hash)
			}
		}
	})
}
