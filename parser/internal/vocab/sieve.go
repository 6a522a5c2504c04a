package vocab

// A Sieve rules out text that has none of some entries' words, without paying for its tokens.
// It may let other text through, and never holds back text that has one.
type Sieve [1 << 16 / 64]uint64

// NewSieve returns the sieve for the entries that are in any of some word lists, or are a unit of one of them.
func NewSieve(words, units Class) *Sieve {
	s := &Sieve{}
	for first, list := range entries {
		for _, e := range list {
			if e.Class&words != 0 || e.Unit != nil && e.Unit.Class&units != 0 {
				s.walk(first, func(h uint16) bool { s[h/64] |= 1 << (h % 64); return true })
			}
		}
	}
	return s
}

// Passes reports whether the text may hold one of the entries.
func (s *Sieve) Passes(text string) bool {
	return s.walk(text, func(h uint16) bool { return s[h/64]&(1<<(h%64)) != 0 })
}

// walk hashes each run of letters, in either case, until found says to stop. The s of "it's" is no run of its own.
func (*Sieve) walk(text string, found func(hash uint16) bool) bool {
	var h uint16
	for i := range len(text) {
		c := text[i] | 0x20
		switch {
		case c-'a' < 26 || text[i] == '\'' && h != 0 && i+1 < len(text) && (text[i+1]|0x20)-'a' < 26:
			h = h*167 + uint16(c) | 1<<15
		case h != 0 && found(h):
			return true
		default:
			h = 0
		}
	}
	return h != 0 && found(h)
}
