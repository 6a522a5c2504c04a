package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay/internal/draft"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/settings"
	"github.com/hearsay/hearsay/replay/internal/transcript"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// A Drafter has a language model draft what a plan lacks.
type Drafter struct {
	// Ask returns the model's answer to a prompt.
	Ask func(ctx context.Context, prompt string) (string, error)
	// Consent is shown each draft before any of it runs. Its error ends the drafting.
	Consent func(*Plan) error
	// Installs are prefixes on this machine. A draft is tried on one, unless the plan's builds are installs.
	Installs []string
	// Step, if set, is told what is being done.
	Step func(string)
}

// draftTrialTime bounds the trial of one draft.
const draftTrialTime = 2 * time.Minute

// A refusal is what is wrong with an answer, which another may mend.
type refusal struct{ error }

// Draft returns a copy of a plan from [NewPlan], not yet fitted, with what the model has drafted for it.
// The draft has then run on a throw-away cluster, as an ordinary role. A refused one is asked for once more.
func (d Drafter) Draft(ctx context.Context, p *Plan) (_ *Plan, err error) {
	g := p.gaps()
	if len(g.lacks) == 0 {
		return nil, errors.New("it lacks nothing that a model may draft")
	}
	if err := g.plan.triable(); err != nil {
		return nil, fmt.Errorf("no draft could be tried, since %w", err)
	}
	prompt, err := g.question().Prompt()
	if err != nil {
		return nil, err
	}
	s := &session{Options: Options{Installs: d.Installs, Step: d.Step}, plan: p}
	if s.box, err = sandbox.New(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	install := s.atHand(ctx)
	if install == nil {
		return nil, errors.New("there is no PostgreSQL here to try a draft on; install one, or give its prefix with --baseline")
	}
	for last := false; ; last = true {
		s.step("asking the reader for a draft")
		answer, err := d.Ask(ctx, prompt)
		if err != nil {
			return nil, err
		}
		filled, err := d.take(ctx, s, install, g, answer)
		switch {
		case !errors.As(err, new(refusal)):
			return filled, err
		case last:
			return nil, fmt.Errorf("the draft was refused twice: %s", strings.ReplaceAll(err.Error(), "\n", "; "))
		}
		prompt += draft.Again(answer, err)
	}
}

// take checks an answer, and tries it.
func (d Drafter) take(ctx context.Context, s *session, install *postgres.Install, g gaps, text string) (*Plan, error) {
	answer, err := draft.Read(text)
	if err != nil {
		return nil, refusal{err}
	}
	if answer.Cannot != "" {
		return nil, fmt.Errorf("the model says that it cannot: %.300q", answer.Cannot)
	}
	p, err := g.fill(answer)
	if err != nil {
		return nil, refusal{err}
	}
	if err := d.Consent(p); err != nil {
		return nil, err
	}
	s.plan = p
	s.step("trying the draft on PostgreSQL %s", install.Version)
	limited, cancel := context.WithTimeout(ctx, draftTrialTime)
	defer cancel()
	switch err := s.tryBoth(limited, install); {
	case err == nil:
		return p, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, errNoCluster):
		return nil, err
	case limited.Err() != nil:
		return nil, refusal{fmt.Errorf("its trial had not ended after %s", draftTrialTime)}
	default:
		return nil, refusal{fmt.Errorf("its trial on PostgreSQL %s failed: %w", install.Version, err)}
	}
}

// triable says why a plan's SQL cannot be run with no trust and no rights, or returns nil.
func (p *Plan) triable() error {
	if p.Superuser {
		return errors.New("the mail's SQL needs a superuser")
	}
	if dangers := p.dangers(); len(dangers) > 0 {
		return errors.New(dangers[0])
	}
	return p.readable()
}

// These start the things that can be missing and that a model may draft, beside lacksDifference and those of the SQL.
const (
	lacksWords    = "the workload, except in words"
	lacksWorkload = "the workload: "
	lacksStep     = "the setup for a step that is only told in words"
	lacksRate     = "the rate that pgbench was held to"
)

// twoMachines ends the lacksDifference that no SQL can make up for.
const twoMachines = ": they are two machines, so give each as a server's URL"

// gaps is the room that a plan has for a draft.
type gaps struct {
	plan  *Plan    // cut down to the rows that one draft can stand for
	lacks []string // those of its Missing that a draft may supply
	keys  []draft.Key
}

// Draftable reports whether a plan from [NewPlan] lacks something that a [Drafter] may supply.
func (p *Plan) Draftable() bool { return len(p.gaps().lacks) > 0 }

