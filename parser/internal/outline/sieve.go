package outline

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// MayHold reports whether some texts could hold a result or a claim. It reads each byte once and allocates nothing,
// so that most mail leaves before it has lines or tokens. It may let other mail through, and must never hold back one that has.
//
// A result has a unit or a metric beside its number, or is one of several numbers that are set out in a text that names one.
// A claim without results has an amount, and a word for a change.
func MayHold(subject string, parts ...string) bool {
	var s sieve
	s.line(subject)
	s = sieve{seen: s.seen} // a subject has no figures, and makes no claim
	return slices.ContainsFunc(parts, s.text)
}

// A cue is what a word may be a sign of.
type cue uint16

const (
	rate     cue = 1 << iota // a unit or a metric of throughput
	timeUnit                 //
	timeWord                 // a metric of time
	governs                  // it may give a measure to figures anywhere below it
	everyday                 // it does so only in a heading
	talks                    // it speaks of speed
	change
	looseCue // a word for a change that means speed with no metric named
	worded   // it is an amount by itself, where speed is spoken of
	counts   // after a number, it makes that an amount
	spelled  // a number as a word
	per
	prefix
)

// cues is indexed by a word's hash. Words that share one only let more mail through.
var cues = func() *[1 << 17]cue {
	var all [1 << 17]cue
	mark := func(c cue, words string) {
		for w := range strings.FieldsSeq(words) {
			h, _ := hashWord(w, 0)
			all[h] |= c
		}
	}
	sets := map[*vocab.Set]cue{vocab.Named("measuring"): talks, vocab.Named("loose-cue"): looseCue, vocab.Named("numeral"): spelled, vocab.Named("amount-word"): worded}
	for w := range vocab.All() {
		c := cueOf(w)
		for set, sign := range sets {
			if len(w.Words) == 1 && w.In(set) {
				c |= sign
			}
		}
		mark(c, slices.MaxFunc(w.Words, func(a, b string) int { return len(a) - len(b) }))
	}
	mark(counts, "x times fold percent pct")
	mark(change, "than see saw get got")
	mark(talks, "fast slow quick long")
	mark(governs, "speedup faster slower slowdown")
	mark(per, "per")
	mark(prefix, "k m million thousand")
	return &all
}()

var (
	everydayUnits   = vocab.Named("everyday-unit")
	everydayMetrics = vocab.Named("everyday-metric")
)

func cueOf(e *vocab.Word) (c cue) {
	if e.Class&(vocab.Change|vocab.Speed|vocab.Throughput) != 0 {
		c |= change
	}
	if e.Class&(vocab.Benchmark|vocab.Speed) != 0 || e.Class&(vocab.Better|vocab.Worse) != 0 && e.Class&vocab.Ambiguous == 0 && len(e.Words) == 1 {
		c |= talks
	}
	governing := governs
	switch {
	case len(e.Text) <= 2 && everydayUnits.Has(e.Text):
		governing = 0
	case everydayUnits.Has(e.Text) || everydayMetrics.Has(e.Text) || len(e.Words) > 1 || e.Class&vocab.Clients != 0:
		governing = everyday
	}
	switch {
	case len(e.Words) > 1 && e.Class&(vocab.Benchmark|vocab.HigherIsBetter|vocab.LowerIsBetter) == 0:
	case e.Unit != nil && e.Unit.Class == vocab.Time:
		c |= timeUnit | governing
	case e.Unit != nil && e.Unit.Class == vocab.Throughput, e.Class&vocab.Throughput != 0:
		c |= rate | governing
	case e.Class&vocab.Time != 0:
		c |= timeWord | governing
	case e.Class&(vocab.Benchmark|vocab.HigherIsBetter|vocab.LowerIsBetter|vocab.Clients) != 0:
		c |= governing
	}
	return c
}

// hashWord hashes the run of letters at i in either case, and returns where it ends.
func hashWord(text string, i int) (h uint32, end int) {
	for ; i < len(text) && token.IsLetter(text[i]); i++ {
		h = h*167 + uint32(text[i]|0x20)
	}
	return h * 2654435761 >> 15, i
}

