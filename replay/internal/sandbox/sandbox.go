// Package sandbox gives a replay a private folder, and runs programs as an unprivileged user, under bubblewrap where that works.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A Box is a private folder that is removed when the replay ends.
type Box struct {
	Dir   string
	user  *syscall.Credential // nil unless we are root
	bwrap string              // "" if programs cannot be confined
	locks []*os.File
}

const prefix = "hearsay-replay-"

// New makes a box, and clears away those that a killed replay left behind.
func New() (*Box, error) {
	b := &Box{}
	b.bwrap, _ = Bubblewrap() // who needs the cause asks for it
	var err error
	if b.user, err = unprivileged(); err != nil {
		return nil, err
	}
	parent := b.tempDir()
	clearAbandoned(parent)
	if b.Dir, err = os.MkdirTemp(parent, prefix); err != nil {
		return nil, fmt.Errorf("cannot make a folder for the replay: %w", err)
	}
	if err = b.Hold(b.Dir); err == nil {
		err = b.Own(b.Dir)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(b.Dir))
	}
	return b, nil
}

func unprivileged() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	// Not "postgres": that user may own real clusters.
	u, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("started as root, and there is no user nobody to run the servers as: %w", err)
	}
	uid, uidErr := strconv.ParseInt(u.Uid, 10, 64)
	gid, gidErr := strconv.ParseInt(u.Gid, 10, 64)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

// tempDir returns $TMPDIR, unless a socket's path would be too long there or our user cannot reach it.
func (b *Box) tempDir() string {
	const longest = 50
	if dir := os.TempDir(); len(dir) <= longest && filepath.IsAbs(dir) && b.CanReach(dir) {
		return dir
	}
	return "/tmp"
}

// CanReach reports whether the box's user can enter every folder down to dir.
func (b *Box) CanReach(dir string) bool {
	for b.user != nil {
		info, err := os.Stat(dir)
		if err != nil || info.Mode()&0o001 == 0 && info.Sys().(*syscall.Stat_t).Uid != b.user.Uid {
			return false
		}
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return true
}

// Own hands a file to the box's user.
func (b *Box) Own(path string) error {
	if b.user == nil {
		return nil
	}
	return os.Lchown(path, int(b.user.Uid), int(b.user.Gid))
}

// WriteFile puts a new file in the box and returns its path.
func (b *Box) WriteFile(pattern, content string) (string, error) {
	f, err := os.CreateTemp(b.Dir, pattern)
	if err != nil {
		return "", err
	}
	_, err = f.WriteString(content)
	if b.user != nil && err == nil {
		err = f.Chown(int(b.user.Uid), int(b.user.Gid))
	}
	return f.Name(), errors.Join(err, f.Close())
}

// Share returns a path at which programs in the box can read one of the user's files.
// If they are confined or run as another user, it is that of a private copy.
func (b *Box) Share(path string) (string, error) {
	if b.user == nil && !b.Confined() {
		return filepath.Abs(path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return path, err
	}
	return b.WriteFile("shared-*", string(content))
}

// Command prepares a program to run in the box, with none of the user's PG* variables.
// It has its own process group, so that Ctrl-C reaches only us and we stop it in order.
func (b *Box) Command(ctx context.Context, reach Reach, program string, args ...string) *exec.Cmd {
	cmd, scratch := exec.CommandContext(ctx, program, args...), b.Dir
	if b.Confined() && cmd.Err == nil {
		if !strings.Contains(program, "/") {
			reach.Read = slices.Concat(reach.Read, Installed(cmd.Path))
		}
		cmd, scratch = exec.CommandContext(ctx, b.bwrap, slices.Concat(b.confinement(reach), []string{cmd.Path}, args)...), "/tmp"
	}
	cmd.Dir = b.Dir
	cmd.Env = []string{"LC_ALL=C", "HOME=" + scratch, "TMPDIR=" + scratch}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: b.user, Setpgid: true}
	dieWithParent(cmd.SysProcAttr, syscall.SIGQUIT) // for a server, an immediate shutdown
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

// Run runs a command to its end and returns what it printed. An error holds the end of that.
func Run(ctx context.Context, cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	return result(ctx, cmd, string(out), err)
}

// Tail returns the last lines of some output.
func Tail(output string, n int) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// Remove removes a folder that a killed program's children may write in for a moment more, as initdb's do,
// or in which it has made folders read-only.
func Remove(dir string) error {
	err := os.RemoveAll(dir)
	if errors.Is(err, fs.ErrPermission) {
		_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error { // the removal tells what is left
			if err == nil && d.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		err = os.RemoveAll(dir)
	}
	for deadline := time.Now().Add(5 * time.Second); errors.Is(err, syscall.ENOTEMPTY) && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
		err = os.RemoveAll(dir)
	}
	return err
}

// Close removes the box.
func (b *Box) Close() error {
	err := Remove(b.Dir)
	for _, lock := range b.locks {
		err = errors.Join(err, lock.Close())
	}
	return err
}

func clearAbandoned(parent string) {
	dirs, _ := filepath.Glob(filepath.Join(parent, prefix+"*")) // the pattern is well formed
	for _, dir := range dirs {
		// An empty one may be another replay's, between its making and its lock.
		if entries, err := os.ReadDir(dir); err != nil || len(entries) == 0 {
			continue
		}
		if lock, err := Lock(dir, Exclusive); err == nil {
			// A server that outlived us shuts down when it finds its data folder gone.
			_, _ = os.RemoveAll(dir), lock.Close() // what cannot be removed is someone else's
		}
	}
}
