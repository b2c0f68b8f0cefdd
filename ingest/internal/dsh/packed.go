package dsh

import (
	"bytes"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
)

// skipPacked takes a packed row of stream chunks without parsing it, and says
// whether it did. Such rows are half the lines of a format-0 log, and dense
// with tiny values. It knows only the exact layout that DSH writes; any other
// line is left to the parser. It saves 3% of the processor time of `clearai fold`
// on the DSH home of fixtures/bench.
func (r *reader) skipPacked(line format.Line) bool {
	rest, ok := bytes.CutPrefix(line.Bytes, []byte(`{"type":"`))
	if !ok {
		return false
	}
	var into *deltas
	list := `,"texts":[`
	switch {
	case cut(&rest, `text-chunks"`):
		into = &r.stream.text
	case cut(&rest, `reasoning-chunks"`):
		into = r.reasoning()
	case cut(&rest, `tool-call-chunks"`):
		list = `,"args":[`
	default:
		return false
	}
	seq, time := number(&rest, `,"seq0":`), number(&rest, `,"time0":`)
	turn, step := number(&rest, `,"data":{"turn":`), number(&rest, `,"step":`)
	index := number(&rest, `,"index":`)
	if min(seq, time, turn, step, index) < 0 || !cut(&rest, `,"dt":[`) {
		return false
	}
	gaps, rest, _ := bytes.Cut(rest, []byte("]"))
	_, rest, _ = bytes.Cut(rest, []byte(list))
	members, whole := bytes.CutSuffix(rest, []byte(`]}}`))
	// The members are counted twice, since neither count is sure by itself.
	count := bytes.Count(gaps, []byte(",")) + 2
	if !whole || bytes.Count(members, []byte(`","`))+1 != count {
		return false
	}
	r.known++
	r.moveTo(line.Number, event.Some(seq), time, count)
	r.enterStep(turn, step)
	r.add(into, members)
	return true
}

// cut removes a prefix from text, if it has it.
func cut(text *[]byte, prefix string) (found bool) {
	*text, found = bytes.CutPrefix(*text, []byte(prefix))
	return found
}

// number removes a prefix and the whole number after it, or returns -1.
func number(text *[]byte, prefix string) int64 {
	const maxDigits = 15
	if !cut(text, prefix) {
		return -1
	}
	var n int64
	i := 0
	for t := *text; i < min(len(t), maxDigits) && t[i]-'0' <= 9; i++ {
		n = n*10 + int64(t[i]-'0')
	}
	*text = (*text)[i:]
	if i == 0 {
		return -1
	}
	return n
}
