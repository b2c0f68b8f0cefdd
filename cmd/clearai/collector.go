package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// memoryBudget is how far the runtime's memory may grow before it is collected.
const memoryBudget = 160 << 20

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
// The limit counts more than the live objects, so it leaves room beyond all that
// a collection cannot free. With less, the collector would run most of the time.
func followLiveHeap(struct{}) {
	live := memoryMetric("/gc/heap/live:bytes")
	overhead := memoryMetric("/memory/classes/total:bytes")
	for _, class := range []string{"objects", "free", "released"} {
		overhead -= memoryMetric("/memory/classes/heap/" + class + ":bytes")
	}
	room := live / 2
	if live > memoryBudget {
		room = live // the budget is out of reach, so collect no more often than Go would
	}
	debug.SetMemoryLimit(max(memoryBudget, overhead+live+room))
	runtime.AddCleanup(new([32]byte), followLiveHeap, struct{}{})
}

func memoryMetric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
