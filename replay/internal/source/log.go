package source

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// Dir returns the top folder of the checkout.
func (c *Checkout) Dir() string { return c.dir }

// BaseNamedIn returns the commit that a text's base-commit line names, or "".
func BaseNamedIn(text string) string { return baseTrailer([]Patch{{Text: text}}) }

// A Logged is a commit as the log tells of it.
type Logged struct {
	Hash, Author, Address, Message string
	Committed                      time.Time
}

// Since returns the main branch's commits from a time on, merges aside, the newest first. A zero time stands for all.
func (c *Checkout) Since(ctx context.Context, from time.Time) (all []Logged, err error) {
	args := []string{"rev-list", "--no-merges", "--encoding=UTF-8", "--format=%ct%n%an%n%ae%n%B%x00", c.mainBranch(ctx)}
	if !from.IsZero() {
		args = append(args, "--since="+from.UTC().Format(time.RFC3339))
	}
	log, err := c.git(ctx, append(args, "--")...)
	for record := range strings.SplitSeq(strings.ToValidUTF8(log, "?"), "\x00") {
		if f := strings.SplitN(strings.TrimPrefix(strings.TrimSpace(record), "commit "), "\n", 5); len(f) == 5 {
			seconds, _ := strconv.ParseInt(f[1], 10, 64) // git wrote it
			all = append(all, Logged{f[0], f[2], f[3], f[4], time.Unix(seconds, 0).UTC()})
		}
	}
	return all, err
}
