package build

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// inherited is the variables that tell a build where the user's tools and libraries are.
var inherited = []string{"PATH", "PKG_CONFIG_PATH", "CPATH", "LIBRARY_PATH", "SDKROOT"}

// A toolchain is the variables of a build, the later overriding the earlier.
type toolchain []string

func (r Recipe) toolchain() (t toolchain) {
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			t = append(t, name+"="+value)
		}
	}
	return append(t, r.Env...)
}

func (t toolchain) get(name string) (value string) {
	for _, variable := range t {
		if v, is := strings.CutPrefix(variable, name+"="); is {
			value = v
		}
	}
	return value
}

// find returns where some programs are, of those that are anywhere.
func (t toolchain) find(programs ...string) (paths []string) {
	for _, program := range programs {
		for _, dir := range append([]string{""}, filepath.SplitList(t.get("PATH"))...) {
			path := filepath.Join(dir, program)
			if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && !info.IsDir() {
				paths = append(paths, path)
				break
			}
		}
	}
	return paths
}

var (
	compilers  = []string{"cc", "gcc", "c++", "clang", "as", "ld", "make", "perl", "pkg-config", "meson", "ninja"}
	generators = []string{"bison", "flex", "m4"}
	// ofGenerators is the variables that bear on no object but the parsers' and scanners'. PATH counts by what is found on it.
	ofGenerators = regexp.MustCompile(`^(PATH|FLEX|BISON|YACC|M4)(FLAGS)?=`)
)

// family names the builds that compile the same file into the same object. An upgrade of the compiler or of the system's headers makes a new one.
func (r Recipe) family(workshop string) string {
	t := r.toolchain()
	options := slices.DeleteFunc(slices.Concat(t, r.Configure), ofGenerators.MatchString)
	named := strings.Fields(options.get("CC"))
	return stamp(append(options, r.Command, workshop), append(t.find(append(named, compilers...)...), "/usr/include"))
}

// grammars is the same for what bison and flex make.
func (r Recipe) grammars() string {
	t := r.toolchain()
	options := slices.DeleteFunc(slices.Concat(r.Env, r.Configure), func(v string) bool { return !ofGenerators.MatchString(v) })
	return stamp(options, t.find(generators...))
}

func stamp(options, files []string) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", options)
	for _, name := range files {
		if info, err := os.Stat(name); err == nil {
			fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

var absolute = regexp.MustCompile(`(?:^|[\s=:,'"]|-[ILB])(/[^\s=:,'";]+)`)

// needs returns the files that a recipe leads to: the tools on its PATH, and the paths in its options.
func (r Recipe) needs() []string {
	t := r.toolchain()
	options := slices.DeleteFunc(slices.Concat(t, r.Configure, []string{r.Command}), func(v string) bool { return strings.HasPrefix(v, "PATH=") })
	paths := t.find(slices.Concat(compilers, generators, []string{"patch", "tar", "git"}, strings.Fields(options.get("CC")))...)
	for _, m := range absolute.FindAllStringSubmatch(strings.Join(options, " "), -1) {
		paths = append(paths, m[1])
	}
	return paths
}

// shown returns what the sandbox shows a build of the user's files. What only a mail or a plan file names stays hidden.
func (b Builder) shown() []string {
	paths := filepath.SplitList(toolchain(b.Typed.Env).get("PATH"))
	for _, path := range b.Typed.needs() {
		paths = append(paths, sandbox.Installed(path)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// refuseHidden keeps a build from quietly taking the system's compiler or headers for those that its recipe names.
func (b Builder) refuseHidden(r Recipe) error {
	own, reach := b.Typed.needs(), sandbox.Reach{Read: b.shown()}
	for _, path := range r.needs() {
		if !slices.Contains(own, path) && b.Box.Hides(reach, path) {
			return fmt.Errorf("the plan builds with %s, and %s", path, sandbox.Hint)
		}
	}
	return nil
}
