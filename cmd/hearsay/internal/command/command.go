// Package command runs a program that the user names, to have a language model answer a prompt.
//
// The prompt holds untrusted mail. So it only ever goes to standard input, no shell is involved, and the program
// starts in an empty folder, with limits on its time and its output.
package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/shell"
)

const (
	// DefaultTimeout leaves time for a local model to load and to answer.
	DefaultTimeout = 5 * time.Minute
	// LongestOutput is the most bytes that a command may print.
	LongestOutput = 1 << 20
)

// A Command is a program with its arguments. It may be run by several goroutines at once.
type Command struct {
	name, path string
	args       []string
	timeout    time.Duration
}

// New splits a command line into words, with quotes, ~ and $VARIABLES as a shell has them, and finds its program.
// Each run may take as long as timeout.
func New(line string, timeout time.Duration) (*Command, error) {
	words, err := shell.Fields(line, nil)
	if err != nil {
		return nil, fmt.Errorf("it must be one program with its arguments, since no shell runs it (%w)", err)
	}
	if len(words) == 0 {
		return nil, errors.New("it names no program")
	}
	path, err := exec.LookPath(words[0])
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", words[0], errors.Unwrap(err))
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	return &Command{filepath.Base(words[0]), path, words[1:], timeout}, nil
}

// Ask gives the program a prompt, and returns what it prints. Nothing that it starts in its process group outlives it.
func (c *Command) Ask(ctx context.Context, prompt string) (string, error) {
	dir, err := os.MkdirTemp("", "hearsay-reader-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	run, stop := context.WithTimeout(ctx, c.timeout)
	defer stop()

	out, log := &bounded{full: stop}, &tail{}
	cmd := exec.CommandContext(run, c.path, c.args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(prompt), out, log
	// In a session of its own it cannot wait at the terminal for a key, and can be killed with its children.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second // for a child that keeps the output open
	if err = cmd.Run(); cmd.Process != nil {
		_ = cmd.Cancel() // there may be nothing left to kill
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case out.over:
		return "", fmt.Errorf("%s printed more than %d MB, and was stopped", c.name, LongestOutput>>20)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return out.text.String(), nil
	case run.Err() != nil:
		return "", fmt.Errorf("%s gave no answer in %v, and was stopped", c.name, c.timeout)
	}
	return "", fmt.Errorf("%s failed: %w%s", c.name, err, log.lastLine())
}

// bounded keeps output up to the limit, and calls full beyond it.
type bounded struct {
	text bytes.Buffer
	over bool
	full func()
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.over = b.over || b.text.Len()+len(p) > LongestOutput; b.over {
		b.full()
		return len(p), nil
	}
	return b.text.Write(p)
}

// tail keeps the end of a log, where a program says why it failed.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 300
	t.text = append(t.text, p[max(0, len(p)-kept):]...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(p), nil
}

// lastLine returns it as the end of a message, or "".
func (t *tail) lastLine() string {
	text := strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
	if text == "" {
		return ""
	}
	return ": " + text[strings.LastIndexAny(text, "\r\n")+1:]
}
