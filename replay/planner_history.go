package replay

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/settings"
	"github.com/hearsay/hearsay/verify"
)

// history returns the steps that made the state in which a result was measured.
// What was timed on another side is no part of it: that side's figure was taken on a state of its own.
func (t transcript) history(r *parser.Result, own, other timing) []step {
	end := max(own.from, t.above(r))
	if own.direct {
		end = own.from
	}
	repeats := append(slices.Clone(t.all[own.from:own.to]), t.all[other.from:other.to]...)
	var elsewhere []timing
	for _, o := range t.figures() {
		if o.Variant != r.Variant && o.Variant != "" && t.under(o).found() && t.isCompared(o) {
			elsewhere = append(elsewhere, t.under(o))
		}
	}
	var steps []step
	for i, s := range t.all[:end] {
		repeated := slices.ContainsFunc(repeats, func(m step) bool { return m.Key() == s.Key() && m.Kind() != script.Setting })
		if repeated && s.Kind() == script.Upkeep && i < min(own.from, other.from) {
			repeated = false // a VACUUM may settle the data before another is timed
		}
		if !repeated && !slices.ContainsFunc(elsewhere, func(m timing) bool { return m.from <= i && i < m.to && s.Kind() == script.Change }) {
			steps = append(steps, s)
		}
	}
	return lasting(steps)
}

// isCompared reports whether a result is one side of a comparison, and not the time that loading the data took once.
func (t transcript) isCompared(r *parser.Result) bool {
	return slices.ContainsFunc(t.mail.Verified.Comparisons, func(c verify.Comparison) bool {
		return slices.Contains(c.Baseline.Results, r.ID) || slices.Contains(c.Candidate.Results, r.ID)
	})
}

// lasting returns the steps that leave a mark: none that only look, and none whose work a later one undoes.
func lasting(steps []step) (kept []step) {
	forget := func(gone func(step) bool) { kept = slices.DeleteFunc(kept, gone) }
	for i, s := range steps {
		sort, name := s.Object()
		same := func(k step) bool {
			ks, kn := k.Object()
			return ks == sort && kn == name && name != "" && k.Verb() != "alter"
		}
		again := func() bool { return slices.ContainsFunc(kept, func(k step) bool { return k.Key() == s.Key() }) }
		feedsPsql := i+1 < len(steps) && (steps[i+1].Name == "gexec" || steps[i+1].Name == "gset")
		switch kind := s.Kind(); {
		case feedsPsql || s.absent != "":
		case kind == script.Meta && (script.Displays(s.Command) || slices.Contains([]string{"g", "gx", "q", "watch", "o"}, s.Name)):
			continue
		case kind == script.Look, kind == script.Query && !s.HasEffect(), sort == "database":
			continue
		case kind == script.Control:
			if begin := lastIndex(kept, func(k step) bool { return k.Verb() == "begin" }); s.Verb() == "rollback" && begin >= 0 {
				kept = kept[:begin]
			}
			if s.Verb() != "begin" {
				forget(func(k step) bool { return k.Verb() == "begin" })
				continue
			}
		case sort == "table" && (kind == script.Drop || s.Verb() == "create" && slices.ContainsFunc(kept, same) && !strings.Contains(s.Key(), "if not exists")):
			matters := isSourceOfOthers(kept, name)
			if forget(func(k step) bool { return k.Touches(name) && !matters }); kind == script.Drop && !slices.ContainsFunc(kept, same) {
				continue
			}
		case kind == script.Drop:
			unnamed := slices.ContainsFunc(kept, func(k step) bool { ks, kn := k.Object(); return ks == sort && kn == "" })
			if forget(same); !unnamed && !strings.HasPrefix(name, "pgbench_") {
				continue
			}
		case s.Verb() == "truncate" && !slices.ContainsFunc(kept, func(k step) bool { return k.Kind() != script.Define && sharesTable(k, s) || fillsAtOnce(k, s) }):
			continue
		case kind == script.Define && s.Verb() != "alter" && again(), kind == script.Upkeep && again() && !changedSince(kept, s):
			continue
		}
		kept = append(kept, s)
	}
	forget(func(k step) bool { return k.Verb() == "begin" })
	return kept
}

func sharesTable(a, b step) bool { return slices.ContainsFunc(b.Tables(), a.Touches) }

func fillsAtOnce(create, s step) bool {
	return sharesTable(create, s) && strings.Contains(create.Key(), " select ")
}

// isSourceOfOthers reports whether a table's rows went into another, so that its making still matters once it is dropped.
func isSourceOfOthers(kept []step, table string) bool {
	return slices.ContainsFunc(kept, func(k step) bool { return slices.Contains(k.Tables(), table) && !k.Touches(table) })
}

// changedSince reports whether anything was made or written after the last step like s.
func changedSince(kept []step, s step) bool {
	after := kept[1+lastIndex(kept, func(k step) bool { return k.Key() == s.Key() }):]
	return slices.ContainsFunc(after, func(k step) bool { return k.Kind() == script.Change || k.Kind() == script.Define })
}

var setupName = pattern.MustCompile(`(?i)set-?up|init|schema|create|prepare|load|ddl|data`)

