package dsh

import (
	"cmp"
	"fmt"
	"slices"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

// order checks that seq counts up by one. Each kind of break gives one
// problem, at its first line, however often it occurs.
type order struct {
	next int64
	// excused is set after damage, which explains a break that follows it.
	excused       bool
	gaps, rewinds breaks
}

type breaks struct {
	count, line int
	want, got   int64
}

// place returns the seq of a line that holds count events, by its position
// where the log gives none.
func (o *order) place(line int, seq event.Int, count int) event.Int {
	switch {
	case !seq.Set:
		seq = event.Some(o.next)
	case o.excused:
	case seq.N > o.next:
		o.gaps.add(line, o.next, seq.N)
	case seq.N < o.next:
		o.rewinds.add(line, o.next, seq.N)
	}
	o.next = seq.N + int64(count)
	o.excused = false
	return seq
}

func (b *breaks) add(line int, want, got int64) {
	b.count++
	if b.count == 1 {
		b.line, b.want, b.got = line, want, got
	}
}

func (o *order) problems() []*event.Event {
	list := slices.Concat(
		o.gaps.problem("sequence gap", "events are missing, and the rest are kept"),
		o.rewinds.problem("sequence collision", "the events that share a seq are all kept, and cited by line"),
	)
	slices.SortFunc(list, func(a, b *event.Event) int { return cmp.Compare(a.Line, b.Line) })
	return list
}

func (b *breaks) problem(name, effect string) []*event.Event {
	if b.count == 0 {
		return nil
	}
	more := ""
	if b.count > 1 {
		more = fmt.Sprintf(" (the first of %d)", b.count)
	}
	return []*event.Event{jsonl.Problem(b.line, fmt.Sprintf("%s%s: seq is %d where %d was expected; %s", name, more, b.got, b.want, effect))}
}
