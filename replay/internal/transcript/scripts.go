package transcript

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
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/script"
)

var (
	weighted = pattern.MustCompile(`^(.*)@(\d{1,6})$`)
	// Before this, a line of a pgbench script was a statement.
	semicolonsSince = time.Date(2016, 3, 20, 0, 0, 0, 0, time.UTC)
)

// Unnamed stands for a script that the mail gives no name.
const Unnamed = "custom"

// findScripts returns the pgbench scripts of some names, and where each stands. One that is missing has no text and no place.
func (k *Reader) findScripts(w *Work, names []string, r *parser.Result) (files []File, found []*passage) {
	for i, name := range names {
		file := Weighted(name)
		p := k.findScript(file.Name, i, len(names), r)
		if p == nil {
			w.lack(strings.TrimSuffix(LacksScript+" "+file.Name, " "+Unnamed))
		}
		files, found = append(files, file), append(found, p)
	}
	return files, found
}

// findScript looks for the i-th of n scripts: under its name, or else among those that have none.
func (k *Reader) findScript(name string, i, n int, r *parser.Result) *passage {
	if p := k.file(name, r.Span); p != nil {
		return p
	}
	// One that is said to be attached is not whatever else the mail shows.
	elsewhere := pattern.MustCompile(`(?i)\battached,? +(\w+ +)?` + regexp.QuoteMeta(strings.ToValidUTF8(path.Base(name), "")) + `|` +
		regexp.QuoteMeta(strings.ToValidUTF8(path.Base(name), "")) + `,? +\(?((is|was) +)?attached`)
	for _, m := range k.Sources() {
		own := m == k.Mail.Message
		if !own && (k.IsLater(m) || name != Unnamed && !strings.Contains(m.Body, path.Base(name))) {
			continue
		}
		driven := k.drivenScripts(k.passages(m), name)
		shown := list.Only(driven, func(p *passage) bool { return !p.attached && !elsewhere.MatchString(m.Body) })
		switch attached := list.Only(driven, func(p *passage) bool { return p.attached }); {
		case len(shown) == n:
			return shown[i]
		case n == 1 && len(shown) > 1 && own:
			return k.scriptOfRow(shown, r)
		case n == 1 && len(attached) == 1 && (name == Unnamed || own):
			return attached[0]
		}
	}
	return nil
}

// scriptOfRow picks among several scripts the one that a row names, or the only one since the figures before.
func (k *Reader) scriptOfRow(scripts []*passage, r *parser.Result) *passage {
	if named := list.Only(scripts, func(p *passage) bool { return prose.Names(p.lead(), r.Label) }); len(named) == 1 {
		return named[0]
	}
	above := list.Only(scripts, func(p *passage) bool { return p.before(r.Span) })
	if n := len(above); n == 1 || n > 1 && slices.ContainsFunc(k.Mail.Parsed.Results, func(o parser.Result) bool {
		return above[n-2].before(o.Span) && !above[n-1].before(o.Span)
	}) {
		return above[n-1]
	}
	return nil
}

// drivenScripts returns the passages that pgbench may have run under a name, which none of them has.
func (k *Reader) drivenScripts(all []*passage, name string) []*passage {
	could := list.Only(all, func(p *passage) bool {
		return !makes(p) && (p.File == "" || p.attached || name == Unnamed || strings.Contains(name, "$")) &&
			!(p.attached && setupName.MatchString(path.Base(p.File))) && !saysAside.MatchString(p.lead())
	})
	if driven := list.Only(could, func(p *passage) bool { return p.Driven || p.attached }); len(driven) > 0 || name == Unnamed {
		return driven
	}
	// The command names a script, and one block is not setup.
	return list.Only(could, func(p *passage) bool {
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

// Scripts returns the pgbench scripts of some names on each side, with their setup. Builtin says whether one of pgbench's
// own runs beside them, and variables are those that pgbench sets.
func (k *Reader) Scripts(pair [2]*parser.Result, names [2][]string, builtin bool, variables []string) *Work {
	w := &Work{}
	var files [2][]File
	var found [2][]*passage
	var histories [2][]step
	for i, r := range pair {
		if files[i], found[i] = files[0], found[0]; i == 0 || !slices.Equal(names[0], names[1]) {
			files[i], found[i] = k.findScripts(w, names[i], r)
		}
	}
	scripts := slices.Concat(found[:]...)
	for i, r := range pair {
		history := k.historyOfRun(w, r, scripts, builtin)
		histories[i] = k.completed(history, k.port(w, files[i], found[i], textOf(history)))
		measured := k.port(w, files[i], found[i], textOf(histories[i]))
		k.checkData(w, histories[i], measured, variables)
	}
	if w.Scripts = files[0]; !slices.Equal(files[0], files[1]) {
		w.Scripts, w.Own[0].Scripts, w.Own[1].Scripts = nil, files[0], files[1]
	}
	k.planHistories(w, histories)
	return w
}

// port fills in the scripts' texts as today's pgbench takes them, and returns their commands.
func (k *Reader) port(w *Work, files []File, found []*passage, setup string) (measured []step) {
	for i, p := range found {
		if p == nil {
			continue
		}
		text, changes := script.Port(p.Text, setup, !p.mail.Sent.IsZero() && p.mail.Sent.Before(semicolonsSince))
		for _, change := range changes {
			w.deviate("in the script, " + change)
		}
		files[i].Text = text
		w.Origins = append(w.Origins, Origin{"script " + files[i].Name, k.PlaceOf(p.mail, p.Span), len(changes) > 0})
		for _, s := range statementsIn(text, sqlscan.Pgbench) {
			measured = append(measured, step{Statement: s, in: p})
		}
	}
	return measured
}

// historyOfRun returns the steps that prepare a pgbench run. With a built-in script, only what concerns pgbench's tables does.
func (k *Reader) historyOfRun(w *Work, r *parser.Result, scripts []*passage, builtin bool) []step {
	run := func(p *passage) bool {
		return slices.Contains(scripts, p) || randomVariable.MatchString(p.Text) || p.File != "" && slices.ContainsFunc(k.Mail.Parsed.Commands,
			func(c parser.Command) bool { return strings.Contains(c.Workload, path.Base(p.File)) })
	}
	steps := k.steps(list.Only(k.passages(k.Mail.Message), func(p *passage) bool {
		return !run(p) && !p.Inline && (p.attached || p.Quoted == r.Quoted) && p.before(r.Span) && !saysAside.MatchString(p.lead()) && (!p.attached || makes(p))
	}))
	if builtin && !slices.ContainsFunc(steps, func(s step) bool { return strings.Contains(s.Key(), "pgbench_") || s.absent != "" }) {
		isSetting := func(s step) bool { return s.Kind() == script.Setting }
		if others := slices.DeleteFunc(lasting(steps), isSetting); len(others) > 0 {
			w.deviate("the SQL at " + k.placesOf(others) + " is left out, since it does not touch pgbench's tables")
		}
		steps = list.Only(steps, isSetting)
	}
	return lasting(steps)
}

// Weighted returns the script that pgbench's -f names, without its text.
func Weighted(name string) File {
	m := weighted.FindStringSubmatch(name)
	if m == nil {
		return File{Name: name}
	}
	weight, _ := strconv.Atoi(m[2]) // it matched
	return File{Name: m[1], Weight: weight}
}
