package checked

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/verify"
)

// numbered is v3 or "version 3", but not the release v5.8 or v5.10-rc1.
const numbered = `v(?:ersion |er)?0*([1-9]\d{0,2})`

const firstRelease = 10 // that is written as v10

var (
	versionInName = regexp.MustCompile(`(?i)(?:^|[^a-z0-9]|patch)` + numbered + `(?:$|[^\d.]|\.(?:\D|$))`)
	patchFile     = regexp.MustCompile(`(?i)\.(?:patch|diff)(?:$|\.|text/)`)
	patchTag      = regexp.MustCompile(`(?i)\[[^\]]*(?:PATCH|RFC|\bv\d)[^\]]*\]`)
	saysPosted    = regexp.MustCompile(`(?i)\b(?:attached|attaching|here(?: i|')s|PFA)(?: is| are)?(?: an?| the)?(?: new| updated| rebased| revised)?(?: patch(?: ?set)?)?,? ` + numbered +
		`(?:[^\w.]|\.\D)|\b` + numbered + `(?: patch(?:es)?)? (?:is |are )?attached|(?m:^)Version ([1-9]\d?) \pL`)
)

// versionsIn returns the different numbers that a pattern captures.
func versionsIn(pattern *regexp.Regexp, text string) (all []int) {
	for _, m := range pattern.FindAllStringSubmatch(text, 20) {
		if n, _ := strconv.Atoi(strings.Join(m[1:], "")); !slices.Contains(all, n) { // it matched
			all = append(all, n)
		}
	}
	return all
}

var mayNameVersion = regexp.MustCompile(`[vV](?:ersion )?\d`)

// versionLines returns the sender's own lines that may name a version.
func versionLines(body string) string {
	const reach = 16 << 10
	var own strings.Builder
	for line := range strings.Lines(body[:min(len(body), reach)]) {
		if line[0] != '>' && strings.ContainsAny(line, "123456789") && mayNameVersion.MatchString(line) {
			own.WriteString(line + "\n")
		}
	}
	return own.String()
}

// Posted returns the highest version of a patch that a mail posts.
// It is 0 where the mail has a patch with no version, and ok is false where it has none.
func Posted(m *ingest.Message) (version int, ok bool) {
	for _, a := range m.Attachments {
		if patchFile.MatchString(a.Name) {
			version, ok = slices.Max(append(versionsIn(versionInName, a.Name), version)), true
		}
	}
	if version > 0 {
		return version, true
	}
	if said := versionsIn(saysPosted, versionLines(m.Body)); said != nil {
		return slices.Max(said), true
	}
	// A reply keeps the subject of the first version, on lists where later ones are attached.
	if !strings.HasPrefix(strings.ToLower(m.Subject), "re:") && patchTag.MatchString(m.Subject) {
		return Tagged(m.Subject), true
	}
	return 0, ok
}

// Tagged returns the version in a subject's [PATCH v3], or 0.
func Tagged(subject string) int {
	return slices.Max(append(versionsIn(versionInName, patchTag.FindString(subject)), 0))
}

// A PatchVersion is the version of the patch that a comparison's candidate has.
type PatchVersion struct {
	Number int  // 0 if it is not known
	Silent bool // the mail names none, so it is the version that the mail answers
}

// PatchVersions returns one for each comparison.
func (m *Mail) PatchVersions() []PatchVersion {
	if len(m.Verified.Comparisons) == 0 || m.Commit != nil {
		return make([]PatchVersion, len(m.Verified.Comparisons))
	}
	_, posts := Posted(m.Message)
	whole := versionOfMail(m.Message)
	ofPatch := posts || strings.Contains(strings.ToLower(m.Subject+m.Body), "patch")
	out := make([]PatchVersion, len(m.Verified.Comparisons))
	for i, c := range m.Verified.Comparisons {
		out[i] = m.patchVersion(c, whole, ofPatch)
	}
	return out
}

// versionOfMail returns the version of those of a mail's figures whose labels name none.
func versionOfMail(m *ingest.Message) PatchVersion {
	posted, posts := Posted(m)
	said := mentionsIn(m.Body)
	var run []int
	switch {
	case !posts:
		if run = slices.Concat(said[tested], said[inUse]); run == nil && said[untested] == nil {
			run = said[thanked]
		}
	case posted > 0 && slices.Contains(said[untested], posted):
		run = slices.Concat(said[tested], said[inUse])
	case posted > 0 || said[tested] == nil:
		run = append(said[tested], posted)
	default:
		run = said[tested]
	}
	if run = slices.Compact(run); len(run) == 1 {
		return PatchVersion{Number: run[0]}
	}
	return PatchVersion{Silent: !posts && len(said) == 0}
}

var dottedVersion = regexp.MustCompile(`(?i)\bv\d+\.\d`)

func (m *Mail) patchVersion(c verify.Comparison, whole PatchVersion, ofPatch bool) PatchVersion {
	a, b := m.Result(c.Baseline.Results[0]), m.Result(c.Candidate.Results[0])
	switch named := versionsIn(versionInName, b.Variant); {
	case a.Conditions.Version != b.Conditions.Version && b.Conditions.Version != "":
		return PatchVersion{}
	case len(named) == 1 && (ofPatch || named[0] < firstRelease):
		return PatchVersion{Number: named[0]}
	case named != nil || b.Quoted || dottedVersion.MatchString(b.Variant):
		return PatchVersion{}
	}
	return whole
}
