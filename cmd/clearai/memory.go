package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// memoryBudget is how far the runtime's memory may grow before it is collected.
const memoryBudget = 160 << 20

// smallModel is the live heap that the budget holds with ease. Each byte beyond
// it raises the limit by two, so that the collector's share of a run stays the
// same however large the model is.
const smallModel = 90 << 20

// paceCollector trades Go's default, collecting whenever the heap has doubled,
// for a budget. A small run then hardly collects, and a large one stays close
// to what it needs. The budget follows a model that outgrows it.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(1000)
	followLiveHeap(struct{}{})
}

// followLiveHeap sets the limit, and has itself called after the next collection.
func followLiveHeap(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(memoryBudget + 2*max(0, int64(live[0].Value.Uint64())-smallModel))
	runtime.AddCleanup(new([32]byte), followLiveHeap, struct{}{})
}