// A sieve is what has been seen so far.
type sieve struct {
	seen      cue
	paragraph cue
	wrapped   lineScan // the line before
	amount    bool     // in the paragraph
	claim     bool
	rate      bool // a number stands beside a unit or a metric of throughput
	times     int  // how many stand beside one of time
	setOut    int  // numbers that end a line, or stand among others at its end
}

func (s *sieve) passes() bool {
	return s.rate || s.claim || s.times > 1 || s.times > 0 && s.seen&talks != 0 || s.seen&governs != 0 && s.setOut >= 2
}

func (s *sieve) text(text string) bool {
	hunk := -1 // the length of the quote marks before the hunk that the line is in
	for line := range strings.Lines(text) {
		if hunk >= 0 && len(line) > hunk+1 && isHunkLine(line, hunk) {
			continue
		}
		hunk = -1
		quoted := quoteWidth(line)
		switch rest := line[quoted:]; {
		case len(rest) <= 2:
			s.amount, s.paragraph, s.wrapped = false, 0, lineScan{}
		case strings.HasPrefix(rest, "@@ -") && (quoted == 0 || line[0] == '>'):
			hunk = quoted
		case !isNeverRead(rest):
			if s.line(rest); s.passes() {
				return true
			}
		}
	}
	return false
}

// isNeverRead reports whether a line is of a genre that holds no figures, for the commonest such lines.
func isNeverRead(line string) bool {
	text := trimEnd(line)
	return hasPrefix(text, "index ", "diff -", "--- a/", "+++ b/", "Signed-off-by: ", "Reviewed-by: ", "Fixes: ", "Date: ", "Link: ") ||
		len(text) > LongestLine || len(text) < longLine && (strings.HasSuffix(text, "wrote:") || strings.Contains(text, "+0x") || isDiffstat(text) || isBuildOption(text)) ||
		len(text) > 14 && text[0] == '[' && text[13] == ']' && text[6] == '.' && !benchmarkWords.In(text)
}

func trimEnd(line string) string {
	for line != "" && line[len(line)-1] <= ' ' {
		line = line[:len(line)-1]
	}
	return line
}

func isHunkLine(line string, quoted int) bool {
	c := line[quoted]
	return (c == '+' || c == ' ' || c == '\t' || c == '-' && !strings.HasPrefix(line[quoted:], "-- ")) &&
		(quoted == 0 || line[0] == '>' && line[quoted-1] == ' ' && quoteWidth(line[:quoted]) == quoted)
}

func quoteWidth(line string) (n int) {
	for n < len(line) && (line[n] == '>' || line[n] == ' ') {
		n++
	}
	return n
}

// A lineScan is the state within one line.
type lineScan struct {
	seen, last    cue
	words         int
	afterNumber   bool
	anyNumber     bool
	numbers, tail int // in the line's last run of numbers, and the words after that
}

// line notes a line's cues.
func (s *sieve) line(text string) {
	l := lineScan{last: s.wrapped.last & (per | counts), afterNumber: s.wrapped.afterNumber} // a unit may be wrapped onto this line
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case token.IsLetter(c):
			i = s.word(&l, text, i)
		case token.IsDigit(c):
			i = s.number(&l, text, i)
		case c == '%':
			s.amount, i = s.amount || l.afterNumber, i+1
		case c == '/':
			l.last, i = per, i+1
		default:
			// µs, × and the like are left to the outline.
			s.rate, i = s.rate || c >= 0xc2 && l.afterNumber && (c <= 0xc3 && !strings.HasPrefix(text[i:], "\u00a0") || c == 0xce), i+1
		}
	}
	const heading = 8
	text = trimEnd(text)
	s.wrapped = l
	if l.seen&everyday != 0 && (endsIn(text, ":") || l.words <= heading && !endsIn(text, ".,;")) {
		l.seen |= governs
	}
	s.seen, s.paragraph = s.seen|l.seen, s.paragraph|l.seen
	// The words for the change may stand in a paragraph that leads in to a list of amounts.
	s.claim = s.amount && (s.paragraph&change != 0 || s.seen&change != 0 && strings.Contains(text, ":")) ||
		s.paragraph&worded != 0 && s.paragraph&change != 0 && s.paragraph&(talks|rate|timeWord|looseCue) != 0
	if l.numbers > 0 && l.tail <= 2 && !endsIn(text, ".:+-;,") {
		s.setOut += l.numbers
	}
	if l.anyNumber && s.seen&governs != 0 {
		s.setOut += cellsWithFigures(text)
	}
}