// completed puts before a history what makes the tables that it lacks: SQL from elsewhere in the mail, or else from its thread.
func (k *planner) completed(history, measured []step) []step {
	lacking := func(history []step) int {
		l := script.Lacking(statementsOf(history), statementsOf(measured))
		return len(l.Tables) + len(l.Functions)
	}
	lacks := lacking(history)
	for _, m := range k.sources() {
		for _, inline := range []bool{false, true} {
			if lacks == 0 {
				return history
			}
			unused := only(k.passages(m), func(p *passage) bool {
				return (inline || !p.Inline) && !randomVariable.MatchString(p.Text) &&
					!slices.ContainsFunc(slices.Concat(history, measured), func(s step) bool { return s.in == p })
			})
			more := only(k.steps(unused), func(s step) bool {
				return s.Kind() != script.Setting && s.absent == "" && !slices.ContainsFunc(measured, func(m step) bool { return m.Key() == s.Key() })
			})
			if more = lasting(firstMaking(more)); len(more) == 0 {
				continue
			}
			longer := slices.Concat(more, history)
			if n := lacking(longer); n < lacks {
				history, lacks = longer, n
			}
		}
	}
	return history
}

// firstMaking cuts steps off at the first query after a table is made. What follows is that mail's own experiment.
func firstMaking(steps []step) []step {
	made := slices.IndexFunc(steps, func(s step) bool { return s.Kind() == script.Define })
	for i := made + 1; made >= 0 && i < len(steps); i++ {
		if s := steps[i]; s.Kind() == script.Query && !s.HasEffect() && (i+1 == len(steps) || steps[i+1].Name != "gexec") {
			return steps[:i]
		}
	}
	return steps
}

// planHistories makes the setup of what the sides' histories have in common, and gives each side the rest. SETs become settings.
func (k *planner) planHistories(w *Workload, own *[2]Side, histories [2][]step) {
	var set [2]map[string]string
	for i := range histories {
		histories[i], set[i] = k.takeSettings(histories[i])
	}
	shared := 0
	for shared < min(len(histories[0]), len(histories[1])) && histories[0][shared].Key() == histories[1][shared].Key() {
		shared++
	}
	w.Setup = textOf(histories[0][:shared])
	for i := range own {
		own[i].Setup, own[i].Settings = textOf(histories[i][shared:]), set[i]
	}
	if all := slices.Concat(histories[:]...); len(all) > 0 {
		k.plan.note("setup", stated, "%s", k.placesOf(all))
	}
}

// takeSettings returns a history without its SETs, and the values that they leave. One that only a session has stays in it.
func (k *planner) takeSettings(history []step) (rest []step, set map[string]string) {
	set = map[string]string{}
	for _, s := range history {
		name, value := s.Assignment()
		ofSession := settings.UseOf(name, value) == settings.Ignore && s.Verb() != "alter" || slices.Contains([]string{"time", "role", "authorization", "schema"}, name)
		switch {
		case s.Kind() != script.Setting || ofSession:
			rest = append(rest, s)
		case name == "all":
			clear(set)
		case value == "":
			delete(set, name)
		default:
			set[name] = k.valueOf(name, value)
			k.plan.note("setting "+name, stated, "%s", k.placeOf(s.in.mail, s.in.Span))
		}
	}
	return rest, set
}

// checkData lists as missing what a workload uses and nothing makes. Given are the variables that the tool sets.
func (k *planner) checkData(history, measured []step, given []string) {
	list := func(what string, names []string) {
		if len(names) > 0 {
			k.plan.lack(what + " " + strings.Join(names[:min(len(names), 10)], ", "))
		}
	}
	all := slices.Concat(history, measured)
	for _, s := range all {
		if s.absent != "" {
			k.plan.lack(lacksScript + " " + s.absent)
		}
		if !s.IsMeta() && s.Rows == nil && sqlscan.EndingOf(s.Source()) == sqlscan.Open {
			k.plan.lack("the end of the statement at " + k.placeOf(s.in.mail, s.in.Span))
		}
	}
	l := script.Lacking(statementsOf(history), statementsOf(measured), given...)
	// A file that is named for setting up is all of it, and a mail may be about empty tables.
	whole := slices.ContainsFunc(history, func(s step) bool { return wholeSetup.MatchString(s.in.File) })
	if whole || emptyOnPurpose.MatchString(k.mail.Body) {
		l.Rows = nil
	}
	list(lacksSetup+"table", l.Tables)
	list(lacksRows, l.Rows)
	list(lacksPartitions, l.Partitions)
	list(lacksSetup+"function", only(l.Functions, func(name string) bool { return !k.isInPatch(name) }))
	list("the data to copy from the file", l.Files)
	list(lacksValue, l.Values)
	k.plan.Superuser = k.plan.Superuser || slices.ContainsFunc(all, step.NeedsSuperuser) ||
		slices.ContainsFunc(measured, func(s step) bool { return s.Verb() == "checkpoint" })
}

var (
	wholeSetup     = pattern.MustCompile(`(?i)set-?up|init`)
	emptyOnPurpose = pattern.MustCompile(`(?i)\bempty (\w+ )?(tables?|partitions?)\b|\b(is|are|left) empty\b|\bno (rows|data) (is|are) needed`)
)
