// Package change reads a commit or a series of patches with its messages, and finds the commits that a mail may have become.
package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/series"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// A Change is a commit, or patches in the order that they apply in.
type Change struct {
	Messages []*ingest.Message // a cover letter's first
	Patches  []series.File
	Base     string    // the commit that the patches name
	Made     time.Time // when the patches were
	Merge    bool
}

// Commit returns the commit that a revision names, or nil if the checkout has none such.
func Commit(ctx context.Context, checkout, revision string) (*Change, error) {
	repo, err := source.Open(ctx, checkout)
	if err != nil {
		return nil, err
	}
	hash, _ := repo.Resolve(ctx, revision) // the caller knows what else the name may be
	if hash == "" {
		return nil, ctx.Err()
	}
	m, err := (&ingest.History{Dir: repo.Dir()}).Message(ctx, hash)
	if err != nil {
		return nil, err
	}
	_, single := repo.Resolve(ctx, hash+"^2")
	return &Change{Messages: []*ingest.Message{m}, Merge: single == nil}, nil
}

var (
	patchName = regexp.MustCompile(`(?i)\.(patch|diff)(\.(txt|gz|bz2|xz|zst))?$`)
	tagged    = regexp.MustCompile(`(?i)^\[[^\]]*\b(?:PATCH|RFC)[^\]]*?(?:\b(\d+)/\d+)?\]`)
	bareDiff  = regexp.MustCompile(`^\s*(diff |Index: |--- \S|\*\*\* \S|commit [0-9a-f]{40})`)
	versioned = regexp.MustCompile(`^v(\d+)-\d{4}-`)
)

// Patches reads patch files, a mailbox that git format-patch wrote, or a folder of patches. It returns nil for mail.
func Patches(paths []string) (*Change, error) {
	var files []string
	for _, path := range paths {
		files = append(files, filesAt(path)...)
	}
	c := &Change{}
	for _, file := range files {
		messages, err := messagesIn(file)
		switch {
		case err != nil:
			return nil, err
		case messages == nil && len(paths) > 1:
			return nil, fmt.Errorf("%s is not a patch; only patches can be given several at once", file)
		case messages == nil:
			return nil, nil
		}
		c.add(file, messages)
	}
	if len(c.Patches) == 0 && len(files) > 0 {
		return nil, fmt.Errorf("%s holds no diff", strings.Join(paths, ", "))
	} else if len(files) == 0 {
		return nil, nil
	}
	return c, nil
}

// filesAt returns a file, or the patches of a folder that holds no mail. Of several versions of a series it takes the last.
func filesAt(path string) (files []string) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}
	}
	version := func(name string) (n int) {
		if m := versioned.FindStringSubmatch(filepath.Base(name)); m != nil {
			n, _ = strconv.Atoi(m[1]) // it matched
		}
		return n
	}
	last := 0
	for _, e := range entries {
		switch name := e.Name(); {
		case filepath.Ext(name) == ".eml" || filepath.Ext(name) == ".mbox":
			return nil
		case patchName.MatchString(name) && !e.IsDir() && name[0] != '.':
			files, last = append(files, filepath.Join(path, name)), max(last, version(name))
		}
	}
	return list.Only(files, func(name string) bool { return version(name) == last })
}

// messagesIn returns a file's messages, or nil if they are mail and not only patches.
func messagesIn(path string) (all []*ingest.Message, _ error) {
	named := patchName.MatchString(path)
	// A pipe can be read only once, and that is left to the reader of mail.
	if info, err := os.Stat(path); !named && (err != nil || !info.Mode().IsRegular() || filepath.Ext(path) == ".eml") {
		return nil, nil //nolint:nilerr // which also tells of the error
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	for item, err := range ingest.Read(path, f) {
		if err != nil && named {
			return nil, err
		} else if err != nil {
			return nil, nil //nolint:nilerr // as above
		}
		m, problems := item.Decode()
		if !named && !isPart(m) || len(m.Attachments) > 0 {
			return nil, nil
		}
		if len(problems) > 0 && m.Body == "" {
			return nil, errors.New(problems[0].Error())
		}
		all = append(all, m)
	}
	if !named && !slices.ContainsFunc(all, func(m *ingest.Message) bool { return source.IsPatch(m.Body) }) {
		return nil, nil
	}
	return all, nil
}

// isPart reports whether a message is a patch or a cover letter, as git writes them.
func isPart(m *ingest.Message) bool {
	if source.IsPatch(m.Body) {
		return m.List == "" && (tagged.MatchString(m.Subject) || bareDiff.MatchString(m.Body))
	}
	return m.List == "" && numberOf(m) == 0
}

// numberOf returns a message's place in its series, or -1.
func numberOf(m *ingest.Message) int {
	if tag := tagged.FindStringSubmatch(m.Subject); tag != nil && tag[1] != "" {
		n, _ := strconv.Atoi(tag[1]) // it matched
		return n
	}
	return -1
}

func (c *Change) add(file string, messages []*ingest.Message) {
	// A mail program may have saved a series in the order that it came in. Several series stay as they are.
	numbers := map[int]bool{}
	for _, m := range messages {
		numbers[numberOf(m)] = true
	}
	if len(numbers) == len(messages) && !numbers[-1] {
		slices.SortFunc(messages, func(a, b *ingest.Message) int { return numberOf(a) - numberOf(b) })
	}
	for _, m := range messages {
		c.Messages, c.Base = append(c.Messages, m), cmp.Or(c.Base, source.BaseNamedIn(m.Body))
		made := m.Sent
		if info, err := os.Stat(file); err == nil && made.IsZero() {
			made = info.ModTime().UTC().Truncate(time.Second)
		}
		if made.After(c.Made) {
			c.Made = made
		}
		// A cover letter may show how this version differs from the last.
		if !source.IsPatch(m.Body) || numberOf(m) == 0 {
			continue
		}
		name := filepath.Base(file)
		if len(messages) > 1 {
			name = cmp.Or(m.Subject, name)
		}
		c.Patches = append(c.Patches, series.File{Name: name, Text: m.Body})
	}
}
