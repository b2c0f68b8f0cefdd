package fold

import (
	"hash/fnv"
	"maps"
	"slices"

	"clearai/fold/internal/producer"
)

// RecordDigest digests an event's Shared. The lists of forgotten records hold
// these numbers, so the function must never change.
func RecordDigest(shared string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(shared))
	return h.Sum64()
}

// OwnRecords returns the sorted digests of the records by which a copy of a
// session is known in other logs. It leaves out those that the session itself
// copied from an earlier one, and returns the ids of such sessions too.
func (p *Project) OwnRecords(id string) (records []uint64, earlier []string) {
	var logs, ways []*producer.Log
	for _, w := range p.spaces {
		logs = append(logs, w.Logs...)
	}
	own := map[uint64]bool{}
	for _, l := range logs {
		if l.IsSession() && WithoutWay(l.Header.ID) == id {
			ways = append(ways, l)
			for _, s := range l.Shared {
				own[s.Hash] = true
			}
		}
	}
	for _, l := range logs {
		isCopied := slices.ContainsFunc(l.Shared, func(s producer.SharedEvent) bool { return own[s.Hash] })
		if !isCopied || slices.Contains(ways, l) || !slices.ContainsFunc(ways, func(way *producer.Log) bool { return precedes(l, way) }) {
			continue
		}
		earlier = append(earlier, l.Header.ID)
		for _, s := range l.Shared {
			delete(own, s.Hash)
		}
	}
	return slices.Sorted(maps.Keys(own)), earlier
}

// precedes reports whether a log was forked from the other, or has all of it and more.
func precedes(earlier, l *producer.Log) bool {
	return descends(l, earlier) || Reaches(l.Observation, earlier.Observation) && !Reaches(earlier.Observation, l.Observation)
}
