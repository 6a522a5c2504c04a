package conditions

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
)

// release is a number that PostgreSQL has had or soon will, with any minor number and stage.
const release = `((?:[6-9]\.[0-6](?:\.\d{1,2})?|[12]\d(?:\.\d{1,2})?)(?: ?(?:devel|beta ?\d?|rc ?\d)|b\d{1,2})?)`

var (
	// afterProduct is "PostgreSQL 16.2", "PG14" or "Postgres servers (18.4)".
	afterProduct = pattern.MustCompile(`\b(?:postgres|post[a-z]{2,5}ql|pgsql|pg)(?: servers?)?(?: version)?:?[ -]?\(?v?` + release + `(?:$|[^\w%./]|\.(?:\D|$))`)
	branch       = pattern.MustCompile(`\brel_?([6-9]_[0-6]|[12]\d)_(?:stable|\d)`)
	// bare needs a mail that is about PostgreSQL: "on 9.6", "against 18devel".
	bare = pattern.MustCompile(`(?:^|\b(?:on|against|in|with|using|of|and|to|than|from|since|vs\.?|stock|vanilla|unpatched) )` +
		`([6-9]\.[0-6](?:\.\d{1,2})?(?: ?(?:devel|beta ?\d?|rc ?\d))?|[12]\d ?(?:devel|beta ?\d|rc ?\d))(?:$|[,;:)]|\.(?: |$)| (\pL+))`)
	unitAfter = pattern.MustCompile(`^(?:[mun]?s|secs?|seconds?|min\w*|hours?|[kmgt]i?b|[gm]hz|tps|x|times|percent|million|k|to|kernel)$`)
	onlyName  = pattern.MustCompile(`^(?:(?:on|with|stock|vanilla|unpatched|patched) )?(v?)` + release + `(?: ?(?:\+ ?patch|patched|unpatched|stock|vanilla))?$`)

	// A version is the tested one in a sentence about the test or its server, unless it is only history there.
	ofTest   = pattern.MustCompile(`\b(?:test\w*|bench\w*|measur\w+|r[au]n|running|using|used?|servers?|hosts?|machine|took|takes|results?|version|software|dbms|compiled|built)\b`)
	ofOther  = pattern.MustCompile(`\b(?:since|before|after|until|for|from|than|like|unlike|(?:added|introduced|new|fixed|changed|removed|back) in|to)\W*$`)
	ofPast   = pattern.MustCompile(`\b(?:earlier|previously|formerly|ago|last (?:year|time|month)|used to)\b`)
	runOn    = pattern.MustCompile(`\b(?:on|under|using) $`)
	field    = pattern.MustCompile(`^(?:dbms|database|server|software|(?:\w+ )?version) ?:`)
	ofServer = pattern.MustCompile(`\bpgbench \(.*\bserver ` + release)
	leading  = pattern.MustCompile(`^` + release)
)

// versions is the releases that a writer names.
type versions struct {
	named  []string
	tested []string
	past   bool // some version is of an earlier test
	placed []placed
	server string // as pgbench prints it, where that is not its own
}

// A placed version is the only one in a sentence that says what ran on it.
type placed struct {
	version    string
	start, end int
	heads      bool // it is a field of a form, and so holds for the figures below
}

func (v *versions) read(p passage, postgres bool) {
	if !postgres && !hasAny(p.lower, "pg", "post", "rel") || !strings.ContainsAny(p.lower, "126789") {
		return
	}
	if m := ofServer.FindStringSubmatch(p.lower); m != nil {
		v.server = spelling(m[1])
	}
	const heading = 60
	before, on := len(v.named), false
	defer func() {
		if here := slices.Compact(slices.Clone(v.named[before:])); len(here) > 0 {
			v.past = v.past || ofPast.MatchString(p.lower)
			if len(here) > 1 || !on && !field.MatchString(p.lower) {
				here[0] = ""
			}
			v.placed = append(v.placed, placed{here[0], p.start, p.start + len(p.text), field.MatchString(p.lower)})
		}
	}()
	note := func(version string, at int) {
		v.named, on = append(v.named, version), on || runOn.MatchString(p.lower[:at])
		if (len(p.lower) <= heading || ofTest.MatchString(p.lower)) && !ofOther.MatchString(p.lower[:at]) {
			v.tested = append(v.tested, version)
		}
	}
	for _, form := range []*pattern.Pattern{afterProduct, branch} {
		for _, m := range form.FindAllStringSubmatchIndex(p.lower, -1) {
			note(spelling(p.lower[m[2]:m[3]]), m[0])
		}
	}
	if !postgres || hasAny(p.lower, "kernel", "linux", "gcc", "rhel", "centos", "bsd") {
		return
	}
	for _, m := range bare.FindAllStringSubmatchIndex(p.lower, -1) {
		isFigure := m[4] >= 0 && unitAfter.MatchString(p.lower[m[4]:m[5]]) || m[2] == 0 && !strings.ContainsAny(p.lower[m[2]:m[3]], "dbr")
		if !isFigure {
			note(spelling(p.lower[m[2]:m[3]]), m[2])
		}
	}
}

var separators = strings.NewReplacer(" ", "", "_", ".")

func spelling(version string) string { return separators.Replace(version) }

// major returns 9.6 for 9.6.3, and 16 for 16.2 or 16beta1.
func major(version string) string {
	if version[1] == '.' {
		return version[:3]
	}
	return version[:2]
}

// only returns the tested release, if no other is named.
func (v *versions) only() string {
	if len(v.tested) == 0 || v.past || slices.ContainsFunc(v.named, func(other string) bool { return major(other) != major(v.tested[0]) }) {
		return ""
	}
	if slices.ContainsFunc(v.tested, func(other string) bool { return other != v.tested[0] }) {
		return major(v.tested[0])
	}
	return v.tested[0]
}

// of returns a result's version. Where labels name releases, what the prose says in general is of no one side.
func (v *versions) of(f Figure, labelled bool) string {
	if own := leading.FindString(strings.ToLower(f.ToolVersion)); f.Tool == "pgbench" && own != "" {
		return cmp.Or(v.server, spelling(own)) // pgbench names the server's version if it differs from its own
	}
	var nearest placed
	if n := sort.Search(len(v.placed), func(i int) bool { return v.placed[i].start > f.At }); n > 0 {
		nearest = v.placed[n-1]
	}
	switch {
	case nearest.version != "" && (f.At < nearest.end || nearest.heads):
		return nearest.version
	case labelled:
		return ""
	}
	return v.only()
}

// versionInLabels returns the one release that a result's variant names, or else its label.
func versionInLabels(f Figure, postgres bool) string {
	for _, name := range []string{f.Variant, f.Label} {
		name = strings.ToLower(name)
		var v versions
		v.read(passage{lower: name}, false)
		if v.tested, v.past = v.named, false; len(v.named) > 0 {
			return v.only()
		}
		// v12 is more often a patch, 12 a count, and 6.1 a kernel.
		m := onlyName.FindStringSubmatch(name)
		if m != nil && postgres && name == strings.ToLower(f.Variant) && len(m[2]) > 2 && m[2][0] != '6' && (m[1] == "" || m[2][1] == '.') {
			return spelling(m[2])
		}
	}
	return ""
}
