package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// An Item is one mail that is not yet decoded.
type Item struct {
	Source string // the file, and the place in it
	raw    []byte
	format format
}

// Size returns the item's length in bytes.
func (it Item) Size() int { return len(it.raw) }

type format int

const (
	savedFormat format = iota // a whole file: a mail, or text with or without headers
	mboxFormat
)

// Files yields the files to read at a path, in a fixed order: the path itself, or what a folder holds.
func Files(path string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		info, err := os.Stat(path)
		if err != nil || !info.IsDir() {
			yield(path, pathProblem(path, err))
			return
		}
		// The slash makes WalkDir follow a link that the user named. It reports only through the callback.
		_ = filepath.WalkDir(path+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && filepath.Clean(name) != filepath.Clean(path):
				return fs.SkipDir
			case entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
				return nil
			case !entry.Type().IsRegular():
				if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
					return nil // a socket, or a link that may loop
				}
			}
			if !yield(name, pathProblem(name, err)) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

func pathProblem(path string, err error) error {
	var cause *fs.PathError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return problem(path, "no such file or folder; check the path")
	case errors.As(err, &cause):
		return problem(path, "%v", cause.Err)
	}
	return problem(path, "%v", err)
}

// Read yields the mails in a stream. Every error is a [*Problem].
func Read(name string, r io.Reader) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		in := bufio.NewReaderSize(r, 1<<18)
		head, err := in.Peek(sniffLength)
		if err != nil && !errors.Is(err, io.EOF) {
			yield(Item{}, pathProblem(name, err))
			return
		}
		switch {
		case len(bytes.TrimSpace(head)) == 0 && len(head) < sniffLength:
			yield(Item{}, problem(name, "the file is empty"))
		case isEnvelope(firstLine(bytes.TrimLeft(head, "\r\n"))):
			splitMbox(name, in, yield)
		case isBinary(head):
			yield(Item{}, problem(name, "this is a binary file, not mail; give an .eml file, an mbox or saved text"))
		default:
			yield(readWhole(name, in))
		}
	}
}

const sniffLength = 4096

func readWhole(name string, r io.Reader) (Item, error) {
	raw, err := io.ReadAll(io.LimitReader(r, maxMessage+1))
	switch {
	case err != nil:
		return Item{}, pathProblem(name, err)
	case len(raw) > maxMessage:
		return Item{}, tooLarge(name)
	}
	return Item{Source: name, raw: raw}, nil
}

func tooLarge(source string) error {
	return problem(source, "the mail is larger than the limit of %d MB", maxMessage>>20)
}

func firstLine(b []byte) []byte {
	line, _, _ := bytes.Cut(b, []byte("\n"))
	return line
}

// isBinary tells a binary file from text, which may have a stray NUL or colour codes.
func isBinary(head []byte) bool {
	head = head[:min(len(head), sniffLength)]
	controls := 0
	for _, c := range head {
		if c < ' ' && c != '\n' && c != '\r' && c != '\t' && c != '\f' && c != 0x1b {
			controls++
		}
	}
	return controls > 1+len(head)/50 || bytes.HasPrefix(head, []byte("%PDF-")) || controls > 0 && len(head) < 16
}
