package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/source"
)

// apply applies a series in order.
func (j job) apply(ctx context.Context, series []source.Patch) error {
	work, err := os.OpenRoot(j.work)
	if err != nil {
		return err
	}
	defer work.Close()
	for i, p := range series {
		// patch reads context diffs and puts up with lines that have moved. Only git reads binary files.
		dir, strip := place(work, p)
		command := []string{"patch", "-d", dir, "-p", strconv.Itoa(strip), "--forward", "--batch", "--no-backup-if-mismatch"}
		if p.IsBinary() {
			command = []string{"git", "apply", "-p", strconv.Itoa(strip)}
		}
		if err := j.run(ctx, strings.NewReader(p.Text+"\n"), command[0], command[1:]...); err != nil {
			return fmt.Errorf("%s does not apply to %.12s (patch %d of %d: %w); give the right base with --baseline", p.Name, j.Commit, i+1, len(series), err)
		}
	}
	return nil
}

// changed returns the files in which the patched tree differs from the one that it was copied from.
func (j job) changed() (changed []string, err error) {
	work, err := os.OpenRoot(j.work)
	if err != nil {
		return nil, err
	}
	defer work.Close()
	built, err := os.OpenRoot(j.built)
	if err != nil {
		return nil, err
	}
	defer built.Close()
	for _, p := range j.Patches {
		dir, strip := place(work, p)
		for _, name := range p.Paths() {
			name = path.Join(dir, source.Strip(name, strip))
			before, _ := built.ReadFile(name) // a missing file is as good as an empty one
			after, _ := work.ReadFile(name)
			if !bytes.Equal(before, after) {
				changed = append(changed, name)
			}
		}
	}
	if len(changed) == 0 {
		return nil, errors.New("the patches leave the tree as it was")
	}
	return changed, nil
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
