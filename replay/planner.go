package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/rows"
	"github.com/hearsay/hearsay/replay/internal/series"
	"github.com/hearsay/hearsay/replay/internal/target"
	"github.com/hearsay/hearsay/replay/internal/thread"
	"github.com/hearsay/hearsay/replay/internal/transcript"
	"github.com/hearsay/hearsay/verify"
)

// ErrNothingToReplay says that a mail or a claim has no benchmark to run.
var ErrNothingToReplay = errors.New("nothing to replay")

var errBug = errors.New("a bug in hearsay kept it from being planned")

// A Request says what to make a plan for.
type Request struct {
	Message *ingest.Message
	// Figures is the earlier mail that has the claim's figures, if the message itself does not.
	Figures *ingest.Message
	// Thread is searched for what the message leaves out, such as scripts and patches.
	Thread []*ingest.Message

	// ClaimID or Claim, which counts from 1, picks a claim. With neither, it is
	// the first own claim that can be replayed or, if there is none, the comparisons.
	ClaimID string
	Claim   int
	// Variants picks the baseline and the candidate, by name, where the mail has more than two.
	Variants []string
	// InWords also plans a claim whose workload is told only in words. Its plan lacks the workload, which a [Drafter] can supply.
	InWords bool

	// Change is the commit or the patches that Message belongs to, if it is no mail.
	Change *CodeChange
	// Workload and Target are the user's, as by [Plan.SetWorkload] and [Plan.SetTarget]. With either, no claim is needed.
	Workload *UserWorkload
	Target   string
}

// leavesGaps reports whether a workload that the mail does not give is a gap in the plan, and not the end of it.
func (r Request) leavesGaps() bool { return r.InWords || r.Workload != nil || r.Target != "" }

// measuresAnyway reports whether a plan is wanted even if there is nothing to hold it to.
func (r Request) measuresAnyway() bool {
	return r.Workload != nil || r.Target != "" || r.InWords && r.isOfChange()
}

func (r Request) isOfChange() bool { return r.Change != nil || r.Message.Commit != nil }

// A planner makes one plan.
type planner struct {
	Request
	*readMail
	thread *thread.Thread
	series *series.Finder
	sql    *transcript.Reader

	plan  *Plan
	first *parser.Result // of the first cell's baseline; nil if the claim has no figures

	claim   string // its text, if the plan is for one
	posted  bool   // the figures are in a report of hearsay's own
	between string // the text between the first cell's two figures
}

// NewPlan works out how to replay a claim as the mail ran it. [Plan.Fit] then adapts it to a machine.
func NewPlan(r Request) (*Plan, error) { return new(Planner).Plan(r) }

// A Planner makes plans for several claims of one thread, and reads each mail once for all of them.
// The zero value is ready to use.
type Planner struct {
	mails map[[2]*ingest.Message]*readMail // by Message and Figures
	index thread.Index
}

// A readMail is what is the same for all of a mail's claims.
type readMail struct {
	mail *checked.Mail
	text *prose.Text
}

func (n *Planner) read(r Request) (*readMail, error) {
	if n.mails == nil {
		n.mails = map[[2]*ingest.Message]*readMail{}
	}
	key := [2]*ingest.Message{r.Message, r.Figures}
	if n.mails[key] == nil {
		mail, err := checked.Check(r.Message)
		if err != nil {
			return nil, err
		}
		if r.Figures != nil {
			mail = checked.InThread(r.Message, r.Figures)
		}
		n.mails[key] = &readMail{mail, prose.Of(mail, r.Message.Sent)}
	}
	return n.mails[key], nil
}

