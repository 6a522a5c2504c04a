package replay

import (
	"maps"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
)

// These start the two things that can be missing about the sides. Naming builds supplies them.
const (
	lacksPatch      = "the patch"
	lacksDifference = "what differs between"
)

var (
	// namesBuild finds what a variant says of its source: a patch, a branch, a commit or a release.
	namesBuild = pattern.MustCompile(`(?i)\b(?:(?:un|pre-?|post-?|no |without (?:the |my )?)?patch\w*|master|head|trunk|main|tip|vanilla|stock|upstream|unmodified|` +
		`revert\w*|commit|devel|v\d+|00\d\d|rel_?\d\w*|(?:pg|postgres(?:ql)?) ?\d+[\w.]*|\d+(?:devel|beta\d?|rc\d))\b`)
	commitHash       = pattern.MustCompile(`\b[0-9a-f]{7,40}\b`)
	bareVersion      = pattern.MustCompile(`^([7-9]|[12]\d)(\.\d+){0,2}$`)
	speaksOfVersions = pattern.MustCompile(`(?i)\b(versions?|releases?|upgrad\w+|(pg|postgres(ql)?) ?\d)`)
	// These are builds only in a mail that speaks of a change to the code.
	maybeBuild    = pattern.MustCompile(`(?i)\b(before|after|old|new|orig\w*|current|base(line)?|candidate|modified|fix(ed)?|optimi[sz]ed|proposed|with(out)?( it| this)?$)`)
	speaksOfPatch = pattern.MustCompile(`(?i)\b(patch\w*|attached|commit\w*|PFA)\b`)
	nowPatched    = pattern.MustCompile(`(?im)(^\W*|\b(with|applying|applied) (the |my |this )?)(patch|patched)\b`)
	assignment    = pattern.MustCompile(`([A-Za-z][\w.]*) ?= ?[\w']`)
	namesMachine  = pattern.MustCompile(`(?i)\d ?-?(v?cpus?|cores?|sockets?)\b`)
)

// planSides sets on each side what its variant's name sets, beside what its SQL has given it.
func (k *planner) planSides(pair [2]*parser.Result, own [2]Side) {
	p := k.plan
	for i, side := range p.sides() {
		*side = own[i]
		side.Variant, side.Options = pair[i].Variant, k.optionsOf(pair[i], pair[1-i])
		side.Settings = k.settingsIn(pair[i].Variant)
		maps.Copy(side.Settings, own[i].Settings)
		if side.Variant == "" {
			side.Variant = "the figure at " + k.place(pair[i].Span)
		}
	}
	maps.Copy(p.Settings, k.settingsIn(pair[0].Label))
	for name, value := range p.Baseline.Settings {
		if p.Candidate.Settings[name] == value {
			p.Settings[name] = value
			delete(p.Baseline.Settings, name)
			delete(p.Candidate.Settings, name)
		}
	}
	k.shareOptions()
}

// shareOptions leaves to the sides the options that they differ in, and to the workloads the others.
func (k *planner) shareOptions() {
	p := k.plan
	for _, name := range append(sortedKeys(p.Baseline.Options), sortedKeys(p.Candidate.Options)...) {
		a, onBaseline := p.Baseline.Options[name]
		b, onCandidate := p.Candidate.Options[name]
		for _, w := range p.Workloads {
			if delete(w.Options, name); onBaseline && onCandidate && a == b {
				w.Options[name] = a
			}
		}
	}
	for name, value := range p.Workloads[0].Options {
		if _, own := p.Baseline.Options[name]; own && p.Baseline.Options[name] == value {
			delete(p.Baseline.Options, name)
			delete(p.Candidate.Options, name)
		}
	}
}

// buildWords returns what a variant says of its source.
func (k *planner) buildWords(variant string) string {
	words := namesBuild.FindAllString(variant, 10)
	if hash := commitHash.FindString(variant); strings.Trim(hash, "0123456789") != "" {
		words = append(words, hash)
	}
	if bareVersion.MatchString(variant) && speaksOfVersions.MatchString(k.plan.Subject+" "+k.mail.Body) {
		words = append(words, variant)
	}
	return strings.ToLower(strings.Join(words, " "))
}

// buildsDiffer reports whether the mail gives evidence that the sides ran on different code.
func (k *planner) buildsDiffer() bool {
	a, b := k.plan.Baseline.Variant, k.plan.Candidate.Variant
	ownWords := k.buildWords(a) + k.buildWords(b)
	switch {
	case k.buildWords(a) != k.buildWords(b):
		return true
	case k.plan.sidesDiffer():
		return ownWords == "" && nowPatched.MatchString(k.between)
	}
	current, patched := k.currentSeries("")
	return (maybeBuild.MatchString(a) || maybeBuild.MatchString(b)) && ownWords == "" && (patched || speaksOfPatch.MatchString(k.plan.Subject+" "+k.mail.Body)) ||
		ownWords == "" && nowPatched.MatchString(k.between) || patched && current.isNamedBy(b)
}

// checkSides lists as missing whatever tells the sides apart and is not in the plan.
func (k *planner) checkSides() {
	p := k.plan
	a, b := p.Baseline, p.Candidate
	unexplained := func(s Side) bool {
		return slices.ContainsFunc(assignment.FindAllStringSubmatch(s.Variant, 10), func(m []string) bool {
			_, set := p.settingsOf(&s)[strings.ToLower(m[1])]
			return !set && len(s.Options) == 0
		})
	}
	both := `"` + a.Variant + `" and "` + b.Variant + `"`
	switch differ := k.buildsDiffer(); {
	case namesMachine.MatchString(a.Variant) && namesMachine.MatchString(b.Variant):
		p.lack(lacksDifference + " " + both + twoMachines)
	case unexplained(a) || unexplained(b) || !differ && !p.sidesDiffer():
		p.lack(lacksDifference + " " + both + ": give the sides their settings, setup, script or builds")
	case differ && slices.Equal(a.Patches, b.Patches):
		p.lack(lacksPatch + ", or a build of each of " + both + " (--baseline, --candidate)")
	case len(b.Patches) == 0 && len(k.addedSettings()) > 0:
		p.lack(lacksPatch + " that adds " + strings.Join(k.addedSettings(), ", ") + ", or a build that has it (--baseline)")
	}
}

// supplied strikes from what is missing the things that the builds which the user has named take the place of.
func (p *Plan) supplied() {
	a, b := p.Baseline, p.Candidate
	p.Missing = slices.DeleteFunc(p.Missing, func(what string) bool {
		switch {
		case strings.HasPrefix(what, lacksPatch+" that adds"):
			return a.Build != "" || b.Build != ""
		case strings.HasPrefix(what, lacksPatch):
			return b.Build != "" // the same one twice makes a control
		case strings.HasPrefix(what, lacksDifference):
			return a.Build != "" && b.Build != "" && (a.Build != b.Build || !slices.Equal(a.Patches, b.Patches))
		}
		return false
	})
}

// lacksOnlyBuilds reports whether a plan is ready, or would be with builds.
func (p *Plan) lacksOnlyBuilds() bool {
	return !slices.ContainsFunc(p.Missing, func(what string) bool { return !strings.HasPrefix(what, lacksPatch) })
}
