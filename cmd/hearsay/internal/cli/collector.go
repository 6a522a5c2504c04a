package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector trades memory for speed: parsing makes much garbage and keeps little. The user's own settings win.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		limitMemory(struct{}{})
	}
}

// limitMemory sets the limit, and again after each collection.
// Under a fixed one, a mail that needs more would have the collector run without a pause.
func limitMemory(struct{}) {
	const usual, outsideHeap = 400 << 20, 64 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(usual, int64(live[0].Value.Uint64())*3/2+outsideHeap))
	runtime.AddCleanup(new(*byte), limitMemory, struct{}{})
}