// Plan is [NewPlan].
func (n *Planner) Plan(r Request) (p *Plan, err error) {
	// One mail that trips the planner must not stop an archive.
	defer func() {
		if cause := recover(); cause != nil {
			p, err = nil, fmt.Errorf("%w: %v", errBug, cause)
		}
	}()
	read, err := n.read(r)
	if err != nil {
		return nil, err
	}
	mail := read.mail
	plan := func(claim int) (*Plan, error) {
		around := n.index.From(r.Message, mail, r.Thread)
		k := &planner{Request: r, readMail: read, thread: around, series: series.In(around)}
		if err := k.planFor(claim); err != nil {
			return nil, err
		}
		return k.plan, k.finish()
	}
	switch claims := mail.Parsed.Claims; {
	case r.ClaimID != "":
		i := slices.Index(mail.ClaimIDs, r.ClaimID)
		if i < 0 {
			return nil, fmt.Errorf("this version of hearsay does not find claim %s in its mail; run 'hearsay reparse'", r.ClaimID)
		}
		return plan(i)
	case r.Claim > len(claims):
		return nil, fmt.Errorf("there is no claim %d: the mail has %d; 'hearsay check' lists them", r.Claim, len(claims))
	case r.Claim > 0:
		return plan(r.Claim - 1)
	}
	var first error
	var lacking *Plan
	for _, claim := range rows.Candidates(mail, r.Workload != nil) {
		if lacking != nil && (claim == noClaim || len(mail.Verified.Judgements[claim].Comparisons) == 0) {
			break
		}
		p, err := plan(claim)
		if err == nil && p.lacksOnlyBuilds() {
			return p, nil
		}
		if first = cmp.Or(first, err); err == nil {
			lacking = cmp.Or(lacking, p)
		}
	}
	if lacking != nil {
		return lacking, nil
	}
	return nil, cmp.Or(first, fmt.Errorf("%w: it has no claim or comparison; 'hearsay check --explain' shows how it was read", ErrNothingToReplay))
}

func (k *planner) planFor(claim int) error {
	k.plan = &Plan{MessageID: k.Message.ID, Subject: k.Message.Subject, Expect: expectChange, Settings: map[string]string{}}
	if claim != noClaim {
		k.claim = k.mail.Parsed.Claims[claim].Text
	}
	k.sql = transcript.NewReader(k.thread, k.series, k.claim)
	picker := rows.Picker{Mail: k.mail, Text: k.text, SQL: k.sql, Variants: k.Variants}
	rows, err := picker.Pick(claim)
	if err != nil {
		return err
	}
	if picker.Assumed != "" {
		k.plan.note("variants", assumed, "%s", picker.Assumed)
	}
	if len(rows) > 0 {
		if own, line := k.postOf(rows[0]); own != nil {
			return k.planPost(own, line, claim, rows)
		}
	}
	if len(rows) == 0 {
		err = k.planStatedChange(claim)
	} else {
		err = k.planRows(rows)
	}
	if err != nil {
		return err
	}
	if claim != noClaim {
		k.expect(claim, rows)
	}
	k.planSettings()
	k.planLocale()
	k.planMachine()
	k.planConfigure()
	k.planPatches()
	k.planSnapshots()
	k.checkSides()
	k.checkTold()
	return nil
}

// finish gives a plan the builds of its commit or patches, and what the user supplies.
func (k *planner) finish() error {
	p := k.plan
	if k.Message.Commit != nil {
		k.planCommit()
	} else if k.Change != nil {
		k.planSeries()
	}
	// Where the mail's statement was not found, nothing has looked for a setup yet.
	if u, w := k.Workload, p.workload(p.Cells[0].Workload); u.namesWork() && !u.hasSetup && w.Setup == "" {
		if w.Setup = k.sql.SetupFor(u.work.measured()); w.Setup != "" {
			p.note(ofSetup, assumed, "the mail's SQL that makes what yours uses")
		}
	}
	if err := cmp.Or(p.SetWorkload(k.Workload), p.SetTarget(k.Target)); err != nil {
		return err
	}
	if !k.posted {
		k.listUnused()
	}
	if len(p.Missing) > 0 {
		k.keepMails()
	}
	return nil
}

const noClaim = rows.NoClaim

// begin says which figure the plan starts from.
func (k *planner) begin(first *parser.Result) { k.first, k.sql.Part = first, first.Part }

func (k *planner) baseline(c verify.Comparison) *parser.Result {
	return k.mail.Result(c.Baseline.Results[0])
}

const mostRows = 60

