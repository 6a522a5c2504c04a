package build

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// relocate moves an install. PostgreSQL's programs find their files from where they stand; scripts, makefiles and links do not.
func relocate(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	const largestText = 1 << 20
	return filepath.WalkDir(to, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if target, err := os.Readlink(path); err == nil && strings.HasPrefix(target, from) {
			if err := os.Remove(path); err != nil {
				return err
			}
			return os.Symlink(to+strings.TrimPrefix(target, from), path)
		}
		info, err := d.Info()
		if err != nil || !info.Mode().IsRegular() || info.Size() > largestText {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil || bytes.IndexByte(content, 0) >= 0 || !bytes.Contains(content, []byte(from)) {
			return err
		}
		if err := os.Remove(path); err != nil { // it may be read-only
			return err
		}
		return os.WriteFile(path, bytes.ReplaceAll(content, []byte(from), []byte(to)), info.Mode())
	})
}
