package replay

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

var (
	weighted = pattern.MustCompile(`^(.*)@(\d{1,6})$`)
	// Before this, a line of a pgbench script was a statement.
	semicolonsSince = time.Date(2016, 3, 20, 0, 0, 0, 0, time.UTC)
)

// unnamed stands for a script that the mail gives no name.
const unnamed = "custom"

// findScripts returns the pgbench scripts of some names, and where each stands. One that is missing has no text and no place.
func (k *planner) findScripts(names []string, r *parser.Result) (files []File, found []*passage) {
	for i, name := range names {
		file := File{Name: name}
		if m := weighted.FindStringSubmatch(name); m != nil {
			file.Name = m[1]
			file.Weight, _ = strconv.Atoi(m[2]) // it matched
		}
		p := k.findScript(file.Name, i, len(names), r)
		if p == nil {
			k.plan.lack(strings.TrimSuffix(lacksScript+" "+file.Name, " "+unnamed))
		}
		files, found = append(files, file), append(found, p)
	}
	return files, found
}

// findScript looks for the i-th of n scripts: under its name, or else among those that have none.
func (k *planner) findScript(name string, i, n int, r *parser.Result) *passage {
	if p := k.file(name, r.Span); p != nil {
		return p
	}
	// One that is said to be attached is not whatever else the mail shows.
	elsewhere := pattern.MustCompile(`(?i)\battached,? +(\w+ +)?` + regexp.QuoteMeta(strings.ToValidUTF8(path.Base(name), "")) + `|` +
		regexp.QuoteMeta(strings.ToValidUTF8(path.Base(name), "")) + `,? +\(?((is|was) +)?attached`)
	for _, m := range k.sources() {
		own := m == k.mail.Message
		if !own && (k.isLater(m) || name != unnamed && !strings.Contains(m.Body, path.Base(name))) {
			continue
		}
		driven := k.drivenScripts(k.passages(m), name)
		shown := only(driven, func(p *passage) bool { return !p.attached && !elsewhere.MatchString(m.Body) })
		switch attached := only(driven, func(p *passage) bool { return p.attached }); {
		case len(shown) == n:
			return shown[i]
		case n == 1 && len(shown) > 1 && own:
			return k.scriptOfRow(shown, r)
		case n == 1 && len(attached) == 1 && (name == unnamed || own):
			return attached[0]
		}
	}
	return nil
}

// scriptOfRow picks among several scripts the one that a row names, or the only one since the figures before.
func (k *planner) scriptOfRow(scripts []*passage, r *parser.Result) *passage {
	if named := only(scripts, func(p *passage) bool { return names(p.lead(), r.Label) }); len(named) == 1 {
		return named[0]
	}
	above := only(scripts, func(p *passage) bool { return p.before(r.Span) })
	if n := len(above); n == 1 || n > 1 && slices.ContainsFunc(k.mail.Parsed.Results, func(o parser.Result) bool {
		return above[n-2].before(o.Span) && !above[n-1].before(o.Span)
	}) {
		return above[n-1]
	}
	return nil
}

// drivenScripts returns the passages that pgbench may have run under a name, which none of them has.
func (k *planner) drivenScripts(all []*passage, name string) []*passage {
	could := only(all, func(p *passage) bool {
		return !makes(p) && (p.File == "" || p.attached || name == unnamed || strings.Contains(name, "$")) &&
			!(p.attached && setupName.MatchString(path.Base(p.File))) && !saysAside.MatchString(p.lead())
	})
	if driven := only(could, func(p *passage) bool { return p.Driven || p.attached }); len(driven) > 0 || name == unnamed {
		return driven
	}
	// The command names a script, and one block is not setup.
	return only(could, func(p *passage) bool {
		return !p.Inline && slices.ContainsFunc(commandsOf(p.Text), func(s script.Statement) bool { return s.Kind() == script.Query }) && saysTimed.MatchString(p.lead())
	})
}

