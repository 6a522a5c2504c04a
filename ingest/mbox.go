package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
)

var envelope = regexp.MustCompile(`^From \S.* (\w{3},? +\w{3} +\d{1,2}|\w{3},? +\d{1,2} \w{3} \d{4}) +\d{1,2}:\d\d|^From (-|\S+@\S+|nobody|MAILER-DAEMON) *\r?\n?$`)

func isEnvelope(line []byte) bool {
	return bytes.HasPrefix(line, []byte("From ")) && len(line) < 1000 && envelope.Match(line)
}

// isPatchEnvelope reports whether a line is the first of git format-patch's output, which has a fixed date.
func isPatchEnvelope(line []byte) bool {
	return bytes.Contains(line, []byte(" Mon Sep 17 00:00:00 2001"))
}

// splitMbox yields the mails of an mbox.
//
// PostgreSQL's archive neither escapes "From " in a body nor puts a blank line between mails. So a
// line starts a mail only if it has an envelope's form and headers follow it, and an inline git patch
// starts one only in a file of such patches.
func splitMbox(name string, in *bufio.Reader, yield func(Item, error) bool) {
	var mail []byte
	n, patches, oversize, whole := 0, false, false, true
	flush := func() bool {
		source := fmt.Sprintf("%s, mail %d", name, n)
		switch {
		case n == 0:
			return true
		case oversize:
			mail, oversize = nil, false
			return yield(Item{}, tooLarge(source))
		}
		raw := bytes.Clone(mail)
		if mail = mail[:0]; cap(mail) > 16<<20 {
			mail = nil
		}
		return yield(Item{Source: source, raw: raw, inMbox: true}, nil)
	}
	for {
		line, err := in.ReadSlice('\n')
		if whole && len(line) > 5 && line[0] == 'F' && isEnvelope(line) {
			line = bytes.Clone(line) // Peek moves the buffer
			if n == 0 {
				patches = isPatchEnvelope(line)
			}
			next, _ := in.Peek(sniffLength) // a short read shows again below
			if n == 0 || (patches || !isPatchEnvelope(line)) && startsWithHeaders(next) {
				if !flush() {
					return
				}
				n, mail = n+1, mail[:0]
			}
		}
		if oversize = oversize || len(mail)+len(line) > maxMessage; !oversize {
			mail = append(mail, line...)
		}
		whole = err == nil
		switch {
		case err == nil || errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, io.EOF):
			flush()
			return
		default:
			// The last mail may be cut short. It is left out, so that a whole copy can take its place.
			yield(Item{}, problem(name, "cannot be read past mail %d: %s", max(0, n-1), describe(err)))
			return
		}
	}
}

// unwrapMbox takes the envelope and the escaping off a mail from an mbox.
func unwrapMbox(raw []byte) (envelope string, mail []byte) {
	first, mail, _ := bytes.Cut(raw, []byte("\n"))
	if !bytes.Contains(mail, []byte(">From ")) {
		return string(first), mail
	}
	plain := make([]byte, 0, len(mail))
	for line := range bytes.Lines(mail) {
		if line[0] == '>' && bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte("From ")) {
			line = line[1:]
		}
		plain = append(plain, line...)
	}
	return string(first), plain
}
