package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A Reach is what a confined program gets beside a read-only system and an empty /tmp.
type Reach struct {
	Read, Write []string // files and folders, each at its own path
	Network     bool
}

// The user's say in confinement.
const (
	switchVariable = "HEARSAY_SANDBOX"
	showVariable   = "HEARSAY_SANDBOX_SHOW"
)

// Hint is for an error that may come of a file that a confined program does not see.
const Hint = "the sandbox hides all but the system's files; name other paths to read in " + showVariable

// system is listed, since to show everything would show the sockets of the machine's daemons too.
var system = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/sys", "/nix/store", "/gnu/store", "/home/linuxbrew/.linuxbrew"}

// Bubblewrap returns the path of bwrap, or why programs cannot be confined here.
func Bubblewrap() (string, error) { return probe() }

var probe = sync.OnceValues(func() (string, error) {
	if os.Getenv(switchVariable) == "off" {
		return "", errors.New(switchVariable + " is off")
	}
	path, err := exec.LookPath("bwrap")
	if err != nil {
		return "", errors.New("bubblewrap is not installed")
	}
	b := &Box{bwrap: path}
	if b.user, err = unprivileged(); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, append(b.confinement(Reach{}), "/bin/sh", "-c", ":")...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: b.user}
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("bubblewrap does not work here (%w): %s", err, Tail(string(out), 1))
	}
	return path, nil
})

// Confined reports whether the box's programs run under bubblewrap.
func (b *Box) Confined() bool { return b.bwrap != "" }

// confinement returns bwrap's arguments, up to the program.
func (b *Box) confinement(r Reach) []string {
	// As the first process, the program takes all that it started with it. Without a session of its own, it could type on our terminal.
	args := []string{"--unshare-all", "--as-pid-1", "--die-with-parent", "--new-session"}
	bind := func(how string, paths []string) {
		for _, path := range paths {
			args = append(args, how, path, path)
		}
	}
	bind("--ro-bind-try", system)
	args = append(args, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp")
	if home := realHome(); isSystem(home) {
		args = append(args, "--tmpfs", home)
	}
	if r.Network {
		resolver, _ := filepath.EvalSymlinks("/etc/resolv.conf") // it often leads to /run
		args, r.Read = append(args, "--share-net"), append(slices.Clip(r.Read), resolver)
	}
	if b.Dir != "" {
		args = append(args, "--dir", b.Dir)
	}
	bind("--ro-bind", b.mounted(r))
	bind("--bind", r.Write)
	return append(args, "--remount-ro", "/", "--")
}

// Hides reports whether a path exists, and a program with some reach would not see it.
func (b *Box) Hides(r Reach, path string) bool {
	_, err := os.Stat(path)
	isOwn := slices.ContainsFunc([]string{"/dev", "/proc"}, func(dir string) bool { return within(path, dir) }) && !within(path, "/dev/shm") || path == "/tmp"
	return b.Confined() && err == nil && !isOwn && !isVisible(path, b.mounted(r))
}

func isVisible(path string, mounted []string) bool {
	return isSystem(path) && !within(path, realHome()) || slices.ContainsFunc(mounted, func(dir string) bool { return within(path, dir) })
}

// mounted returns the paths to read that have to be mounted, and may be: never the home folder as a whole.
func (b *Box) mounted(r Reach) (shown []string) {
	paths := slices.Concat(r.Read, filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), filepath.SplitList(os.Getenv(showVariable)))
	for _, path := range slices.Sorted(slices.Values(paths)) {
		real, err := filepath.EvalSymlinks(path)
		if err != nil || !filepath.IsAbs(path) || holdsHome(real) || !b.CanReach(filepath.Dir(real)) {
			continue
		}
		for _, path := range []string{real, filepath.Clean(path)} {
			if !isVisible(path, shown) {
				shown = append(shown, path)
			}
		}
	}
	return shown
}

func within(path, dir string) bool {
	return dir != "" && strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}

func isSystem(path string) bool {
	return slices.ContainsFunc(system, func(dir string) bool { return within(path, dir) })
}

// realHome returns the user's home folder, or "". A daemon's account may have one such as / or /usr/sbin, which is no one's.
func realHome() string {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	if !filepath.IsAbs(home) || slices.Contains([]string{"/", "/usr/bin", "/usr/sbin"}, home) || slices.Contains(system, home) {
		return ""
	}
	return home
}

func holdsHome(dir string) bool { return dir == "/" || within(realHome(), dir) }

// Prefix returns what to show of a folder that software is installed in. Where that holds the user's own files too, it is only the software.
func Prefix(dir string) (paths []string) {
	isDotFolder := filepath.Dir(dir) == realHome() && strings.HasPrefix(filepath.Base(dir), ".")
	if !holdsHome(dir) && dir != "/tmp" && !isDotFolder {
		return []string{dir}
	}
	for _, part := range []string{"bin", "lib", "lib64", "libexec", "include", "share/postgresql", "share/sysbench", "share/bison"} {
		paths = append(paths, filepath.Join(dir, part))
	}
	return paths
}

// Installed returns what to show so that a program, or a folder of programs, can run.
func Installed(path string) (paths []string) {
	real, _ := filepath.EvalSymlinks(path) // what does not exist is not shown
	for _, p := range []string{path, real} {
		if filepath.Base(filepath.Dir(p)) == "bin" {
			p = filepath.Dir(p)
		}
		if paths = append(paths, p); filepath.Base(p) == "bin" {
			paths = append(paths, Prefix(filepath.Dir(p))...)
		}
	}
	return paths
}
