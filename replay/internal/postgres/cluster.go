package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// A Cluster is a throw-away server. It listens on a Unix socket in its own folder and nowhere else.
type Cluster struct {
	Address
	install  *Install
	box      *sandbox.Box
	settings map[string]string
	log      *os.File

	server *sandbox.Process
}

// NewCluster runs initdb, with those of some options that this initdb has. The server tells afterwards which have taken effect.
func NewCluster(ctx context.Context, box *sandbox.Box, install *Install, name string, options []string) (*Cluster, error) {
	dir := filepath.Join(box.Dir, name)
	address, err := socketAddress(box, dir)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(os.Mkdir(dir, 0o700), box.Own(dir)); err != nil {
		return nil, err
	}
	c := &Cluster{Address: address, install: install, box: box}
	// Trust is safe here: only the box's user and root can reach the socket.
	args := []string{"-D", dir, "-U", c.User, "-A", "trust", "-E", "UTF8", "--locale=C"}
	help, _ := sandbox.Run(ctx, c.command(ctx, "initdb", "--help")) // one that fails here fails below
	for _, option := range append([]string{"-N"}, options...) {
		if name, _, _ := strings.Cut(option, "="); strings.Contains(help, " "+name) {
			args = append(args, option)
		}
	}
	if _, err = sandbox.Run(ctx, c.command(ctx, "initdb", args...)); err == nil {
		c.log, err = os.CreateTemp(box.Dir, name+"-*.log")
	} else if m := noLocale.FindStringSubmatch(err.Error()); m != nil {
		err = fmt.Errorf("this machine has no locale %s; install it, or take one that 'locale -a' lists with --locale", m[1])
	}
	if err != nil {
		return nil, errors.Join(err, sandbox.Remove(dir))
	}
	return c, nil
}

// command prepares a program that may write to the cluster's folder, and does not see the other side's.
func (c *Cluster) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	return c.install.Command(ctx, c.box, sandbox.Reach{Write: []string{c.Host}}, program, args...)
}

var noLocale = regexp.MustCompile(`invalid locale name (".*")`)

// Start starts the server and waits until it answers.
func (c *Cluster) Start(ctx context.Context) (err error) {
	args := []string{"-D", c.Host}
	// A module's settings come after the server's own, one of which an old server needs to take them.
	names := slices.Sorted(maps.Keys(c.settings))
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
	for _, name := range names {
		args = append(args, "-c", name+"="+c.settings[name])
	}
	// These come last, so that no setting overrides them.
	args = append(args, "-k", c.Host, "-p", "5432", "-c", "listen_addresses=")
	cmd := c.command(context.WithoutCancel(ctx), "postgres", args...)
	cmd.Stdout, cmd.Stderr = c.log, c.log
	if c.server, err = sandbox.Start(cmd); err != nil {
		return err
	}
	for deadline := time.Now().Add(2 * time.Minute); ; {
		err := c.Exec(ctx, "SELECT 1")
		select {
		case <-c.server.Ended:
			return fmt.Errorf("the server did not start; its log ends:\n%s", c.LogTail())
		case <-ctx.Done():
			return ctx.Err()
		default:
		}
		if err == nil || time.Now().After(deadline) {
			return err
		}
		if crash := c.crashInLog(); crash != nil {
			return crash
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Smoke makes sure that an install's server starts and can write and read a table. It returns what the server says of itself.
func Smoke(ctx context.Context, box *sandbox.Box, install *Install) (t Traits, err error) {
	c, err := NewCluster(ctx, box, install, "smoke", nil)
	if err != nil {
		return t, err
	}
	if err = c.Start(ctx); err == nil {
		if err = c.Exec(ctx, "CREATE TABLE smoke AS SELECT oid AS id FROM pg_class", "CREATE INDEX smoke_id ON smoke (id)", "SELECT count(*) FROM smoke"); err != nil {
			err = cmp.Or(c.Crashed(), err)
		} else {
			t, err = c.Traits(ctx)
		}
	}
	return t, errors.Join(err, c.Close())
}

// Restart stops the server cleanly and starts it again.
func (c *Cluster) Restart(ctx context.Context) error {
	if crash := c.crashInLog(); crash != nil {
		return crash
	}
	c.stop(ctx, syscall.SIGINT, time.Minute)
	return c.Start(ctx)
}

// Configure restarts the server with some settings.
func (c *Cluster) Configure(ctx context.Context, settings map[string]string) error {
	if c.settings = settings; len(settings) == 0 {
		return nil
	}
	return c.Restart(ctx)
}

// Close stops the server at once, and throws its data away.
func (c *Cluster) Close() error {
	c.stop(context.Background(), syscall.SIGQUIT, 10*time.Second)
	return errors.Join(c.log.Close(), sandbox.Remove(c.Host))
}

func (c *Cluster) stop(ctx context.Context, signal syscall.Signal, patience time.Duration) {
	if c.server == nil {
		return
	}
	if signal == syscall.SIGQUIT && c.box.Confined() {
		patience = 0 // its children and its shared memory go with the sandbox
	}
	c.server.Signal(signal)
	select {
	case <-c.server.Ended:
	case <-ctx.Done():
		c.stop(context.WithoutCancel(ctx), syscall.SIGQUIT, 10*time.Second)
		return
	case <-time.After(patience):
		c.server.Kill()
	}
}

// LogTail returns the end of the server's log.
func (c *Cluster) LogTail() string {
	log, err := os.ReadFile(c.log.Name())
	if err != nil {
		return err.Error()
	}
	return sandbox.Tail(string(log), 8)
}

// Crashed returns an error that says so if the server, or one of its processes, has died.
func (c *Cluster) Crashed() error {
	if c.server == nil {
		return nil
	}
	// A client can see the crash a moment before the log has it.
	select {
	case <-c.server.Ended:
		return fmt.Errorf("the server died; its log ends:\n%s", c.LogTail())
	case <-time.After(300 * time.Millisecond):
	}
	return c.crashInLog()
}

func (c *Cluster) crashInLog() error {
	log, _ := os.ReadFile(c.log.Name()) // without a log there is nothing to add
	for line := range strings.Lines(string(log)) {
		if strings.Contains(line, "was terminated by signal") || strings.Contains(line, "PANIC:") {
			return errors.New("the server crashed: " + strings.TrimSpace(line))
		}
	}
	return nil
}
