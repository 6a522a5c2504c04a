package ingest

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

type decompressor func(io.Reader) (io.ReadCloser, error)

func compressionOf(head []byte) decompressor {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b\x08")):
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case len(head) > 10 && bytes.HasPrefix(head, []byte("BZh")) && string(head[4:10]) == "1AY&SY":
		return func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		return func(r io.Reader) (io.ReadCloser, error) {
			x, err := xz.NewReader(r)
			return io.NopCloser(x), err
		}
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return func(r io.Reader) (io.ReadCloser, error) {
			z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(256<<20))
			if err != nil {
				return nil, err
			}
			return z.IOReadCloser(), nil
		}
	}
	return nil
}

func isTar(head []byte) bool { return len(head) > 262 && string(head[257:262]) == "ustar" }
func isZip(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

// A meter counts the bytes that are read through it.
type meter struct {
	io.Reader
	n int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.n += int64(n)
	return n, err
}

var errBomb = fmt.Errorf("it expands to more than the limit of %d times its size", maxExpansion)

// bounded fails once decompression, over all layers, has outgrown the source.
type bounded struct {
	io.Reader
	*unpacker
}

func (b bounded) Read(p []byte) (int, error) {
	if b.overgrown() {
		return 0, errBomb
	}
	n, err := b.Reader.Read(p)
	b.expanded += int64(n)
	return n, err
}

func (u *unpacker) overgrown() bool { return u.expanded > freeExpansion+maxExpansion*u.source.n }

func (u *unpacker) readCompressed(name string, r io.Reader, open decompressor, layers int) {
	plain, err := open(r)
	if err != nil {
		u.fail(readProblem(name, err))
		return
	}
	defer plain.Close()
	u.read(name, bounded{plain, u}, layers+1)
}

func (u *unpacker) readArchive(name string, r io.Reader, zipped bool, layers int) {
	members, whole := 0, true
	err := eachMember(r, zipped, func(member string, content io.Reader, err error) bool {
		before := u.expanded
		if members++; err != nil {
			u.fail(readProblem(name+"/"+member, err))
		} else {
			u.read(name+"/"+member, bounded{content, u}, layers+1)
		}
		if u.overgrown() {
			if u.bombs++; u.bombs < maxBombs {
				u.expanded = before // one such member must not cost the mail after it
			} else {
				u.fail(problem(name, "the rest was not read: %v", errBomb))
			}
		}
		whole = !u.stopped && !u.overgrown()
		return whole
	})
	if err == nil && whole {
		// A tar archive ends before the checksum of its compression, which alone shows that it is corrupt.
		_, err = io.Copy(io.Discard, r)
	}
	if err != nil {
		u.fail(readProblem(name, err))
	} else if members == 0 {
		u.fail(problem(name, "the archive holds no mail"))
	}
}

// eachMember calls visit with each file of a tar or zip archive that may be mail. Nothing is written under a member's name.
func eachMember(r io.Reader, zipped bool, visit func(name string, content io.Reader, err error) bool) error {
	if zipped {
		return eachZipMember(r, visit)
	}
	for archive := tar.NewReader(r); ; {
		h, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return err
		case h.Typeflag == tar.TypeReg && !isClutter(h.Name) && !visit(h.Name, archive, nil):
			return nil
		}
	}
}

// eachZipMember spools the stream to a file first, since a zip archive's index is at its end.
func eachZipMember(r io.Reader, visit func(name string, content io.Reader, err error) bool) error {
	spool, err := os.CreateTemp("", "hearsay-zip-")
	if err != nil {
		return err
	}
	defer spool.Close()
	if err := os.Remove(spool.Name()); err != nil {
		return err
	}
	size, err := io.Copy(spool, r)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(spool, size)
	if errors.Is(err, zip.ErrFormat) {
		salvageZip(bufio.NewReader(io.NewSectionReader(spool, 0, size)), visit)
		return errors.New("it is cut short or corrupt: the zip index is missing")
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	for _, f := range archive.File {
		if !f.Mode().IsRegular() || isClutter(f.Name) {
			continue
		}
		content, err := f.Open()
		more := visit(f.Name, content, err)
		if err == nil {
			_ = content.Close() // it was only read
		}
		if !more {
			break
		}
	}
	return nil
}

// salvageZip visits members by the headers before them, which archive/zip cannot do, until one cannot be followed.
func salvageZip(in *bufio.Reader, visit func(name string, content io.Reader, err error) bool) {
	const encrypted, sizeFollows = 1, 8
	for {
		var h struct {
			Signature               [4]byte
			_, Flags, Method, _, _  uint16
			_, Packed, _            uint32
			NameLength, ExtraLength uint16
		}
		if binary.Read(in, binary.LittleEndian, &h) != nil || !isZip(h.Signature[:]) || h.Flags&encrypted != 0 {
			return
		}
		fields := make([]byte, int(h.NameLength)+int(h.ExtraLength))
		if _, err := io.ReadFull(in, fields); err != nil {
			return
		}
		name := string(fields[:h.NameLength])
		var content io.Reader
		switch {
		case h.Method == zip.Deflate:
			content = flate.NewReader(in) // it finds its own end
		case h.Method == zip.Store && (h.Flags&sizeFollows == 0 || h.Packed > 0):
			content = &exactly{in, int64(h.Packed)}
		default:
			return
		}
		if !strings.HasSuffix(name, "/") && !isClutter(name) && !visit(name, content, nil) {
			return
		}
		if _, err := io.CopyN(io.Discard, content, maxText); !errors.Is(err, io.EOF) {
			return
		}
		// The checksum and sizes may follow, in one of several lengths.
		next, _ := in.Peek(28)
		_, _ = in.Discard(max(0, bytes.Index(next, []byte("PK\x03\x04"))))
	}
}

// exactly reads n bytes, and fails if there are fewer.
type exactly struct {
	io.Reader
	n int64
}

func (e *exactly) Read(p []byte) (int, error) {
	if e.n == 0 {
		return 0, io.EOF
	}
	n, err := e.Reader.Read(p[:min(int64(len(p)), e.n)])
	if e.n -= int64(n); e.n > 0 && errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// isClutter reports whether a file is one that systems and mail stores leave beside mail.
func isClutter(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(base, ".") || strings.HasPrefix(base, "dovecot") || strings.HasPrefix(base, "courierimap") || base == "maildirfolder" ||
		strings.Contains(name, "__MACOSX/") || strings.Contains("/"+name, "/.git/")
}
