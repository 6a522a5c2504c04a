// Package series finds the patches of a thread, and tells which were current when a mail was written.
package series

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/source"
	"github.com/hearsay/hearsay/replay/internal/thread"
)

// A Series is the patches of one version that one mail has.
type Series struct {
	Mail    *ingest.Message
	Version int // 0 if the names give none
	Files   []File
}

// A File is a patch.
type File struct{ Name, Text string }

var (
	patchVersion = pattern.MustCompile(`(?i)(?:^|[^a-z])v(?:er(?:sion)?)?[ _]?(\d{1,3})(?:\D|$)`)
	patchNumber  = pattern.MustCompile(`(?:^|\D)(00\d\d)(?:\D|$)`)
	partOfSeries = pattern.MustCompile(`(?i)^\[[^\]]*PATCH[^\]]* 0*([1-9]\d*)/\d+\]`)
	inPgbench    = pattern.MustCompile(`(^|/)(src/bin|contrib)/pgbench/`)
)

// A Finder finds the series that a mail's figures can have been measured with.
type Finder struct {
	thread  *thread.Thread
	earlier []Series
}

// In returns a Finder for a thread.
func In(t *thread.Thread) *Finder { return &Finder{thread: t} }

// VersionIn returns the version that a name gives, or 0.
func VersionIn(name string) int {
	if m := patchVersion.FindStringSubmatch(name); m != nil {
		n, _ := strconv.Atoi(m[1]) // it matched
		return n
	}
	return 0
}

// seriesIn returns a mail's series, the highest version first.
func seriesIn(m *ingest.Message) []Series {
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
	var all []Series
	for _, f := range files {
		version := VersionIn(path.Base(f.Name))
		if !slices.ContainsFunc(all, func(s Series) bool { return s.Version == version }) {
			all = append(all, Series{Mail: m, Version: version})
		}
		s := &all[slices.IndexFunc(all, func(s Series) bool { return s.Version == version })]
		s.Files = append(s.Files, f)
	}
	slices.SortStableFunc(all, func(a, b Series) int { return b.Version - a.Version })
	return all
}

func numberOf(f File) string {
	if m := patchNumber.FindStringSubmatch(f.Name); m != nil {
		return m[1]
	}
	return ""
}

// earlierSeries returns the series of the mail and of those before it, the newest first.
func (k *Finder) earlierSeries() []Series {
	if k.earlier == nil {
		k.earlier = []Series{}
		for _, m := range k.thread.Sources() {
			if !k.thread.IsLater(m) {
				k.earlier = append(k.earlier, seriesIn(m)...)
			}
		}
	}
	return k.earlier
}

// Current returns the patches that were current when the claim was made, or those of the version that a variant names.
func (k *Finder) Current(variant string) (current Series, ok bool) {
	earlier := k.earlierSeries()
	if len(earlier) == 0 {
		return k.mailedSeries()
	}
	if named := VersionIn(variant); named > 0 {
		for _, s := range earlier {
			if cmp.Or(s.Version, VersionIn(s.Mail.Subject)) == named {
				return s, true
			}
		}
	}
	// A reviewer's passing suggestion is not the patch set: that is the claimant's, or its first author's.
	author := earlier[len(earlier)-1].Mail.Address
	current = earlier[slices.IndexFunc(earlier, func(s Series) bool {
		return s.Mail.Address == author || s.Mail.Address == k.thread.Own.Address || s.Version > 0
	})]
	if partOfSeries.MatchString(current.Mail.Subject) && len(current.Mail.Attachments) == 0 {
		if whole, ok := k.mailedSeries(); ok {
			return whole, true
		}
	}
	return current, true
}

// mailedSeries returns a series that was sent as one mail for each patch, after a cover letter.
func (k *Finder) mailedSeries() (Series, bool) {
	parts := map[int]File{}
	for _, m := range k.thread.Sources() {
		if part := partOfSeries.FindStringSubmatch(m.Subject); part != nil && VersionIn(part[0]) == VersionIn(k.thread.Own.Subject) && source.IsPatch(m.Body) {
			if n, _ := strconv.Atoi(part[1]); parts[n].Text == "" { // it matched
				parts[n] = File{Name: m.Subject, Text: m.Body}
			}
		}
	}
	s := Series{Mail: k.thread.Mail.Message}
	for n := 1; parts[n].Text != ""; n++ {
		s.Files = append(s.Files, parts[n])
	}
	return s, len(s.Files) > 0
}

// Named returns those of a series that a variant names, by number or by a file's name, or else all.
func (s Series) Named(variant string) []File {
	variant = strings.ToLower(variant)
	numbers := pattern.MustCompile(`00\d\d`).FindAllString(variant, -1)
	through := len(numbers) == 2 && pattern.MustCompile(`00\d\d ?(-|\.\.|to) ?00\d\d`).MatchString(variant)
	picked := slices.DeleteFunc(slices.Clone(s.Files), func(f File) bool {
		stem, _, _ := strings.Cut(strings.ToLower(path.Base(f.Name)), ".")
		stem = strings.Trim(patchVersion.ReplaceAllString(stem, ""), "-_")
		n := numberOf(f)
		return !slices.Contains(numbers, n) && !(through && n > numbers[0] && n < numbers[1]) && (len(stem) < 6 || !strings.Contains(variant, stem))
	})
	if len(picked) == 0 {
		return s.Files
	}
	return picked
}

// IsNamedBy reports whether a variant has the name of one of the series' files.
func (s Series) IsNamedBy(variant string) bool {
	return len(variant) >= 4 && slices.ContainsFunc(s.Files, func(f File) bool { return prose.Names(strings.ReplaceAll(f.Name, "_", " "), variant) })
}

// Has reports whether the current patches have a word.
func (k *Finder) Has(word string) bool {
	s, _ := k.Current("")
	return slices.ContainsFunc(s.Files, func(f File) bool { return strings.Contains(f.Text, word) })
}

// Patch returns the newest patch of a name.
func (k *Finder) Patch(name string) (File, bool) {
	for _, s := range k.earlierSeries() {
		if i := slices.IndexFunc(s.Files, func(f File) bool { return f.Name == name }); i >= 0 {
			return s.Files[i], true
		}
	}
	return File{Name: name}, false
}

// paths returns the files that patches change.
func paths(patches []File) (all []string) {
	for _, f := range patches {
		all = append(all, source.Patch{Text: f.Text}.Paths()...)
	}
	return all
}

var ofPgbench = pattern.MustCompile(`(?i)^(re: *|\[[^\]]*\] *)*pgbench( ?:| - )`)

// AboutPgbench reports whether patches change pgbench and not the server. With none, the mail's subject tells.
func AboutPgbench(patches []File, subject string) bool {
	changed := paths(patches)
	if len(changed) == 0 {
		return ofPgbench.MatchString(subject)
	}
	return slices.ContainsFunc(changed, inPgbench.MatchString) && !slices.ContainsFunc(changed, func(name string) bool { return strings.Contains(name, "src/backend/") })
}
