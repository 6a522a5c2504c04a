package source

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Link is one commit in a chain of first parents.
type Link struct {
	Hash, Parent    string // the first parent
	Author, Subject string
	Committed       time.Time
	Paths           []string // that differ from the first parent's
}

// mostInRange is some decades of PostgreSQL's history.
const mostInRange = 100_000

// Range returns two commits, given in either order, and those between them along first parents. The oldest comes first.
func (c *Checkout) Range(ctx context.Context, a, b string) ([]Link, error) {
	if a == b {
		return nil, fmt.Errorf("both ends are the commit %.12s", a)
	}
	if _, err := c.git(ctx, "merge-base", "--is-ancestor", b, a); err == nil {
		a, b = b, a
	}
	between, err := c.links(ctx, fmt.Sprint("--max-count=", mostInRange+1), "--name-only", a+".."+b)
	switch {
	case err != nil:
		return nil, err
	case len(between) > mostInRange:
		return nil, fmt.Errorf("more than %d commits lie between %.12s and %.12s", mostInRange, a, b)
	case len(between) == 0 || between[0].Parent == "":
		return nil, fmt.Errorf("no history leads from %.12s to %.12s; is it a shallow clone?", a, b)
	case between[0].Parent != a:
		return nil, fmt.Errorf("%.12s and %.12s are on different branches; search between one of them and %.12s, where they part", a, b, between[0].Parent)
	}
	first, err := c.links(ctx, "--max-count=1", "--no-patch", a)
	return append(first, between...), err
}

func (c *Checkout) links(ctx context.Context, args ...string) (all []Link, err error) {
	// No field or path can hold a NUL or be empty, but for the author and the subject, which have a lead here.
	const format = "--format=%x00%x00%H %cI %P%x00>%an%x00>%s"
	var out strings.Builder
	err = c.run(ctx, &out, slices.Concat([]string{
		"-c", "log.showSignature=false", "-c", "diff.relative=false", "log", "-z", "--first-parent", "-m", "--no-renames", "--encoding=UTF-8", format,
	}, args, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	for _, record := range recordStart.Split(out.String(), -1)[1:] {
		fields := strings.Split(strings.TrimRight(record, "\x00\n"), "\x00")
		head := append(strings.Fields(fields[0]), "")
		if len(fields) < 3 || len(head) < 3 {
			return nil, fmt.Errorf("cannot read git's log of %s", c.dir)
		}
		commit := Link{Hash: head[0], Parent: head[2], Author: fields[1][1:], Subject: fields[2][1:]}
		commit.Committed, _ = time.Parse(time.RFC3339, head[1]) // a broken date stays unknown
		for _, path := range fields[3:] {
			commit.Paths = append(commit.Paths, strings.TrimPrefix(path, "\n"))
		}
		all = append(all, commit)
	}
	slices.Reverse(all)
	return all, nil
}

var (
	recordStart = regexp.MustCompile("\x00{2,}")

	// notCode is the manual, notes, translations, tests and the tools of the project's developers.
	notCode = regexp.MustCompile(`^(doc|\.github|src/tools/(ci|pgindent))/|^\.[^/]*$|(^|/)(README(\.[a-zA-Z-]{3,})?|COPYRIGHT|HISTORY|\.gitignore)$|\.(md|po)$|` +
		`^src/test/(regress|isolation)/(sql|expected|specs|data|\w+_schedule$)|^(contrib|src/pl|src/bin|src/test/modules)/\w+/(sql|expected|specs|t)/|^src/test/\w+/t/`)
	// notServer is what the usual build leaves out, or no workload runs.
	notServer = regexp.MustCompile(`^src/(test|tutorial|interfaces/ecpg|bin/(pg_\w+|scripts))/|(^|/)meson\.build$`)
)

// IsCode reports whether a file can bear on what any build installs.
func IsCode(path string) bool { return !notCode.MatchString(path) }

// IsServerCode reports whether a file can bear on a server that configure and make have built, with contrib or without.
func IsServerCode(path string, contrib bool) bool {
	unused := !contrib && strings.HasPrefix(path, "contrib/") && !strings.HasPrefix(path, "contrib/pgbench/")
	return IsCode(path) && !notServer.MatchString(path) && !unused
}
