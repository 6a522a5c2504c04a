package tool

import "github.com/hearsay/hearsay/parser/internal/token"

// readScriptLine reads a " - " line about one script. Its labels repeat the summary's, but it is no run.
func readScriptLine(s *scanner, l token.List) int {
	b := s.open
	if b == nil || !b.inSection || s.gap > 0 {
		return 0
	}
	line, n := pgbenchGrammar.Match(l[1:])
	if line == nil {
		return 0
	}
	n++
	if line.Report {
		return n + readStatements(s, s.at+n)
	}
	p := &Part{} // a single script's statistics repeat the summary and are not kept
	if last := len(b.Parts) - 1; last >= 0 && b.Parts[last].Statement == "" {
		p = &b.Parts[last]
	}
	switch {
	case line.Weight != nil:
		p.Weight = line.Weight.Value
	case line.Share != nil:
		p.Transactions, p.TPS = line.Share.Transactions, line.Share.TPS
	case line.Count != nil && line.Count.Processed != nil:
		p.Transactions, p.TPS = line.Count.Processed.Value, line.Count.TPS
	case line.Latency != nil:
		p.LatencyMS = line.Latency.Value
	}
	return n
}

// readStatements reads the rows of a -r report from token from, and returns how many tokens they are.
func readStatements(s *scanner, from int) int {
	b, l := s.open, s.list
	script := ""
	if len(b.Parts) > 0 {
		script = b.Parts[len(b.Parts)-1].Script
	}
	i := from
	for {
		text, ok := statementRow(l, i)
		if !ok {
			return i - from
		}
		end := statementEnd(s, text)
		b.Parts = append(b.Parts, Part{Script: script, Statement: s.words(l[text:end]), LatencyMS: l[i].Value})
		i = end
	}
}

// statementRow reports whether a row starts at i, and where its statement does: after the latency and up to two counts.
func statementRow(l token.List, i int) (int, bool) {
	if t := l.At(i); t.Kind != token.Number || t.Step != 1e-3 && t.Step != 1e-6 || t.Glued() {
		return 0, false
	}
	text := i + 1
	for text < i+3 && l.At(text).Whole() {
		text++
	}
	return text, l.At(text).Kind == token.Word || l.At(text).Text == `\`
}

func statementEnd(s *scanner, text int) int {
	const longest = 200
	l := s.list.Clip(0, text+longest)
	for i := text + 1; i < len(l); i++ {
		_, row := statementRow(l, i)
		if row || l[i].Text == "statement" && l.At(i+1).Text == "latencies" || l[i].Text == "sql" && l.At(i+1).Text == "script" {
			return i
		}
		if l[i].Text == ";" {
			return i + 1
		}
	}
	return s.lineEnd(l, text)
}
