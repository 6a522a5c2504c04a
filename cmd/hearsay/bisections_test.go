package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/bisect"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

// steadyLab gives each commit its throughput, with next to no noise.
type steadyLab map[string]float64

func (steadyLab) Rest() {}

func (l steadyLab) Round(_ context.Context, c *bisect.Comparison) (bisect.Round, error) {
	return bisect.Round{Older: l[c.Older], Newer: l[c.Newer] + float64(len(c.Rounds)%2)/100, Seconds: 1}, nil
}

// storeBisection searches eight commits, whose fifth has the given hash, and returns the search's id.
func storeBisection(t *testing.T, db, fifth string, tps ...float64) string {
	var history []replay.Commit
	lab := steadyLab{}
	for i, figure := range tps {
		c := replay.Commit{Hash: strings.Repeat(fmt.Sprint(i), 40), Author: "<b id=planted>", Subject: "<img id=planted> \x1b[2J *for* private.person@example.org"}
		if i == 5 {
			c.Hash = fifth
		}
		history, lab[c.Hash] = append(history, c), figure
	}
	plan := &replay.Plan{BudgetSeconds: 60, Cells: []replay.Cell{{Workload: "select-only", Metric: "tps"}}}
	plan.Baseline.Build, plan.Candidate.Build = history[0].Hash, history[8].Hash
	b := bisect.New(plan, replay.Machine{}, "", history, bisect.DefaultMinChange)
	must(t, b.Search(t.Context(), history, lab, nil))
	w, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: true})
	must(t, err)
	must(t, b.Save(t.Context(), w))
	must(t, w.Close())
	return b.ID
}

func TestBisectionsAreKeptShownAndCharted(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	succeed(t, "ingest", "--db", db, examples, "--commits", exampleHistory(t))
	commit := ask(t, db, "SELECT commit FROM commits WHERE thread_id IS NOT NULL")
	found := storeBisection(t, db, commit, 100, 100, 100, 100, 100, 80, 80, 80, 80)
	spread := storeBisection(t, db, commit, 100, 100, 90, 90, 90, 90, 90, 81, 81)
	flat := storeBisection(t, db, commit, 100, 100, 100, 100, 100, 100, 100, 100, 100.5)

	show := func(id, format string) string {
		out, err := exec.Command("hearsay", "bisections", "--db", db, id, "--format", format).Output()
		must(t, err)
		return string(out)
	}
	text := show(found, "text")
	contains(t, text, "Commit "+commit[:10]+" changes throughput by -20.0%", "<partitions-v1@example.org>")
	markdown := show(spread, "markdown")
	contains(t, markdown, "spread over several commits", "| 2222222222 | 1 | -10.0% |", "| 7777777777 | 1 | -10.0% |", "| 50% |", `\*for\*`)
	if strings.Contains(text+markdown, "\x1b") || strings.Contains(markdown, "<img") {
		t.Errorf("a subject is not kept as text:\n%s%s", text, markdown)
	}
	var report struct {
		Commit  json.RawMessage
		Summary string
		Steps   []struct{ Verdict string }
	}
	must(t, json.Unmarshal([]byte(show(flat, "json")), &report))
	contains(t, report.Summary, "no change of 2% or more", "+0.5% (95%: +0.5% to +0.5%)")
	if string(report.Commit) != "null" || len(report.Steps) != 1 {
		t.Errorf("with no change: %s and %v", report.Commit, report.Steps)
	}

	site := serve(t, db)
	address := open(t, site+"/bisections").links(found)[0]
	page := open(t, site+address)
	if raw := get(t, site+address, http.StatusOK); strings.Contains(raw, "<img id") || strings.Contains(raw, "<b id") || strings.Contains(raw, "person@example") {
		t.Errorf("a subject is not kept as text:\n%s", raw)
	}
	same(t, "the thread", []string{page.all("p.cited")[0].all("a")[0].attr("href")}, "/thread/partitions-v1@example.org")
	charts := page.all("figure")
	contains(t, charts[0].text(), "commits after the older end", "like good", "like bad", "confirmed", "-20")
	contains(t, charts[1].text(), "2. 4444444444, like good", "5. "+commit[:10]+", confirmed")
	if !slices.Contains(open(t, site+"/bisections/"+spread).texts("td"), "50%") {
		t.Error("the page has no shares")
	}
	get(t, site+"/bisections/none", http.StatusNotFound)

	succeed(t, "forget", "--db", db, examples)
	succeed(t, "reparse", "--db", db)
	succeed(t, "bisections", "--db", db, spread, "--delete")
	const steps = `SELECT concat_ws(' ', outcome, string_agg(concat_ws(':', position, verdict, (100 * s.ratio)::INT, after IS NULL), ' ' ORDER BY step))
		FROM bisections JOIN bisection_steps s USING (bisection_id) GROUP BY outcome ORDER BY outcome`
	same(t, "what is left", strings.Split(ask(t, db, steps), "\n"),
		"found 8:differs:80:true 4:good:100:false 6:bad:80:false 5:bad:80:false 5:differs:80:true", "no_change 8:same:101:true")
}
