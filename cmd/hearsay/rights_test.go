package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/queue"
)

// A host is a running server with something to lose, and a user of each kind. Each of them owns the database shop.
type host struct{ *team }

func newHost(t *testing.T) host {
	h := host{newTeam(t)}
	h.dir = t.TempDir()
	h.psql("postgres", "CREATE ROLE keeper", "CREATE DATABASE shop OWNER keeper",
		"ALTER SYSTEM SET fsync = off", "ALTER SYSTEM SET max_prepared_transactions = 2",
		"REVOKE CONNECT ON DATABASE postgres FROM PUBLIC", "GRANT CONNECT ON DATABASE postgres TO keeper")
	for user, rights := range map[string]string{
		"maker": "CREATEDB CREATEROLE", "databases": "CREATEDB", "roles": "CREATEROLE", "plain": "",
	} {
		h.psql("postgres", fmt.Sprintf("CREATE USER %s %s PASSWORD '%s' IN ROLE keeper", user, rights, serverPassword))
	}
	h.psql("shop", "SET ROLE keeper", "CREATE TABLE orders AS SELECT 1 AS id")
	h.server.run("pg_ctl", "-w", "stop")
	h.server.start()
	h.write("query.sql", "SELECT 1;")
	return h
}

func (h host) url(user string) string { return strings.Replace(h.server.url, "owner", user, 1) }

func (h host) write(name, text string) {
	must(h, os.WriteFile(filepath.Join(h.dir, name), []byte(text+"\n"), 0o644))
}

