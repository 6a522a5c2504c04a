package tie

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/parser"
)

// A stream is a text's essence with no breaks, as far as the parser reads.
type stream struct {
	essence string
	lines   []string
	starts  []int // of each line in the essence, and then its end
	offsets []int // the same in the text
}

func newStream(text string) stream {
	s := stream{starts: []int{0}, offsets: []int{0}}
	var essence strings.Builder
	offset := 0
	for l := range strings.Lines(text[:min(len(text), parser.LongestText)]) {
		essence.WriteString(identity.Essence(l))
		offset += len(l)
		s.lines, s.starts, s.offsets = append(s.lines, l), append(s.starts, essence.Len()), append(s.offsets, offset)
	}
	s.essence = essence.String()
	return s
}

// figured matches a line that may hold a result or a claim's amount, as a gateway's notice does not.
var figured = regexp.MustCompile(`(?i)\d ?(%|(x|tps|iops|ops|[mun]?s|secs?|[kmg]i?b/s)\b)|[:=|] *[\d.,]*\d\s*$|(^|[\s|])[\d.,]*\d[\s|]+\d`)

func isFigured(line string) bool { return figured.MatchString(line) }

func (s stream) has(l line, at int) bool {
	return at+l.size <= len(s.essence) && checksum(s.essence[at:at+l.size]) == l.sum
}

// lost stands for the place of a line that a text lacks, or that is blank.
const lost = -1

// align returns where in the essence each of some lines starts. They keep their order, so equal lines are told apart.
func (s stream) align(lines []line) []int {
	places, at := make([]int, len(lines)), 0
	for i, l := range lines {
		switch {
		case l.size == 0:
			places[i] = lost
		case s.has(l, at):
			places[i] = at
		default:
			places[i] = s.resume(lines[i:], at)
		}
		if places[i] != lost {
			at = places[i] + l.size
		}
	}
	return places
}

// resume finds where some lines go on after text that was put in. One line may recur by chance, so the next must follow.
func (s stream) resume(lines []line, from int) int {
	const reach = 200 // in lines, to bound the cost of two texts that have nothing in common
	next := slices.IndexFunc(lines[1:], func(l line) bool { return l.size > 0 }) + 1
	first := sort.SearchInts(s.starts, from)
	for _, at := range s.starts[first:min(len(s.starts), first+reach)] {
		if s.has(lines[0], at) && (next == 0 || s.has(lines[next], at+lines[0].size)) {
			return at
		}
	}
	return lost
}

// offset returns where in the text a character of the essence is.
func (s stream) offset(at int) int {
	n := sort.SearchInts(s.starts, at+1) - 1
	l := s.lines[n]
	return s.offsets[n] + sort.Search(len(l), func(i int) bool { return len(identity.Essence(l[:i+1])) > at-s.starts[n] })
}

// resembles reports whether a text is a part's, with something added or cut off, or with other words round the same figures.
func (s stream) resembles(p part) bool {
	covered := make([]bool, len(s.essence))
	size, shared, lostFigures := 0, 0, false
	places := s.align(p.lines)
	for i, at := range places {
		l := p.lines[i]
		if at == lost && i == len(places)-1 && shared > 0 && !l.figured { // a cut may garble the last line
			break
		}
		if size += l.size; at == lost {
			lostFigures = lostFigures || l.figured
			continue
		}
		shared += l.size
		for j := range l.size {
			covered[at+j] = true
		}
	}
	if shared == size || shared == len(s.essence) && shared > 0 {
		return true
	}
	for n, l := range s.lines {
		if slices.Contains(covered[s.starts[n]:s.starts[n+1]], false) && isFigured(l) {
			return false
		}
	}
	return !lostFigures && 2*shared > min(size, len(s.essence))
}
