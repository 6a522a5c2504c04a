package replay_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/replay"
)

func TestAPlanFindsItsSetupAtTheStartOfALongThread(t *testing.T) {
	var thread []*ingest.Message
	post := func(body string) {
		n := len(thread)
		thread = append(thread, &ingest.Message{ID: fmt.Sprint(n, "@example.org"), Address: "ada@example.org", Sent: time.Unix(int64(60*n+60), 0), Body: body})
	}
	post("My data:\n\nCREATE TABLE rings AS SELECT i FROM generate_series(1, 1000) i;\n")
	for range 400 {
		post("I ran this as well:\n\npgbench -S -c 4 -T 60\n")
	}
	post("master:\n\n=# SELECT count(*) FROM rings;\nTime: 200.1 ms\n\npatched:\n\n=# SELECT count(*) FROM rings;\nTime: 100.2 ms\n\nThe patch is 2x faster.\n")
	plan, err := replay.NewPlan(replay.Request{Message: thread[len(thread)-1], Thread: thread})
	if err != nil {
		t.Fatal(err)
	}
	if setup := plan.Workloads[0].Setup; !strings.Contains(setup, "CREATE TABLE rings") {
		t.Errorf("the setup is %q, and the plan lacks %q", setup, plan.Missing)
	}
}
