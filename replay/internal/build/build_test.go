package build

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/source"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A bench is a repository with the small program of testdata, and a builder for it. The program is no server, so no build
// is accepted, and only one from scratch is kept. Its log has what was compiled, and what the program printed.
type bench struct {
	*testing.T
	Builder
	dir string
}

func newBench(t *testing.T) *bench {
	for _, program := range []string{"git", "make", "patch", "cc"} {
		testenv.Program(t, program)
	}
	t.Parallel()
	b := &bench{T: t, dir: t.TempDir()}
	files, err := txtar.ParseFile("testdata/program.txtar")
	must(t, err)
	must(t, errors.Join(txtar.Write(files, b.dir), os.Chmod(b.dir+"/configure", 0o755)))
	b.git("init", "-q", "-b", "master")
	b.Box, err = sandbox.New()
	must(t, err)
	t.Cleanup(func() { must(t, b.Box.Close()) })
	b.Checkout, err = source.Open(t.Context(), b.dir)
	must(t, err)
	b.Cache, b.Step = Cache(filepath.Join(b.Box.Dir, "cache")), t.Logf
	must(t, os.MkdirAll(b.Cache.path("logs", ""), 0o755))
	return b
}

func (b *bench) git(args ...string) string {
	out, err := exec.Command("git", append([]string{"-C", b.dir, "-c", "user.name=Example", "-c", "user.email=git@example.org", "-c", "commit.gpgsign=false"}, args...)...).CombinedOutput()
	if err != nil {
		b.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit commits what a shell command changes.
func (b *bench) commit(change string) string {
	sh := exec.Command("sh", "-ec", change)
	sh.Dir = b.dir
	must(b.T, sh.Run())
	b.git("add", "-A")
	b.git("commit", "-q", "--allow-empty", "-m", "a change")
	return b.git("rev-parse", "HEAD")
}

var (
	compiling = regexp.MustCompile(`(?m)^compiling (\w+)`)
	printing  = regexp.MustCompile(`(?m)^it prints (.*)`)
)

func (b *bench) expect(r Recipe, prints, compiles string) error {
	b.Helper()
	failure := (&job{Builder: b.Builder, Recipe: r}).do(b.Context())
	log, err := os.ReadFile(b.Cache.path("logs", r.key()+".log"))
	must(b.T, err)
	all := func(re *regexp.Regexp) string {
		var found []string
		for _, m := range re.FindAllStringSubmatch(string(log), -1) {
			found = append(found, m[1])
		}
		return strings.Join(slices.Sorted(slices.Values(found)), " ")
	}
	if all(printing) != prints || all(compiling) != compiles {
		b.Errorf("it compiles %q and prints %q; want %q and %q\n%s", all(compiling), all(printing), compiles, prints, log)
	}
	return failure
}

const everything = "main other part"

func TestOnlyWhatChangedIsCompiledAndNothingIsStale(t *testing.T) {
	for name, c := range map[string]struct{ change, prints, compiles string }{
		"a note":               {"mkdir doc; echo x > doc/make.pl", "1 2 3 4", ""},
		"a file":               {"echo 'int other = 7;' > app/other.c", "1 7 3 4", "other"},
		"a header":             {"echo '#define SHARED 7' > include/shared.h", "7 2 3 4", "main"},
		"a server's header":    {"echo '#define TIMES 2' > include/server.h", "1 2 6 4", ""},
		"a library's file":     {"sed -i.old s/3/7/ lib/part.c; rm lib/*.old", "1 2 7 4", "part"},
		"a folder's flags":     {"echo 'CFLAGS += -DFLAG=7' >> lib/Makefile", "1 2 3 7", "part"},
		"configure's flags":    {"sed -i.old 's/-O0/-DFLAG=7/' configure; rm *.old", "1 2 3 7", everything},
		"a header that hides":  {"echo '#define SHARED 7' > app/shared.h", "7 2 3 4", everything},
		"a file that is moved": {"mv app/other.c app/moved.c", "1 2 3 4", "main moved"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			_ = b.expect(Recipe{Commit: b.commit("")}, "1 2 3 4", everything)
			_ = b.expect(Recipe{Commit: b.commit(c.change)}, c.prints, c.compiles)
		})
	}
}

func TestOtherOptionsStartAnew(t *testing.T) {
	b := newBench(t)
	commit := b.commit("")
	_ = b.expect(Recipe{Commit: commit}, "1 2 3 4", everything)
	_ = b.expect(Recipe{Commit: commit, Env: []string{"COPT=-DFLAG=7"}}, "1 2 3 7", everything)
}

func TestAStrangersTreeIsNoStartForOthers(t *testing.T) {
	b := newBench(t)
	official := b.commit("")
	b.git("checkout", "-q", "-b", "fetched")
	_ = b.expect(Recipe{Commit: b.commit("echo x > NOTES")}, "1 2 3 4", everything)
	_ = b.expect(Recipe{Commit: b.commit("echo y > NOTES")}, "1 2 3 4", "")
	patch := source.Patch{Name: "notes", Text: "--- /dev/null\n+++ b/NOTES\n@@ -0,0 +1 @@\n+z\n"}
	_ = b.expect(Recipe{Commit: official, Shared: []source.Patch{patch}}, "1 2 3 4", everything)
	_ = b.expect(Recipe{Commit: official}, "1 2 3 4", everything)
}

func TestARetryKeepsWhatCompiled(t *testing.T) {
	b := newBench(t)
	commit := b.commit("echo 'all: scan\nscan: program ; $(FLEX)' >> app/Makefile")
	err := b.expect(Recipe{Commit: commit, Env: []string{"FLEX=false"}}, "", everything)
	if !errors.Is(err, ErrFailed) || !strings.Contains(err.Error(), "configure: WARNING: \n*** This flex is too new") {
		t.Errorf("the error is: %v", err)
	}
	_ = b.expect(Recipe{Commit: commit, Env: []string{"FLEX=true"}}, "1 2 3 4", "")
}

func TestACompilerThatIsHiddenIsNotReplacedQuietly(t *testing.T) {
	testenv.Program(t, "bwrap")
	b := newBench(t)
	tools := filepath.Join(b.Box.Dir, "tools")
	must(t, errors.Join(os.Mkdir(tools, 0o755), os.WriteFile(tools+"/cc", []byte("#!/bin/sh\nexec gcc -DFLAG=7 \"$@\"\n"), 0o755)))
	r := Recipe{Commit: b.commit(""), Env: []string{"PATH=" + tools + ":" + os.Getenv("PATH")}}
	if _, err := b.Get(t.Context(), r); err == nil || !strings.HasPrefix(err.Error(), "the plan builds with "+tools+"/cc") {
		t.Errorf("from a plan file: %v", err)
	}
	b.Typed.Env = r.Env
	must(t, b.refuseHidden(r))
	_ = b.expect(r, "1 2 3 7", everything)
}
