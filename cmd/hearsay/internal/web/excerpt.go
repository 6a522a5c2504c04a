package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/parser"
)

// An excerpt is the lines that hold the figures that a verdict rests on, which may be far from its claim.
type excerpt struct {
	Lines  [][]stretch
	More   int // such lines that are left out
	Sides  []side
	Others bool // the claim speaks of further figures
}

func newExcerpt(m *checked.Mail, uses map[int]use) *excerpt {
	const most = 12
	e, text := &excerpt{}, checked.Text(m.Message)
	var results []parser.Result
	for _, id := range slices.Sorted(maps.Keys(uses)) {
		if uses[id] == restedOn {
			results = append(results, *m.Result(id))
		} else {
			e.Others = true
		}
	}
	slices.SortFunc(results, func(a, b parser.Result) int { return cmp.Or(a.Part-b.Part, a.Start-b.Start) })
	texts := append([]string{text.Body}, text.Attachments...)
	lines := groupBy(results, func(r parser.Result) [2]int {
		return [2]int{r.Part, strings.LastIndexByte(texts[r.Part][:r.Start], '\n')}
	})
	for _, line := range lines[:min(len(lines), most)] {
		e.Lines = append(e.Lines, markLine(m, texts[line[0].Part], line))
	}
	e.More = len(lines) - len(e.Lines)
	return e
}

// markLine returns the line that some results stand on, less what is far from any.
func markLine(m *checked.Mail, text string, results []parser.Result) (out []stretch) {
	const reach = 120
	start, last := strings.LastIndexByte(text[:results[0].Start], '\n')+1, results[len(results)-1].End
	rest, _, _ := strings.Cut(text[last:], "\n")
	line := mask.Text(text[start:last] + rest)
	plain := func(s string) stretch {
		if len(s) > 2*reach {
			s = s[:reach] + " … " + s[len(s)-reach:]
		}
		return stretch{Text: strings.ToValidUTF8(s, "")}
	}
	at := 0
	for _, r := range results {
		if from, to := r.Start-start, min(r.End-start, len(line)); from >= at {
			out, at = append(out, plain(line[at:from]), stretch{Text: line[from:to], Result: describe(m, r.ID)}), to
		}
	}
	return append(out, plain(line[at:]))
}
