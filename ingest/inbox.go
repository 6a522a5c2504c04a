package ingest

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// isInbox reports whether a folder is a bare git repository, or a clone of a public-inbox, whose work tree is one file "m".
func isInbox(dir string) bool {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if isDir(dir, "objects") && isDir(dir, "refs") && exists("HEAD") {
		return true
	}
	if !isDir(dir, ".git") {
		return false
	}
	entries, _ := os.ReadDir(dir) // the walk reports a folder that cannot be read
	return exists("m") || exists("d") && len(entries) == 2 || len(entries) == 1
}

// A mail is the file "m" of its own commit or, in the older layout, a file named by a hash. A deleted one is "d".
var inboxMail = regexp.MustCompile(`^([0-9a-f]{40,64}) (m|[0-9a-f]{2}/[0-9a-f]{38})\n$`)

// ReadInbox yields the mails of a public-inbox git repository. It needs git. Every error is a [*Problem].
func ReadInbox(ctx context.Context, dir string) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var exit *exec.ExitError
		switch err := readInbox(ctx, dir, yield); {
		case errors.Is(err, exec.ErrNotFound):
			yield(Item{}, problem(dir, "reading a public-inbox repository needs git; install it"))
		case errors.As(err, &exit) && len(exit.Stderr) > 0:
			yield(Item{}, problem(dir, "git: %s", firstLine(exit.Stderr)))
		case err != nil:
			yield(Item{}, readProblem(dir, err))
		}
	}
}

func readInbox(ctx context.Context, dir string, yield func(Item, error) bool) error {
	repository := dir
	if isDir(dir, ".git") {
		repository = filepath.Join(dir, ".git")
	}
	git := func(args ...string) *exec.Cmd {
		// The repository's own configuration must not make git fetch anything.
		cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", repository}, args...)...)
		cmd.Env = append(os.Environ(), "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1")
		return cmd
	}
	objects, err := git("rev-list", "--objects", "--branches").Output()
	if err != nil {
		return err
	}
	var wanted strings.Builder
	for line := range bytes.Lines(objects) {
		if m := inboxMail.FindSubmatch(line); m != nil {
			wanted.WriteString(string(m[1]) + "\n")
		}
	}
	if wanted.Len() == 0 {
		return errors.New("this git repository is not a public-inbox: it holds no mail")
	}
	batch := git("cat-file", "--batch")
	batch.Stdin = strings.NewReader(wanted.String())
	pipe, err := batch.StdoutPipe()
	if err == nil {
		err = batch.Start()
	}
	if err != nil {
		return err
	}
	defer func() { _, _ = pipe.Close(), batch.Wait() }() // a failure shows as output that is cut short
	in := bufio.NewReader(pipe)
	for range strings.Count(wanted.String(), "\n") {
		var id, kind string
		var size int64
		if _, err := fmt.Fscanln(in, &id, &kind, &size); err != nil {
			return fmt.Errorf("git cat-file stopped: %w", err)
		}
		blob := io.LimitReader(in, size)
		for item, err := range Read(dir+", blob "+id[:12], blob) {
			if !yield(item, err) {
				return nil
			}
		}
		if _, err := io.Copy(io.Discard, io.MultiReader(blob, io.LimitReader(in, 1))); err != nil {
			return err
		}
	}
	return nil
}
