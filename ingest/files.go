package ingest

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// Files yields what there is to read at a path, in a fixed order: the path itself, or the files under a
// folder, which may be a Maildir. A public-inbox repository is yielded as one folder, for [ReadInbox].
// Every error is a [*Problem].
func Files(path string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		info, err := os.Stat(path)
		if err != nil || !info.IsDir() {
			yield(path, readProblem(path, err))
			return
		}
		walk(path, yield)
	}
}

func isDir(parts ...string) bool {
	info, err := os.Stat(filepath.Join(parts...))
	return err == nil && info.IsDir()
}

func isMaildir(dir string) bool { return isDir(dir, "cur") && isDir(dir, "new") }

func walk(dir string, yield func(string, error) bool) bool {
	switch {
	case isSkippedEpoch(dir):
		return true
	case isInbox(dir):
		return yield(dir, nil)
	case isDir(dir, "git", "0.git"): // the rest of a public-inbox is indexes
		return walk(filepath.Join(dir, "git"), yield)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return yield(dir, readProblem(dir, err))
	}
	maildir := isMaildir(dir)
	for _, entry := range entries {
		name, more := filepath.Join(dir, entry.Name()), true
		switch hidden := strings.HasPrefix(entry.Name(), "."); {
		case entry.IsDir() && (maildir && entry.Name() != "tmp" || !maildir && !hidden): // a Maildir's subfolders start with a dot
			more = walk(name, yield)
		case entry.IsDir() || maildir || isClutter(entry.Name()):
		case entry.Type().IsRegular():
			more = yield(name, nil)
		default:
			// A link to a file is followed. One to a folder may loop.
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
				more = yield(name, nil)
			}
		}
		if !more {
			return false
		}
	}
	return true
}

// readProblem puts an error from reading into the user's words. It returns nil for nil.
func readProblem(path string, err error) error {
	var cause *fs.PathError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return problem(path, "no such file or folder; check the path")
	case errors.As(err, &cause):
		return problem(path, "%v", cause.Err)
	}
	return problem(path, "%s", describe(err))
}

func describe(err error) string {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return "it is cut short"
	}
	return err.Error()
}
