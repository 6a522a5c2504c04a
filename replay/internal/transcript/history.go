package transcript

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/script"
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
	return slices.ContainsFunc(t.Mail.Verified.Comparisons, func(c verify.Comparison) bool {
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
			if begin := list.LastIndex(kept, func(k step) bool { return k.Verb() == "begin" }); s.Verb() == "rollback" && begin >= 0 {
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
	after := kept[1+list.LastIndex(kept, func(k step) bool { return k.Key() == s.Key() }):]
	return slices.ContainsFunc(after, func(k step) bool { return k.Kind() == script.Change || k.Kind() == script.Define })
}

var setupName = pattern.MustCompile(`(?i)set-?up|init|schema|create|prepare|load|ddl|data`)

// completed puts before a history what makes the tables that it lacks: SQL from elsewhere in the mail, or else from its thread.
func (k *Reader) completed(history, measured []step) []step {
	lacking := func(history []step) int {
		l := script.Lacking(statementsOf(history), statementsOf(measured))
		return len(l.Tables) + len(l.Functions) + len(l.Indexes) + len(l.Prepared)
	}
	lacks := lacking(history)
	for _, m := range k.Sources() {
		for _, inline := range []bool{false, true} {
			if lacks == 0 {
				return history
			}
			unused := list.Only(k.passages(m), func(p *passage) bool {
				return (inline || !p.Inline) && !randomVariable.MatchString(p.Text) &&
					!slices.ContainsFunc(slices.Concat(history, measured), func(s step) bool { return s.in == p })
			})
			more := list.Only(k.steps(unused), func(s step) bool {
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
