package saved

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/maphash"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// Format reads saved logs.
var Format = format.Format{Name: "saved log", Sniff: sniff, Read: read}

func sniff(in format.Input) (event.Header, bool) {
	e, ok := opening(in)
	return *e.Header, ok
}

// opening returns the header event, which for an input that cannot be read
// says why.
func opening(in format.Input) (header *event.Event, ok bool) {
	refusal := "it is not a saved log"
	// The header is on the second line when git put a conflict marker before it.
	jsonl.Head(in, 2, func(_ int, v jsonl.Value) bool {
		var e event.Event
		switch n := v.Get("clearai").Int(); {
		case n > version:
			ok = true
			refusal = fmt.Sprintf("saved-log format %d is unsupported: this clearai reads up to format %d, so update it", n, version)
		case n == version && json.Unmarshal(v.Raw(), &e) == nil && isHeader(&e):
			header, ok = &e, true
		}
		return false
	})
	if header == nil {
		header = &event.Event{Kind: event.KindHeader, Header: &event.Header{Unsupported: refusal}}
	}
	return header, ok
}

func read(in format.Input, emit format.Emit) error {
	header, _ := opening(in)
	refusal := header.Header.Unsupported
	if err := emit(header); err != nil {
		return err
	}
	if refusal != "" {
		return emit(jsonl.Problem(1, refusal))
	}
	lines, err := in.Open()
	if err != nil {
		return err
	}
	defer lines.Close()
	var merge conflict
	for lines.Next() {
		e := merge.event(lines.Line())
		if e == nil || e.Kind == event.KindHeader || !wanted(e, in.Want) {
			continue
		}
		if err := emit(e); err != nil {
			return err
		}
	}
	return nil
}

// wanted takes out of e what was not asked for, and says whether any is left.
func wanted(e *event.Event, want format.Want) bool {
	if !want.Images {
		for i := range e.Images {
			e.Images[i].Data = nil
		}
	}
	return (want.Reasoning || e.Kind != event.KindReasoning) && (want.SystemPrompts || e.Kind != event.KindSystem)
}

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
	switch c.side = marker; marker {
	case '<':
		c.ours = map[uint64]int{}
	case '>':
		c.side = 0
	}
	if c.reported {
		return nil
	}
	c.reported = true
	return damage(line, "git conflict markers: both sides are read; keep the longer side, or run `clearai save` again where the original is")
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
// through encoding/json.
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
	d.rest[len(d.rest)-1] = '}'
	if len(d.rest) > 1 && json.Unmarshal(d.rest, e) != nil || !complete(e) {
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

// complete reports whether e has the part that its kind promises.
func complete(e *event.Event) bool {
	switch e.Kind {
	case event.KindCall:
		return e.Call != nil
	case event.KindResult:
		return e.Result != nil
	case event.KindUsage:
		return e.Usage != nil
	case event.KindApproval:
		return e.Approval != nil
	case event.KindRecord:
		return e.Record != nil
	case event.KindTable:
		return e.Table != nil
	}
	return e.Kind != ""
}
