package outline

import (
	"regexp"
	"strings"
)

// A stretch is a line as it stands in the source, without its quote marks.
type stretch struct {
	text   string
	source int
	depth  int
}

func (s stretch) slice(from, to int) stretch {
	return stretch{s.text[from:to], s.source + from, s.depth}
}

// No mail client leaves a line this long unless it is a whole paragraph or has lost its breaks.
const longLine = 120

func stretches(text string) []stretch {
	out := make([]stretch, 0, strings.Count(text, "\n")+1)
	at := 0
	for line := range strings.Lines(text) {
		s := unquote(stretch{text: strings.TrimRight(line, "\r\n"), source: at})
		at += len(line)
		if len(s.text) > LongestLine || len(s.text) < longLine && !strings.Contains(s.text, "| |") {
			out = append(out, s)
			continue
		}
		for _, piece := range splitInlineQuotes(s) {
			for _, row := range splitTableRows(piece) {
				out = append(out, splitLabelled(row)...)
			}
		}
	}
	requote(out)
	return out
}

// unquote takes the quote marks off the front of a line.
func unquote(s stretch) stretch {
	for {
		rest := strings.TrimLeft(s.text, " \u00a0")
		indent := len(s.text) - len(rest)
		if !strings.HasPrefix(rest, ">") || indent > 4 || s.depth == 0 && strings.HasPrefix(rest, ">=") {
			break
		}
		s = s.slice(indent+1, len(s.text))
		s.depth++
	}
	if s.depth > 0 && strings.HasPrefix(s.text, " ") {
		s = s.slice(1, len(s.text))
	}
	return s
}

// requote gives the tail of a quoted line, wrapped by the replier's client, its quote marks back.
func requote(all []stretch) {
	for i := 1; i+1 < len(all); i++ {
		prev, s := all[i-1], &all[i]
		if s.depth >= prev.depth || all[i+1].depth != prev.depth || s.text == "" || len(s.text) > 30 || len(prev.text) < 48 {
			continue
		}
		if c := s.text[0]; (c >= 'a' && c <= 'z' || c == '(') && !strings.ContainsAny(prev.text[len(prev.text)-1:], ".?!") {
			s.depth = prev.depth
		}
	}
}

var inlineQuote = regexp.MustCompile(` >+(?: >+)* `)

// splitInlineQuotes restores the line breaks of a quote that was flattened with its marks left in.
func splitInlineQuotes(s stretch) []stretch {
	if !strings.Contains(s.text, "wrote: >") && (s.depth == 0 || strings.Count(s.text, " > ")+strings.Count(s.text, " >> ") < 2 && !strings.Contains(s.text, " > > ")) {
		return []stretch{s}
	}
	var out []stretch
	from, depth := 0, s.depth
	for _, m := range append(inlineQuote.FindAllStringIndex(s.text, -1), []int{len(s.text), len(s.text)}) {
		piece := s.slice(from, m[0])
		piece.depth = depth
		// A quoted line is short. Where one runs on, the reply starts after its last full sentence.
		if end := strings.LastIndex(piece.text[:min(len(piece.text), 80)], ". "); depth > 0 && len(piece.text) > longLine && end > 0 {
			out = append(out, piece.slice(0, end+1))
			piece = piece.slice(end+2, len(piece.text))
			piece.depth = 0
		}
		out = append(out, piece)
		from, depth = m[1], strings.Count(s.text[m[0]:m[1]], ">")
	}
	return out
}

// splitTableRows restores the rows of a table with outer pipes that was flattened to one line.
func splitTableRows(s stretch) []stretch {
	first, last := strings.IndexByte(s.text, '|'), strings.LastIndexByte(s.text, '|')
	if first == last {
		return []stretch{s}
	}
	rows := strings.Split(s.text[first+1:last], "| |")
	for _, row := range rows {
		if n := strings.Count(row, "|"); len(rows) < 2 || n == 0 || n != strings.Count(rows[0], "|") {
			return []stretch{s}
		}
	}
	out := []stretch{s.slice(0, first)}
	for _, row := range rows {
		out = append(out, s.slice(first, first+len(row)+2))
		first += len(row) + 3
	}
	return append(out, s.slice(last+1, len(s.text)))
}

var labelledValue = regexp.MustCompile(`[\w)+]: +\d[\d.,]*k? ?(tps|TPS|ms|s|sec|seconds|qps|us|MB/s)\b`)

// splitLabelled restores the lines of a "label: value" list that was flattened.
func splitLabelled(s stretch) []stretch {
	if len(s.text) < longLine || strings.Count(s.text, ": ") < 2 {
		return []stretch{s}
	}
	values := labelledValue.FindAllStringIndex(s.text, -1)
	if len(values) < 2 {
		return []stretch{s}
	}
	var out []stretch
	from := 0
	for _, v := range values {
		// The label starts after the last full stop, and each colon before it ends a heading.
		label := s.text[from:v[0]]
		start := 0
		if stop := strings.LastIndex(label, ". "); stop >= 0 {
			start = stop + 2
			out = append(out, s.slice(from, from+start))
		}
		for colon := strings.Index(label[start:], ": "); colon >= 0; colon = strings.Index(label[start:], ": ") {
			out = append(out, s.slice(from+start, from+start+colon+1))
			start += colon + 2
		}
		end := v[1]
		if closing := strings.IndexByte(s.text[end:min(end+30, len(s.text))], ')'); closing > 0 && strings.HasPrefix(s.text[end:], " (") {
			end += closing + 1
		}
		out = append(out, s.slice(from+start, end))
		if from = end; strings.Contains(s.text[v[1]:end], ": ") {
			return []stretch{s}
		}
	}
	return append(out, s.slice(from, len(s.text)))
}
