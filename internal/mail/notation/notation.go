// Package notation turns a language model's answer into a reading of a mail.
//
// An answer is untrusted, and can only point:
//
//	setup 1 throughput clients=8 | base "master" 5:3366 | cand "patched" 6:3634
//	claim 3 "10% faster" better adjacent of 1
//	end
//
// Each number and each claim's words must stand on the line that is named. Values and amounts are read from the mail's
// text, never from the answer, and the notation has no word for a verdict.
//
// An answer is stored as text and resolved again by later versions. So whether it is accepted depends only on the mail's
// text. The parser's own reading adds detail to it and may put a claim in doubt, but never makes it a mistake.
package notation

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hearsay/hearsay/parser"
)

// A Mistake is what is wrong with one line of an answer.
type Mistake struct {
	Line int // of the answer, from 1; 0 for the answer as a whole
	Text string
}

func (m Mistake) String() string {
	if m.Line == 0 {
		return m.Text
	}
	return fmt.Sprintf("answer line %d: %s", m.Line, m.Text)
}

// Mistakes are why an answer is refused.
type Mistakes []Mistake

// Error gives the first few.
func (all Mistakes) Error() string {
	const most = 3
	var parts []string
	for _, m := range all[:min(len(all), most)] {
		parts = append(parts, m.String())
	}
	if len(all) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(all)-most))
	}
	return strings.Join(parts, "; ")
}

// A resolver holds one answer to one mail.
type resolver struct {
	mail     parser.Mail
	text     *text
	page     *parser.Page
	mistakes Mistakes

	setups  map[int]*setup
	figures []*figure            // in the order of their results
	taken   map[parser.Span]bool // each byte of those figures, as a span with no End
	counts  func() map[int]bool
}

func (r *resolver) note(line int, err error) {
	if err != nil {
		r.mistakes = append(r.mistakes, Mistake{line, err.Error()})
	}
}

// Resolve returns the reading that an answer gives, or else its mistakes. parsed is the parser's report of the same mail,
// and is left as it is. The answers to the parts of a long mail are resolved together, one after the other.
func Resolve(answer string, mail parser.Mail, parsed *parser.Report) (*parser.Report, Mistakes) {
	said, mistakes := parse(answer)
	r := &resolver{mail: mail, text: newText(mail), page: parser.NewPage(mail), mistakes: mistakes, setups: said.byNumber}
	r.taken, r.counts = map[parser.Span]bool{}, sync.OnceValue(func() map[int]bool { return countsIn(mail) })
	for _, s := range said.setups {
		r.locate(s)
	}
	for _, c := range said.claims {
		r.note(c.line, r.anchor(c))
		r.note(c.line, r.pair(c))
	}
	if len(r.mistakes) > 0 {
		slices.SortStableFunc(r.mistakes, func(a, b Mistake) int { return a.Line - b.Line })
		return nil, r.mistakes
	}
	report := &parser.Report{ReadBy: parser.ByModel, Results: r.results(), Figures: r.page.Figures()}
	r.inherit(report, parsed)
	report.Claims = r.claims(said.claims, report)
	report.Concedes = concedes(report, parsed)
	return report, nil
}
