// Package source finds commits in the user's PostgreSQL checkout, which it only reads, and reads patches.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A Checkout is a git repository.
type Checkout struct{ dir string }

// Open makes sure that git can read a folder.
func Open(ctx context.Context, dir string) (*Checkout, error) {
	c := &Checkout{dir}
	if _, err := c.git(ctx, "rev-parse", "--git-dir"); errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("building from source needs git; install it")
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a git checkout of PostgreSQL (%w)", dir, err)
	}
	// An archive that is made in a subfolder holds only that folder.
	if top, err := c.git(ctx, "rev-parse", "--show-toplevel"); err == nil && top != "" {
		c.dir = top
	}
	return c, nil
}

func (c *Checkout) run(ctx context.Context, out io.Writer, args ...string) error {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "-C", c.dir}, args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "TZ=UTC"), out, &complaint
	err := cmd.Run()
	if first, _, _ := strings.Cut(complaint.String(), "\n"); err != nil && first != "" {
		err = errors.New(first)
	}
	return errors.Join(err, ctx.Err())
}

func (c *Checkout) git(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := c.run(ctx, &out, args...)
	return strings.TrimSpace(out.String()), err
}

// Archive writes a commit's files as a tar archive.
func (c *Checkout) Archive(ctx context.Context, commit string, out io.Writer) error {
	return c.run(ctx, out, "archive", "--format=tar", commit)
}

// Resolve returns the commit that a revision names. A date stands for the main branch at the end of that day.
func (c *Checkout) Resolve(ctx context.Context, revision string) (string, error) {
	if day, err := time.Parse(time.DateOnly, revision); err == nil {
		return c.before(ctx, day.AddDate(0, 0, 1))
	}
	for _, name := range []string{revision, "origin/" + revision} {
		if commit, err := c.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}"); err == nil {
			return commit, nil
		}
	}
	return "", fmt.Errorf("%s has no revision %s; fetch it, or give an install prefix", c.dir, revision)
}

func (c *Checkout) mainBranch(ctx context.Context) string {
	for _, name := range []string{"master", "main"} {
		if commit, err := c.Resolve(ctx, name); err == nil {
			return commit
		}
	}
	return "HEAD"
}

// Official reports whether a commit is in the history of the main branch or of a release.
// A checkout may also hold what was fetched from anyone, and a mail can name that.
func (c *Checkout) Official(ctx context.Context, commit string) bool {
	refs, err := c.git(ctx, "for-each-ref", "--count=1", "--contains", commit, "refs/tags/REL*", "refs/heads/REL*",
		"refs/remotes/origin/REL*", "refs/remotes/origin/master", "refs/remotes/origin/main")
	if err == nil && refs != "" {
		return true
	}
	return c.Contains(ctx, c.mainBranch(ctx), commit)
}

// Contains reports whether a commit is another, or in its history.
func (c *Checkout) Contains(ctx context.Context, tip, commit string) bool {
	_, err := c.git(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

func (c *Checkout) before(ctx context.Context, t time.Time) (string, error) {
	commit, err := c.git(ctx, "rev-list", "-1", "--first-parent", "--before="+t.UTC().Format(time.RFC3339), c.mainBranch(ctx), "--")
	if err == nil && commit == "" {
		err = fmt.Errorf("%s has no commit from before %s; is it a shallow clone?", c.dir, t.Format(time.DateOnly))
	}
	return commit, err
}

// A Base is a commit to apply patches to, and how it was found.
type Base struct {
	Commit, How string
	Named       bool     // by the mail or a patch
	Lacking     []string // commits that are named, but not in the checkout
}

// Base returns the commit that patches were made against, and how that is known. Named is the commit that the mail gives, if any.
func (c *Checkout) Base(ctx context.Context, named string, patches []Patch, sent time.Time) (Base, error) {
	var lacking []string
	for _, hint := range [][2]string{{named, "the mail names it"}, {baseTrailer(patches), "the patch's base-commit line names it"}} {
		if hint[0] == "" {
			continue
		}
		if commit, err := c.Resolve(ctx, hint[0]); err == nil {
			return Base{commit, hint[1], true, lacking}, nil
		}
		lacking = append(lacking, hint[0])
	}
	dated, err := "", errors.New("the mail has no date and names no commit that the checkout has; give --baseline")
	if !sent.IsZero() {
		dated, err = c.before(ctx, sent)
	}
	if commit := c.withBlobs(ctx, blobs(patches), dated); commit != "" {
		return Base{commit, "its files are those that the patch was made from", false, lacking}, nil
	}
	return Base{dated, "the last commit before the mail", false, lacking}, err
}

// withBlobs returns the commit nearest to tip whose files have the given hashes, or "".
func (c *Checkout) withBlobs(ctx context.Context, want map[string]string, tip string) string {
	if len(want) == 0 {
		return ""
	}
	paths := slices.Sorted(maps.Keys(want))
	matches := func(commit string) bool {
		listing, _ := c.git(ctx, append([]string{"ls-tree", "--full-tree", commit, "--"}, paths...)...) // no match then
		n := 0
		for line := range strings.Lines(listing) {
			if f := strings.Fields(line); len(f) == 4 && want[f[3]] != "" && strings.HasPrefix(f[2], want[f[3]]) {
				n++
			}
		}
		return n == len(want)
	}
	if tip == "" {
		tip = c.mainBranch(ctx)
	}
	if matches(tip) {
		commit, _ := c.Resolve(ctx, tip) // it was just listed
		return commit
	}
	// The files last had these hashes just before a commit that changed them, or have them still at the head of a branch.
	for _, reach := range []string{tip, "--all"} {
		log, _ := c.git(ctx, append([]string{"log", "-300", "--format=%P %H", reach, "--"}, paths...)...) // no match then
		for _, commit := range strings.Fields(log) {
			if matches(commit) {
				return commit
			}
		}
	}
	return ""
}
