package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/parser/internal/model"
)

// A post is a mail with its labels.
type post struct {
	name, source string
	weight       float64
	message      *ingest.Message
	mail         parser.Mail
	thread       uint32       // equal for the mails of one thread or patch series
	planted      *model.Place // the amount that was made false, if any
	labels
}

func load(sources []string) (posts []*post, err error) {
	for _, source := range sources {
		path, share, _ := strings.Cut(source, "=")
		weight, err := strconv.ParseFloat(cmp.Or(share, "1"), 64)
		if err != nil {
			return nil, fmt.Errorf("%s: the weight is no number", source)
		}
		read := loadFolder
		switch ext := filepath.Ext(path); {
		case path == "regular":
			read = func(string) ([]*post, error) { return regularPosts(400), nil }
		case strings.HasSuffix(path, "*"):
			read = loadSome
		case ext == ".txtar":
			read = loadArchive
		case ext == ".jsonl":
			read = loadList
		}
		some, err := read(path)
		if err == nil && len(some) == 0 {
			err = errors.New("it has no labelled mail")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, p := range some {
			p.source, p.weight = filepath.Base(path), weight
		}
		posts = append(posts, some...)
	}
	findThreads(posts)
	return posts, nil
}

func loadFolder(dir string) ([]*post, error) {
	if corrections, _ := filepath.Glob(filepath.Join(dir, "*.toml")); len(corrections) > 0 {
		return loadCorrections(corrections, *archive)
	}
	return loadFiles(os.DirFS(dir))
}

// loadSome reads the mail of a folder whose names match a pattern.
func loadSome(path string) ([]*post, error) {
	posts, err := loadFolder(filepath.Dir(path))
	return slices.DeleteFunc(posts, func(p *post) bool {
		matches, _ := filepath.Match(filepath.Base(path), p.name) // a malformed pattern leaves no mail
		return !matches
	}), err
}

func loadArchive(path string) ([]*post, error) {
	parsed, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	files, err := txtar.FS(parsed)
	if err != nil {
		return nil, err
	}
	return loadFiles(files)
}

// loadFiles reads each NAME.eml or NAME.txt with its NAME.json.
func loadFiles(files fs.FS) (posts []*post, err error) {
	entries, err := fs.ReadDir(files, ".")
	for _, e := range entries {
		name, ext := e.Name(), filepath.Ext(e.Name())
		if ext != ".eml" && ext != ".txt" {
			continue
		}
		raw, mailErr := fs.ReadFile(files, name)
		text, labelErr := fs.ReadFile(files, strings.TrimSuffix(name, ext)+".json")
		var l labels
		if err := cmp.Or(mailErr, labelErr, json.Unmarshal(text, &l)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		p, err := newPost(name, raw, l)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		posts = append(posts, p)
	}
	return posts, err
}

// loadList reads labels, one mail's on each line, whose text is in a public-inbox.
func loadList(path string) (posts []*post, err error) {
	if *inboxes == "" {
		return nil, errors.New("give -inboxes, a folder with clones of the lists that it names")
	}
	text, err := os.ReadFile(path)
	for line := range bytes.Lines(text) {
		var l labels
		if err := json.Unmarshal(line, &l); err != nil {
			return nil, err
		}
		raw, err := exec.Command("git", "--git-dir", filepath.Join(*inboxes, l.Inbox), "cat-file", "blob", "--end-of-options", l.Blob).Output()
		if err != nil {
			return nil, fmt.Errorf("%s has no blob %s: %w", l.Inbox, l.Blob, err)
		}
		p, err := newPost(l.Blob, raw, l)
		if err != nil {
			return nil, fmt.Errorf("blob %s: %w", l.Blob, err)
		}
		posts = append(posts, p)
	}
	return posts, err
}

func newPost(name string, raw []byte, l labels) (*post, error) {
	for item, err := range ingest.Read(name, bytes.NewReader(raw)) {
		if err != nil {
			return nil, err
		}
		m, _ := item.Decode()
		p := &post{name: name, message: m, mail: checked.Text(m), labels: l}
		if l.Inbox != "" { // such labels are of the body alone, and count its lines
			raw, p.mail.Attachments = []byte(m.Body), nil
		}
		return p, p.place(string(raw))
	}
	return nil, errors.New("it holds no mail")
}

var subjectTags = regexp.MustCompile(`(?i)\[[^\]]*\]|\b(re|fwd?):|\W`)

// findThreads joins the posts that share a subject or a reference, or that one author sent in one week.
func findThreads(posts []*post) {
	leader := map[string]string{}
	var root func(string) string
	root = func(key string) string {
		if up, joined := leader[key]; joined {
			leader[key] = root(up)
			return leader[key]
		}
		return key
	}
	for _, p := range posts {
		m := p.message
		keys := append([]string{m.ID}, m.References...)
		if subject := subjectTags.ReplaceAllString(strings.ToLower(m.Subject), ""); len(subject) > 10 {
			keys = append(keys, subject)
		}
		if year, week := m.Sent.ISOWeek(); m.Author != "" && !m.Sent.IsZero() {
			keys = append(keys, fmt.Sprint(m.Author, year, week))
		}
		for _, key := range keys {
			if a, b := root(p.name), root(key); a != b {
				leader[max(a, b)] = min(a, b)
			}
		}
	}
	for _, p := range posts {
		h := fnv.New32a()
		h.Write([]byte(root(p.name)))
		p.thread = h.Sum32() >> 8
	}
}
