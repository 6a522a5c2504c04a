package notation

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// numbers returns the figures of a line that are written a certain way. The tail of a name, as in v2, counts only if there is no other.
func (t *text) numbers(line Line, written string, comma bool) []parser.Result {
	var alone, joined []parser.Result
	for from := 0; written != ""; {
		i := strings.Index(line.Text[from:], written)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(written)
		if !t.isWhole(line, start, from) {
			continue
		}
		n, ok := readNumber(written, line.Text[from:], comma)
		if !ok {
			continue
		}
		n.Span = parser.Span{Part: line.Part, Start: line.start + start, End: line.start + start + n.End}
		if start == 0 || !isLetter(line.Text[start-1]) {
			alone = append(alone, n)
		} else if isDigit(written[0]) {
			joined = append(joined, n)
		}
	}
	if alone == nil {
		return joined
	}
	return alone
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

var oneNumber = regexp.MustCompile(`^(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|[\d.]+,\d+)$`)

// isWhole reports whether some bytes of a line are not cut from a longer number, as 366 is from 3366, 3.366 or 3,366.
func (t *text) isWhole(line Line, start, end int) bool {
	const reach = 48
	s := line.Text
	inNumber := func(i int) bool { return i >= 0 && i < len(s) && (isDigit(s[i]) || isSeparator(s, i)) }
	first, last := start, end
	for inNumber(first-1) && first > start-reach {
		first--
	}
	for isDigit(s[end-1]) && inNumber(last) && last < end+reach {
		last++
	}
	if first == start && last == end {
		return !isClockPart(s, start, end)
	}
	betweenCommas := (first == start || s[start-1] == ',') && (last == end || s[end] == ',')
	return betweenCommas && (!oneNumber.MatchString(s[first:last]) || t.isRecord(line, first, last))
}

// isSeparator reports whether s[i] may be a number's point or group mark.
func isSeparator(s string, i int) bool {
	if i+1 == len(s) || !isDigit(s[i+1]) {
		return false
	}
	afterDigit := i > 0 && isDigit(s[i-1])
	leadingPoint := s[i] == '.' && (i == 0 || s[i-1] == ' ')
	return leadingPoint || afterDigit && strings.IndexByte(".,'", s[i]) >= 0
}

var (
	clockStart = regexp.MustCompile(`(?:^|[\s(=])\d{1,2}(?::\d\d)?[:m]$`)
	clockRest  = regexp.MustCompile(`^:\d\d(?:\D|$)`)
)

// isClockPart reports whether some digits are only the minutes or the seconds of 02:44.9 or 1m3.2s.
func isClockPart(s string, start, end int) bool {
	whole, _, _ := strings.Cut(s[start:end], ".")
	return len(whole) <= 2 && (clockStart.MatchString(s[max(0, start-8):start]) || clockRest.MatchString(s[end:]))
}

// isRecord reports whether some bytes fill cells of comma-separated values, where 8,120 is two numbers.
func (t *text) isRecord(line Line, start, end int) bool {
	s, lines := line.Text, t.parts[line.Part]
	if start > 0 && s[start-1] != ',' || end < len(s) && s[end] != ',' {
		return false
	}
	alike := func(i int) bool {
		return i >= 0 && i < len(lines) && strings.Count(lines[i].Text, ",") == strings.Count(s, ",")
	}
	return alike(line.Line-2) || alike(line.Line)
}

var (
	spacedGroups = regexp.MustCompile(`^\d{1,3}(?:[ \x{a0}\x{202f}]\d{3})+(?:[.,]\d+)?$`)
	nextKey      = regexp.MustCompile(`^ +[\pL/]+ ?[:=] *\d`) // in "lat: 5 tps: 300", tps is not the unit of 5
	anyDigit     = regexp.MustCompile(`\d`)
	leadingDigit = regexp.MustCompile(`^\.?\d`)
)

// micro spells the sign as the units have it, in as many bytes, so that offsets hold.
var micro = strings.NewReplacer("µ", " u", "μ", " u")

// readNumber reads a figure with the multiplier and the unit that follow it. Its End counts from its start.
func readNumber(written, after string, comma bool) (parser.Result, bool) {
	const reach = 60
	plain := plainNumber(written, comma)
	if !leadingDigit.MatchString(plain) {
		return parser.Result{}, false
	}
	// The next cell of a row is neither its unit nor its decimals.
	after = after[:min(len(after), reach)]
	if cut := strings.IndexAny(after, ",\t"); cut >= 0 {
		after = after[:cut]
	}
	after, _, _ = strings.Cut(after, "   ")
	if nextKey.MatchString(after) {
		after = ""
	}
	all := parser.ParseFigures(micro.Replace(plain + after))
	if len(all) == 0 || all[0].Start > 0 {
		return parser.Result{}, false
	}
	n := all[0]
	if n.End < len(plain) && anyDigit.MatchString(plain[n.End:]) {
		return parser.Result{}, false
	}
	n.End = len(written) + max(0, n.End-len(plain))
	return n, true
}

// plainNumber spells a number in the one way that cannot be misread.
func plainNumber(written string, comma bool) string {
	if word, unit, ok := strings.Cut(written, " "); ok && spelled[strings.ToLower(word)] > 0 {
		return strconv.Itoa(spelled[strings.ToLower(word)]) + " " + unit
	}
	if spacedGroups.MatchString(written) {
		written = strings.Join(strings.Fields(written), "")
	}
	if strings.HasPrefix(written, ".") {
		return "0" + written
	}
	if comma {
		return strings.NewReplacer(".", "", ",", ".").Replace(written)
	}
	return written
}

var (
	rangeBefore = regexp.MustCompile(`\d[kKM]?(?:-|–|\.\.|~)$`)
	rangeAfter  = regexp.MustCompile(`^(?:-|–|\.\.|~)\d`)
)

// inRange reports whether a figure is an end of a range such as 63-65M.
func (t *text) inRange(s parser.Span) bool {
	n, _ := t.extent(s)
	line := t.parts[s.Part][n-1]
	start, end := s.Start-line.start, s.End-line.start
	return rangeBefore.MatchString(line.Text[max(0, start-8):start]) || rangeAfter.MatchString(line.Text[end:])
}
