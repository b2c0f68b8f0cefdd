package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// memoryBudget is how far the runtime's memory may grow before it is collected.
const memoryBudget = 180 << 20

// runtimeOverhead is what the limit counts beside the heap.
const runtimeOverhead = 32 << 20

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
	debug.SetMemoryLimit(max(memoryBudget, int64(live[0].Value.Uint64())*7/5+runtimeOverhead))
	runtime.AddCleanup(new([32]byte), followLiveHeap, struct{}{})
}
