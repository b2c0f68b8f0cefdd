package fold

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/ingest/event"
)

// One session can be at hand several times: as its live log, and as copies that
// were saved earlier, on another branch or on another machine. They are
// compared turn by turn, by times, which survive redaction, trimming and an
// agent's migration of its logs.

// extend adds an event to the stretches of a log.
func extend(stretches []producer.Stretch, e *event.Event, pos producer.Pos) []producer.Stretch {
	if len(stretches) == 0 {
		return []producer.Stretch{{}}
	}
	if session.StartsTurn(e) {
		stretches = append(stretches, producer.Stretch{First: pos})
	}
	if isWork(e) {
		last := &stretches[len(stretches)-1]
		last.End = max(last.End, e.Time)
		last.Over = last.Over || e.Kind == event.KindTurnEnd
		if e.Kind != event.KindTurnEnd { // one that a reader inferred moves as the log grows
			last.LastLine = max(last.LastLine, e.Line)
		}
	}
	return stretches
}

// isWork reports whether an event is worth saving, and is kept by every setting.
// Of a turn's messages only the last is always kept, and only the last counts.
func isWork(e *event.Event) bool {
	switch e.Kind {
	case event.KindTurnEnd, event.KindCall, event.KindResult,
		event.KindUsage, event.KindRetry, event.KindCompaction, event.KindRollback, event.KindTodos,
		event.KindGoal, event.KindApproval, event.KindDelivery, event.KindChild, event.KindRecord:
		return !e.Inherited
	default:
		return session.IsSpeech(e)
	}
}

// stretchID is equal for one stretch in two copies. The count tells apart
// those that start at one time, as all do in a log with no times.
type stretchID struct {
	start int64
	count int
}

func stretchIDs(o *Observation) []stretchID {
	ids := make([]stretchID, len(o.Stretches))
	counts := map[int64]int{}
	for i, s := range o.Stretches {
		counts[s.First.Time]++
		ids[i] = stretchID{s.First.Time, counts[s.First.Time]}
	}
	return ids
}

// heldIn says for each stretch of o whether the other copy has all of it.
func heldIn(other, o *Observation) []bool {
	others := map[stretchID]producer.Stretch{}
	for i, id := range stretchIDs(other) {
		others[id] = other.Stretches[i]
	}
	held := make([]bool, len(o.Stretches))
	for i, id := range stretchIDs(o) {
		theirs, found := others[id]
		ours := o.Stretches[i]
		further := cmp.Compare(theirs.End, ours.End)
		if further == 0 && other.Header.Format == o.Header.Format && theirs.First.Line == ours.First.Line {
			further = cmp.Compare(theirs.LastLine, ours.LastLine)
		}
		held[i] = found && (further > 0 || further == 0 && (theirs.Over || !ours.Over))
		// Some agents log a prompt twice, so a turn's start is settled only once work follows.
		if ours.End == 0 && ours.LastLine == 0 && ours.First.Time != 0 && other.End >= ours.First.Time {
			held[i] = true
		}
	}
	return held
}

// Reaches reports whether the copy a has every turn of b, each at least as far.
// Where the turns of a damaged b end cannot be relied on, so only their starts count.
func Reaches(a, b *Observation) bool {
	if !b.Damaged() {
		return !slices.Contains(heldIn(a, b), false)
	}
	starts := map[stretchID]bool{}
	for _, id := range stretchIDs(a) {
		starts[id] = true
	}
	return a.End >= b.End && !slices.ContainsFunc(stretchIDs(b), func(id stretchID) bool { return !starts[id] })
}

// Repairs reports whether an original holds all that a damaged copy of it did.
func Repairs(original, damaged *Observation) bool {
	return Reaches(original, damaged) && holes(original, damaged.LastLine) == 0
}

// holes counts the places up to a line of the original that could not be read.
func holes(o *Observation, line int) (n int) {
	for _, p := range o.Problems {
		if p.InCopy || p.Line <= line {
			n++
		}
	}
	return n
}

// replaces reports whether b adds nothing to a: a reaches it, and has no more
// holes in the part that they share.
func replaces(a, b *Observation) bool {
	return Reaches(a, b) && (b.Damaged() || holes(a, b.LastLine) <= holes(b, b.LastLine))
}