// planRows makes a cell of the first row, and of each other that the same two sides can run.
func (k *planner) planRows(all []verify.Comparison) error {
	var first [2]*parser.Result
	var sides [2]Side
	if len(all) > mostRows {
		k.plan.deviate("only the first %d of the %d rows are planned", mostRows, len(all))
	}
	for i, row := range all[:min(len(all), mostRows)] {
		pair := k.pairOf(row)
		if i == 0 {
			first = pair
			k.begin(k.baseline(row))
		}
		before := *k.plan
		before.Origins, before.Deviations = slices.Clone(before.Origins), slices.Clone(before.Deviations)
		cell, own, err := k.cell(pair)
		switch {
		case i == 0 && err != nil:
			return err
		case i == 0:
			sides = own
		case err != nil:
		case len(k.plan.Missing) > len(before.Missing):
			err = fmt.Errorf("the mail does not give %s", k.plan.Missing[len(before.Missing)])
		case !sameOwn(own, sides) || !maps.Equal(k.text.SettingsIn(pair[0].Label), k.text.SettingsIn(first[0].Label)):
			err = fmt.Errorf("the one at %s has other settings or SQL on its sides", k.thread.Place(pair[0].Span))
		}
		if err != nil {
			*k.plan = before
			k.plan.deviate("a row is left out: %v", err)
			continue
		}
		cell.ClaimedRatio, cell.Mail.Baseline, cell.Mail.Candidate, cell.Mail.Unit = row.Ratio, row.Baseline.Value, row.Candidate.Value, pair[0].Unit
		k.plan.Cells = append(k.plan.Cells, cell)
	}
	if a, b := first[0], first[1]; a.Part == 0 && b.Part == 0 {
		k.between = k.mail.Body[min(a.End, b.End):max(a.End, b.End)]
	}
	k.planSides(first, sides)
	if a, b := first[0], first[1]; rows.IsUnlikely(a.Pairing) || rows.IsUnlikely(b.Pairing) {
		k.plan.lack(lacksSign + k.thread.Place(a.Span) + " and " + k.thread.Place(b.Span) + " are of two sides")
	}
	return nil
}

// pairOf returns copies of a row's two results, to be filled in from the mail's commands.
func (k *planner) pairOf(row verify.Comparison) [2]*parser.Result {
	a, b := *k.baseline(row), *k.mail.Result(row.Candidate.Results[0])
	a.Workload, a.Clients, a.Scale = cmp.Or(a.Workload, b.Workload), cmp.Or(a.Clients, b.Clients), cmp.Or(a.Scale, b.Scale)
	return [2]*parser.Result{&a, &b}
}

func sameOwn(a, b [2]Side) bool {
	return slices.EqualFunc(a[:], b[:], func(a, b Side) bool { return sameSQL(a, b) && maps.Equal(a.Settings, b.Settings) })
}

// planStatedChange plans a claim that has no figures, from the command or the statement that the mail gives.
func (k *planner) planStatedChange(claim int) error {
	c := parser.Claim{Source: parser.Source{Span: parser.Span{Start: len(k.mail.Body), End: len(k.mail.Body)}}}
	if claim != noClaim {
		c = k.mail.Parsed.Claims[claim]
	} else if !k.measuresAnyway() {
		return fmt.Errorf("%w: it has no claim or comparison; 'hearsay check --explain' shows how it was read", ErrNothingToReplay)
	}
	r, err := k.statedRun(c)
	if err != nil {
		return err
	}
	driven := r.Tool == "pgbench" || r.Tool == "sysbench"
	if c.Kind == "" && strings.Contains(strings.ToLower(c.Text), "latency") {
		c.Kind = parser.Time
	}
	if len(target.Readings(c, driven)) == 0 && !k.measuresAnyway() {
		return fmt.Errorf("%w: the claim gives no figures, and no amount and direction of a change in speed", ErrNothingToReplay)
	}
	k.begin(r)
	cell, own, err := k.cell([2]*parser.Result{r, r})
	if err != nil {
		return err
	}
	a, b := *r, *r
	a.Variant, b.Variant = cmp.Or(c.Against, "baseline"), cmp.Or(c.Subject, "candidate")
	k.planSides([2]*parser.Result{&a, &b}, own)
	p := k.plan
	if p.Cells = []Cell{cell}; r.Tool == "psql" {
		p.forget("clients") // one session is no figure of the mail's
	}
	switch p.holdTo(c, driven); {
	case claim == noClaim:
	case p.Expect == expectNothing:
		p.deviate("the claim gives no amount of a change in speed%s", notJudged)
	// A workload that is not the author's need not be the best case, and any change under a limit bears that out.
	case target.IsCeiling(c.Amount) && (r.Tool == inWords || k.Workload.namesWork() || c.Amount.Bound != parser.UpTo):
		p.Expect, p.Precision = expectNothing, defaultPrecision
		p.deviate("the claim's amount is only its largest%s", notJudged)
		fallthrough
	default:
		p.note("claimed_ratio", stated, "%s: the mail has no figures", k.thread.Place(c.Span))
	}
	return nil
}

