package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hearsay/hearsay/internal/testenv"
)

var power = flag.Bool("power", false, "run the checks of statistical power, which need an idle machine")

func TestReplay(t *testing.T) {
	t.Parallel()
	replayScripts(t, "testdata/replay", (*testing.T).Parallel)
}

// TestPower runs the scripts that measure speed, one at a time.
func TestPower(t *testing.T) {
	if !*power {
		t.Skip("run it with: make power")
	}
	replayScripts(t, "testdata/power", func(*testing.T) {})
}

func replayScripts(t *testing.T, dir string, begin func(*testing.T)) {
	scripts, err := filepath.Glob(dir + "/*.txtar")
	if err != nil || len(scripts) == 0 {
		t.Fatal("no scripts", err)
	}
	installed := testenv.Postgres(t)
	sharing := sharingClusters(t, installed)
	for _, script := range scripts {
		text, err := os.ReadFile(script)
		must(t, err)
		uses := func(word string) bool { return bytes.Contains(text, []byte(word)) }
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) {
			begin(t)
			prefix := sharing
			if uses("hearsay worker") { // it serves only the installs that it finds
				prefix = installed
			}
			scratch := openTempDir(t)
			env := []string{"PG=" + prefix, "TMPDIR=" + scratch, "HEARSAY_CACHE=" + openTempDir(t)}
			if uses("$SOURCE") {
				env = append(env, "SOURCE="+newCheckout(t, prefix), "HEARSAY_SANDBOX_SHOW="+prefix+":"+installed)
			}
			if uses("$LISTENER") {
				testenv.Program(t, "bwrap")
				listener, err := net.Listen("tcp", "127.0.0.1:0")
				must(t, err)
				t.Cleanup(func() { must(t, listener.Close()) })
				env = append(env, fmt.Sprint("LISTENER=", listener.Addr().(*net.TCPAddr).Port))
			}
			if uses("$SERVER") {
				env = append(env, "SERVER="+startServer(t, installed).url, "SECRET="+serverPassword)
			}
			if uses("$TLS_SERVER") {
				certs := t.TempDir()
				env = append(env, "TLS_SERVER="+startTLSServer(t, installed, certs).url, "CERTS="+certs)
			}
			if uses("$CORPUS") {
				env = append(env, "CORPUS="+testenv.Corpus(t, ""))
			}
			if uses("sysbench") {
				testenv.Program(t, "sysbench")
			}
			t.Cleanup(func() { checkNothingLeft(t, scratch) })
			runScripts(t, testscript.Params{Files: []string{script}}, env...)
		})
	}
}

// initdbOnce copies a cluster that the real initdb has made, if it is asked for the same options.
const initdbOnce = `#!/bin/sh
initdb='%s' made='%s' options='%s'
[ "$*" = "-D $2 $options" ] || exec "$initdb" "$@"
exec cp -Rp "$made/." "$2"
`

// sharingClusters returns a prefix with the programs of an install, but for a quicker initdb, which is half of a short replay's work.
func sharingClusters(t *testing.T, installed string) string {
	prefix := openTempDir(t)
	must(t, os.Mkdir(prefix+"/bin", 0o755))
	for _, program := range []string{"postgres", "pgbench", "psql", "pg_config", "pg_dump"} {
		must(t, os.Symlink(filepath.Join(installed, "bin", program), filepath.Join(prefix, "bin", program)))
	}
	const usual = "-U postgres -A trust -E UTF8 --locale=C -N"
	(&testServer{t: t, prefix: installed, dir: prefix}).run("initdb", strings.Fields(usual)...)
	must(t, os.WriteFile(prefix+"/bin/initdb", fmt.Appendf(nil, initdbOnce, installed+"/bin/initdb", prefix+"/data", usual), 0o755))
	return prefix
}

// scratchRoot is in memory where there is room and programs may run from it, so that no cluster waits for a disk.
func scratchRoot() string {
	const memory, room, noExec = "/dev/shm", 8 << 30, 8
	var fs syscall.Statfs_t
	if syscall.Statfs(memory, &fs) == nil && fs.Flags&noExec == 0 && fs.Bavail*uint64(fs.Bsize) > room {
		return memory
	}
	return "/tmp"
}

