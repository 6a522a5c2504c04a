package parser

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/command"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// statementMeaning reads SQL that heads a timing. SET names a variant; any other statement is the workload.
func statementMeaning(text string) *meaning {
	m := &meaning{}
	l := terms(text)
	if strings.HasPrefix(text, `\`) || len(l) == 0 {
		m.class = ignored
		return m
	}
	if l[0].Text == "set" && len(l) > 3 {
		m.setName(text[l[1].Start:l[1].End] + "=" + text[l[3].Start:])
		m.class, m.varied = headingClass("setting "+l[1].Text), true
		return m
	}
	m.setName(text)
	m.class, m.swept, m.words = statementClass, true, slices.DeleteFunc(m.words, func(t token.Token) bool { return t.Is(vocab.Role | vocab.On | vocab.Off) })
	return m
}

// commandMeaning reads a label that is a command line or a few pgbench flags. Its name is the flags that may be compared.
func (r *reading) commandMeaning(text string) *meaning {
	var c *command.Command
	if found := command.Find(text); len(found) > 0 {
		c = found[len(found)-1]
	} else if len(text) > 2 && text[0] == '-' && strings.ContainsRune("cjMsSNT", rune(text[1])) && (text[2] == ' ' || token.IsDigit(text[2])) {
		c = command.Flags(text, 0, len(text))
	} else {
		return nil
	}
	around := labelMeaning(text[:strings.LastIndexAny(text[:c.Start], " `")+1] + " " + text[c.End:])
	m := &meaning{config: commandConfig(c), measure: around.measure, class: commandClass, varied: true}
	if c.Start == 0 && text[0] == '-' && m.config.Workload == "tpcb-like" {
		m.config.Workload = "" // a few flags do not say that -S is absent
	}
	if c.Init {
		m.class = "init"
	}
	var name []string
	if around.words.Has(vocab.Role) {
		name = append(name, around.name)
	}
	for _, o := range c.Options {
		switch o.Name {
		case "protocol":
			name = append(name, "-M "+o.Value)
		case "connect":
			name = append(name, "-C")
		case "jobs":
			if r.threadsVaryAlone() || c.Start == 0 && m.config.Clients == 0 {
				name = append(name, "-j"+o.Value)
			}
		}
	}
	m.setName(strings.Join(name, " "))
	return m
}

// threadsVaryAlone reports whether two commands have the same -c and a different -j. Otherwise -j just follows -c.
func (r *reading) threadsVaryAlone() bool {
	first := map[int]int{}
	for _, c := range r.commands()[:min(len(r.commands()), 100)] {
		if jobs, ok := first[c.Clients()]; ok && jobs != c.Int("jobs") && !c.Init {
			return true
		}
		first[c.Clients()] = c.Int("jobs")
	}
	return false
}
