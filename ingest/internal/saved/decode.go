package saved

import (
	"bytes"
	"encoding/json"
	"hash/maphash"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// conflict reads through git's conflict markers. It keeps both sides, and
// gives a line that they share once.
type conflict struct {
	decoder
	reported bool
	side     byte // the marker that opened the current side; 0 outside a conflict
	ours     map[uint64]int
}

var seed = maphash.MakeSeed()

// event returns what a line holds, or nil.
func (c *conflict) event(line format.Line) *event.Event {
	if marker := markerOf(line.Bytes); marker != 0 {
		return c.turn(marker, line.Number)
	}
	switch c.side {
	case '<':
		c.ours[maphash.Bytes(seed, line.Bytes)]++
	case '|':
		return nil // the common ancestor
	case '=':
		if sum := maphash.Bytes(seed, line.Bytes); c.ours[sum] > 0 {
			c.ours[sum]--
			return nil
		}
	}
	return c.decode(line)
}

func (c *conflict) turn(marker byte, line int) *event.Event {
	c.side = marker
	switch marker {
	case '<':
		c.ours = map[uint64]int{}
	case '>':
		c.side = 0
	}
	if c.reported {
		return nil
	}
	c.reported = true
	return damage(line, "git conflict markers: both sides are read; keep one side, or run `clearai save` where the original is")
}

// damage reports a fault of the saved file itself.
func damage(line int, text string) *event.Event {
	e := jsonl.Problem(line, text)
	e.Name = event.InCopy
	return e
}

func markerOf(text []byte) byte {
	if len(text) >= 7 && bytes.ContainsAny(text[:1], "<|=>") && bytes.Count(text[:7], text[:1]) == 7 {
		return text[0]
	}
	return 0
}

// decoder turns lines into events, and reuses its memory.
type decoder struct {
	parser jsonl.Parser
	rest   []byte
}

// decode returns what a line holds, or nil. The fields that most events have,
// and their long text, are picked out; only the rest takes the slower way
// through encoding/json. That saves 10% of the processor time of `clearai fold`
// on the Claude Code home of fixtures/bench, saved with full transcripts.
func (d *decoder) decode(line format.Line) *event.Event {
	v, problem := d.parser.Object(line)
	if problem != "" {
		return damage(line.Number, problem)
	}
	if !v.Exists() {
		return nil
	}
	e := new(event.Event)
	d.rest = append(d.rest[:0], '{')
	for key, value := range v.Fields {
		if !pick(e, key.Word(), value) {
			d.rest = append(append(append(append(d.rest, key.Raw()...), ':'), value.Raw()...), ',')
		}
	}
	if e.Kind == kindEnd {
		return nil
	}
	d.rest[len(d.rest)-1] = '}'
	if len(d.rest) > 1 && json.Unmarshal(d.rest, e) != nil || !e.IsComplete() {
		return damage(line.Number, "bad line skipped: it is not a saved event")
	}
	return e
}

func pick(e *event.Event, key []byte, v jsonl.Value) bool {
	switch string(key) {
	case "k":
		e.Kind = event.Kind(v.Str())
	case "l":
		e.Line = int(v.Int())
	case "s":
		e.Seq = v.Number()
	case "t":
		e.Time = v.Int()
	case "n":
		e.Turn = int(v.Int())
	case "id":
		e.ID = v.Str()
	case "name":
		e.Name = v.Str()
	case "text":
		e.Text = v.Str()
	default:
		return false
	}
	return true
}
