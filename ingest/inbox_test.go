package ingest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/testenv"
)

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	args = append([]string{"-C", dir, "-c", "user.name=Ann", "-c", "user.email=ann@example.org"}, args...)
	out, err := exec.Command(testenv.Program(t, "git"), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestPublicInbox(t *testing.T) {
	for _, c := range []struct {
		name, bare string
		files      []string
		mails      string
		problem    []string
	}{
		{"v1", "inbox.git", []string{"0a/" + strings.Repeat("1", 38), "0b/" + strings.Repeat("2", 38)}, "a b", nil},
		{"v2", "git/0.git", []string{"m", "m"}, "b a", nil},
		{"v2 clone", "", []string{"m", "m"}, "b a", nil},
		{"source code", "code.git", []string{"README"}, "", []string{"code.git", "not a public-inbox"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			git(t, dir, "init")
			for i, file := range c.files {
				write(t, dir, file, mail(string(rune('a'+i)), "Text.\n"))
				git(t, dir, "add", ".")
				git(t, dir, "commit", "-m", "mail")
			}
			if work := dir; c.bare != "" {
				dir = t.TempDir()
				git(t, dir, "clone", "--bare", work, c.bare)
			}
			readPath(t, dir).want(t, c.mails, c.problem...)
		})
	}
}

func TestPublicInboxThatLacksMail(t *testing.T) {
	full, large := t.TempDir(), strings.Repeat("Text.\n", 1000)
	git(t, full, "init")
	git(t, full, "config", "uploadpack.allowFilter", "true")
	var blobs []string
	// A blob is one mail, whatever is in its body.
	for _, content := range []string{mail("a", mbox("inner")), mail("b", large), envelope + mail("c", ""), mail("d", large)} {
		write(t, full, "m", content)
		git(t, full, "add", ".")
		git(t, full, "commit", "-m", "mail")
		blobs = append(blobs, git(t, full, "rev-parse", "HEAD:m"))
	}
	check := func(dir string) {
		t.Helper()
		r := readPath(t, dir)
		r.want(t, "c a", blobs[1][:12], "lacks the mail")
		r.want(t, "c a", blobs[3][:12], "lacks the mail")
		equal(t, "problems", len(r.problems), 2)
	}

	// Its origin could serve the large mails, so they would show if git fetched them.
	partial := t.TempDir()
	git(t, partial, "clone", "--bare", "--filter=blob:limit=1k", "file://"+full, ".")
	check(partial)

	for _, blob := range []string{blobs[1], blobs[3]} {
		must(t, os.Remove(filepath.Join(full, ".git", "objects", blob[:2], blob[2:])))
	}
	check(full)
}

// public-inbox-clone --epoch leaves an empty repository for each epoch that it skips.
func TestSkippedEpochs(t *testing.T) {
	work, inbox := t.TempDir(), t.TempDir()
	git(t, work, "init")
	write(t, work, "m", mail("a", "Text.\n"))
	git(t, work, "add", ".")
	git(t, work, "commit", "-m", "mail")
	git(t, inbox, "init", "--bare", "git/0.git")
	git(t, inbox, "clone", "--bare", work, "git/1.git")
	readPath(t, inbox).want(t, "a")
}
