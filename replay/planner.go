package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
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
}

// A planner makes one plan.
type planner struct {
	Request
	*readMail
	*readThread
	plan  *Plan
	first *parser.Result // of the first cell's baseline; nil if the claim has no figures

	ordered     []*ingest.Message
	series      []series
	sql         map[*ingest.Message][]*passage
	transcripts map[way]transcript

	claim   string // its text, if the plan is for one
	between string // the text between the first cell's two figures
}

// NewPlan works out how to replay a claim as the mail ran it. [Plan.Fit] then adapts it to a machine.
func NewPlan(r Request) (*Plan, error) { return new(Planner).Plan(r) }

// A Planner makes plans for several claims of one thread, and reads each mail once for all of them.
// The zero value is ready to use.
type Planner struct {
	mails  map[[2]*ingest.Message]*readMail // by Message and Figures
	thread readThread
}

// A readMail is what is the same for all of a mail's claims.
type readMail struct {
	mail   *checked.Mail
	around map[string][]string // what surroundingsIn found, by text
}

func (n *Planner) read(r Request) (*readMail, error) {
	if n.mails == nil {
		n.mails, n.thread.configs = map[[2]*ingest.Message]*readMail{}, map[*ingest.Message]parser.Stated{}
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
		n.mails[key] = &readMail{mail, map[string][]string{}}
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
		return (&planner{Request: r, readMail: read, readThread: &n.thread, sql: map[*ingest.Message][]*passage{}, transcripts: map[way]transcript{}}).planFor(claim)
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
	for _, claim := range candidates(mail) {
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

// noClaim stands for a mail's comparisons.
const noClaim = -1

// candidates lists what to try, best first: own claims with figures, the comparisons, and own claims without.
func candidates(mail *checked.Mail) []int {
	var with, without []int
	for i, c := range mail.Parsed.Claims {
		switch {
		case c.Quoted || mail.ClaimIDs[i] == "":
		case len(mail.Verified.Judgements[i].Comparisons) > 0:
			with = append(with, i)
		default:
			without = append(without, i)
		}
	}
	const most = 20
	if with, without = with[:min(len(with), most)], without[:min(len(without), most)]; len(mail.Verified.Comparisons) > 0 {
		return slices.Concat(with, []int{noClaim}, without)
	}
	return append(without, noClaim)
}

func (k *planner) planFor(claim int) (*Plan, error) {
	k.plan = &Plan{MessageID: k.Message.ID, Subject: k.Message.Subject, Expect: expectChange, Settings: map[string]string{}}
	if claim != noClaim {
		k.claim = k.mail.Parsed.Claims[claim].Text
	}
	rows, err := k.rows(claim)
	if err != nil {
		return nil, err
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
		return nil, err
	}
	if claim != noClaim {
		k.expect(claim, rows)
	}
	k.planSettings()
	k.planMachine()
	k.planConfigure()
	k.planPatches()
	k.checkSides()
	if k.Message.Commit != nil {
		k.planCommit()
	}
	k.checkSurroundings()
	k.checkTold()
	if len(k.plan.Missing) > 0 {
		k.keepMails()
	}
	return k.plan, nil
}

const mostRows = 60

// planRows makes a cell of the first row, and of each other that the same two sides can run.
func (k *planner) planRows(rows []verify.Comparison) error {
	var first [2]*parser.Result
	var sides [2]Side
	if len(rows) > mostRows {
		k.plan.deviate("only the first %d of the %d rows are planned", mostRows, len(rows))
	}
	for i, row := range rows[:min(len(rows), mostRows)] {
		pair := k.pairOf(row)
		if i == 0 {
			first, k.first = pair, k.baseline(row)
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
		case !sameOwn(own, sides) || !maps.Equal(k.settingsIn(pair[0].Label), k.settingsIn(first[0].Label)):
			err = fmt.Errorf("the one at %s has other settings or SQL on its sides", k.place(pair[0].Span))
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

var saysScale = regexp.MustCompile(`(?i)\bscal(?:e|ing)(?: factor)?(?: of)?[ =]+(\d{1,5})(?:[ ),;]|\.?$)`)

// planStatedChange plans a claim that has no figures, from the command that the mail gives.
func (k *planner) planStatedChange(claim int) error {
	commands := slices.DeleteFunc(slices.Clone(k.mail.Parsed.Commands), func(c parser.Command) bool { return c.Init })
	if claim == noClaim {
		return fmt.Errorf("%w: it has no claim or comparison; 'hearsay check --explain' shows how it was read", ErrNothingToReplay)
	}
	if len(commands) == 0 {
		commands = namedCommand(k.mail.Parsed.Claims[claim])
	}
	if len(commands) == 0 && k.InWords {
		var err error
		if commands, err = commandInWords(k.mail.Parsed.Claims[claim]); err != nil {
			return err
		}
	}
	if len(commands) == 0 {
		return fmt.Errorf("%w: the mail gives neither figures nor a pgbench or sysbench command for the claim", ErrNothingToReplay)
	}
	c := k.mail.Parsed.Claims[claim]
	size := k.mail.Verified.Judgements[claim].Claimed
	if size == nil || c.Direction == parser.Different {
		return fmt.Errorf("%w: the claim gives no figures, and no amount and direction", ErrNothingToReplay)
	}
	// The command is the claim's only if nothing says that it is about something else.
	if c.Cause == parser.OtherSubject || slices.ContainsFunc(commands, func(o parser.Command) bool { return o.Workload != commands[0].Workload }) {
		k.plan.lack("which command the claim is about")
	}
	commands[0].Clients = max(0, commands[0].Clients)
	r := &parser.Result{Config: commands[0].Config, Source: commands[0].Source, Kind: parser.Throughput}
	for _, init := range k.mail.Parsed.Commands {
		r.Scale = cmp.Or(r.Scale, init.Scale)
	}
	if m := saysScale.FindStringSubmatch(c.Text); m != nil && r.Scale == 0 {
		r.Scale, _ = strconv.Atoi(m[1]) // it matched
	}
	k.first = r
	cell, own, err := k.cell([2]*parser.Result{r, r})
	if err != nil {
		return err
	}
	a, b := *r, *r
	a.Variant, b.Variant = cmp.Or(c.Against, "baseline"), cmp.Or(c.Subject, "candidate")
	k.planSides([2]*parser.Result{&a, &b}, own)
	cell.ClaimedRatio = 1 + *size/100
	if c.Direction == parser.Worse || c.Direction == parser.Lower && !strings.Contains(strings.ToLower(c.Text), "latency") {
		cell.ClaimedRatio = 1 / cell.ClaimedRatio
	}
	k.plan.note("claimed_ratio", stated, "%s: the mail has no figures", k.place(c.Span))
	k.plan.Cells = []Cell{cell}
	if r.Tool == inWords && isCeiling(c.Amount) {
		k.plan.Expect, k.plan.Precision = expectNothing, 0.01
		k.plan.deviate("the claim's amount is only its largest, so the change is measured and not judged")
	}
	return nil
}

const noClients = "the mail gives no number of clients"

// cell plans one row. It also returns what each side has of its own there.
func (k *planner) cell(pair [2]*parser.Result) (Cell, [2]Side, error) {
	r := pair[0]
	w, own, err := k.workload(pair)
	if err != nil {
		return Cell{}, own, err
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
				k.plan.note(v.of, stated, "for the figure at %s", k.place(r.Span))
			} else if v.of != "scale" || k.plan.workload(w).scales() {
				k.plan.note(v.of, assumed, "the mail does not say")
			}
		}
	}
	if r.Scale == 0 && k.plan.workload(w).on(&own[0]).scales() {
		k.plan.deviate("the mail gives no scale")
	}
	if r.Clients == 0 && k.plan.workload(w).Tool != "sql" {
		k.plan.deviate(noClients)
	}
	k.checkRow(r, k.plan.workload(w))
	return c, own, nil
}

// expect says what the claim expects of the ratio.
func (k *planner) expect(claim int, rows []verify.Comparison) {
	c := k.mail.Parsed.Claims[claim]
	k.plan.ClaimID, k.plan.Claim, k.plan.Every = k.mail.ClaimIDs[claim], c.Text, c.Every
	if c.Amount != nil || len(rows) == 0 {
		return
	}
	switch higherIsBetter := k.first.Kind == parser.Throughput; {
	case c.Direction == parser.Same:
		k.plan.Expect, k.plan.Every = expectSame, true
	case c.Direction == parser.NoWorse && higherIsBetter, c.Direction == parser.NoBetter && !higherIsBetter:
		k.plan.Expect, k.plan.Every = expectNoFall, true
	case c.Direction == parser.NoWorse, c.Direction == parser.NoBetter:
		k.plan.Expect, k.plan.Every = expectNoRise, true
	}
}

func (k *planner) planMachine() {
	for _, m := range k.mail.Parsed.Machines {
		if m.Cores > 0 && (k.plan.MailCores == 0 || m.Quoted == k.first.Quoted && m.Start < k.first.Start) {
			k.plan.MailCores = m.Cores
			k.plan.note("mail_cores", stated, "%s", k.place(m.Span))
		}
	}
	if k.plan.MailCores == 0 && k.first.Tool == "pgbench" && k.first.Threads > 1 {
		k.plan.MailCores = k.first.Threads
		k.plan.note("mail_cores", assumed, "one for each of pgbench's threads")
	}
}

// place says where a span stands in the mail.
func (k *planner) place(s parser.Span) string { return placeIn(k.mail.Message, s) }

func placeIn(m *ingest.Message, s parser.Span) string {
	if s.Part > 0 {
		a := m.Attachments[s.Part-1]
		return fmt.Sprintf("line %d of %s", 1+strings.Count(a.Text[:s.Start], "\n"), a.Name)
	}
	return fmt.Sprintf("line %d", 1+strings.Count(m.Body[:s.Start], "\n"))
}
