package replay

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay/internal/build"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// Building is what it takes to build both sides where configure and make alone fail, as on an old tree.
type Building struct {
	Command string            `toml:"command" json:"command,omitempty" comment:"a shell command in place of configure and make; it installs to $PREFIX"`
	Env     map[string]string `toml:"env" json:"env,omitempty" comment:"such as CC, CFLAGS and PATH"`
	Patches []File            `toml:"patch,omitempty" json:"patches,omitempty"`
}

// Sandbox returns the path of bubblewrap, which builds, servers and tools then run under, or why they cannot.
func Sandbox() (string, error) { return sandbox.Bubblewrap() }

// ReadPatch reads a patch from a file.
func ReadPatch(path string) (File, error) {
	text, err := os.ReadFile(path)
	if err == nil && !source.IsPatch(string(text)) {
		err = fmt.Errorf("%s is not a patch", path)
	}
	return File{Name: filepath.Base(path), Text: string(text)}, err
}

// SetBuilding adds what the user has typed to the plan's Building. Unlike what a plan file says there, it needs no trust.
func (p *Plan) SetBuilding(b Building) error {
	if b.Command != "" {
		p.Building.Command = b.Command
	}
	if p.Building.Env == nil {
		p.Building.Env = map[string]string{}
	}
	maps.Copy(p.Building.Env, b.Env)
	p.Building.Patches = appendNew(p.Building.Patches, b.Patches...)
	p.ownBuilding = b
	return p.Building.validate()
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, v := range more {
		if !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (b Building) validate() error {
	for _, name := range sortedKeys(b.Env) {
		if !variableName.MatchString(name) {
			return fmt.Errorf("%q is not the name of an environment variable", name)
		}
	}
	return nil
}

// risks lists the parts that are not among the user's own.
func (b Building) risks(own Building) (risks []string) {
	if b.Command != own.Command {
		risks = append(risks, "the build runs the command "+b.Command)
	}
	for _, name := range sortedKeys(b.Env) {
		if value, typed := own.Env[name]; !typed || value != b.Env[name] {
			risks = append(risks, fmt.Sprintf("the build's variable %s=%s can name a program", name, b.Env[name]))
		}
	}
	for _, f := range b.Patches {
		if !slices.Contains(own.Patches, f) {
			risks = append(risks, fmt.Sprintf("building the patch %s runs its code", f.Name))
		}
	}
	return risks
}

func patchesOf(files []File) (out []source.Patch) {
	for _, f := range files {
		out = append(out, source.Patch{Name: f.Name, Text: f.Text})
	}
	return out
}

// recipe returns all that the build of a side depends on, once the side has been located.
func (p *Plan) recipe(side *Side) build.Recipe {
	r := build.Recipe{
		Commit: side.Build, Patches: patchesOf(side.Patches), Configure: p.Configure,
		Shared: patchesOf(p.Building.Patches), Command: p.Building.Command, Env: p.Building.variables(),
	}
	r.Contrib = slices.ContainsFunc(p.scripts(), func(s parsed) bool { return slices.ContainsFunc(s.statements(), script.Statement.UsesModule) })
	for _, s := range p.sides() {
		r.Contrib = r.Contrib || slices.ContainsFunc(sortedKeys(p.settingsOf(s)), func(name string) bool { return strings.HasSuffix(name, "_libraries") })
	}
	return r
}

// typed returns what the user has given for building, as opposed to a mail or a plan file.
func (p *Plan) typed() build.Recipe {
	own, configure := p.ownBuilding, p.ownConfigure
	if p.Own { // also when it has been stored
		own, configure = p.Building, p.Configure
	}
	return build.Recipe{Configure: configure, Env: own.variables(), Command: own.Command}
}

func (b Building) variables() (all []string) {
	for _, name := range sortedKeys(b.Env) {
		all = append(all, name+"="+b.Env[name])
	}
	return all
}

// noteBuilding records what the plan says of building and this replay does otherwise than the mail.
func (p *Plan) noteBuilding() {
	for i, side := range p.sides() {
		if len(p.Configure) > 0 && side.Build != "" && !isRevision(side.Build) {
			p.deviate("the %s is not built here, so configure's %s may not hold for it", sideNames[i], strings.Join(p.Configure, " "))
		}
	}
	if !slices.ContainsFunc(p.sides(), func(s *Side) bool { return s.Build == "" || isRevision(s.Build) }) {
		return
	}
	for _, f := range p.Building.Patches {
		p.deviate("both sides are built with %s", f.Name)
	}
	if env := p.recipe(&p.Baseline).Env; len(env) > 0 {
		p.deviate("both sides are built with %s", phrase.Options(env))
	}
	if p.Building.Command != "" {
		p.deviate("both sides are built by the command: %s", p.Building.Command)
	}
}

// A CachedBuild is a build that a replay has made and kept. The cache is in $HEARSAY_CACHE, or else the user's cache folder.
type CachedBuild struct {
	ID        string   `json:"build_id"`
	Commit    string   `json:"commit"`
	Patches   []string `json:"patches"`
	Configure []string `json:"configure"`
	Env       []string `json:"env"` // NAME=VALUE
	Command   string   `json:"command"`
	// Either of these makes it unfit to measure with.
	Assertions  bool `json:"assertions"`
	Unoptimized bool `json:"unoptimized"`

	Version string    `json:"version"`
	Prefix  string    `json:"prefix"`
	Bytes   int64     `json:"bytes"`
	Used    time.Time `json:"last_used"`
}

// CachedBuilds lists the builds that are kept, the last used first.
func CachedBuilds() ([]CachedBuild, error) {
	entries, err := build.DefaultCache().List()
	out := []CachedBuild{}
	for _, e := range entries {
		out = append(out, CachedBuild(e))
	}
	return out, err
}

// PruneBuilds deletes some cached builds, and whatever failed ones have left. One that is in use stays.
func PruneBuilds(builds ...CachedBuild) error {
	cache := build.DefaultCache()
	var err error
	for _, b := range builds {
		err = errors.Join(err, cache.Remove(filepath.Base(b.ID)))
	}
	cache.Sweep()
	return err
}
