package stated

import (
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A statement is SQL from the start of a line to the end of one: mostly one statement, or one meta-command.
type statement struct {
	text       string
	start, end int // in the outline's text
	last       int // line
	prompted   bool
	labelled   bool // as in "Q1: SELECT"
	annotated  bool // a figure or a remark follows on its last line
}

var (
	prompt = pattern.MustCompile(`^(?:\[[\w.:/ -]+\] ?)?(?:[\w@.:/\[\]()-]* )??[\w@.:/\[\]()-]*([-=('"$*^])[*!?]?([#>])(?: |$)`)
	label  = pattern.MustCompile(`^(?:[A-Za-z][\w .()#-]{0,24}:|\(?\d{1,2}[.)]) +`)

	// opening is how a statement starts, as far as it takes to tell it from a sentence with the same first word.
	opening = pattern.MustCompile(`(?is)^(?:select\b|insert\s+into\s|update\s+\S+(?:\s+(?:as\s+)?\w+)?\s+set\b|delete\s+from\s|merge\s+into\s|values\s*\(|` +
		`(?:create|drop|alter)\s+(?:(?:or\s+replace|unique|temp|temporary|unlogged|materialized|foreign)\s+)*` +
		`(?:table|index|view|function|procedure|extension|sequence|type|domain|schema|trigger|statistics|aggregate|operator|` +
		`database|system|role|user|server|rule|policy|collation|publication|subscription|tablespace)\b|` +
		`with\s+(?:recursive\s+)?\w+\s*(?:\([^()]*\)\s*)?as\s*(?:not\s+)?(?:materialized\s*)?\(|do\s+(?:\$|'|language\b)|` +
		`explain\s*(?:\(|(?:analy[sz]e|verbose|select|insert|update|delete|with|execute|create)\b)|set\s+(?:local\s+|session\s+)?[\w.]+\s*(?:=|to\s+\S+\s*(?:;|$))|` +
		`copy\s*(?:\(|(?:binary\s+)?\S+\s*(?:\([^()]*\)\s*)?(?:from|to)\s+(?:'|:|std|program))|prepare\s+\w+\s*(?:\([^;]*\)\s*)?as\b|prepare\s+transaction\s|` +
		`(?:execute|call)\s+[\w.]+\s*[(;]|refresh\s+materialized\s|declare\s+\w+[\w\s]*\scursor\b|` +
		`(?:vacuum|analy[sz]e|cluster|reindex|checkpoint|truncate|begin|start|commit|end|rollback|abort|savepoint|release|lock|reset|show|table|listen|notify|` +
		`discard|deallocate|fetch|load)\b(?:\s*\([^()]*\))?(?:[ ,]+[\w."':]+){0,6} *;)`)
	lone = pattern.MustCompile(`(?i)^(?:begin|commit|end|rollback|checkpoint|(?:vacuum|analy[sz]e)(?: +[\w.]+){0,3})$`)
	// These words are common in English, and rare in SQL outside of strings.
	english = pattern.MustCompile(`(?i)(?:^|\s)(?:the|this|that|which|but|we|you|it|was|are|would|should|takes|took|because)\s`)
	strs    = pattern.MustCompile(`(?s)'[^']*'|--[^\n]*|/\*.*?\*/|\$\w*\$.*`)
	sqlish  = pattern.MustCompile(`(?i)[(*=]|\b(?:from|values|on)\s+[\w"]|^select +[\d:]`)
	// output starts a line that a tool printed, or that is no part of the text around it.
	output = pattern.MustCompile("^(?:Time: |QUERY PLAN|ERROR: |NOTICE: |real\\s|-{3,}|={3,}|```|\\$ |\\(\\d+ rows?\\)|" +
		`(?:INSERT \d+|UPDATE|DELETE|COPY) \d+$|[\w ]{1,20}: +\d|[\d.]+ ?m?s\b)`)
	fromStdin = pattern.MustCompile(`(?i)^\\?copy\b[^;]*\bfrom\s+stdin\b`)
)

// startsSQL reports whether a text starts as a statement does.
func startsSQL(text string) bool {
	word := text[:min(len(text), 12)]
	if end := strings.IndexAny(word, " \t\n;(*"); end > 0 {
		word = word[:end]
	}
	return verbs.Has(strings.ToLower(word)) && opening.MatchString(text[:min(len(text), 400)])
}

// verbs spares the patterns nearly every line.
var verbs = vocab.Named("statement-verb")

func isVerb(t *token.Token) bool { return t.Of(verbs) }

func isProse(text string) bool { return english.MatchString(strs.ReplaceAllString(text, " ")) }

// isSurelySQL reports whether a text that starts as a statement does is one, although no semicolon ends it.
func isSurelySQL(text string) bool {
	return sqlish.MatchString(text) && !isProse(text) && !strings.ContainsAny(text[len(text)-1:], ".:?!,")
}

func isMeta(text string) bool {
	return len(text) > 1 && text[0] == '\\' && (text[1] == '!' || text[1]|0x20 >= 'a' && text[1]|0x20 <= 'z')
}

// unprompted returns a line without psql's prompt, and the prompt's mark: '=' for a new statement, 0 for no prompt.
func unprompted(line string) (text string, mark byte) {
	head := line[:min(len(line), 80)]
	if !strings.ContainsAny(head, "#>") {
		return line, 0
	}
	m := prompt.FindStringSubmatch(head)
	if m == nil || m[2] == ">" && len(m[0]) <= len("-> ") && m[1] != "=" {
		if rest, ok := outline.StripPrompt(line); ok && outline.OpensStatement(rest) {
			return rest, '='
		}
		return line, 0
	}
	return line[len(m[0]):], m[1][0]
}

// statement reads the statement that starts at line i. Within a script, less evidence will do.
func (r *reader) statement(i int, within bool) (s statement, ok bool) {
	if i >= len(r.Lines) || !r.Lines[i].Plain.Any(isVerb) && !strings.Contains(r.Lines[i].Text, `\`) && r.Lines[i].Genre <= outline.Code {
		return s, false
	}
	text, mark := unprompted(r.text(i))
	if s.prompted = mark == '='; mark == 0 && strings.ContainsAny(text[:min(len(text), 28)], ":.)") {
		if rest := text[len(label.FindString(text[:min(len(text), 40)])):]; rest != text && startsSQL(rest) {
			text, s.labelled = rest, true
		}
	}
	text = strings.TrimSpace(text)
	s.start, s.last = r.Lines[i].End()-len(text), i
	switch {
	case isMeta(text):
		for s.text = text; strings.HasSuffix(s.text, `\`) && r.follows(i, s.last+1) && s.last < i+20; s.last++ {
			s.text += "\n" + r.text(s.last+1)
		}
	case text == "" || mark != 0 && !s.prompted || r.isAnswer(i):
		return s, false
	case lone.MatchString(text) && (within || s.prompted || isMeta(r.text(i+1)) || startsSQL(r.text(i+1))):
		s.text = text
	case !startsSQL(text+"\n"+r.continuation(i+1)) && !(s.prompted && outline.OpensStatement(text)):
		return s, false
	default:
		if !r.finish(&s, text, within) {
			return s, false
		}
	}
	s.end = r.Lines[s.last].End()
	r.cutRemark(&s)
	r.takeRows(&s)
	return s, true
}

// isAnswer reports whether line i is a command tag. In a script that has no semicolons, BEGIN looks like one.
func (r *reader) isAnswer(i int) bool {
	if r.Lines[i].Genre != outline.Output {
		return false
	}
	above, mark := unprompted(r.text(i - 1))
	whole := lone.MatchString(r.text(i)) || strings.HasPrefix(r.text(i), "SELECT ")
	return !whole || mark != 0 || strings.Contains(above, ";") || strings.Contains(above, "psql") || i > 0 && r.Lines[i-1].Genre == outline.Output
}

func (r *reader) continuation(j int) string {
	text, _ := unprompted(r.text(j))
	return text
}

// finish reads on to the end of a statement, and reports whether it is one.
func (r *reader) finish(s *statement, text string, within bool) bool {
	const longest = 400 // lines
	first := s.last
	indent := len(r.Lines[first].Text) - len(strings.TrimLeft(r.Lines[first].Text, " \t"))
	for ; ; s.last++ {
		if strings.ContainsAny(r.text(s.last), `;\`) && r.isWhole(text) {
			s.text = text
			return s.prompted || !isProse(withoutRemark(text))
		}
		next := s.last + 1
		if !r.follows(first, next) || next > first+longest || r.budget <= 0 {
			break
		}
		line, mark := unprompted(r.text(next))
		if mark == '=' || s.prompted && r.Lines[next].Genre == outline.Output && !strings.Contains(line, ";") && r.ending(text) != sqlscan.Open {
			break
		}
		if mark == 0 && (line == "" || output.MatchString(line) || isMeta(line) && line[1] != 'g') && !r.goesOn(text, next) {
			break
		}
		if mark == 0 {
			line = r.Lines[next].Text[min(indent, len(r.Lines[next].Text)-len(line)):]
		}
		text += "\n" + line
	}
	s.text = strings.TrimSpace(text)
	if s.prompted { // one that is cut short is kept, so that it can be missed
		return true
	}
	return r.ending(s.text) == sqlscan.Pending && (isSurelySQL(s.text) || within && !isProse(s.text))
}

// isWhole reports whether a text ends with a whole statement, but for a remark after it.
func (r *reader) isWhole(text string) bool {
	return r.ending(text) == sqlscan.Complete || withoutRemark(text) != text && r.ending(withoutRemark(text)) == sqlscan.Complete
}

var clause = pattern.MustCompile(`(?i)^(?:from|where|join|left join|group by|order by|union|limit|having|and|or)\b`)

// goesOn reports whether a statement goes on over a line that would otherwise end it.
func (r *reader) goesOn(text string, at int) bool {
	if strings.HasPrefix(r.text(at), "Time: ") || r.text(at) == "" && r.text(at+1) == "" && r.text(at+2) == "" {
		return false
	}
	after := r.text(at + 1)
	if r.text(at) == "" && clause.MatchString(after) && !isProse(after) && !strings.HasSuffix(after, ":") {
		return true
	}
	return r.ending(text) == sqlscan.Open && !isProse(text)
}

// withoutRemark cuts off what follows the last semicolon of a text's last line, unless that is more SQL.
func withoutRemark(text string) string {
	end := strings.LastIndexByte(text, ';') + 1
	rest := strings.TrimSpace(text[end:])
	if end == 0 || strings.Contains(text[end:], "\n") || rest == "" || startsSQL(rest) || isMeta(rest) {
		return text
	}
	return text[:end]
}

func (r *reader) cutRemark(s *statement) {
	if bare := withoutRemark(s.text); bare != s.text && !isMeta(s.text) && r.ending(bare) == sqlscan.Complete {
		remark := s.text[len(bare):]
		s.annotated = hasFigure.MatchString(remark) || !strings.HasPrefix(strings.TrimSpace(remark), "--")
		s.text, s.end = bare, s.end-len(remark)
	}
}

// takeRows adds the rows of a COPY FROM STDIN. Without the line that ends them, there are none.
func (r *reader) takeRows(s *statement) {
	if !fromStdin.MatchString(s.text) {
		return
	}
	const most = 5000
	var rows strings.Builder
	indent := r.Lines[s.last].Text[:len(r.Lines[s.last].Text)-len(strings.TrimLeft(r.Lines[s.last].Text, " "))]
	for j := s.last + 1; r.follows(s.last, j) && j < s.last+most && r.text(j) != ""; j++ {
		if r.budget -= len(r.Lines[j].Text); r.text(j) == `\.` {
			s.text, s.last, s.end = s.text+"\n"+rows.String()+`\.`, j, r.Lines[j].End()
			return
		}
		rows.WriteString(strings.TrimPrefix(r.Lines[j].Text, indent) + "\n")
	}
	s.text += "\n\\."
}
