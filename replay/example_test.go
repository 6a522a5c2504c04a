package replay_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/replay"
)

// The mail is made up.
var mail = &ingest.Message{ID: "gain@example.org", Body: `With pgbench -S -s 10 -c 8 -j 8 -T 300:

master:  52000 tps
patched: 57200 tps

That is 10% faster.`}

func Example() {
	plan, err := replay.NewPlan(replay.Request{Message: mail})
	if err != nil {
		log.Fatal(err)
	}
	plan.Fit(replay.Machine{Cores: 4, Memory: 8 << 30, FreeDisk: 50 << 30}, replay.Overrides{Duration: 5 * time.Second})
	cell := plan.Cells[0]
	fmt.Println(cell.Workload, cell.Clients, cell.ClaimedRatio)
	fmt.Printf("%q\n", plan.Deviations)
	// Output:
	// select-only 8 1.1
	// ["4 driver threads instead of 8" "runs of 5 s instead of 300 s" "4 cores here; the mail's threads suggest 8"]
}

func ExampleRun() {
	plan, err := replay.NewPlan(replay.Request{Message: mail})
	if err == nil {
		err = plan.SetBuilds("/opt/master", "/opt/patched")
	}
	if err != nil {
		log.Fatal(err)
	}
	plan.Fit(replay.ThisMachine(), replay.Overrides{Budget: 5 * time.Minute})
	report, err := replay.Run(context.Background(), plan, replay.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary)
}