func (h host) client(program string, args ...string) string {
	h.Helper()
	cmd := exec.Command(filepath.Join(h.prefix, "bin", program), args...)
	cmd.Env = []string{"PGPASSWORD=" + serverPassword}
	out, err := cmd.CombinedOutput()
	if err != nil {
		h.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

func (h host) psql(database string, statements ...string) string {
	h.Helper()
	args := []string{"-XAt", "-v", "ON_ERROR_STOP=1", "-d", strings.TrimSuffix(h.server.url, "postgres") + database}
	for _, s := range statements {
		args = append(args, "-c", s)
	}
	return strings.TrimSpace(h.client("psql", args...))
}

var dumpKey = regexp.MustCompile(`(?m)^\\(un)?restrict .*`)

// state returns all of the server's databases, roles and settings.
func (h host) state() string {
	return dumpKey.ReplaceAllString(h.client("pg_dumpall", "-d", h.server.url), "") +
		h.psql("postgres", "SELECT name, setting FROM pg_file_settings", "TABLE pg_db_role_setting", "TABLE pg_prepared_xacts")
}

// keeps fails the test if some work leaves the server changed.
func (h host) keeps(what string, work func()) {
	h.Helper()
	before := h.state()
	work()
	if after := h.state(); after != before {
		h.Fatalf("%s changed the server from\n%s\nto\n%s", what, before, after)
	}
}

// try runs a command that must fail with some words or, given none, succeed.
func (h host) try(want string, args ...string) string {
	h.Helper()
	cmd := h.command(args...)
	out, _ := cmd.CombinedOutput()
	if status := cmd.ProcessState.ExitCode(); status != min(1, len(want)) || !regexp.MustCompile(want).Match(out) {
		h.Errorf("%v: exit status %d, want %q in:\n%s", args, status, want, out)
	}
	if strings.HasPrefix(want, "refused") && strings.Contains(string(out), "\nloading ") {
		h.Errorf("%v: it began before it refused:\n%s", args, out)
	}
	return string(out)
}

func (h host) bench(user, setup, want string, flags ...string) {
	h.Helper()
	h.write("setup.sql", setup)
	h.try(want, append([]string{"bench", "--baseline", h.url(user), "--candidate-set", "jit=off", "--budget", "1s", "--duration", "1s", "--setup", "setup.sql"}, flags...)...)
}

const (
	refusedEarly    = "refused: .*pass --superuser"
	refusedByServer = "(?s)ERROR: .*pass --superuser"
	dropShop        = "DROP DATABASE IF EXISTS shop;"
)

var timed = []string{"--sql", "query.sql"}

// unseen returns a setup that puts a statement together as it runs, so that only the server can stop it.
func unseen(statement string) string {
	return fmt.Sprintf("SELECT convert_from(decode('%x', 'hex'), 'UTF8') \\gexec", statement)
}

func TestNoSetupChangesARunningServer(t *testing.T) {
	h := newHost(t)
	for _, user := range []string{"owner", "maker"} {
		h.keeps(user, func() {
			for _, setup := range []string{
				dropShop, "CREATE EXTENSION dblink;\n" + dropShop, "CREATE EXTENSION pg_buffercache;",
				"ALTER SYSTEM SET work_mem = '1GB';", "ALTER ROLE keeper LOGIN;",
			} {
				h.bench(user, setup, refusedEarly, timed...)
			}
			for _, setup := range []string{
				unseen(dropShop), unseen("ALTER SYSTEM SET work_mem = '1GB'"), unseen("ALTER DATABASE shop SET jit = off"),
				"RESET ROLE; RESET SESSION AUTHORIZATION;\n" + unseen("ALTER ROLE "+user+" SET jit = off"),
				"SET ROLE keeper;", "SET SESSION AUTHORIZATION " + user + ";",
				"ALTER ROLE CURRENT_USER CREATEDB;", "GRANT keeper TO CURRENT_USER;",
			} {
				h.bench(user, setup, refusedByServer, timed...)
			}
			h.write("script.sql", "SELECT 'DROP DATA' || 'BASE shop' AS q \\gset\n:q;")
			h.bench(user, "", refusedByServer, "--", "-f", "script.sql")
			h.write("script.sql", "DO $$ BEGIN ALTER ROLE keeper LOGIN; END $$;")
			h.bench(user, "", refusedByServer, "--sql", "script.sql")

			h.write("other.sql", "\\connect shop "+user+"\nDROP TABLE orders;")
			h.bench(user, `\i `+filepath.Join(h.dir, "other.sql"), "refused: .*pass --trust", timed...)

			// What the role may do goes with it.
			h.bench(user, `\connect shop `+user+`
				DROP TABLE IF EXISTS orders;
				CREATE EXTENSION hstore;
				ALTER ROLE CURRENT_USER SET work_mem = '1MB';
				ALTER ROLE CURRENT_USER IN DATABASE shop SET jit = off;
				SELECT format('ALTER DATABASE %I IS_TEMPLATE true', current_database()) \gexec
				BEGIN; SELECT txid_current(); SELECT format('PREPARE TRANSACTION %L', current_database()) \gexec`, "", timed...)

			// --trust is no reason to take more where the role can be had.
			h.bench(user, dropShop, refusedEarly, "--trust", "--sql", "query.sql")
			h.bench(user, unseen(dropShop), refusedByServer, "--trust", "--sql", "query.sql")
		})
	}
}

func TestRunningServerWithoutAScratchRole(t *testing.T) {
	h := newHost(t)
	h.keeps("an ordinary user", func() {
		h.bench("databases", dropShop, "refused: no scratch role .*pass --trust", timed...)
		h.bench("databases", "", "refused: no scratch role .*pass --trust", timed...)
		h.bench("roles", dropShop, "refused: roles cannot make the scratch databases", timed...)
		h.bench("plain", dropShop, "refused: plain cannot make the scratch databases", timed...)
		h.bench("databases", "", "", "--", "-S")
	})
	// The role can be made, but is not let in.
	rules := "host all owner,databases 127.0.0.1/32 md5\n"
	must(t, os.WriteFile(h.server.dir+"/data/pg_hba.conf", []byte(rules), 0o600))
	h.server.run("pg_ctl", "-w", "stop")
	h.server.start()
	h.keeps("a superuser", func() {
		h.bench("owner", unseen(dropShop), refusedEarly, timed...)
		h.bench("owner", unseen(dropShop), refusedEarly, "--trust", "--sql", "query.sql")
	})

	h.bench("databases", dropShop, "", "--trust", "--sql", "query.sql")
	h.bench("owner", "ALTER SYSTEM SET work_mem = '5MB';", "", "--superuser", "--sql", "query.sql")
	if got := h.psql("postgres", "SELECT datname FROM pg_database WHERE datname ~ 'shop|hearsay' UNION SELECT setting FROM pg_file_settings WHERE name = 'work_mem'"); got != "5MB" {
		t.Errorf("with consent, want shop dropped and work_mem set; got %q", got)
	}
}

func TestReplayAndWorkerOnARunningServer(t *testing.T) {
	h := newHost(t)
	h.write("mail.txt", "CREATE EXTENSION dblink;\nCREATE TABLE t AS SELECT 1 AS id;\n\nSELECT count(*) FROM t;\n\nwork_mem = 4MB:  100 ms\nwork_mem = 64MB: 50 ms")
	h.write("plan.toml", h.run("plan", "mail.txt", "--baseline", h.server.url))
	quick := []string{"--baseline", h.server.url, "--yes", "--duration", "1s", "--budget", "1s"}
	h.keeps("a replay", func() {
		h.try(refusedEarly, append([]string{"replay", "mail.txt"}, quick...)...)
		h.try(refusedEarly, append([]string{"replay", "plan.toml", "--trust"}, quick...)...)
		h.try("refused: the plan file names the server", "replay", "plan.toml", "--yes", "--superuser")
		h.try("", append([]string{"replay", "mail.txt", "--superuser"}, quick...)...)
		id := ask(t, h.db, "SELECT replay_id FROM replays")
		h.try(refusedEarly, append([]string{"replay", "--trust", "--resume", id}, quick[:3]...)...)
		h.try("", append([]string{"replay", "--superuser", "--budget", "1s", "--resume", id}, quick[:3]...)...)
	})

	// A job names a server only if someone has written that into the queue.
	h.run("bench", "--queue", h.server.url, "--baseline", h.prefix, "--candidate-set", "jit=off", "--min-cores", "1", "--", "-S")
	h.psql("postgres", fmt.Sprintf("UPDATE hearsay_queue.jobs SET request = replace(request, '%s', '%s')", h.prefix, h.server.url))
	if log := h.try("", "worker", "--drain", "--trust"); !strings.Contains(log, "not a server's URL") {
		t.Errorf("the worker did not refuse the server:\n%s", log)
	}
}

func TestClosedPipeLeavesNoCluster(t *testing.T) {
	m := newTeam(t)
	m.add("5m")
	for _, args := range [][]string{
		{"replay", examples + "/prepared.eml", "--baseline", m.prefix, "--yes"},
		{"bench", "--baseline", m.prefix, "--candidate", m.server.url, "--", "-S"},
		{"worker"},
	} {
		cmd := m.command(args...)
		pipe, err := cmd.StdoutPipe()
		must(t, err)
		cmd.Stderr = cmd.Stdout
		must(t, cmd.Start())
		for lines := bufio.NewScanner(pipe); !strings.Contains(lines.Text(), "starting the"); {
			if !lines.Scan() {
				t.Fatalf("%s started no server", args[0])
			}
		}
		must(t, pipe.Close())
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
			t.Errorf("%s: %v, want exit status 1", args[0], err)
		}
		checkNothingLeft(t, m.scratch)
	}
	if left := (host{m}).psql("postgres", "SELECT rolname FROM pg_roles WHERE rolname ~ '^hearsay'"); left != "" {
		t.Errorf("%s is left on the running server", left)
	}
	if job := m.jobs()[0]; job.State != queue.Waiting {
		t.Errorf("the worker's job is %s, not handed back", job.State)
	}
}
