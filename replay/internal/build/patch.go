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

// patch applies the patches in order, and returns the files that now differ from the commit's.
func (j job) patch(ctx context.Context) (changed []string, err error) {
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
	var named []string
	for _, p := range j.Patches {
		dir, strip := place(work, p)
		// patch reads context diffs too, which git does not.
		if err := j.run(ctx, strings.NewReader(p.Text+"\n"), "patch", "-d", dir, "-p", strconv.Itoa(strip), "--forward", "--batch", "--no-backup-if-mismatch"); err != nil {
			return nil, fmt.Errorf("%s does not apply (%w); give the right base with --baseline", p.Name, err)
		}
		for _, name := range p.Paths() {
			named = append(named, path.Join(dir, source.Strip(name, strip)))
		}
	}
	for _, name := range named {
		before, _ := built.ReadFile(name) // a missing file is as good as an empty one
		after, _ := work.ReadFile(name)
		if !bytes.Equal(before, after) {
			changed = append(changed, name)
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
