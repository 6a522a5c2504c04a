package source

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// IsWorkTree reports whether a folder is the top of a checkout that has files.
func IsWorkTree(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// Uncommitted returns how the checkout's files differ from its HEAD, as a patch. Of the files that git does not know,
// it has those in src and contrib that are not ignored: elsewhere lie notes, scripts and results.
func (c *Checkout) Uncommitted(ctx context.Context) (string, error) {
	var patch, untracked strings.Builder
	// Plumbing neither writes the index nor heeds the user's taste in diffs.
	err := errors.Join(
		c.run(ctx, &patch, "diff-index", "--patch", "--binary", "HEAD", "--"),
		c.run(ctx, &untracked, "ls-files", "-z", "--others", "--exclude-standard", "--", "src", "contrib"))
	for _, name := range strings.FieldsFunc(untracked.String(), func(r rune) bool { return r == 0 }) {
		added := c.run(ctx, &patch, "diff", "--no-index", "--binary", "--no-color", "--no-ext-diff", "--no-textconv",
			"--src-prefix=a/", "--dst-prefix=b/", "--", os.DevNull, name)
		// It exits with 1, and says nothing, if the files differ.
		if differs := new(exec.ExitError); !errors.As(added, &differs) {
			err = errors.Join(err, added)
		}
	}
	return patch.String(), err
}