const (
	notJudged        = ", so the change is measured and not judged"
	probablyNoClaim  = "the sentence is probably no claim of speed, so the outcome says nothing of its writer"
	defaultPrecision = 0.01
)

// statedRun returns a result that stands for the run behind a claim with no figures.
func (k *planner) statedRun(c parser.Claim) (*parser.Result, error) {
	commands := slices.DeleteFunc(slices.Clone(k.mail.Parsed.Commands), func(c parser.Command) bool { return c.Init })
	if len(commands) == 0 && c.Text != "" {
		commands = prose.NamedCommand(c)
	}
	r := &parser.Result{Config: parser.Config{Tool: "psql"}, Source: c.Source, Kind: parser.Time}
	switch k.sql.Part = c.Part; {
	case len(commands) > 0:
		// The command is the claim's only if nothing says that it is about something else.
		if c.Cause == parser.OtherSubject || slices.ContainsFunc(commands, func(o parser.Command) bool { return o.Workload != commands[0].Workload }) {
			k.plan.lack(lacksCommand)
		}
		r = &parser.Result{Config: commands[0].Config, Source: commands[0].Source, Kind: parser.Throughput}
		r.Clients = max(0, r.Clients)
	case c.Cause == parser.NoFigures && k.sql.ShowsStatement(r):
	case !k.leavesGaps():
		return nil, fmt.Errorf("%w: the mail gives no figures, no pgbench or sysbench command and no statement for the claim", ErrNothingToReplay)
	case c.Cause == parser.OtherSubject && !k.measuresAnyway():
		return nil, fmt.Errorf("%w: the claim has no figures, and is not about this change", ErrNothingToReplay)
	default:
		r.Tool, r.Kind = inWords, parser.Throughput
	}
	for _, init := range k.mail.Parsed.Commands {
		r.Scale = cmp.Or(r.Scale, init.Scale)
	}
	r.Scale = cmp.Or(r.Scale, prose.Scale(c.Text))
	return r, nil
}

// holdTo makes a claim's own words the target of every cell. If they give none, the plan only measures.
func (p *Plan) holdTo(c parser.Claim, driven bool) {
	readings := target.Readings(c, driven)
	p.Expect, p.Amount = expectChange, nil
	for _, r := range readings {
		p.Amount = append(p.Amount, Reading(r))
	}
	for i := range p.Cells {
		if p.Cells[i].ClaimedRatio = 0; len(readings) > 0 {
			p.Cells[i].ClaimedRatio = readings[0].Ratio(p.Cells[i].Metric)
		}
	}
	switch {
	case len(readings) > 0:
	case c.Amount == nil && target.IsNoChange(c):
		p.expectKept(c.Direction, p.Cells[0].Metric == "tps")
	default:
		p.Expect, p.Precision = expectNothing, defaultPrecision
	}
}

const (
	noClients = "the mail gives no number of clients"
	// clientPerCore is the origin of the clients that Fit works out.
	clientPerCore = "one for each core, since the claim is about concurrency and the mail does not say"
)

