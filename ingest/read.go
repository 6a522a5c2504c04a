package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Item is one mail that is not yet decoded.
type Item struct {
	Source string // the file, and the place in it
	raw    []byte
	inMbox bool
	list   string // of the digest that it came in

	// A mail from a page, a plain digest or a spreadsheet is decoded as that is read.
	decoded *Message
}

// ItemOf returns the item that decodes to a message.
func ItemOf(source string, m *Message) Item { return Item{Source: source, decoded: m} }

// Size returns about how much memory the item takes, in bytes.
func (it Item) Size() int {
	if it.decoded != nil {
		return len(it.decoded.Body)
	}
	return len(it.raw)
}

// Read yields the mails in a stream: a mail, an mbox, saved text, a saved page or a spreadsheet,
// which may be compressed or in a tar or zip archive. The mails in a digest come in its place, and a mail
// that is attached to another comes after it. Every error is a [*Problem].
func Read(name string, r io.Reader) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		source := &meter{Reader: r}
		(&unpacker{yield: withEnclosed(yield), source: source}).read(name, source, 0)
	}
}

// An unpacker takes one stream apart, layer by layer.
type unpacker struct {
	yield    func(Item, error) bool
	stopped  bool // the consumer wants no more
	source   *meter
	expanded int64 // bytes that came out of decompression
	bombs    int   // archive members that were given up for expanding too far
}

func (u *unpacker) emit(item Item, err error) bool {
	u.stopped = u.stopped || !u.yield(item, err)
	return !u.stopped
}

func (u *unpacker) fail(err error) { u.emit(Item{}, err) }

// sticky repeats a reader's error, which a Peek would otherwise use up.
type sticky struct {
	io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.Reader.Read(p)
	}
	return n, s.err
}

const sniffLength = 4096

func (u *unpacker) read(name string, r io.Reader, layers int) {
	in := bufio.NewReaderSize(&sticky{Reader: r}, 1<<16)
	head, err := in.Peek(sniffLength)
	switch {
	case err != nil && !errors.Is(err, io.EOF) && len(head) == 0:
		u.fail(readProblem(name, err))
	case layers > maxLayers:
		u.fail(problem(name, "it is packed in more than the limit of %d layers", maxLayers))
	case compressionOf(head) != nil:
		u.readCompressed(name, in, compressionOf(head), layers)
	case isOffice(head):
		u.readWorkbook(name, in)
	case isTar(head) || isZip(head):
		u.readArchive(name, in, isZip(head), layers)
	case hasBOM(head):
		u.read(name, transform.NewReader(in, unicode.BOMOverride(transform.Nop)), layers+1)
	default:
		u.readText(name, in, head)
	}
}

func (u *unpacker) readText(name string, in *bufio.Reader, head []byte) {
	switch start := bytes.TrimLeft(head, " \t\r\n"); {
	case isOneLineMail(start):
		u.fail(problem(name, "its lines end in CR alone; save it with LF or CRLF line ends"))
	case isEnvelope(firstLine(start)):
		_, _ = in.Discard(len(head) - len(start)) // they have been peeked at
		splitMbox(name, in, u.emit)
	case isBinary(head):
		u.fail(problem(name, "this is a binary file, not mail; give an .eml file, an mbox or saved text"))
	default:
		raw, err := io.ReadAll(io.LimitReader(in, maxMessage+1))
		switch {
		case err != nil:
			u.fail(readProblem(name, err))
		case len(raw) > maxMessage:
			u.fail(tooLarge(name))
		case len(bytes.TrimSpace(raw)) == 0:
			u.fail(problem(name, "the file is empty"))
		case isHTML(start):
			u.readPage(name, raw)
		default:
			u.emit(Item{Source: name, raw: raw}, nil)
		}
	}
}

// isOneLineMail reports whether a whole header is on a file's first line, where it would swallow the body.
func isOneLineMail(start []byte) bool {
	line := bytes.TrimRight(firstLine(start), "\r")
	return bytes.Count(line, []byte("\r")) > 1 && (bytes.HasPrefix(line, []byte("From ")) || startsWithHeaders(line))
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
