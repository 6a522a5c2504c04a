package sqlscan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Dialect is the tool that a script is for. The two read SQL alike, and meta-commands differently.
type Dialect uint8

// The dialects.
const (
	Pgbench Dialect = iota
	Psql
)

// A Script is the commands of a text, in the order in which the tool would carry them out.
type Script []Command

// A Command is a statement or a meta-command.
type Command struct {
	Line       int // of its start, from 1
	Start, End int // in the text, in bytes

	// Tokens are a statement's, with its semicolon and without the comments around it. A meta-command has none.
	Tokens []Token
	// Name and Args are a meta-command's words as written, with any quotes.
	Name string
	Args []string
	// Rows are the lines that psql would send to a COPY FROM STDIN. Without such a command it is nil.
	Rows *string
}

// IsMeta reports whether the command is for the tool and not for the server.
func (c Command) IsMeta() bool { return c.Tokens == nil }

// An Error is a place where a script cannot be read for certain.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// Parse cuts a text into commands. With an error, which is an [*Error], it still returns all of them
// as well as it can read them: those are fit to show and not to run.
func Parse(text string, d Dialect) (Script, error) {
	p := parser{lexer: lexer{text: text, line: 1}, dialect: d}
	if before, _, found := strings.Cut(text, "\x00"); found {
		p.err = &Error{1 + strings.Count(before, "\n"), "it has a NUL byte"}
	}
	for strings.HasPrefix(p.rest(), byteOrderMark) {
		p.take(len(byteOrderMark))
	}
	for p.at < len(text) {
		p.step()
	}
	if p.endStatement(); p.err != nil {
		return p.script, p.err
	}
	return p.script, nil
}

// An Ending is how a text that is being typed ends so far.
type Ending uint8

// The endings.
const (
	Complete Ending = iota // after a whole command
	Pending                // in a statement that a semicolon would end
	Open                   // in a quote, a comment, parentheses or a routine's body
)

// EndingOf says how psql would find a text to end.
func EndingOf(text string) Ending {
	p := parser{lexer: lexer{text: text, line: 1}, dialect: Psql}
	for p.at < len(text) {
		p.step()
	}
	switch {
	case p.err != nil && strings.HasSuffix(p.err.Cause, "is not closed") || !p.nesting.outermost():
		return Open
	case p.open.Tokens != nil:
		return Pending
	}
	return Complete
}

const byteOrderMark = "\ufeff"

type parser struct {
	lexer
	dialect Dialect
	script  Script

	open    Command // the statement being read
	nesting nesting
}

func (p *parser) step() {
	line, start := p.line, p.at
	switch t := p.next(); {
	case t.Kind == Backslash:
		p.meta(Command{Line: line, Start: start})
	case t.blank():
		if p.open.Tokens != nil {
			p.open.Tokens = append(p.open.Tokens, t)
		}
	case t.Text == ";" && p.open.Tokens == nil && p.dialect == Psql: // in pgbench, an empty query is a benchmark
	default:
		if p.open.Tokens == nil {
			p.open.Line, p.open.Start = line, start
		}
		p.open.Tokens, p.open.End = append(p.open.Tokens, t), p.at
		if p.nesting.follow(t); t.Text == ";" && p.nesting.outermost() {
			p.endStatement()
		}
	}
}

// blank reports whether a token means nothing to the server. A planner hint, /*+ … */, may.
func (t Token) blank() bool {
	return t.Kind == Space || t.Kind == Comment && !strings.HasPrefix(t.Text, "/*+")
}

func (p *parser) endStatement() {
	c, outermost := p.open, p.nesting.outermost()
	if p.open, p.nesting = (Command{}), (nesting{}); c.Tokens == nil {
		return
	}
	for c.Tokens[len(c.Tokens)-1].blank() {
		c.Tokens = c.Tokens[:len(c.Tokens)-1]
	}
	complete := outermost && c.Tokens[len(c.Tokens)-1].Text == ";"
	if p.dialect == Psql && complete && copiesIn(c.Tokens) {
		p.readRows(&c)
	}
	p.script = append(p.script, c)
}

func copiesIn(tokens []Token) bool {
	from := false
	return tokens[0].Is("copy") && slices.ContainsFunc(tokens, func(t Token) bool {
		found := from && t.Is("stdin")
		from = t.Is("from") || from && t.blank()
		return found
	})
}

func (p *parser) readRows(c *Command) {
	rest := strings.TrimLeft(p.rest()[:skip(p.rest(), 0, inLine)], spaces)
	if rest != "" && !strings.HasPrefix(rest, "--") {
		p.fail("COPY FROM STDIN must end its line")
		return
	}
	p.take(min(len(p.rest()), skip(p.rest(), 0, inLine)+1))
	c.Rows = new(p.rows())
	c.End = p.at
}

var (
	// sending is the meta-commands of psql that end a statement. Any other may stand in the middle of one.
	sending   = strings.Fields("g gx gset gexec gdesc watch crosstabview")
	fromStdin = regexp.MustCompile(`(?i)\bfrom\s+stdin\b`)
)

func (p *parser) meta(c Command) {
	if p.dialect == Pgbench {
		c.Name, c.Args = p.pgbenchWords()
	} else {
		c.Name, c.Args = p.psqlWords()
	}
	c.End = p.at
	switch {
	case p.dialect == Pgbench || slices.Contains(sending, c.Name):
		p.endStatement()
	case c.Name == "r" || c.Name == "reset":
		p.open, p.nesting = Command{}, nesting{}
	case strings.EqualFold(c.Name, "copy") && fromStdin.MatchString(strings.Join(c.Args, " ")):
		p.readRows(&c)
	}
	if p.open.Tokens != nil { // keep the tokens on its two sides apart
		p.open.Tokens = append(p.open.Tokens, Token{Space, " "})
	}
	p.script = append(p.script, c)
}

// A nesting tells a semicolon that ends a statement from one in parentheses or in a routine's BEGIN ATOMIC … END.
type nesting struct {
	parentheses, blocks int
	lead                []Token // the statement's first words
}

func (n *nesting) outermost() bool { return n.parentheses == 0 && n.blocks == 0 }

func (n *nesting) follow(t Token) {
	const longestLead = 4 // CREATE OR REPLACE FUNCTION
	if t.Kind == Word && len(n.lead) < longestLead {
		n.lead = append(n.lead, t)
	}
	switch {
	case t.Text == `\;` && n.outermost():
		n.lead = nil
	case t.Text == "(":
		n.parentheses++
	case t.Text == ")":
		n.parentheses = max(0, n.parentheses-1)
	case n.parentheses > 0 || !n.inRoutine():
	case t.Is("begin"), t.Is("case") && n.blocks > 0:
		n.blocks++
	case t.Is("end"):
		n.blocks = max(0, n.blocks-1)
	}
}

func (n *nesting) inRoutine() bool {
	word := func(i int, keywords ...string) bool { return i < len(n.lead) && n.lead[i].Is(keywords...) }
	what := 1
	if word(1, "or") && word(2, "replace") {
		what = 3
	}
	return word(0, "create") && word(what, "function", "procedure")
}
