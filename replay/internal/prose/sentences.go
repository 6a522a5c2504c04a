package prose

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
)

// A Sentence is one of a mail's body, or a line that stands by itself. Its text is on one line, without quote marks.
type Sentence struct {
	parser.Span
	Text string

	paragraph int
}

func (s Sentence) overlaps(o parser.Span) bool {
	return o.Part == 0 && s.Start < o.End && o.Start < s.End
}

var (
	quoteMarks = pattern.MustCompile(`(?m)^[ \t]*>[> \t]*`)
	endOfWords = pattern.MustCompile(`^(-- |diff --git .*|Index: \S+|-+ ?Original Message ?-+)\r?\n?$`)
	// printed is a line of a table, a plan, a profile or a tool's output.
	printed = pattern.MustCompile(`\|.*\||\S {3,}\S.* {2,}\S|\((cost|actual)[= ]|^\s*->|^[-=+*_~#\s]+$|\b(Cond|Key|Filter|Method|Buffers|Output|Time|Usage): |^\s*\d+\.\d+% |` +
		`^\s*(transaction type|scaling factor|query mode|number of [\w ]+|maximum number of tries|duration|progress): |^\s*(tps|latency \w+|initial connection time) ?[=:]|^starting vacuum|^\(\d+ rows?\)$|^[A-Z]+( [A-Z]+)?( \d+)*$`)
	listItem  = pattern.MustCompile(`^\s*([-*•]|\(?\w[.)]|\d+(\.\d+)+\)?)\s|^\s*[\w.]+ ?= ?\S+\s*(#.*)?$`)
	numbered  = pattern.MustCompile(`^\(?\d[.)] `)
	fullStop  = pattern.MustCompile(`[.!?]\)?\s+`)
	shortened = pattern.MustCompile(`(?i)(\b(e\.g|i\.e|vs|approx|cf)|^\s*\w{1,2})$`)
)

// sentences returns what the writer of a mail, or else whoever it quotes, says in words: not SQL, tables or a tool's output.
func (t *Text) sentences(quoted bool) []Sentence {
	if all, read := t.said[quoted]; read {
		return all
	}
	var all []Sentence
	var run Sentence // lines that were wrapped from one
	flush := func() {
		all = append(all, t.split(run)...)
		run.Start = run.End
	}
	const wrapped = 45 // a shorter line was ended on purpose
	long := false
	for line := range strings.Lines(t.mail.Body) {
		if endOfWords.MatchString(line) {
			break
		}
		text := quoteMarks.ReplaceAllString(line, "")
		here := Sentence{Span: parser.Span{Start: run.End, End: run.End + len(line)}}
		words := strings.TrimSpace(text)
		skipped := words == "" || (text != line) != quoted || printed.MatchString(words) || t.isSQL(here)
		if goesOn := words != "" && (long || words[0] >= 'a' && words[0] <= 'z'); skipped || !goesOn || listItem.MatchString(text) {
			flush()
		}
		if run.End, long = here.End, len(words) > wrapped; skipped {
			run.Start = run.End
		}
		if words == "" && len(all) > 0 {
			run.paragraph = all[len(all)-1].paragraph + 1
		}
	}
	flush()
	t.said[quoted] = all
	return all
}

func (t *Text) isSQL(line Sentence) bool {
	return slices.ContainsFunc(t.mail.Parsed.Scripts, func(s parser.Script) bool { return !s.Inline && line.overlaps(s.Span) })
}

// split cuts some lines at their full stops.
func (t *Text) split(run Sentence) (all []Sentence) {
	text, from := t.mail.Body[run.Start:run.End], 0
	for _, stop := range append(fullStop.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if stop[1] < len(text) && shortened.MatchString(text[max(from, stop[0]-8):stop[0]]) {
			continue
		}
		if words := strings.Fields(quoteMarks.ReplaceAllString(text[from:stop[1]], "")); len(words) > 0 {
			all = append(all, Sentence{parser.Span{Start: run.Start + from, End: run.Start + stop[1]}, strings.Join(words, " "), run.paragraph})
		}
		from = stop[1]
	}
	return all
}

// near returns the first and last paragraph of the words around the test: its SQL, commands and figures.
func (t *Text) near(all []Sentence, first *parser.Result) (from, to int) {
	test := first.Span
	if test.Part > 0 {
		test = parser.Span{End: len(t.mail.Body)}
	}
	widen := func(s parser.Source) {
		if s.Part == 0 && s.Quoted == first.Quoted {
			test.Start, test.End = min(test.Start, s.Start), max(test.End, s.End)
		}
	}
	for _, s := range t.mail.Parsed.Scripts {
		if !s.Inline {
			widen(s.Source)
		}
	}
	for _, c := range t.mail.Parsed.Commands {
		widen(c.Source)
	}
	for _, r := range t.mail.Parsed.Results {
		widen(r.Source)
	}
	for _, s := range all {
		if s.Start <= test.Start {
			from = s.paragraph - 1
		}
		if s.Start < test.End {
			to = s.paragraph + 1
		}
	}
	// Numbered steps that lead up to the test are part of it.
	for _, s := range slices.Backward(all) {
		if s.paragraph == from-1 && numbered.MatchString(s.Text) {
			from--
		}
	}
	return from, to
}
