package prose

import (
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
)

var (
	// namesBuild finds what a variant says of its source: a patch, a branch, a commit or a release.
	namesBuild = pattern.MustCompile(`(?i)\b(?:(?:un|pre-?|post-?|no |without (?:the |my )?)?patch\w*|master|head|trunk|main|tip|vanilla|stock|upstream|unmodified|` +
		`revert\w*|commit|devel|v\d+|00\d\d|rel_?\d\w*|(?:pg|postgres(?:ql)?) ?\d+[\w.]*|\d+(?:devel|beta\d?|rc\d))\b`)
	commitHash       = pattern.MustCompile(`\b[0-9a-f]{7,40}\b`)
	bareVersion      = pattern.MustCompile(`^([7-9]|[12]\d)(\.\d+){0,2}$`)
	speaksOfVersions = pattern.MustCompile(`(?i)\b(versions?|releases?|upgrad\w+|(pg|postgres(ql)?) ?\d)`)
	maybeBuild       = pattern.MustCompile(`(?i)\b(before|after|old|new|orig\w*|current|base(line)?|candidate|modified|fix(ed)?|optimi[sz]ed|proposed|with(out)?( it| this)?$)`)
	speaksOfPatch    = pattern.MustCompile(`(?i)\b(patch\w*|attached|commit\w*|PFA)\b`)
	nowPatched       = pattern.MustCompile(`(?im)(^\W*|\b(with|applying|applied) (the |my |this )?)(patch|patched)\b`)
	assignment       = pattern.MustCompile(`([A-Za-z][\w.]*) ?= ?[\w']`)
	namesPatch       = pattern.MustCompile(`(?i)(^|[^n])patch|\bv\d|\b00\d\d\b`)
	withoutPatch     = pattern.MustCompile(`(?i)\b(without|no|w/o|pre|before|non|not)[ -]?(the |my |this )?patch`)
	ownHistory       = pattern.MustCompile(`(?i)^(master|head|unpatched|vanilla|(commit )?[0-9a-f]{7,40}|(pg|postgres(ql)?) ?\d[\w.]*)$|\brevert`)
	namesRelease     = pattern.MustCompile(`(?i)^(pg|postgres(ql)?|rel)?[ _]?\d{1,2}(\.\d+){0,2} ?(devel|beta\d?|rc\d)?$`)
	namedMode        = pattern.MustCompile(`(?i)\b(simple|extended|prepared)\b`)
	namedFlags       = pattern.MustCompile(`(?:^|[\s(])(--?[a-zA-Z].*)`)
	namesMachine     = pattern.MustCompile(`(?i)\d ?-?(v?cpus?|cores?|sockets?)\b`)
)

// A Variant is the name that a mail gives one side.
type Variant string

// SpeaksOfPatch reports whether the name has a patch in it, if only to say that it is not applied.
func (v Variant) SpeaksOfPatch() bool { return namesPatch.MatchString(string(v)) }

// IsPatched reports whether the name says that a patch is applied.
func (v Variant) IsPatched() bool { return v.SpeaksOfPatch() && !withoutPatch.MatchString(string(v)) }

// IsInHistory reports whether the name is of a build in PostgreSQL's history as it stands, which no patch of the thread makes.
func (v Variant) IsInHistory() bool { return ownHistory.MatchString(string(v)) }

// IsRelease reports whether the name is only that of a release.
func (v Variant) IsRelease() bool { return namesRelease.MatchString(string(v)) }

// IsMachine reports whether the name is that of a machine.
func (v Variant) IsMachine() bool { return namesMachine.MatchString(string(v)) }

// MayBeBuild reports whether the name is of a build in a mail that speaks of a change to the code.
func (v Variant) MayBeBuild() bool { return maybeBuild.MatchString(string(v)) }

// Mode returns the query mode in the name, or "".
func (v Variant) Mode() string { return strings.ToLower(namedMode.FindString(string(v))) }

// Commands returns what the flags in the name make of a tool.
func (v Variant) Commands(tool string) []parser.Command {
	flags := namedFlags.FindStringSubmatch(string(v))
	if flags == nil || strings.Contains(strings.ToLower(string(v)), "without -") {
		return nil
	}
	return parser.ParseStated(parser.Mail{Body: tool + " " + flags[1]}).Commands
}

// Assigned returns the names that are given a value, in lower case.
func (v Variant) Assigned() (names []string) {
	for _, m := range assignment.FindAllStringSubmatch(string(v), 10) {
		names = append(names, strings.ToLower(m[1]))
	}
	return names
}

// SpeaksOfPatch reports whether the mail speaks of a change to the code.
func (t *Text) SpeaksOfPatch() bool {
	return speaksOfPatch.MatchString(t.mail.Subject + " " + t.mail.Body)
}

// TurnsToPatch reports whether the text between two figures says that the second has the patch.
func TurnsToPatch(between string) bool { return nowPatched.MatchString(between) }

// BuildWords returns what a variant says of its source.
func (t *Text) BuildWords(variant string) string {
	words := namesBuild.FindAllString(variant, 10)
	if hash := commitHash.FindString(variant); strings.Trim(hash, "0123456789") != "" {
		words = append(words, hash)
	}
	if bareVersion.MatchString(variant) && speaksOfVersions.MatchString(t.mail.Subject+" "+t.mail.Body) {
		words = append(words, variant)
	}
	return strings.ToLower(strings.Join(words, " "))
}
