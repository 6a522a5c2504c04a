package replay

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/post"
	"github.com/hearsay/hearsay/replay/internal/transcript"
	"github.com/hearsay/hearsay/replay/internal/workload"
	"github.com/hearsay/hearsay/verify"
)

var commitHash = regexp.MustCompile(`\b[0-9a-f]{7,40}\b`)

var quoteMarks = regexp.MustCompile(`(?m)^(?:> ?)+`)

// postOf returns the report of hearsay's own that a row stands in, and that row's line. Without its facts, a report is
// planned as any other table is.
func (k *planner) postOf(row verify.Comparison) (*post.Post, int) {
	r, text := k.baseline(row), k.mail.Body
	if r.Part > 0 {
		text = k.mail.Attachments[r.Part-1].Text
	}
	if !strings.Contains(text, post.Sign) {
		return nil, 0
	}
	line := strings.Count(text[:r.Start], "\n")
	text = quoteMarks.ReplaceAllString(strings.ReplaceAll(text, "\u00a0", " "), "")
	for _, p := range post.Find(strings.Split(text, "\n")) {
		if p.First <= line && line <= p.Last && p.Items(post.Workload) != nil && p.Items(post.Baseline) != nil && p.Items(post.Candidate) != nil {
			return p, line
		}
	}
	return nil, 0
}

// planPost makes the plan that a report was measured with. It is a mail's like any other: what it names on its
// writer's machine is not taken, and the rest needs trust as usual.
func (k *planner) planPost(from *post.Post, line, claim int, rows []verify.Comparison) error {
	p := k.plan
	k.posted = true
	k.begin(k.baseline(rows[0]))
	threads := k.planPostedWorkloads(from)
	for _, item := range from.Items(post.Method) {
		_, _ = fmt.Sscanf(item, itemRuns, &p.DurationSeconds) // only one item is this
		p.WholeRuns, p.Superuser, p.OwnPgbench = p.WholeRuns || item == itemWhole, p.Superuser || item == itemSuper, p.OwnPgbench || item == itemOwnTool
	}
	shown := k.planPostedCells(from, line, threads)
	if claim != noClaim {
		k.expect(claim, rows)
	}
	// A figure that its own report does not tell from noise is no change to hold anyone to.
	if !shown && p.Expect == expectChange {
		p.Expect, p.Precision = expectNothing, defaultPrecision
	}
	p.Settings, p.Configure = assigned("", from.Items(post.Settings)), from.Items(post.Configure)
	for _, item := range slices.Concat(from.Items(post.Notes), from.Items(post.Deviations)) {
		if how, built := strings.CutPrefix(item, "both sides are built "); built {
			p.deviate("the mail's sides were built %s", how)
		}
		if of, is := strings.CutPrefix(item, draftedLead); is {
			p.noteDrafted(of)
		}
	}
	p.Unused = from.Items(post.Unused)
	k.planPostedSides(from)
	k.planMachine()
	p.note("everything else", stated, "in hearsay's own report at %s", k.thread.Place(k.first.Span))
	if err := p.validate(); err != nil {
		return fmt.Errorf("the report at %s has been changed or cut: %w", k.thread.Place(k.first.Span), err)
	}
	return nil
}

// assigned reads the items that give a name a value, after a lead.
func assigned(lead string, items []string) map[string]string {
	values := map[string]string{}
	for _, item := range after(lead, items) {
		if name, value, ok := strings.Cut(item, " ="); ok {
			values[name] = strings.TrimSpace(value)
		}
	}
	return values
}

