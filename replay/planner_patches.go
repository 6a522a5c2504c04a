package replay

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// A series is the patches of one version that one mail has.
type series struct {
	mail    *ingest.Message
	version int // 0 if the names give none
	files   []File
}

var (
	patchVersion = pattern.MustCompile(`(?i)(?:^|[^a-z])v(?:er(?:sion)?)?[ _]?(\d{1,3})(?:\D|$)`)
	patchNumber  = pattern.MustCompile(`(?:^|\D)(00\d\d)(?:\D|$)`)
	partOfSeries = pattern.MustCompile(`(?i)^\[[^\]]*PATCH[^\]]* 0*([1-9]\d*)/\d+\]`)
	namesPatch   = pattern.MustCompile(`(?i)(^|[^n])patch|\bv\d|\b00\d\d\b`)
	withoutPatch = pattern.MustCompile(`(?i)\b(without|no|w/o|pre|before|non|not)[ -]?(the |my |this )?patch`)
	// ownHistory names a build that is in PostgreSQL's history as it stands, so no patch of the thread makes it.
	ownHistory   = pattern.MustCompile(`(?i)^(master|head|unpatched|vanilla|(commit )?[0-9a-f]{7,40}|(pg|postgres(ql)?) ?\d[\w.]*)$|\brevert`)
	namesRelease = pattern.MustCompile(`(?i)^(pg|postgres(ql)?|rel)?[ _]?\d{1,2}(\.\d+){0,2} ?(devel|beta\d?|rc\d)?$`)
	aboutPgbench = pattern.MustCompile(`(^|/)(src/bin|contrib)/pgbench/`)
)

func versionIn(name string) int {
	if m := patchVersion.FindStringSubmatch(name); m != nil {
		n, _ := strconv.Atoi(m[1]) // it matched
		return n
	}
	return 0
}

// seriesIn returns a mail's series, the highest version first.
func seriesIn(m *ingest.Message) []series {
	var files []File
	for _, a := range m.Attachments {
		if source.IsPatch(a.Text) && !strings.Contains(a.Name, "regression.diffs") {
			files = append(files, File{Name: cmp.Or(a.Name, "attachment"), Text: a.Text})
		}
	}
	if len(files) == 0 && source.IsPatch(m.Body) {
		files = []File{{Name: cmp.Or(m.Subject, "inline"), Text: m.Body}}
	}
	if !slices.ContainsFunc(files, func(f File) bool { return !patchNumber.MatchString(f.Name) }) {
		slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(numberOf(a), numberOf(b)) })
	}
	var all []series
	for _, f := range files {
		version := versionIn(path.Base(f.Name))
		if !slices.ContainsFunc(all, func(s series) bool { return s.version == version }) {
			all = append(all, series{mail: m, version: version})
		}
		s := &all[slices.IndexFunc(all, func(s series) bool { return s.version == version })]
		s.files = append(s.files, f)
	}
	slices.SortStableFunc(all, func(a, b series) int { return b.version - a.version })
	return all
}

func numberOf(f File) string {
	if m := patchNumber.FindStringSubmatch(f.Name); m != nil {
		return m[1]
	}
	return ""
}

// earlierSeries returns the series of the mail and of those before it, the newest first.
func (k *planner) earlierSeries() []series {
	if k.series == nil {
		k.series = []series{}
		for _, m := range k.sources() {
			if !k.isLater(m) {
				k.series = append(k.series, seriesIn(m)...)
			}
		}
	}
	return k.series
}

// currentSeries returns the patches that were current when the claim was made, or those of the version that a variant names.
func (k *planner) currentSeries(variant string) (current series, ok bool) {
	earlier := k.earlierSeries()
	if len(earlier) == 0 {
		return k.mailedSeries()
	}
	if named := versionIn(variant); named > 0 {
		for _, s := range earlier {
			if cmp.Or(s.version, versionIn(s.mail.Subject)) == named {
				return s, true
			}
		}
	}
	// A reviewer's passing suggestion is not the patch set: that is the claimant's, or its first author's.
	author := earlier[len(earlier)-1].mail.Address
	current = earlier[slices.IndexFunc(earlier, func(s series) bool {
		return s.mail.Address == author || s.mail.Address == k.Message.Address || s.version > 0
	})]
	if partOfSeries.MatchString(current.mail.Subject) && len(current.mail.Attachments) == 0 {
		if whole, ok := k.mailedSeries(); ok {
			return whole, true
		}
	}
	return current, true
}

