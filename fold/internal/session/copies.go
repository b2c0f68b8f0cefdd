package session

import (
	"cmp"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

// copies holds, for each response that logs repeat, its greatest usage among
// the copies. The log that counts a response may have only an early figure.
type copies map[uint64]Usage

func copiesIn(spaces []*producer.Workspace) copies {
	c := copies{}
	for _, w := range spaces {
		for _, l := range w.Logs {
			for _, u := range Of(l).Usages {
				if !l.Repeated[u.N] {
					continue
				}
				if hash, ok := responseOf(l, u); ok && u.Output > c[hash].Output {
					c[hash] = u
				}
			}
		}
	}
	return c
}

// complete returns a usage with the most output that any log has for it.
func (c copies) complete(l *producer.Log, u Usage) Usage {
	if hash, ok := responseOf(l, u); ok {
		u.Output = max(u.Output, c[hash].Output)
	}
	return u
}

// responseOf identifies the response of a usage, where responses have ids that
// hold across logs.
func responseOf(l *producer.Log, u Usage) (uint64, bool) {
	i, ok := slices.BinarySearchFunc(l.Shared, u.N, func(s producer.SharedEvent, n int) int { return cmp.Compare(s.N, n) })
	if !ok || l.Header.Shares != event.SharesAny {
		return 0, false
	}
	return l.Shared[i].Hash, true
}
