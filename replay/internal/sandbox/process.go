package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// A Process is a program that has been started.
type Process struct {
	cmd     *exec.Cmd
	program *os.Process // under bubblewrap, not the command's own process
	output  bytes.Buffer
	err     error
	// Ended is closed when the program has ended.
	Ended chan struct{}
}

// StartPausable is [Start] for a program that runs only when it is let. The end of its command's context kills it, paused or not.
func StartPausable(cmd *exec.Cmd) (*Process, error) {
	dieWithParent(cmd.SysProcAttr, syscall.SIGKILL) // a paused program acts on no other signal
	return Start(cmd)
}

// Start starts one of [Box.Command]'s commands.
func Start(cmd *exec.Cmd) (p *Process, err error) {
	p = &Process{cmd: cmd, Ended: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout, cmd.Stderr = &p.output, &p.output
	}
	if p.program, err = start(cmd); err != nil {
		return nil, err
	}
	go func() {
		p.err = cmd.Wait()
		close(p.Ended)
	}()
	return p, nil
}

// start returns the program's own process, since bwrap passes no signal on.
func start(cmd *exec.Cmd) (*os.Process, error) {
	if !isConfined(cmd) {
		err := cmd.Start()
		return cmd.Process, err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	cmd.Args, cmd.ExtraFiles = slices.Insert(cmd.Args, 1, "--info-fd", "3"), []*os.File{w}
	if err := errors.Join(cmd.Start(), w.Close()); err != nil {
		return nil, err
	}
	var info struct {
		PID int `json:"child-pid"`
	}
	// It is read to its end, or bwrap would die of a broken pipe.
	if text, _ := io.ReadAll(r); json.Unmarshal(text, &info) == nil && info.PID > 0 {
		return os.FindProcess(info.PID)
	}
	return cmd.Process, nil // it has failed, and its output says why
}

func isConfined(cmd *exec.Cmd) bool {
	bwrap, _ := Bubblewrap()
	return bwrap != "" && cmd.Path == bwrap
}

func programOf(cmd *exec.Cmd) string {
	if isConfined(cmd) {
		return filepath.Base(cmd.Args[slices.Index(cmd.Args, "--")+1])
	}
	return filepath.Base(cmd.Path)
}

// Signal sends the program a signal, unless it has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.program.Signal(signal) }

// Kill ends the program and its children at once, and waits for that.
func (p *Process) Kill() {
	if p.program.Signal(syscall.SIGKILL) == nil && !isConfined(p.cmd) {
		_ = p.cmd.Cancel() // they may have ended
	}
	<-p.Ended
}

// PID returns the program's process ID.
func (p *Process) PID() int { return p.program.Pid }

// Children returns the IDs of the program's children, on systems that tell.
func (p *Process) Children() []string {
	list, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", p.PID()))
	return strings.Fields(string(list))
}

var innerID = regexp.MustCompile(`(?m)^NSpid:.*\s(\d+)$`)

// Child returns the ID by which we know the child that calls itself by another in the sandbox, or 0.
func (p *Process) Child(inner int) int {
	if !isConfined(p.cmd) {
		return inner
	}
	for _, child := range p.Children() {
		status, _ := os.ReadFile("/proc/" + child + "/status") // it may have ended
		if m := innerID.FindSubmatch(status); m != nil && string(m[1]) == strconv.Itoa(inner) {
			pid, _ := strconv.Atoi(child)
			return pid
		}
	}
	return 0
}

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
		return output, fmt.Errorf("%s failed (%w): %s", programOf(cmd), err, causeIn(output))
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