// makes reports whether a passage sets data up, or runs a file.
func makes(p *passage) bool {
	if randomVariable.MatchString(p.Text) {
		return false
	}
	all := commandsOf(p.Text)
	undone := slices.ContainsFunc(all[min(1, len(all)):], func(s script.Statement) bool { return s.Kind() == script.Drop && s.Key() == all[len(all)-1].Key() })
	return !undone && !slices.ContainsFunc(all, script.Statement.IsTemporary) && slices.ContainsFunc(all, func(s script.Statement) bool {
		_, runs := includes(s.Command)
		return runs || s.Kind() == script.Define || s.Kind() == script.Upkeep || strings.HasPrefix(s.Key(), "alter system")
	})
}

// planScripts plans pgbench's own scripts on each side, with their setup, and returns what each side has of its own.
func (k *planner) planScripts(w *Workload, pair [2]*parser.Result, names [2][]string) (own [2]Side) {
	var files [2][]File
	var found [2][]*passage
	var histories [2][]step
	for i, r := range pair {
		if files[i], found[i] = files[0], found[0]; i == 0 || !slices.Equal(names[0], names[1]) {
			files[i], found[i] = k.findScripts(names[i], r)
		}
	}
	scripts := slices.Concat(found[:]...)
	for i, r := range pair {
		history := k.historyOfRun(r, scripts, len(w.Builtins) > 0)
		histories[i] = k.completed(history, k.port(files[i], found[i], textOf(history)))
		measured := k.port(files[i], found[i], textOf(histories[i]))
		k.checkData(histories[i], measured, w.variables())
	}
	if w.Scripts = files[0]; !slices.Equal(files[0], files[1]) {
		w.Scripts, own[0].Scripts, own[1].Scripts = nil, files[0], files[1]
	}
	k.planHistories(w, &own, histories)
	return own
}

// variables returns the names of those that pgbench gives a workload's scripts.
func (w *Workload) variables() []string {
	return append(workload.Variables(w.Options), "scale", "client_id", "random_seed", "default_seed")
}

// port fills in the scripts' texts as today's pgbench takes them, and returns their commands.
func (k *planner) port(files []File, found []*passage, setup string) (measured []step) {
	for i, p := range found {
		if p == nil {
			continue
		}
		text, changes := script.Port(p.Text, setup, !p.mail.Sent.IsZero() && p.mail.Sent.Before(semicolonsSince))
		how := stated
		for _, change := range changes {
			how = adapted
			k.plan.deviate("in the script, %s", change)
		}
		files[i].Text = text
		k.plan.note("script "+files[i].Name, how, "%s", k.placeOf(p.mail, p.Span))
		for _, s := range parse("", text, sqlscan.Pgbench).statements() {
			measured = append(measured, step{Statement: s, in: p})
		}
	}
	return measured
}

// historyOfRun returns the steps that prepare a pgbench run. With a built-in script, only what concerns pgbench's tables does.
func (k *planner) historyOfRun(r *parser.Result, scripts []*passage, builtin bool) []step {
	run := func(p *passage) bool {
		return slices.Contains(scripts, p) || randomVariable.MatchString(p.Text) || p.File != "" && slices.ContainsFunc(k.mail.Parsed.Commands,
			func(c parser.Command) bool { return strings.Contains(c.Workload, path.Base(p.File)) })
	}
	steps := k.steps(only(k.passages(k.mail.Message), func(p *passage) bool {
		return !run(p) && !p.Inline && (p.attached || p.Quoted == r.Quoted) && p.before(r.Span) && !saysAside.MatchString(p.lead()) && (!p.attached || makes(p))
	}))
	if builtin && !slices.ContainsFunc(steps, func(s step) bool { return strings.Contains(s.Key(), "pgbench_") || s.absent != "" }) {
		steps = only(steps, func(s step) bool { return s.Kind() == script.Setting })
	}
	return lasting(steps)
}