func (p *Plan) leaveClientsOpen() {
	p.deviate(noClients)
	if p.concurrent {
		p.note("clients", assumed, clientPerCore)
	}
}

// cell plans one row. It also returns what each side has of its own there.
func (k *planner) cell(pair [2]*parser.Result) (Cell, [2]Side, error) {
	r := pair[0]
	w, own, err := k.workload(pair)
	if err != nil {
		return Cell{}, own, err
	}
	if r.Scale == 0 && k.plan.workload(w).scales() {
		r.Scale = k.text.ScaleInWords(r.Quoted)
	}
	metric := map[parser.Kind]string{parser.Throughput: "tps", parser.Time: "latency"}[r.Kind]
	if at := slices.IndexFunc(metrics, func(m string) bool { return strings.HasPrefix(r.Metric, m) }); metric == "" && at >= 0 {
		metric = metrics[at]
	} else if metric == "" {
		return Cell{}, own, fmt.Errorf("a replay does not measure %s", r.Metric)
	}
	c := Cell{
		Workload: w, Metric: metric, Clients: max(1, r.Clients), Threads: max(1, r.Threads), Scale: max(1, r.Scale),
		Mail: Figures{Clients: r.Clients, Scale: r.Scale, Duration: r.Duration}, label: r.Label,
	}
	if len(k.plan.Cells) == 0 {
		for _, v := range []struct {
			of    string
			value float64
		}{{"clients", float64(r.Clients)}, {"scale", float64(r.Scale)}, {"duration", r.Duration}} {
			if v.value > 0 {
				k.plan.note(v.of, stated, "for the figure at %s", k.thread.Place(r.Span))
			} else if v.of != "scale" || k.plan.workload(w).scales() {
				k.plan.note(v.of, assumed, "the mail does not say")
			}
		}
	}
	if r.Scale == 0 && k.plan.workload(w).on(&own[0]).scales() {
		k.plan.deviate("the mail gives no scale")
	}
	k.plan.concurrent = k.plan.concurrent || r.Clients == 0 && len(k.plan.Cells) == 0 && k.text.OfConcurrency(r, k.claim)
	if r.Clients == 0 && k.plan.workload(w).Tool != "sql" {
		k.plan.leaveClientsOpen()
	}
	k.checkRow(r, k.plan.workload(w))
	return c, own, nil
}

// expect says what the claim expects of the ratio.
func (k *planner) expect(claim int, planned []verify.Comparison) {
	c := k.mail.Parsed.Claims[claim]
	k.plan.ClaimID, k.plan.Claim, k.plan.Every = k.mail.ClaimIDs[claim], c.Text, k.plan.Every || c.Every
	if rows.IsUnlikely(c.Confidence) {
		k.plan.deviate(probablyNoClaim)
	}
	if c.Amount == nil && len(planned) > 0 {
		k.plan.expectKept(c.Direction, k.first.Kind == parser.Throughput)
	}
}

// expectKept takes a claim of no change. Any other direction changes nothing.
func (p *Plan) expectKept(d parser.Direction, higherIsBetter bool) {
	switch {
	case d == parser.Same:
		p.Expect, p.Every = expectSame, true
	case d == parser.NoWorse && higherIsBetter, d == parser.NoBetter && !higherIsBetter:
		p.Expect, p.Every = expectNoFall, true
	case d == parser.NoWorse, d == parser.NoBetter:
		p.Expect, p.Every = expectNoRise, true
	}
}

func (k *planner) planMachine() {
	for _, m := range k.mail.Parsed.Machines {
		if m.Cores > 0 && (k.plan.MailCores == 0 || m.Quoted == k.first.Quoted && m.Start < k.first.Start) {
			k.plan.MailCores = m.Cores
			k.plan.note("mail_cores", stated, "%s", k.thread.Place(m.Span))
		}
	}
	if k.plan.MailCores == 0 && k.first.Tool == "pgbench" && k.first.Threads > 1 {
		k.plan.MailCores = k.first.Threads
		k.plan.note("mail_cores", assumed, "one for each of pgbench's threads")
	}
}

