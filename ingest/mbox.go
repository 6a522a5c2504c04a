package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
)

// Thunderbird writes "From " and nothing after it.
var envelope = regexp.MustCompile(
	`^From \S.* (\w{3},? +\w{3} +\d{1,2}|\w{3},? +\d{1,2} \w{3} \d{4}) +\d{1,2}:\d\d` +
		`|^From (-|\S+@\S+|nobody|MAILER-DAEMON)? *\r?\n?$`)

func isEnvelope(line []byte) bool {
	return bytes.HasPrefix(line, []byte("From ")) && len(line) < 1000 && (isUsualEnvelope(line) || envelope.Match(line))
}

// isUsualEnvelope spares nearly every envelope the pattern, which would take longer than the rest of its mail.
func isUsualEnvelope(line []byte) bool {
	const shape = " Aaa Aaa _9 99:99:99 9999\n"
	if len(line) <= len("From ")+len(shape) || line[len("From ")] <= ' ' {
		return false
	}
	for i, c := range line[len(line)-len(shape):] {
		switch want := shape[i]; {
		case want == 'A' && 'A' <= c && c <= 'Z', want == 'a' && 'a' <= c && c <= 'z':
		case (want == '9' || want == '_') && '0' <= c && c <= '9', want == '_' && c == ' ':
		case want <= ' ' && c == want, want == ':' && c == want:
		default:
			return false
		}
	}
	return true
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
	var mail, first []byte
	n, patches, oversize, whole := 0, false, false, true
	add := func(text []byte) {
		if oversize = oversize || len(mail)+len(text) > maxMessage; !oversize {
			mail = append(mail, text...)
		}
	}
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
		// Only a line that starts with "From " needs a look, so what comes before one is taken in bulk.
		if buffered, _ := in.Peek(in.Buffered()); whole {
			plain := buffered[:beforeLine(buffered, "From ")]
			add(plain)
			_, _ = in.Discard(len(plain)) // it is in the buffer
		}
		line, err := in.ReadSlice('\n')
		if whole && len(line) > 0 && line[0] == 'F' && isEnvelope(line) {
			line = append(first[:0], line...) // Peek moves the buffer
			first = line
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
		add(line)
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

// beforeLine returns how many bytes of whole lines come before the first that has a prefix.
func beforeLine(text []byte, prefix string) int {
	if at := indexAfter(text, '\n', prefix); at >= 0 {
		return at
	}
	return bytes.LastIndexByte(text, '\n') + 1
}

// indexAfter returns the first place of a word that starts the text or follows a mark, or -1.
// That is much quicker than to look for both together, since the mark is the commoner.
func indexAfter(text []byte, mark byte, word string) int {
	for at := 0; ; at++ {
		i := bytes.Index(text[at:], []byte(word))
		if i < 0 {
			return -1
		}
		if at += i; at == 0 || text[at-1] == mark {
			return at
		}
	}
}

// unwrapMbox takes the envelope and the escaping off a mail from an mbox.
func unwrapMbox(raw []byte) (envelope string, mail []byte) {
	first, mail, _ := bytes.Cut(raw, []byte("\n"))
	if indexAfter(mail, '>', "From ") < 0 {
		return string(first), mail
	}
	lines := slices.Collect(bytes.Lines(mail))
	tight := slices.ContainsFunc(lines, isTightQuote)
	plain := make([]byte, 0, len(mail))
	for i, line := range lines {
		if mayBeEscaped(line) && !quotesFrom(lines, i, tight) {
			line = line[1:]
		}
		plain = append(plain, line...)
	}
	return string(first), plain
}

func quoteDepth(line []byte) int { return len(line) - len(bytes.TrimLeft(line, ">")) }

func mayBeEscaped(line []byte) bool {
	depth := quoteDepth(line)
	return depth > 0 && bytes.HasPrefix(line[depth:], []byte("From "))
}

// isTightQuote reports whether a line is quoted with no space after the mark, as ">master: 100 tps" is.
func isTightQuote(line []byte) bool {
	return quoteDepth(line) == 1 && len(line) > 1 && line[1] > ' ' && !mayBeEscaped(line)
}

var attribution = regexp.MustCompile(`(?i)(wrote|writes|said|schrieb|écrit|escribió)\b.{0,60}:\s*$`)

// quotesFrom reports whether line i, ">From ...", is a quotation and not an escape. An mbox does not say whether it
// escapes, so the lines around it decide. In doubt it stays a quotation: nobody is to be given another's words.
func quotesFrom(lines [][]byte, i int, tight bool) bool {
	at := func(n int) []byte {
		if n < 0 || n >= len(lines) {
			return nil
		}
		return lines[n]
	}
	depth, above, below := quoteDepth(lines[i]), at(i-1), at(i+1)
	quotedAlike := func(line []byte) bool { return quoteDepth(line) == depth && !mayBeEscaped(line) }
	if depth > 1 {
		return quotedAlike(above) || quotedAlike(below)
	}
	introduced := attribution.Match(above) || isBlank(above) && attribution.Match(at(i-2))
	switch {
	case quotedAlike(below) || isTightQuote(above):
		return true
	case isBlank(below):
		return tight || introduced || quotedAlike(above)
	}
	return introduced && !isEnvelope(lines[i][1:])
}