// cellsWithFigures counts the numbers of a line that may be a row of CSV, where "540,610" is two and a note may follow.
func cellsWithFigures(text string) (n int) {
	if strings.Count(text, ",")+strings.Count(text, ";") < 2 {
		return 0
	}
	for cell := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' }) {
		cell = strings.Trim(cell, ` "`)
		n += count(cell != "" && strings.Trim(cell, "0123456789.:") == "")
	}
	return n * count(n > 1)
}

func (s *sieve) word(l *lineScan, text string, start int) int {
	h, end := hashWord(text, start)
	this := cues[h]
	switch {
	case l.afterNumber && this&prefix != 0:
		s.times += count(end+1 < len(text) && token.IsDigit(text[end])) // 1m3s
		return end
	case end < len(text) && token.IsDigit(text[end]) && (end-start > 1 || text[start]|0x20 != 'p' && !l.afterNumber || text[start] == 'x'):
		for this = 0; end < len(text) && (token.IsDigit(text[end]) || token.IsLetter(text[end])); { // a name, or a number in hex
			end++
		}
	case l.last&per != 0 && this&timeUnit != 0 && (end == len(text) || !strings.ContainsRune("/_-", rune(text[end]))):
		this, s.rate = rate|governs, s.rate || l.anyNumber || l.words <= 1
	case this&timeUnit != 0 && start > 1 && (text[start-1] == '(' || text[start-1] == '[' || strings.HasSuffix(text[:start], "in ")):
		this |= governs
	}
	s.rate = s.rate || l.afterNumber && this&rate != 0
	s.times += count(l.afterNumber && this&(timeUnit|timeWord) != 0)
	s.amount = s.amount || this&counts != 0 && (l.afterNumber || l.last&spelled != 0) || l.last&counts != 0 && this&talks != 0
	l.seen, l.last, l.afterNumber = l.seen|this, this, false
	l.words, l.tail = l.words+1, l.tail+1
	return end
}

func (s *sieve) number(l *lineScan, text string, start int) int {
	end, points := start+1, 0
	for ; end < len(text); end++ {
		if c := text[end]; !token.IsDigit(c) {
			if c != '.' && c != ',' && c != ':' || end+1 == len(text) || !token.IsDigit(text[end+1]) {
				break
			}
			points += count(c == '.')
		}
	}
	inName := start > 1 && strings.IndexByte("_-#@./", text[start-1]) >= 0 && token.IsLetter(text[start-2]) ||
		start > 2 && text[start-1] == ':' && text[start-3] == '.' || points > 1 && text[start] != '0' && !strings.Contains(text[start:end], ",")
	if inName {
		l.last = 0
		return end
	}
	s.rate = s.rate || l.seen&rate != 0 && (l.seen&governs != 0 || l.last&rate != 0) ||
		l.words <= 1 && s.wrapped.seen&(rate|governs) == rate|governs // wrapped away from its metric
	switch clock := strings.Contains(text[start:end], ":"); {
	case l.last&timeWord != 0 && end-start > 3: // a timer prints decimals
		s.times += 2
	case l.last&(timeWord|timeUnit) != 0, clock && (l.words <= 4 || l.seen&timeWord != 0):
		s.times++
	}
	if l.tail > 3 {
		l.numbers = 0
	}
	// What follows a figure at once is a unit or a prefix. In a hash, it is more digits.
	if _, next := hashWord(text, end); end-start > 1 && (next == end || next == len(text) || !token.IsDigit(text[next])) {
		l.numbers, l.tail = l.numbers+1, 0
	}
	l.afterNumber, l.anyNumber, l.last = true, true, 0
	return end
}
