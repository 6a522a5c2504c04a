package gloss

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/command"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// OfStatement reads SQL that stands above a timing. SET names a variant; any other statement is the workload.
func OfStatement(l token.List) *Gloss {
	g := &Gloss{Form: Empty}
	if len(l) == 0 || l[0].Text == `\` {
		return g
	}
	if name := l.Skip(1, "local", "session"); l[0].Text == "set" && name+1 < len(l) {
		value := name + 1
		for l.At(value).Glued() && l[value].Text != "=" {
			value++ // an extension's setting has a dot in it
		}
		setting := append(append(l[name:value:value], token.NewMark("=")), l[l.Skip(value, "=", "to", "'"):]...)
		if at := value - name + 1; at < len(setting) {
			setting[at] = setting[at].WithGap(token.None)
		}
		g.setName(setting)
		g.Form, g.Varied = Form(l[name:value].String()), true
		return g
	}
	g.setName(l)
	g.Form, g.Swept = Statement, true
	return g
}

// OfCommand reads a shell command that stands above some figures.
func OfCommand(l token.List) *Gloss {
	if g := ofCommandLine(l); g != nil {
		return g
	}
	g := &Gloss{Form: Command, Swept: true}
	g.setName(l)
	return g
}

// ofCommandLine reads a label that is a benchmark's command line or a few pgbench flags, and returns nil for any other.
// Its name is the flags that may be compared.
func ofCommandLine(l token.List) *Gloss {
	flagged := l.At(0).Text == "-" && l.At(1).Glued() && strings.Contains("cjMsSNT", strings.TrimRight(l[1].Written, "0123456789"))
	if !flagged && !l.Contains("pgbench", "sysbench") {
		return nil
	}
	text := l.String()
	var c *command.Command
	if found := command.Find(text); len(found) > 0 {
		c = found[len(found)-1]
	} else if c = command.Flags(text, 0, len(text)); !flagged || len(c.Options) == 0 {
		return nil
	}
	around := token.Of(text[:strings.LastIndexAny(text[:c.Start], " `")+1] + " " + text[c.End:])
	g := &Gloss{Config: ConfigOf(c), Measure: Named(around), Form: Command, Varied: true}
	if flagged && g.Config.Workload == "tpcb-like" {
		g.Config.Workload = "" // a few flags do not say that -S is absent
	}
	if c.Init {
		g.Form = "(init)"
	}
	var name []string
	if at := around.Index(vocab.Role); at >= 0 {
		name = append(name, around[at].Written)
	}
	for _, o := range c.Options {
		switch {
		case o.Name == "protocol":
			name = append(name, "-M "+o.Value)
		case o.Name == "connect":
			name, g.Reconnects = append(name, "-C"), true
		case o.Name == "jobs" && flagged && g.Config.Clients == 0:
			name = append(name, "-j"+o.Value)
		}
	}
	g.setName(token.Of(strings.Join(name, " ")))
	return g
}
