package identity

import (
	"encoding/binary"
	"slices"
	"strings"
)

// spelledDot is how some archives write the dots of an address.
const spelledDot = "(dot)"

// appendEssence appends the characters of a text that survive any list's recoding, quoting and wrapping,
// and its masking of addresses.
func appendEssence(out []byte, text string) []byte {
	return orForeign(out, text, appendWithoutAddresses)
}

// orForeign appends what keep does, unless the text is in another script, where that leaves too little to tell by.
func orForeign(out []byte, text string, keep func([]byte, string, *[256]byte) []byte) []byte {
	kept := keep(out, text, &survives)
	if n := len(kept) - len(out); n < len(text)/2 && foreignBytes(text) > n {
		return keep(out, text, &visible)
	}
	return kept
}

func appendWithoutAddresses(out []byte, text string, kept *[256]byte) []byte {
	for text != "" {
		start, end := findAt(text)
		before, after := text[:start], text[end:]
		if length := domainLength(after); length > 0 {
			out, text = appendKept(out, before[:localStart(before)], kept), after[length:]
		} else if out, text = appendKept(out, before, kept), after; start < end {
			out = append(out, "at"...)
		}
	}
	return out
}

// findAt returns the place of the first "@", " at " or "(at)", or else the text's end.
func findAt(text string) (start, end int) {
	const stride, spelled = 8, len(" at ")
	for i := 0; i < len(text); {
		for i+stride+spelled <= len(text) && !mayStartAt(text[i:i+stride+spelled]) {
			i += stride
		}
		for stop := min(i+stride, len(text)); i < stop; i++ {
			if text[i] == '@' {
				return i, i + 1
			} else if strings.HasPrefix(text[i:], " at ") || strings.HasPrefix(text[i:], "(at)") {
				return i, i + spelled
			}
		}
	}
	return len(text), len(text)
}

// mayStartAt tries eight places at once, each in a byte of an integer. It sees every byte of every body.
func mayStartAt(text string) bool {
	const ones = 0x0101010101010101
	from := func(i int) uint64 { return binary.LittleEndian.Uint64([]byte(text[i : i+8])) }
	sign := from(0) ^ '@'*ones
	// A space and a bracket differ only in the bits that are left out.
	word := (from(0)^' '*ones)&^(9*ones) | (from(1) ^ 'a'*ones) | (from(2) ^ 't'*ones)
	return ((sign-ones)&^sign|(word-ones)&^word)&(0x80*ones) != 0 // whether some byte is zero
}

// domainLength returns the length of the domain that a text starts with, or 0, as for the 1.5ms of "at 1.5ms".
func domainLength(text string) (length int) {
	named := false // the last part so far follows a dot and starts with a letter
	for afterDot := false; length < len(text); {
		switch c := text[length]; {
		case strings.HasPrefix(text[length:], spelledDot):
			length, afterDot = length+len(spelledDot), length > 0
		case c == '.':
			length, afterDot = length+1, length > 0
		case inAddress(c):
			if afterDot {
				named = isLetter(c)
			}
			length, afterDot = length+1, false
		default:
			text = text[:length]
		}
	}
	if !named {
		return 0
	}
	return length
}

// localStart returns where the part of an address before its "@" starts, given the text up to that.
func localStart(text string) int {
	for {
		if rest, ok := strings.CutSuffix(text, spelledDot); ok {
			text = rest
		} else if text != "" && inAddress(text[len(text)-1]) {
			text = text[:len(text)-1]
		} else {
			return len(text)
		}
	}
}

func inAddress(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '.' || c == '-' || c == '_' || c == '+'
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// survives is 1 for the bytes that are kept. A "?" may stand for an accent, and a ">" may guard a "From".
var survives = func() (table [256]byte) {
	for c := '!'; c <= '~'; c++ {
		if !strings.ContainsRune(`?>|'"`, c) {
			table[c] = 1
		}
	}
	return table
}()

// visible is 1 for all bytes but those of spacing.
var visible = func() (table [256]byte) {
	for c := int('!'); c < len(table); c++ {
		table[c] = 1
	}
	return table
}()

func appendKept(out []byte, text string, kept *[256]byte) []byte {
	out = slices.Grow(out, len(text))
	room, n := out[len(out):len(out)+len(text)], 0
	for i := range len(text) { // with no branch to mispredict
		room[n] = text[i]
		n += int(kept[text[i]])
	}
	return out[:len(out)+n]
}

func foreignBytes(text string) (n int) {
	for i := range len(text) {
		n += int(text[i] >> 7)
	}
	return n
}

// Essence returns the characters of a line that every copy of it has. Stored ties rest on it, so it must not change.
func Essence(line string) string { return string(appendWithoutAddresses(nil, line, &survives)) }
