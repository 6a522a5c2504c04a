package ingest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// gitDir returns where git keeps a repository that may have a work tree.
func gitDir(dir string) string {
	if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
		return filepath.Join(dir, ".git")
	}
	return dir
}

func git(ctx context.Context, dir string, args ...string) *exec.Cmd {
	// The repository's own configuration must not make git fetch anything.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", gitDir(dir)}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1")
	return cmd
}
