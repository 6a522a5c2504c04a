package sqlscan

import "strings"

// String writes the script back, a command to a line.
func (s Script) String() string {
	var b strings.Builder
	for _, c := range s {
		b.WriteString(c.String() + "\n")
	}
	// Or a name that starts with this character would lose it.
	if strings.HasPrefix(b.String(), byteOrderMark) {
		return " " + b.String()
	}
	return b.String()
}

// String writes the command back for its tool, without comments or continued lines, and with single spaces.
func (c Command) String() string {
	if c.IsMeta() {
		return c.words() + c.rows()
	}
	return c.plain(func(t Token) string { return t.Text }) + c.rows()
}

// SQL returns a statement as the tool would send it to the server, but for its variables.
func (c Command) SQL() string {
	return c.plain(func(t Token) string {
		if t.Kind == Escaped {
			return t.Text[1:]
		}
		return t.Text
	})
}

// Source returns the command for people to read: a statement keeps its lines and the comments in it.
func (c Command) Source() string {
	if c.IsMeta() {
		return c.String()
	}
	var b strings.Builder
	for _, t := range c.Tokens {
		b.WriteString(t.Text)
	}
	return b.String() + c.rows()
}

func (c Command) plain(spell func(Token) string) string {
	var b strings.Builder
	for i, t := range c.Tokens {
		switch {
		case t.Kind == Join:
			b.WriteByte('\n')
		case !t.blank():
			b.WriteString(spell(t))
		case !c.Tokens[i-1].blank():
			b.WriteByte(' ')
		}
	}
	return b.String()
}

func (c Command) words() string {
	line := strings.Join(append([]string{c.Name}, c.Args...), " ")
	if strings.IndexAny(line, ";:") == 0 { // not \; or \:
		line = " " + line
	}
	if strings.HasSuffix(line, `\`) { // not a continued line
		line += " "
	}
	return `\` + line
}

func (c Command) rows() string {
	if c.Rows == nil {
		return ""
	}
	return "\n" + *c.Rows + `\.`
}