// after returns the rest of each item that starts with a lead.
func after(lead string, items []string) (rests []string) {
	for _, item := range items {
		if rest, ok := strings.CutPrefix(item, lead); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}

// planPostedWorkloads returns the driver's threads for each workload.
func (k *planner) planPostedWorkloads(from *post.Post) (threads map[string]int) {
	p, threads := k.plan, map[string]int{}
	for _, f := range from.Facts {
		switch n := len(p.Workloads); {
		case f.Name == post.Workload:
			w := Workload{Name: f.Items[0], Options: assigned(itemOption, f.Items[1:])}
			for _, command := range f.Items[1:] {
				threads[w.Name] = max(threads[w.Name], k.planPostedCommand(&w, command))
			}
			p.Workloads = append(p.Workloads, w)
		case n > 0 && (f.Name == post.Setup || f.Name == post.Script):
			k.planPostedSQL(&p.Workloads[n-1], f)
		}
	}
	return threads
}

func (k *planner) planPostedCommand(w *Workload, command string) (threads int) {
	switch words := strings.Fields(strings.TrimSuffix(command, itemClients)); {
	case command == itemTimed:
		w.Tool = "sql"
	case words[0] == "sysbench" && len(words) > 1:
		w.Tool, w.Builtins = words[0], words[1:2]
		for _, option := range words[2:] {
			name, value, _ := strings.Cut(strings.TrimPrefix(option, "--"), "=")
			w.Options[name] = value
		}
	case words[0] == "pgbench":
		flags, err := workload.ReadPgbench(only(words[1:], func(word string) bool { return word != "-i" }))
		if err != nil {
			k.plan.lack("a command that can be replayed (" + err.Error() + ")")
		}
		w.Tool, w.Builtins = words[0], append(w.Builtins, flags.Builtins...)
		maps.Copy(w.Options, flags.Options)
		return flags.Threads
	}
	return 0
}

func (k *planner) planPostedSQL(w *Workload, f post.Fact) {
	name, side, _ := strings.Cut(strings.TrimSuffix(f.Items[0], notShown), onSide)
	file := File(transcript.Weighted(name))
	if file.Text = f.Text; file.Text == "" && side == "" {
		file.Text = k.sql.Attached(file.Name, k.first.Span)
	}
	if file.Text == "" {
		k.plan.lack(transcript.LacksScript + " " + file.Name)
	}
	setup, scripts := &w.Setup, &w.Scripts
	if i := slices.Index(sideNames[:], side); i >= 0 {
		setup, scripts = &k.plan.sides()[i].Setup, &k.plan.sides()[i].Scripts
	}
	if f.Name == post.Setup {
		*setup = file.Text
	} else {
		*scripts = append(*scripts, file)
	}
}

// planPostedCells makes a cell of each row, the one on a line first. It reports whether that one's interval leaves out 1.
func (k *planner) planPostedCells(from *post.Post, line int, threads map[string]int) (shown bool) {
	p := k.plan
	for _, t := range from.Tables {
		titled := func(w Workload) bool {
			return post.Table{Workload: w.Name, Scale: t.Scale, Metric: t.Metric}.Title() == t.Title()
		}
		if i := slices.IndexFunc(p.Workloads, titled); i >= 0 {
			t.Workload = p.Workloads[i].Name
		}
		for n, r := range t.Rows {
			if len(p.Cells) >= mostRows && t.Head+1+n != line {
				p.deviate("only %d of the rows are planned", mostRows)
				continue
			}
			c := Cell{
				Workload: t.Workload, Metric: t.Metric, Clients: r.Clients, Threads: min(r.Clients, max(1, threads[t.Workload])), Scale: max(1, t.Scale),
				ClaimedRatio: r.Candidate / r.Baseline,
				Mail: Figures{
					Baseline: r.Baseline, Candidate: r.Candidate, Unit: map[string]string{"tps": "tps", "latency": "ms"}[t.Metric],
					Clients: r.Clients, Scale: t.Scale, Duration: float64(p.DurationSeconds),
				},
			}
			at := len(p.Cells)
			if t.Head+1+n == line {
				at, shown = 0, r.High > 0 && (r.Low > 1 || r.High < 1)
			}
			p.Cells = slices.Insert(p.Cells, at, c)
		}
	}
	return shown
}

func (k *planner) planPostedSides(from *post.Post) {
	p := k.plan
	var commits, servers [2]string
	whole := true // the thread has every patch that is named
	for i, name := range []post.Name{post.Baseline, post.Candidate} {
		side, items := p.sides()[i], from.Items(name)
		side.Variant, items = items[0], items[1:]
		side.Settings, side.Options = assigned(itemSet, items), assigned(itemOption, items)
		commits[i], servers[i] = commitHash.FindString(cmp.Or(after(itemCommit, items)...)), cmp.Or(after(itemServer, items)...)
		for _, patch := range after(itemPatch, items) {
			f, found := k.series.Patch(patch)
			side.Patches, whole = append(side.Patches, patchFiles(f)...), whole && found
		}
	}
	p.Base = Base{Commit: commits[0], Date: k.Message.Sent}
	current, attached := k.series.Current("")
	switch alike := servers[0] == servers[1]; {
	case whole && commits[0] == commits[1] && (alike && p.sidesDiffer() || !slices.Equal(p.Baseline.Patches, p.Candidate.Patches)):
	case attached && !alike && len(p.Baseline.Patches) == 0: // a branch or uncommitted work is sent as patches of other names
		p.Candidate.Patches = patchFiles(current.Files...)
		p.note("candidate patches", assumed, "those of <%s>, in place of the author's %s", current.Mail.ID, p.Candidate.Variant)
	case whole && commits[0] != "" && commits[1] != "" && !alike:
		p.Base.Candidate = commits[1]
	default:
		p.Baseline.Patches, p.Candidate.Patches = nil, nil
		p.lack(fmt.Sprintf("%s, or a build of each of %q and %q (--baseline, --candidate)", lacksPatch, p.Baseline.Variant, p.Candidate.Variant))
	}
}