// openTempDir returns a folder that the user nobody can write in, for when the tests run as root.
func openTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp(scratchRoot(), "hs") //nolint:usetesting // a socket's path must be short
	if err == nil {
		err = os.Chmod(dir, 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func checkNothingLeft(t *testing.T, dir string) {
	if left, _ := filepath.Glob(filepath.Join(dir, "hearsay-*")); left != nil {
		t.Errorf("folders are left: %v", left)
	}
	if pids := processesIn(dir); pids != nil {
		t.Errorf("processes are left: %v", pids)
	}
}

// processesIn returns the processes that work in a folder, on systems that tell.
func processesIn(dir string) (pids []int) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if cwd, _ := os.Readlink(link); strings.HasPrefix(cwd, dir+"/") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// newCheckout makes a git repository that builds as PostgreSQL does, with a commit on the first of each of four months.
func newCheckout(t *testing.T, prefix string) string {
	for _, program := range []string{"git", "make", "patch"} {
		testenv.Program(t, program)
	}
	testenv.ServerHeaders(t, prefix)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/checkout")); err != nil {
		t.Fatal(err)
	}
	for i, change := range [][2]string{
		{"SERVER", prefix},
		{"NOTES", "first\n"},
		{"NOTES", "second\n"},
		{"src/brake.h", "/* No older patch applies here. */\n#define WAIT_MICROSECONDS 3000\n"},
	} {
		if err := os.WriteFile(filepath.Join(dir, change[0]), []byte(change[1]), 0o644); err != nil {
			t.Fatal(err)
		}
		month := strconv.Itoa(i + 1)
		for _, args := range [][]string{{"init", "-q", "-b", "master"}, {"add", "."}, {"commit", "-q", "-m", "month " + month}, {"tag", "month" + month}} {
			git := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Example", "-c", "user.email=git@example.org"}, args...)...)
			date := "2024-0" + month + "-01T12:00:00Z"
			git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
			if out, err := git.CombinedOutput(); err != nil {
				t.Fatalf("git %s: %v\n%s", args[0], err, out)
			}
		}
	}
	return dir
}

const serverPassword = "open-sesame"

// A testServer is a PostgreSQL server on the loopback that asks for passwords.
type testServer struct {
	t                *testing.T
	prefix, dir, url string
	port             int
}

func startServer(t *testing.T, prefix string) *testServer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := listener.Addr().(*net.TCPAddr).Port
	s := &testServer{t, prefix, openTempDir(t), fmt.Sprintf("postgres://owner:%s@127.0.0.1:%d/postgres", serverPassword, port), port}
	if err := os.WriteFile(s.dir+"/password", []byte(serverPassword), 0o644); err != nil || listener.Close() != nil {
		t.Fatal(err)
	}
	s.run("initdb", "-N", "-U", "owner", "-A", "md5", "--pwfile", "password")
	s.start()
	t.Cleanup(func() { s.run("pg_ctl", "-w", "-m", "immediate", "stop") })
	return s
}

func (s *testServer) start() {
	s.run("pg_ctl", "-w", "-l", "log", "-o", fmt.Sprintf("-p %d -h 127.0.0.1 -k %s", s.port, s.dir), "start")
}

func (s *testServer) run(program string, args ...string) {
	cmd := exec.Command(filepath.Join(s.prefix, "bin", program), append([]string{"-D", "data"}, args...)...)
	cmd.Dir, cmd.Env = s.dir, []string{"LC_ALL=C"}
	if nobody, err := user.Lookup("nobody"); err == nil && os.Geteuid() == 0 {
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", program, err, out)
	}
}

// startTLSServer starts a server that lets in only clients with a certificate, and writes what they need to a folder.
func startTLSServer(t *testing.T, prefix, certs string) *testServer {
	openssl := testenv.Program(t, "openssl")
	const key = "req -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes "
	const signed = key + "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE "
	write := func(path, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(certs+"/index", "")
	write(certs+"/ca.conf", "[ca]\ndefault_ca=d\n[d]\ndatabase=index\ndefault_md=sha256\ndefault_crl_days=2\n"+
		"certificate=ca.crt\nprivate_key=ca.key\ncrlnumber=number\n")
	write(certs+"/number", "01\n")
	for _, args := range []string{
		key + "-subj /CN=authority -keyout ca.key -out ca.crt",
		key + "-subj /CN=stranger -keyout stranger.key -out stranger.crt",
		signed + "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt",
		signed + "-subj /CN=client -keyout client.key -out client.crt",
		"ec -aes128 -passout pass:key-phrase -in client.key -out locked.key",
		"ca -config ca.conf -gencrl -out empty.crl",
		"ca -config ca.conf -revoke server.crt",
		"ca -config ca.conf -gencrl -out revoked.crl",
	} {
		cmd := exec.Command(openssl, strings.Fields(args)...)
		cmd.Dir = certs
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("openssl %s: %v\n%s", args, err, out)
		}
	}
	s := startServer(t, prefix)
	s.run("pg_ctl", "-w", "stop")
	data := s.dir + "/data/"
	owner, err := os.Stat(data)
	for _, name := range []string{"ca.crt", "server.crt", "server.key"} {
		content, readErr := os.ReadFile(filepath.Join(certs, name))
		if err = errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		write(data+name, string(content))
		if err := os.Chown(data+name, int(owner.Sys().(*syscall.Stat_t).Uid), -1); err != nil {
			t.Fatal(err)
		}
	}
	write(data+"postgresql.auto.conf", "ssl = on\nssl_ca_file = 'ca.crt'\n")
	write(data+"pg_hba.conf", "hostssl all all 127.0.0.1/32 md5 clientcert=verify-ca\n")
	s.start()
	return s
}

// signalAt runs a command and signals it when its standard error matches: signal-at KILL 'round 2' hearsay replay ...
func signalAt(ts *testscript.TestScript, _ bool, args []string) {
	log, err := os.Create(ts.MkAbs("signalled.log"))
	ts.Check(err)
	defer log.Close()
	cmd := exec.Command(args[2], args[3:]...)
	cmd.Dir, cmd.Stderr = ts.MkAbs("."), log
	for _, name := range []string{"PATH", "TMPDIR", "HEARSAY_CACHE", "HEARSAY_SANDBOX_SHOW"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	ts.Check(cmd.Start())
	for deadline := time.Now().Add(3 * time.Minute); !regexp.MustCompile(args[1]).MatchString(ts.ReadFile(log.Name())); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			_ = cmd.Process.Kill()
			ts.Fatalf("it never said %q:\n%s", args[1], ts.ReadFile(log.Name()))
		}
	}
	ts.Check(cmd.Process.Signal(map[string]syscall.Signal{"INT": syscall.SIGINT, "KILL": syscall.SIGKILL}[args[0]]))
	_ = cmd.Wait() // it was signalled
	fmt.Fprintf(ts.Stderr(), "%sexit status %d\n", ts.ReadFile(log.Name()), cmd.ProcessState.ExitCode())
}