func (p *Plan) gaps() gaps {
	if len(p.mails) == 0 {
		return gaps{}
	}
	g := gaps{plan: p.firstRows("draft")}
	for _, what := range p.Missing {
		if keys := g.plan.keysFor(what); keys != nil {
			g.lacks, g.keys = append(g.lacks, what), append(g.keys, keys...)
		}
	}
	if g.allows(draft.Script) && g.allows(draft.Sides) {
		g.keys = append(g.keys, draft.SideScripts)
	}
	if g.allows(draft.Setup) && g.plan.Workloads[0].Setup != "" {
		g.keys = append(g.keys, draft.SetupBefore)
	}
	slices.Sort(g.keys)
	g.keys = slices.Compact(g.keys)
	return g
}

func (g gaps) allows(key draft.Key) bool { return slices.Contains(g.keys, key) }

func (g gaps) has(lead string) bool { return len(after(lead, g.lacks)) > 0 }

// keysFor returns the parts of a draft that can supply something that is missing.
func (p *Plan) keysFor(what string) []draft.Key {
	is := func(leads ...string) bool { return startsWith(what, leads...) }
	whole := []draft.Key{draft.Script, draft.Setup, draft.Settings}
	var load []draft.Key
	if !slices.ContainsFunc(p.Cells, func(c Cell) bool { return c.Mail.Clients > 0 }) {
		load = append(load, draft.Clients)
	}
	if !slices.ContainsFunc(p.Cells, func(c Cell) bool { return c.Mail.Scale > 0 }) {
		load = append(load, draft.Scale)
	}
	switch {
	case is(lacksWords):
		return slices.Concat(whole, load, []draft.Key{draft.Tool, draft.Builtin, draft.Figure})
	case is(lacksWorkload):
		return slices.Concat(whole, load, []draft.Key{draft.Builtin})
	case is(transcript.LacksStatement, transcript.LacksChoice):
		return append(whole, draft.Figure)
	case is(transcript.LacksScript) && p.lacksOneScript():
		return whole
	case is(transcript.LacksSetup, transcript.LacksRows, transcript.LacksPartitions, lacksStep):
		return []draft.Key{draft.Setup}
	case is(transcript.LacksValue):
		return []draft.Key{draft.Variables}
	case is(lacksRate):
		return []draft.Key{draft.Rate}
	case is(lacksDifference) && !strings.HasSuffix(what, twoMachines):
		return []draft.Key{draft.Sides}
	}
	return nil
}

func (f File) isEmpty() bool { return f.Text == "" }

func (p *Plan) lacksOneScript() bool {
	return len(only(p.Workloads[0].Scripts, File.isEmpty)) == 1 && len(after(transcript.LacksScript, p.Missing)) == 1
}

// firstRows returns a copy of a plan with the rows that differ from the first only in their load. One draft or workload cannot stand
// for both "1 column" and "100 columns".
func (p *Plan) firstRows(what string) *Plan {
	c, first := p.clone(), p.Cells[0]
	c.Cells = only(c.Cells, func(o Cell) bool { return o.Workload == first.Workload && o.label == first.label })
	c.Workloads = only(c.Workloads, func(w Workload) bool { return w.Name == first.Workload })
	if n := len(p.Cells) - len(c.Cells); n > 0 {
		c.deviate("the %s is for the row %q, which leaves out %s", what, first.label, phrase.Count(n, "other"))
	}
	return c
}

// question tells the model of the benchmark, and nothing of the user's builds or machine.
func (g gaps) question() draft.Question {
	p, w, cell := g.plan, g.plan.Workloads[0], g.plan.Cells[0]
	var plan strings.Builder
	tell := func(name string, values ...string) {
		if text := strings.TrimSpace(strings.Join(values, "\n")); text != "" {
			fmt.Fprintf(&plan, "%s: %s\n", name, text)
		}
	}
	tellSQL := func(where, setup string, scripts []File, settings map[string]string) {
		tell("settings"+where, assignments("", settings)...)
		tell("setup"+where, setup)
		for _, f := range scripts {
			tell("script "+f.Name+where, f.Text)
		}
	}
	tell("claim", p.Claim)
	tell("row", cell.label)
	if m := cell.Mail; m.Baseline > 0 {
		tell("figures", fmt.Sprintf("%g on the baseline and %g on the candidate %s", m.Baseline, m.Candidate, m.Unit))
	}
	if !g.allows(draft.Tool) {
		tell("tool", w.Tool)
	}
	tell("builtins", w.Builtins...)
	tell("options", assignments("", w.Options)...)
	tellSQL("", w.Setup, w.Scripts, p.Settings)
	for i, side := range p.sides() {
		tell(sideNames[i], side.Variant)
		tellSQL(onSide+sideNames[i], side.Setup, side.Scripts, side.Settings)
	}
	return draft.Question{Mails: p.mails, Earlier: p.earlier, Plan: plan.String(), Lacks: g.lacks, Keys: g.keys}
}

