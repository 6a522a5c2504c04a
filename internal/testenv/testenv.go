// Package testenv finds the programs and the corpus that tests use.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Missing skips a test for want of a program. With CI=true it fails the test instead.
func Missing(t testing.TB, program, how string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing: %s", program, how)
	}
	t.Skipf("%s is missing: %s", program, how)
}

// Program returns the path of a program that Debian has under the same name.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name, "apt-get install "+name)
	}
	return path
}

// Postgres returns the prefix of an installed server.
func Postgres(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts PostgreSQL")
	}
	if prefix := os.Getenv("HEARSAY_TEST_PREFIX"); prefix != "" {
		return prefix
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is well formed
	if path, err := exec.LookPath("initdb"); err == nil && found == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			found = []string{path}
		}
	}
	if found == nil {
		Missing(t, "PostgreSQL", "apt-get install postgresql, or set HEARSAY_TEST_PREFIX to the folder above bin/")
	}
	return filepath.Dir(filepath.Dir(found[len(found)-1]))
}

// Root returns the checkout's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Corpus returns a path in the corpus of real mail, which is not part of the project. It skips the test if that is absent.
func Corpus(t testing.TB, path string) string {
	t.Helper()
	path = filepath.Join(Root(), "..", "shared", "corpus", path)
	if _, err := os.Stat(path); err != nil {
		t.Skip("the corpus of real mail is not beside the checkout")
	}
	return path
}

// ServerHeaders makes sure that modules can be compiled for the server at a prefix.
func ServerHeaders(t testing.TB, prefix string) {
	t.Helper()
	dir, _ := exec.Command(filepath.Join(prefix, "bin", "pg_config"), "--includedir-server").Output() // then the header is not found
	if _, err := os.Stat(filepath.Join(strings.TrimSpace(string(dir)), "postgres.h")); err != nil {
		Missing(t, "postgres.h", "apt-get install postgresql-server-dev-all")
	}
}
