package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/verify"
	"github.com/hearsay/hearsay/warehouse"
)

// rowsOf returns the rows of a notebook's nth query, with only some columns.
func rowsOf(page element, n int, columns ...int) (rows []string) {
	for _, row := range page.all("div.card")[n].all("tr") {
		var kept []string
		for i, cell := range row.texts("td") {
			if slices.Contains(columns, i) {
				kept = append(kept, cell)
			}
		}
		if kept != nil {
			rows = append(rows, strings.Join(kept, " | "))
		}
	}
	return rows
}

func TestAThreadsStoryLeavesNothingOutUnsaid(t *testing.T) {
	t.Parallel()
	const reply, versions = "In-Reply-To: <first@example.org>\n", 42
	mails := []string{
		madeUp("first", 1, "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nmaster: 48.2 s\npatched: 24.9 s\n\nSo the patch is 93% faster.\n"+
			"--b\nContent-Disposition: attachment; filename=v1-0001-<b>lock.patch\n\ndiff\n--b--"),
		madeUp("signed", 2, reply+"\nWith the patch, throughput improves by +93%."),
		madeUp("fall", 3, reply+"\nWith the patch, the run time went down by 58%."),
		madeUp("wal", 5, reply+"\n        tps   WAL written\nmaster  1000  900 MB\npatched 1100  300 MB\n\nThe patch reduces WAL written by 67%."),
	}
	for v := 2; v <= versions; v++ {
		mails = append(mails, madeUp(fmt.Sprint("v", v), 6, fmt.Sprintf("%s\nHere is v%d of the patch.\n\nmaster: 1000 tps\npatch v%[2]d: %d tps", reply, v, 1000+10*v)))
	}
	for i := range 2 {
		mails = append(mails, fmt.Sprintf("From a@example.org Mon Jul  1 10:00:00 2024\nFrom: Ann <a@example.org>\nMessage-ID: <bare%d@example.org>\n\nmaster: 10%[1]d0 tps\npatched: 2000 tps\n\n", i))
	}
	site := serve(t, mailDB(t, mails...))

	thread := open(t, site+"/thread/v2@example.org")
	same(t, "versions", thread.all("p.versions")[0].texts("a")[:3], "v1", "v2", "v3")
	contains(t, thread.all("ol.thread")[0].all("li")[0].text(), "measures v1", "posts v1", "v1-0001-<b>lock.patch 4 bytes")

	page := open(t, site+"/notebooks/thread?thread=%3Cfall@example.org%3E")
	menu := page.texts("option")
	same(t, "threads with no subject", menu[len(menu)-2:],
		"(no subject) patched against master (Ann, 2024-07-01; 1 with figures) <bare0@example.org>",
		"(no subject) patched against master (Ann, 2024-07-01; 1 with figures) <bare1@example.org>")

	byVersion, claimed := page.all("div.card")[1], page.all("div.card")[3]
	sheets := byVersion.all("svg.wide")
	if len(sheets) != 2 {
		t.Fatalf("%d versions are in %d charts", versions, len(sheets))
	}
	contains(t, sheets[1].text(), "v42, ", "change in speed (%)", "80") // the scale is the first chart's
	same(t, "notes", byVersion.texts("p.note"))
	same(t, "the first version", rowsOf(page, 1, 2)[:1], "93.6")
	same(t, "not of speed", rowsOf(page, 2, 6, 7), "900 | 300")

	contains(t, claimed.all("svg.wide")[0].text(), "change in speed (%)")
	same(t, "claims", rowsOf(page, 3, 1, 2), "claimed | 93", "its figures | 93.6", "claimed | 93", "its figures | 93.6", "claimed | 138.1", "claimed | null")
	contains(t, claimed.texts("p.note")[0], "leaves out 1 of 6 values")
}

// storeReplay stores a replay of one cell, which the mail says takes half the time.
func storeReplay(t *testing.T, w *warehouse.Warehouse, day int, claim string, cell replay.CellReport, control bool) {
	cell.Workload, cell.Clients, cell.Rounds, cell.ClaimedRatio = "select-only", 8, 6, new(0.5)
	cell.Low, cell.High = new(*cell.Ratio-0.05), new(*cell.Ratio+0.05)
	must(t, w.SaveReplay(t.Context(), &replay.Report{
		ID: fmt.Sprintf("%06d", day), Outcome: cell.Outcome, Summary: cell.Summary, Control: control, Finished: true,
		Started: time.Date(2024, 8, day, 0, 0, 0, 0, time.UTC), Machine: replay.Machine{Name: "small", Cores: 2}, Cells: []replay.CellReport{cell},
		Plan: &replay.Plan{MessageID: "partitions-v1@example.org", ClaimID: claim, Claim: "At 64 clients the patch is 25% faster.", Expect: "change",
			Workloads: []replay.Workload{{Name: cell.Workload}}, Cells: []replay.Cell{{Workload: cell.Workload, Metric: cell.Metric, Clients: 8, ClaimedRatio: 0.5}}},
	}))
}

func TestStoredReplaysShowOnTheirClaimAndInTheNotebook(t *testing.T) {
	t.Parallel()
	const claim = "6e3cb4fc0fae"
	db := examplesDB(t)
	site := serve(t, db)
	store := func(day int, control bool, cells ...replay.CellReport) element {
		w, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: true})
		must(t, err)
		for i, cell := range cells {
			storeReplay(t, w, day+i, claim, cell, control)
		}
		must(t, w.Close())
		return open(t, site+"/claims/"+claim).all("section.judgement")[0]
	}

	card := store(1, true, replay.CellReport{Metric: "latency", Ratio: new(1.0), Outcome: verify.NotReproduced, Summary: "control"})
	same(t, "a control's outcome", card.texts("p.replayed"))
	same(t, "the offer", card.texts("summary")[:1], "Replay it")
	contains(t, card.text(), "1 control had the same build on both sides")

	card = store(2, false,
		replay.CellReport{Metric: "wal", Ratio: new(0.5), Outcome: verify.Reproduced, Summary: "half the WAL"},
		replay.CellReport{Metric: "latency", Ratio: new(0.5), Outcome: verify.Reproduced, Summary: "it reproduces"},
		replay.CellReport{Metric: "latency", Ratio: new(1.25), Outcome: verify.Reversed, NotOnThisMachine: true, Summary: "not on this machine"})
	same(t, "outcomes", card.texts("b"), "not on this machine", "it reproduces", "half the WAL")
	same(t, "the offer", card.texts("summary")[:1], "Replay it again")

	page := open(t, site+"/notebooks/replays")
	same(t, "changes in speed", rowsOf(page, 0, 1, 2, 3, 4),
		"claimed | 100 | null | null", "replayed | -20 | -23.1 | -16.7", "claimed | 100 | null | null", "replayed | 100 | 81.8 | 122.2")
	contains(t, rowsOf(page, 0, 0)[0], "not on this machine")
	same(t, "not of speed", rowsOf(page, 1, 1, 3), "wal | -50")
	same(t, "outcomes", rowsOf(page, 2, 0, 1, 2), "reproduced | 2 | 1", "not on this machine | 1 | 1")
	same(t, "the latest", rowsOf(page, 3, 5), "not on this machine", "it reproduces", "half the WAL")
}