// Continuation says where a live log goes on from a saved copy that does not
// reach it: after which of its lines, and whether the copy went on in another
// way from there. The line is 0 when they have no beginning in common.
func Continuation(live, saved *Observation) (after int, branches bool) {
	if live.Header.Format != saved.Header.Format {
		return 0, true // a migration renumbers the lines
	}
	tip := len(saved.Stretches) - 1
	at := slices.Index(stretchIDs(live), stretchIDs(saved)[tip])
	hasTip := at >= 0 && heldIn(live, saved)[tip] && live.Stretches[at].First.Line == saved.Stretches[tip].First.Line
	if hasTip && !slices.Contains(heldIn(saved, live)[:at], false) {
		if at+1 < len(live.Stretches) {
			return min(saved.LastLine, live.Stretches[at+1].First.Line-1), false
		}
		return saved.LastLine, false
	}
	same := 0
	for same < len(live.Stretches)-1 && same <= tip && isSameStretch(live.Stretches[same], saved.Stretches[same]) {
		same++
	}
	if same <= 1 { // the first stretch is what precedes the turns
		return 0, true
	}
	return live.Stretches[same].First.Line - 1, true
}

func isSameStretch(a, b producer.Stretch) bool {
	return a.First.Time == b.First.Time && a.First.Line == b.First.Line && a.End == b.End && a.LastLine == b.LastLine
}

// Detail ranks the settings of --transcripts by how much they keep.
func Detail(transcripts string) int {
	return slices.Index([]string{producer.TranscriptsNone, producer.TranscriptsEvidence, producer.TranscriptsFull}, transcripts)
}

// better orders copies that reach equally far: a sound one first, then the
// live one, then the one that keeps the most.
func better(a, b *Observation) int {
	rank := func(o *Observation) []int {
		if saved := o.Header.Saved; saved != nil {
			return []int{len(o.Problems), 1, -Detail(saved.Transcripts), -len(saved.With), -saved.Events}
		}
		return []int{len(o.Problems), 0, -o.Events}
	}
	return slices.Compare(rank(a), rank(b))
}

// distinct returns those copies of one input that no other replaces. There are
// several when a session was continued in different ways; the way whose turns
// came earlier is first, so that the order holds as they grow.
func distinct(copies []Input) []Input {
	if len(copies) == 1 {
		return copies
	}
	var kept []Input
	for _, c := range slices.SortedStableFunc(slices.Values(copies), func(a, b Input) int { return better(a.Seen, b.Seen) }) {
		if !slices.ContainsFunc(kept, func(k Input) bool { return replaces(k.Seen, c.Seen) }) {
			kept = append(slices.DeleteFunc(kept, func(k Input) bool { return replaces(c.Seen, k.Seen) }), c)
		}
	}
	if kept[0].Seen.Header.Content != event.ContentSession {
		return kept[len(kept)-1:] // a ledger has no turns that could part
	}
	slices.SortStableFunc(kept, func(a, b Input) int {
		return slices.CompareFunc(a.Seen.Stretches, b.Seen.Stretches, func(a, b producer.Stretch) int { return cmp.Compare(a.First.Time, b.First.Time) })
	})
	return kept
}

// asFork turns a later way in which a session was continued into a fork of it.
// The turns that the earlier ways have are counted there.
func asFork(way Input, earlier []Input) Input {
	seen := *way.Seen
	held := make([]bool, len(seen.Stretches))
	for _, other := range earlier {
		for i, has := range heldIn(other.Seen, &seen) {
			held[i] = held[i] || has
		}
	}
	way.repeated = map[int]bool{}
	end := seen.Events
	for i, s := range slices.Backward(seen.Stretches) {
		for n := s.First.N; held[i] && n < end; n++ {
			way.repeated[n] = true
		}
		end = s.First.N
	}
	parted := seen.Stretches[max(0, slices.Index(held, false))].First.Time
	h := &seen.Header
	if h.Origin != "subagent" {
		h.Parent, h.Origin = h.ID, "fork"
	}
	h.ID += wayMark + strconv.FormatInt(parted, 36)
	way.Seen = &seen
	return way
}

// wayMark parts a session's id from what names a later way in which it was continued.
const wayMark = "~"

// WithoutWay returns the id of the session that a later way continues, or else the id itself.
func WithoutWay(id string) string {
	id, _, _ = strings.Cut(id, wayMark)
	return id
}