// mailedSeries returns a series that was sent as one mail for each patch, after a cover letter.
func (k *planner) mailedSeries() (series, bool) {
	parts := map[int]File{}
	for _, m := range k.sources() {
		if part := partOfSeries.FindStringSubmatch(m.Subject); part != nil && versionIn(part[0]) == versionIn(k.Message.Subject) && source.IsPatch(m.Body) {
			if n, _ := strconv.Atoi(part[1]); parts[n].Text == "" { // it matched
				parts[n] = File{Name: m.Subject, Text: m.Body}
			}
		}
	}
	s := series{mail: k.mail.Message}
	for n := 1; parts[n].Text != ""; n++ {
		s.files = append(s.files, parts[n])
	}
	return s, len(s.files) > 0
}

// named returns those of a series that a variant names, by number or by a file's name, or else all.
func (s series) named(variant string) []File {
	variant = strings.ToLower(variant)
	numbers := pattern.MustCompile(`00\d\d`).FindAllString(variant, -1)
	through := len(numbers) == 2 && pattern.MustCompile(`00\d\d ?(-|\.\.|to) ?00\d\d`).MatchString(variant)
	picked := slices.DeleteFunc(slices.Clone(s.files), func(f File) bool {
		stem, _, _ := strings.Cut(strings.ToLower(path.Base(f.Name)), ".")
		stem = strings.Trim(patchVersion.ReplaceAllString(stem, ""), "-_")
		n := numberOf(f)
		return !slices.Contains(numbers, n) && !(through && n > numbers[0] && n < numbers[1]) && (len(stem) < 6 || !strings.Contains(variant, stem))
	})
	if len(picked) == 0 {
		return s.files
	}
	return picked
}

// isNamedBy reports whether a variant has the name of one of the series' files.
func (s series) isNamedBy(variant string) bool {
	return len(variant) >= 4 && slices.ContainsFunc(s.files, func(f File) bool { return names(strings.ReplaceAll(f.Name, "_", " "), variant) })
}

// isInPatch reports whether the current patches have a word.
func (k *planner) isInPatch(word string) bool {
	s, _ := k.currentSeries("")
	return slices.ContainsFunc(s.files, func(f File) bool { return strings.Contains(f.Text, word) })
}

// bringsSetting reports whether the thread's patch is needed for the setting that the sides differ in. A name that today's
// PostgreSQL has was added by a patch once, so a patch that comes with the figures is taken to be what they were measured on.
func (k *planner) bringsSetting() bool {
	s, _ := k.currentSeries("")
	varied := append(sortedKeys(k.plan.Baseline.Settings), sortedKeys(k.plan.Candidate.Settings)...)
	return s.mail == k.mail.Message || len(k.addedSettings()) > 0 || slices.ContainsFunc(varied, k.isInPatch)
}

// planPatches gives each side the patches that its variant stands for, and says what they apply to.
func (k *planner) planPatches() {
	p := k.plan
	p.Base = Base{Commit: k.mail.Parsed.BaseCommit, Date: k.Message.Sent}
	if namesRelease.MatchString(p.Baseline.Variant) && !p.sidesDiffer() && !namesPatch.MatchString(p.Candidate.Variant) && namesRelease.MatchString(p.Candidate.Variant) {
		return
	}
	differ := k.buildsDiffer()
	// Where a setting is what differs, both sides have the patch that brings it.
	brought := !differ && p.sidesDiffer() && k.bringsSetting()
	for i, side := range p.sides() {
		named := namesPatch.MatchString(side.Variant) && !withoutPatch.MatchString(side.Variant)
		patched := brought || named || i == 1 && differ && !ownHistory.MatchString(side.Variant)
		s, ok := k.currentSeries(side.Variant)
		if !patched || !ok {
			continue
		}
		side.Patches = s.named(side.Variant)
		if s.mail == k.mail.Message {
			p.note(sideNames[i]+" patches", stated, "they came with the mail")
		} else {
			p.note(sideNames[i]+" patches", assumed, "those of <%s>, current when the claim was made", s.mail.ID)
			p.Base.Commit = cmp.Or(p.Base.Commit, k.stated(s.mail).BaseCommit)
		}
		if named := versionIn(side.Variant); named > 0 && s.version > 0 && s.version != named {
			p.deviate("the thread lacks v%d of the patch, so v%d is used", named, s.version)
		}
	}
	var paths []string
	for _, f := range p.Candidate.Patches {
		paths = append(paths, source.Patch{Text: f.Text}.Paths()...)
	}
	p.OwnPgbench = slices.ContainsFunc(paths, aboutPgbench.MatchString) && !slices.ContainsFunc(paths, func(name string) bool { return strings.Contains(name, "src/backend/") }) ||
		len(paths) == 0 && pattern.MustCompile(`(?i)^(re: *|\[[^\]]*\] *)*pgbench( ?:| - )`).MatchString(p.Subject)
	if p.OwnPgbench {
		p.note("own_pgbench", assumed, "the claim is about pgbench itself")
	}
}