// A filling is an answer on its way into a copy of a plan.
type filling struct {
	gaps
	*draft.Answer
	p        *Plan
	w        *Workload
	guard    draft.Guard
	mistakes []error
}

// fill returns the plan with an answer in its gaps, or the answer's mistakes. It runs nothing.
func (g gaps) fill(a *draft.Answer) (*Plan, error) {
	f := &filling{gaps: g, Answer: a, p: g.plan.clone(), guard: draft.Guard{MayAlter: g.has(lacksStep)}}
	f.w = &f.p.Workloads[0]
	for _, side := range f.p.sides() {
		f.guard.Stated = append(f.guard.Stated, f.w.on(side).setup().statements()...)
	}
	// Each step counts on those before it.
	for _, step := range []func(){f.checkKeys, f.fillTool, f.fillValues, f.fillSQL, f.checkSupplied} {
		if step(); f.mistakes != nil {
			return nil, errors.Join(f.mistakes...)
		}
	}
	return f.p, cmp.Or(f.p.validate(), f.p.triable())
}

func (f *filling) refuse(format string, args ...any) {
	f.mistakes = append(f.mistakes, fmt.Errorf(format, args...))
}

func (f *filling) checkKeys() {
	for _, key := range f.Keys() {
		if !f.allows(key) {
			f.refuse("%s cannot be drafted: the plan does not lack that", key)
		}
	}
	ways := only([]string{f.Script, f.Builtin, f.Baseline.Script + f.Candidate.Script}, func(text string) bool { return text != "" })
	if f.allows(draft.Script) && len(ways) != 1 || (f.Baseline.Script == "") != (f.Candidate.Script == "") {
		f.refuse("each side needs one script to run")
	}
}

func (f *filling) fillTool() {
	if f.allows(draft.Tool) {
		f.w.Tool = f.Tool
		f.p.noteDrafted("tool")
	}
	several := slices.ContainsFunc(f.p.Cells, func(c Cell) bool { return c.Clients > 1 }) || f.Clients > 1
	switch {
	case f.allows(draft.Tool) && f.Tool != "sql" && f.Tool != "pgbench":
		f.refuse(`tool must be "sql" or "pgbench"`)
	case f.w.Tool == "sql" && (several || f.Builtin != ""):
		f.refuse(`a builtin, or more than one client, needs the tool "pgbench"`)
	case f.allows(draft.Tool) && f.Tool == "pgbench" && f.allows(draft.Clients):
		f.p.leaveClientsOpen()
	}
}

func (f *filling) fillValues() {
	const most = 100_000
	if min(f.Clients, f.Scale, f.Rate) < 0 || max(f.Clients, f.Scale) > most {
		f.refuse("clients, scale and rate must be above 0, and the first two at most %d", most)
	}
	for i, c := range f.p.Cells {
		f.p.Cells[i].Clients, f.p.Cells[i].Scale = cmp.Or(f.Clients, c.Clients), cmp.Or(f.Scale, c.Scale)
	}
	if f.Clients > 0 {
		f.p.noteDrafted("clients")
	}
	if f.Scale > 0 {
		f.p.noteDrafted("scale")
	}
	if f.Rate > 0 {
		f.fillOption("rate", strconv.Itoa(f.Rate))
	}
	if f.Figure != "" {
		f.fillOption("figure", f.Figure)
	}
	f.fillSettings(f.p.Settings, f.Settings)
	f.fillSettings(f.p.Baseline.Settings, f.Baseline.Settings)
	f.fillSettings(f.p.Candidate.Settings, f.Candidate.Settings)
}

func (f *filling) fillOption(name, value string) {
	f.w.Options[name] = value
	f.p.noteDrafted("option " + name)
}

func (f *filling) fillSettings(into, given map[string]string) {
	for _, name := range sortedKeys(given) {
		isStated := func(side *Side) bool { _, is := f.plan.settingsOf(side)[name]; return is }
		switch {
		case slices.ContainsFunc(f.plan.sides(), isStated):
			f.refuse("the mail states %s, so it cannot be drafted", name)
		case name != strings.ToLower(name) || settings.UseOf(name, given[name]) != settings.Apply:
			f.refuse("%.80q = %.80q is not on the list of harmless settings", name, given[name])
		default:
			into[name] = given[name]
			f.p.noteDrafted("setting " + name)
		}
	}
}

