// Package dbfile tells a warehouse's own files from others, without opening any.
//
// DuckDB's lock is a POSIX lock: a process loses it when it closes any descriptor of the file, under any name.
package dbfile

import (
	"os"
	"path/filepath"
)

// Resolve returns an absolute path with no symbolic links in it. The file need not exist.
func Resolve(path string) string {
	const mostLinks = 40
	for range mostLinks {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir + "."); err == nil {
			dir = resolved + string(filepath.Separator)
		}
		path = dir + name
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = target; !filepath.IsAbs(target) {
			path = dir + target
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	// The working folder, too, may be known by a link.
	here, _ := os.Getwd()                 // without one, the path names no file
	here, _ = filepath.EvalSymlinks(here) // likewise
	return filepath.Join(here, path)
}

// A Set is the files of one warehouse: the database, its write-ahead log, and the folder that DuckDB spills to.
type Set struct{ db string }

// Of returns the files of the warehouse at path.
func Of(path string) Set { return Set{Resolve(path)} }

// Has reports whether path names one of the files, or would once that exists.
func (s Set) Has(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		path = Resolve(path)
		return path == s.db || path == s.db+".wal"
	}
	if info.IsDir() {
		return false
	}
	folder, _ := os.Stat(filepath.Dir(path)) // nil is the same as no file
	return is(info, s.db) || is(info, s.db+".wal") || is(folder, s.db+".tmp")
}

func is(info os.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}
