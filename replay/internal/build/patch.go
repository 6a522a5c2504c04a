package build

import (
	"context"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/source"
)

// apply applies a series in order.
func (j *job) apply(ctx context.Context, series []source.Patch) error {
	tree, err := j.shop.OpenRoot(export)
	if err != nil {
		return err
	}
	defer tree.Close()
	for i, p := range series {
		// patch reads context diffs and puts up with lines that have moved. Only git reads binary files.
		dir, strip := place(tree, p)
		command := []string{"patch", "-d", dir, "-p", strconv.Itoa(strip), "--forward", "--batch", "--no-backup-if-mismatch"}
		if p.IsBinary() {
			command = []string{"git", "apply", "-p", strconv.Itoa(strip)}
		}
		if err := j.feed(ctx, strings.NewReader(p.Text+"\n"), command[0], command[1:]...); err != nil {
			return fmt.Errorf("%s does not apply to %.12s (patch %d of %d: %w); give the right base with --baseline", p.Name, j.Commit, i+1, len(series), err)
		}
	}
	return nil
}

// place returns the folder that a patch was made in and how many of its paths' folders to strip: where most of its files exist.
func place(tree *os.Root, p source.Patch) (dir string, strip int) {
	dir, strip = ".", 1
	if strings.Contains(p.Text, "diff --git a/") {
		return dir, strip
	}
	most, paths := 0, p.Paths()
	for _, d := range []string{".", "src", "src/backend"} {
		for n := range 8 {
			found := 0
			for _, name := range paths {
				if info, err := tree.Stat(path.Join(d, source.Strip(name, n))); err == nil && !info.IsDir() {
					found++
				}
			}
			if found > most {
				dir, strip, most = d, n, found
			}
		}
	}
	return dir, strip
}