// fillVariables gives pgbench its variables as options, and returns psql's as a setup.
func (f *filling) fillVariables() (setup string) {
	var lacking []string
	for _, written := range after(":", f.lacking().Values) {
		lacking = append(lacking, strings.Trim(written, `'"`))
	}
	for _, name := range sortedKeys(f.Variables) {
		switch value := f.Variables[name]; {
		case !slices.Contains(lacking, name):
			f.refuse("the plan does not lack the variable %.80q", name)
		case workload.Check("pgbench", workload.Variable+name, value) != nil:
			f.refuse("the variable %s must be a number or a word", name)
		case f.w.Tool == "pgbench":
			f.fillOption(workload.Variable+name, value)
		default:
			setup += fmt.Sprintf("\\set %s %s\n", name, value)
			f.p.noteDrafted("variable " + name)
		}
	}
	return setup
}

func (f *filling) fillSQL() {
	variables := f.fillVariables()
	f.fillSetup("setup", &f.w.Setup, f.SetupBefore, f.Setup)
	f.w.Setup = variables + f.w.Setup
	file := File{Name: map[string]string{"sql": "statement", "pgbench": transcript.Unnamed}[f.w.Tool]}
	gap := slices.IndexFunc(f.w.Scripts, File.isEmpty)
	if gap >= 0 && !f.allows(draft.Tool) {
		file = f.w.Scripts[gap]
	}
	// with returns the mail's own scripts, with one more in the gap.
	with := func(of, text string) []File {
		f.mistakes = append(f.mistakes, f.guard.Script(of, text, f.w.script(file).dialect)...)
		f.p.noteDrafted(of)
		file.Text = text
		return slices.Insert(only(f.w.Scripts, func(o File) bool { return !o.isEmpty() }), max(0, gap), file)
	}
	for i, own := range []draft.Side{f.Baseline, f.Candidate} {
		side := f.p.sides()[i]
		if f.fillSetup(sideNames[i]+"'s setup", &side.Setup, "", own.Setup); own.Script != "" {
			side.Scripts = with(sideNames[i]+"'s script", own.Script)
		}
	}
	switch {
	case f.Script != "":
		f.w.Scripts = with("script "+file.Name, f.Script)
	case f.Builtin != "":
		f.w.Builtins, f.w.Scripts = []string{f.Builtin}, nil
		f.p.noteDrafted("workload")
	case f.allows(draft.Script):
		f.w.Scripts = nil
	}
}

// fillSetup puts drafted SQL around the mail's own, which keeps its origin.
func (f *filling) fillSetup(of string, setup *string, before, behind string) {
	if before+behind == "" {
		return
	}
	for _, part := range []struct{ text, where string }{{before, " before the mail's"}, {behind, " after the mail's"}} {
		if *setup == "" {
			part.where = ""
		}
		if part.text != "" {
			f.mistakes = append(f.mistakes, f.guard.Setup(of+part.where, part.text)...)
			f.p.noteDrafted(of + part.where)
		}
	}
	var err error
	if *setup, err = draft.Join(before, *setup, behind); err != nil {
		f.refuse("%w", err)
	}
}

// lacking returns what the SQL of either side uses, and nothing makes.
func (f *filling) lacking() (all script.Lacks) {
	for _, side := range f.p.sides() {
		w := f.w.on(side)
		var given []string
		if w.Tool == "pgbench" {
			given = w.variables()
		}
		l := script.Lacking(w.setup().statements(), w.measured(), given...)
		all.Rows, all.Partitions, all.Values = appendNew(all.Rows, l.Rows...), appendNew(all.Partitions, l.Partitions...), appendNew(all.Values, l.Values...)
	}
	return all
}

// checkSupplied strikes from Missing what the answer gives. It looks for what a trial would not notice, such as an empty table.
func (f *filling) checkSupplied() {
	still := f.lacking()
	if !f.has(transcript.LacksRows) && (!f.allows(draft.Script) || prose.SaysEmpty(f.p.mails[0].Body)) {
		still.Rows = nil
	}
	for i, names := range [][]string{still.Rows, still.Partitions, still.Values} {
		if len(names) > 0 {
			f.refuse("nothing gives %s %s", []string{transcript.LacksRows, transcript.LacksPartitions, transcript.LacksValue}[i], strings.Join(names, ", "))
		}
	}
	for _, what := range after(lacksStep, f.lacks) {
		if !prose.IsDone(what, f.p.allGiven()) {
			f.refuse("nothing gives %s%s", lacksStep, what)
		}
	}
	if f.has(lacksRate) && f.Rate == 0 {
		f.refuse("nothing gives %s", lacksRate)
	}
	ownSides := slices.Contains(f.Keys(), draft.Sides)
	if ownSides && !f.p.sidesDiffer() {
		f.refuse("the two sides are the same")
	}
	f.p.Missing = slices.DeleteFunc(f.p.Missing, func(what string) bool {
		return slices.Contains(f.lacks, what) && (ownSides || !strings.HasPrefix(what, lacksDifference))
	})
}
