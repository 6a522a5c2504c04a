// Package command reads pgbench and sysbench command lines, alone on a line or inside a sentence.
package command

import (
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// A Command is one invocation. Hosts, users and passwords are not kept.
type Command struct {
	Tool       string
	Test       string // sysbench's test
	Init       bool   // it loads data and measures nothing
	Options    []Option
	Start, End int
}

// An Option is a flag under its present long name.
type Option struct{ Name, Value string }

// Value returns the last value given for an option.
func (c *Command) Value(name string) (string, bool) {
	for _, o := range slices.Backward(c.Options) {
		if o.Name == name {
			return o.Value, true
		}
	}
	return "", false
}

// Int returns an option's value if it is a positive number, and otherwise 0.
func (c *Command) Int(name string) int {
	v, _ := c.Value(name)
	n, err := strconv.ParseInt(v, 10, 32)
	if err != nil || n < 0 {
		return 0
	}
	return int(n)
}

type arguments struct {
	List []argument `parser:"@@*"`
}

type argument struct {
	Tokens []lexer.Token
	Long   string `parser:"  @Long"`
	Value  string `parser:"  ('=' @(Word | Quoted))?"`
	Short  string `parser:"| @Short"`
	Word   string `parser:"| @(Word | Quoted) ('=' @(Word | Quoted))?"`
}

var grammar = participle.MustBuild[arguments](
	participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		// A line break goes on with the command after a backslash, or when an option follows.
		{Name: "space", Pattern: `[ \t]*\\\n\s*|[ \t]+`},
		{Name: "Long", Pattern: `(\n\s*)?--[a-zA-Z][-\w]*`},
		{Name: "Short", Pattern: `(\n\s*)?-[a-zA-Z][\w./$@{}-]*`},
		{Name: "Quoted", Pattern: `'[^'\s][^'\n]*'|"[^"\s][^"\n]*"|<\w+>`},
		{Name: "Word", Pattern: `\$\{[^}\n]*\}|\$\([^)\n]*\)|[\w./$~{][\w./$@{}+-]*`},
		{Name: "Other", Pattern: `=>|[\s\S]`},
	})),
	participle.UseLookahead(2),
)

const longest = 1200

// Find returns the commands in text.
func Find(text string) []*Command {
	var out []*Command
	for at := 0; ; {
		i := strings.Index(text[at:], "bench ")
		if i < 0 {
			return out
		}
		at += i + len("bench")
		for _, tool := range []string{"pgbench", "sysbench"} {
			if !strings.HasSuffix(text[:at], tool) || !hasOptionSoon(text[at:], tool) {
				continue
			}
			if c := parse(tool, text, at); len(c.Options) > 0 || c.Test != "" {
				c.Start = at - len(tool)
				out, at = append(out, c), c.End
			}
		}
	}
}

// hasOptionSoon spares the grammar the many mentions of a tool in prose.
func hasOptionSoon(rest, tool string) bool {
	words := strings.Fields(rest[:min(len(rest), 100)])
	for i, w := range words[:min(len(words), 2)] {
		if len(w) > 1 && w[0] == '-' && (i == 0 || tool == "sysbench") || i == 1 && tool == "sysbench" && w == "run" {
			return true
		}
	}
	return false
}

// Flags reads pgbench options that stand at text[start:end] without the program's name.
func Flags(text string, start, end int) *Command {
	c := parse("pgbench", text[:end], start)
	c.Start = start
	return c
}

func parse(tool, text string, at int) *Command {
	c := &Command{Tool: tool, End: at}
	args, err := grammar.ParseString("", window(text[at:]), participle.AllowTrailing(true))
	if err != nil {
		return c
	}
	read := readPgbench
	if tool == "sysbench" {
		read = readSysbench
	}
	if n := read(c, args.List); n > 0 {
		last := args.List[n-1].Tokens
		c.End = at + last[len(last)-1].Pos.Offset + len(strings.TrimSuffix(last[len(last)-1].Value, "."))
	}
	return c
}

// window returns the lines that a command can reach, since the lexer reads all that it is given.
func window(text string) string {
	text = text[:min(len(text), longest)]
	for i := 0; i < len(text); i++ {
		if text[i] == '\n' && (i == 0 || text[i-1] != '\\') && !strings.HasPrefix(strings.TrimLeft(text[i+1:], " \t"), "-") {
			return text[:i]
		}
	}
	return text
}

func bare(word string) string {
	return strings.TrimSuffix(strings.Trim(strings.TrimSpace(word), `'"`), ".")
}
