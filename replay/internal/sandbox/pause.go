package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
)

// A Process is a program that runs only when it is let.
type Process struct {
	cmd    *exec.Cmd
	output bytes.Buffer
	err    error
	// Ended is closed when the program has ended.
	Ended chan struct{}
}

// Start starts one of [Box.Command]'s commands. The end of that command's context kills it, paused or not.
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, Ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	dieWithParent(cmd.SysProcAttr, syscall.SIGKILL) // a paused program acts on no other signal
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.err = cmd.Wait()
		close(p.Ended)
	}()
	return p, nil
}

// Signal sends the program a signal, unless it has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// Wait waits for the program's end, and returns what [Run] would.
func (p *Process) Wait(ctx context.Context) (string, error) {
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-p.Ended:
		return result(ctx, p.cmd, p.output.String(), p.err)
	}
}

func result(ctx context.Context, cmd *exec.Cmd, output string, err error) (string, error) {
	switch {
	case ctx.Err() != nil:
		return output, ctx.Err()
	case err != nil:
		return output, fmt.Errorf("%s failed (%w): %s", filepath.Base(cmd.Path), err, causeIn(output))
	}
	return output, nil
}

var serverError = regexp.MustCompile(`(?m)^.*\b(FATAL|PANIC|ERROR):  .*$`)

// causeIn returns the end of a program's output, after a server's error that a long statement has pushed out of it.
func causeIn(output string) string {
	tail := Tail(output, 6)
	if first := serverError.FindString(output); first != "" && !serverError.MatchString(tail) {
		return strings.TrimSpace(first) + "\n...\n" + tail
	}
	return tail
}
