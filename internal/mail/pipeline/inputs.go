package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hearsay/hearsay/ingest"
)

// An Input is one file or stream to read.
type Input struct {
	Path string
	// Key names it the same from any folder.
	Key string
	// Stamp changes when its content may have. It is empty for a stream.
	Stamp string
	// Loaded is the stamp that an earlier run ended with, if the caller knows one.
	Loaded string
	// Missing is set for a path that the user gave and that holds nothing.
	Missing bool

	name    string // for problems, if Path is only a copy
	size    int64
	problem *ingest.Problem
	git     repository
	message *ingest.Message // if it is read already
	failed  bool            // it was read and gave no mail, or its download broke off
}

// A repository can be read from where an earlier reading ended.
type repository interface {
	Resume(ctx context.Context, mark string) bool
	Read(ctx context.Context) iter.Seq2[ingest.Item, error]
	Mark() string
}

type givenPath struct{ inputs []*Input }

// Find lists the inputs at the paths. Once they are read, unreadable says how many of the paths gave no mail at all.
func Find(paths []string) (inputs []*Input, unreadable func() int) {
	return FindExcept(paths, nil, func(string) bool { return false })
}

// FindAmong is Find where some of the names stand for messages that are read already.
func FindAmong(names []string, read map[string]*ingest.Message) (inputs []*Input, unreadable func() int) {
	inputs, unreadable = Find(names)
	for _, in := range inputs {
		if in.message = read[in.Path]; in.message != nil {
			in.Missing, in.problem = false, nil
		}
	}
	return inputs, unreadable
}

// FindExcept is Find for a process with an open warehouse, whose files it must not open: that would drop the lock.
// In a folder they are passed over, and given by name they are a problem.
// Histories are git repositories whose commit messages are to be read.
func FindExcept(paths, histories []string, isWarehouse func(path string) bool) (inputs []*Input, unreadable func() int) {
	var all []*givenPath
	seen := map[string]*Input{}
	for i, path := range slices.Concat(paths, histories) {
		found := inputsAt(path, isWarehouse)
		if i >= len(paths) {
			found = slices.Values([]*Input{historyAt(path)})
		}
		given := &givenPath{}
		all = append(all, given)
		for in := range found {
			if seen[in.Key] == nil {
				seen[in.Key], inputs = in, append(inputs, in)
			}
			given.inputs = append(given.inputs, seen[in.Key])
		}
	}
	return inputs, func() (n int) {
		for _, given := range all {
			failed := true
			for _, in := range given.inputs {
				failed = failed && in.failed
			}
			if failed {
				n++
			}
		}
		return n
	}
}

func inputsAt(path string, isWarehouse func(string) bool) iter.Seq[*Input] {
	return func(yield func(*Input) bool) {
		if path == "-" {
			yield(&Input{Path: path, Key: stdinKey})
			return
		}
		if ingest.IsURL(path) {
			yield(&Input{Path: path, Key: ingest.Redact(path)})
			return
		}
		if isWarehouse(path) {
			yield(missing(path, "this is the warehouse, not mail"))
			return
		}
		found := false
		for file, err := range ingest.Files(path) {
			if isWarehouse(file) {
				continue
			}
			found = true
			in := &Input{Path: file, Key: file, Missing: err != nil && file == path}
			if abs, err := filepath.Abs(file); err == nil {
				in.Key = abs
			}
			if info, statErr := os.Stat(file); !errors.As(err, &in.problem) && statErr == nil {
				if info.IsDir() {
					in.git = &ingest.Inbox{Dir: file}
				} else if info.Mode().IsRegular() {
					in.size, in.Stamp = info.Size(), fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
				}
			}
			if !yield(in) {
				return
			}
		}
		if !found {
			yield(missing(path, "the folder holds no mail"))
		}
	}
}

// Downloaded returns the input for a file that holds what an address gave.
func Downloaded(address, file string) *Input { return &Input{Path: file, Key: address, name: address} }

// Failed reports whether an input that has been read gave no mail, or its download broke off.
func (in *Input) Failed() bool { return in.failed }

// HistoryKey starts the Key of a git history. Its folder follows.
const HistoryKey = "commits of "

func historyAt(path string) *Input {
	if _, err := os.Stat(path); err != nil {
		return missing(path, "no such folder; check the path")
	}
	abs, _ := filepath.Abs(path) // fails only without a working folder
	return &Input{Path: path, Key: HistoryKey + abs, git: &ingest.History{Dir: path}}
}

const stdinKey = "standard input"

// Keys returns the keys that a path's input may have had, and how those of the inputs under it start. The path need not exist.
func Keys(path string) (keys, prefixes []string) {
	if path == "-" {
		return []string{stdinKey}, []string{}
	} else if ingest.IsURL(path) {
		address := ingest.Redact(path)
		folder := strings.TrimSuffix(address, "/") + "/"
		return []string{address}, []string{folder}
	}
	abs, _ := filepath.Abs(path) // fails only without a working folder
	folder := strings.TrimSuffix(abs, string(filepath.Separator)) + string(filepath.Separator)
	return []string{abs, HistoryKey + abs}, []string{folder, HistoryKey + folder}
}

func missing(path, reason string) *Input {
	return &Input{Path: path, Key: path, Missing: true, problem: &ingest.Problem{Source: path, Reason: reason}}
}

// Size returns the inputs' size in bytes, or 0 if one of them is a stream.
func Size(inputs []*Input) (total int64) {
	for _, in := range inputs {
		if in.Stamp == "" && in.problem == nil {
			return 0
		}
		total += in.size
	}
	return total
}

// resumes reports whether only the mail since the last run will be read.
func (in *Input) resumes(ctx context.Context) bool {
	return in.git != nil && in.git.Resume(ctx, in.Loaded)
}

// finalStamp returns what to remember of an input that has been read.
func (in *Input) finalStamp(problems int) string {
	switch {
	case in.git != nil:
		return in.git.Mark()
	case problems > 0: // it is tried again next time, since the cause may have passed
		return ""
	}
	return in.Stamp
}

// items yields an input's mails, and adds the bytes that it reads to read.
func (in *Input) items(ctx context.Context, stdin io.Reader, read *atomic.Int64) iter.Seq2[ingest.Item, error] {
	return func(yield func(ingest.Item, error) bool) {
		switch {
		case in.problem != nil:
			yield(ingest.Item{}, in.problem)
		case in.message != nil:
			yield(ingest.ItemOf(in.Path, in.message), nil)
		case ingest.IsURL(in.Path):
			counted(ingest.Fetch(ctx, in.Path), read)(yield)
		case in.git != nil:
			counted(in.git.Read(ctx), read)(yield)
		case in.Path == "-":
			ingest.Read(in.Key, counter{stdin, read})(yield)
		default:
			name := cmp.Or(in.name, in.Path)
			f, err := os.Open(in.Path)
			if err != nil {
				yield(ingest.Item{}, &ingest.Problem{Source: name, Reason: errors.Unwrap(err).Error()})
				return
			}
			defer f.Close()
			ingest.Read(name, counter{f, read})(yield)
		}
	}
}

// counted adds up the sizes of mails whose source has no stream of its own to count.
func counted(items iter.Seq2[ingest.Item, error], read *atomic.Int64) iter.Seq2[ingest.Item, error] {
	return func(yield func(ingest.Item, error) bool) {
		items(func(item ingest.Item, err error) bool {
			read.Add(int64(item.Size()))
			return yield(item, err)
		})
	}
}

type counter struct {
	io.Reader
	total *atomic.Int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.total.Add(int64(n))
	return n, err
}
