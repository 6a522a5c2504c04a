package replay

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/source"
	"github.com/hearsay/hearsay/replay/internal/sqlscan"
)

// A found is SQL from a mail, with where it stands.
type found struct {
	text, place string
	mail        *ingest.Message
}

var (
	weighted  = regexp.MustCompile(`^(.*)@(\d{1,6})$`)
	setupName = regexp.MustCompile(`(?i)set-?up|init|schema|create|prepare|load|ddl`)
	// Before this, a line of a pgbench script was a statement.
	semicolonsSince = time.Date(2016, 3, 20, 0, 0, 0, 0, time.UTC)
)

func (k *planner) planScripts(w *Workload, r *parser.Result, names []string) {
	var mails []*ingest.Message
	var texts []found
	for i, name := range names {
		file := File{Name: name}
		if m := weighted.FindStringSubmatch(name); m != nil {
			file.Name = m[1]
			file.Weight, _ = strconv.Atoi(m[2]) // it matched
		}
		f, ok := k.findScript(file.Name, i, len(names), r)
		if !ok {
			k.plan.lack(strings.TrimSuffix("the script "+file.Name, " custom"))
		}
		w.Scripts, texts, mails = append(w.Scripts, file), append(texts, f), append(mails, f.mail)
	}
	k.planSetup(w, r, texts, mails[0])
	for i, f := range texts {
		if f.mail == nil {
			continue
		}
		text, changes := script.Port(f.text, w.Setup, !f.mail.Sent.IsZero() && f.mail.Sent.Before(semicolonsSince))
		w.Scripts[i].Text = text
		how := stated
		for _, change := range changes {
			how = adapted
			k.plan.deviate("in the script, %s", change)
		}
		k.plan.note("script "+w.Scripts[i].Name, how, "%s", f.place)
	}
	k.checkTables(w)
}

// findScript looks for the i-th of n scripts: attached under its name, or else in a mail's text, or else the only one attached.
func (k *planner) findScript(name string, i, n int, r *parser.Result) (found, bool) {
	for _, m := range k.sources() {
		for part, a := range m.Attachments {
			if a.Text != "" && strings.EqualFold(path.Base(a.Name), path.Base(name)) {
				return found{a.Text, k.placeOf(m, parser.Span{Part: part + 1}), m}, true
			}
		}
		inline := k.inlineScripts(m)
		// A script is introduced by its name, or else stands in the order of the command.
		at := slices.IndexFunc(inline, func(s parser.Script) bool {
			lead := m.Body[max(0, min(len(m.Body), s.Start)-100):min(len(m.Body), s.Start)]
			return s.Part == 0 && name != "custom" && strings.Contains(lead, path.Base(name)) && !strings.Contains(lead, "pgbench -")
		})
		switch {
		case at < 0 && len(inline) == n:
			at = i
		case at < 0 && n == 1 && len(inline) > 1 && m == k.mail.Message:
			at = max(0, lastIndex(inline, func(s parser.Script) bool { return s.Start < r.Start })) // the nearest above the figures
		}
		if at >= 0 {
			return found{inline[at].Text, k.placeOf(m, inline[at].Span), m}, true
		}
		if attached := k.attachedSQL(m, false); n == 1 && len(attached) == 1 && (name == "custom" || m == k.mail.Message) {
			return attached[0], true
		}
	}
	return found{}, false
}

func lastIndex[T any](list []T, is func(T) bool) int {
	for i, v := range slices.Backward(list) {
		if is(v) {
			return i
		}
	}
	return -1
}

func (k *planner) inlineScripts(m *ingest.Message) []parser.Script {
	return slices.DeleteFunc(slices.Clone(k.stated(m).Scripts), func(s parser.Script) bool { return !s.Driven || s.Part > 0 })
}

// attachedSQL returns the attachments that set a test up, or else those that are scripts.
func (k *planner) attachedSQL(m *ingest.Message, setup bool) (out []found) {
	for part, a := range m.Attachments {
		ext := strings.ToLower(path.Ext(a.Name))
		isSQL := ext == ".sql" || ext == ".pgbench" || ext == ".bench" || strings.HasPrefix(a.Text, `\set`)
		if isSQL && a.Text != "" && !source.IsPatch(a.Text) && setup == (setupName.MatchString(path.Base(a.Name)) && script.Builds(a.Text)) {
			out = append(out, found{a.Text, k.placeOf(m, parser.Span{Part: part + 1}), m})
		}
	}
	return out
}

// planSetup takes the SQL that makes the tables, from the mail or else from the one that has the scripts.
func (k *planner) planSetup(w *Workload, r *parser.Result, scripts []found, other *ingest.Message) {
	unknown := func() bool {
		var all strings.Builder
		for _, s := range scripts {
			all.WriteString(s.text + "\n")
		}
		return len(script.UnknownTables(w.Setup+all.String())) > 0
	}
	for i, m := range k.sources() {
		if w.Setup != "" || i > 0 && m != other && !unknown() {
			continue
		}
		pieces := k.attachedSQL(m, true)
		for _, s := range k.stated(m).Scripts {
			after := m == k.mail.Message && s.Start > r.Start && len(pieces) > 0
			if s.Part == 0 && !after && script.Builds(s.Text) {
				pieces = append(pieces, found{s.Text, k.placeOf(m, s.Span), m})
			}
		}
		var places []string
		for _, p := range pieces {
			if slices.ContainsFunc(scripts, func(s found) bool { return s.text == p.text }) || strings.Contains(w.Setup, p.text) {
				continue
			}
			for _, c := range parse("setup", p.text, sqlscan.Psql).Script {
				measured := slices.ContainsFunc(scripts, func(s found) bool { return strings.TrimSpace(s.text) == c.Source() })
				if !measured && !notSetup.MatchString(c.SQL()) {
					w.Setup += c.Source() + "\n"
				}
			}
			places = append(places, p.place)
		}
		if w.Setup != "" {
			k.plan.note("setup", stated, "%s", strings.Join(places, ", "))
		}
	}
}

// notSetup is statements that are planned as settings, or were typed to look at the result.
var notSetup = regexp.MustCompile(`(?i)^(alter\s+system|explain|select\s+pg_reload_conf)\b`)

func (k *planner) checkTables(w *Workload) {
	if tables := script.UnknownTables(w.sql()); len(tables) > 0 {
		k.plan.lack("the setup that makes the table " + strings.Join(tables, ", "))
	}
}

var sessionOnly = regexp.MustCompile(`(?i)^(set|reset|begin|commit|end|rollback|alter\s+system)\b`)

// timedStatement returns the last statement above a time, or nil.
func (k *planner) timedStatement(r *parser.Result) *found {
	for _, s := range slices.Backward(k.mail.Parsed.Scripts) {
		if s.Driven || s.Part != r.Part || s.Start > r.Start {
			continue
		}
		for _, c := range slices.Backward(parse("script statement", s.Text, sqlscan.Psql).Script) {
			if !c.IsMeta() && !sessionOnly.MatchString(c.SQL()) {
				return &found{c.Source() + "\n", k.place(s.Span), k.mail.Message}
			}
		}
	}
	return nil
}

func (k *planner) planStatement(w *Workload, r *parser.Result) {
	w.Name, w.Scripts, r.Clients = "statement", []File{{Name: "statement"}}, 1
	f := k.timedStatement(r)
	if f == nil {
		k.plan.lack("the statement that was timed")
		return
	}
	w.Scripts[0].Text = f.text
	k.plan.note("script statement", stated, "%s", f.place)
	k.planSetup(w, r, []found{*f}, nil)
	k.checkTables(w)
}