// checkRow lists as missing what sets a row apart from the mail's others, if the plan would be the same for one of those.
func (k *planner) checkRow(r *parser.Result, w *Workload) {
	if r.Label != "" && len(k.text.SettingsIn(r.Label)) == 0 && len(k.plan.Missing) == 0 && k.sql.HasTwin(r, w.Tool == "sql") {
		k.plan.lack(`what sets the row "` + r.Label + `" apart from the others`)
	}
}

// checkTold lists as missing what the mail tells of its test in words alone. The rest would run, and test something else.
func (k *planner) checkTold() {
	for _, what := range k.text.Surroundings(k.first, k.claim) {
		k.plan.lack(what)
	}
	for _, said := range k.text.Steps(k.first, k.plan.allGiven()) {
		k.plan.lack(lacksStep + ` ("` + said + `")`)
	}
	// A command with no script of its own does not make the default one right. pgbench's output does.
	w := k.plan.Workloads[0]
	elsewhere := slices.ContainsFunc(k.mail.Parsed.Commands, func(c parser.Command) bool { return !c.Init && !slices.Contains(w.Builtins, c.Workload) })
	if w.Tool == "pgbench" && len(w.Builtins) > 0 && len(w.Scripts) == 0 && k.first.Basis != parser.FromTool && !elsewhere {
		if said := k.text.OwnScript(k.first); said != "" {
			k.plan.lack(`the script that is only told of in words ("` + said + `")`)
		}
	}
}

// listUnused lists what the mail says of its test and the plan does not have, for a reader to judge.
func (k *planner) listUnused() {
	p := k.plan
	planned := prose.Planned{Claim: k.claim, SQL: p.allGiven(), Settings: map[string][]string{}, Said: strings.Join(slices.Concat(p.Missing, p.Deviations), "\n")}
	planned.OfChange = k.isOfChange()
	planned.Patched = len(p.Candidate.Patches) > 0 || p.Candidate.Build != "" || len(after(lacksPatch, p.Missing)) > 0
	for _, side := range p.sides() {
		for name, value := range p.settingsOf(side) {
			planned.Settings[name] = append(planned.Settings[name], value)
		}
		planned.SQL += "\n" + strings.ToLower(side.Variant+" "+side.Options["protocol"]+" "+p.Workloads[0].Options["protocol"])
	}
	for _, c := range p.Cells {
		planned.Numbers = append(planned.Numbers, c.Mail.Clients, c.Mail.Scale, c.Threads)
	}
	const most, longest = 20, 300
	unused := k.text.Unused(k.first, planned)
	for _, s := range unused[:min(len(unused), most)] {
		if text := []rune(s.Text); len(text) > longest {
			s.Text = string(text[:longest]) + "..."
		}
		p.Unused = append(p.Unused, fmt.Sprintf(`%s: "%s"`, k.thread.Place(s.Span), s.Text))
	}
	if len(unused) > most {
		p.Unused = append(p.Unused, fmt.Sprintf("and %d more, from %s on", len(unused)-most, k.thread.Place(unused[most].Span)))
	}
}

// allGiven returns a plan's SQL and the names of its tools' options, in lower case.
func (p *Plan) allGiven() string {
	var all []string
	for _, shared := range p.Workloads {
		for _, side := range p.sides() {
			all = slices.Concat(all, []string{shared.on(side).sql()}, sortedKeys(shared.Options), sortedKeys(side.Options))
		}
	}
	return strings.ToLower(strings.Join(all, "\n"))
}

// keepMails gives the plan the mails whose words a draft may go by.
func (k *planner) keepMails() {
	k.plan.mails, k.plan.thread = []*ingest.Message{k.Message}, k.Thread
	if k.Figures != nil {
		k.plan.mails = append(k.plan.mails, k.Figures)
	}
	k.plan.earlier = only(k.thread.Sources()[1:], func(m *ingest.Message) bool {
		return !k.thread.IsLater(m) && m.Address == k.Message.Address && (k.Figures == nil || m.ID != k.Figures.ID)
	})
}
