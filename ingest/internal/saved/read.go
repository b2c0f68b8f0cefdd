package saved

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"path"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// Format reads one file of a saved log, whole. ReadChain reads the log that
// several make together.
var Format = format.Format{Name: "saved log", Sniff: sniff, Read: read}

// remedy ends each report of damage.
const remedy = "; restore it from git, or run `clearai save` where the original log is"

// file is one file of a saved log.
type file struct {
	format.Input
	version int
	header  *event.Event
}

// open reads a file's header. For a file that cannot be read, the header says
// why; for one that is no saved log at all, open also reports false.
func open(in format.Input) (f file, ok bool) {
	f.Input = in
	refusal := event.Header{Unsupported: "it is not a saved log"}
	// The header is on the second line when git put a conflict marker before it.
	jsonl.Head(in, 2, func(_ int, v jsonl.Value) bool {
		var e event.Event
		f.version = int(v.Get("clearai").Int())
		switch {
		case f.version > version:
			ok = true
			refusal.Unsupported = fmt.Sprintf("saved-log format %d is unsupported: this clearai reads up to format %d, so update it", f.version, version)
			refusal.Saved = &event.Saved{}
		case f.version > 0 && json.Unmarshal(v.Raw(), &e) == nil && isHeader(&e):
			f.header = &e
			ok = true
		case f.version > 0 || v.Get("k").IsString():
			if end := f.prove().end; end != nil {
				ok = true
				refusal = event.Header{Content: event.ContentSession, ID: end.ID, Unsupported: "the saved log is damaged: its first line is missing or unreadable" + remedy}
			}
		}
		return false
	})
	if f.header == nil {
		f.header = &event.Event{Kind: event.KindHeader, Header: &refusal}
	}
	return f, ok
}

func sniff(in format.Input) (event.Header, bool) {
	f, ok := open(in)
	return *f.header.Header, ok
}

func read(in format.Input, emit format.Emit) error {
	f, _ := open(in)
	problem := f.fault()
	if err := emitAll(emit, f.header, problem); err != nil {
		return err
	}
	return f.events(math.MaxInt, emit)
}

// ReadChain reads the log that files make together, each continuing the one
// before it. The header is the last one's. All are checked before any event
// is given, so that the receiver knows what it can rely on.
func ReadChain(chain []format.Input, emit format.Emit) error {
	files := make([]file, len(chain))
	ends := make([]int, len(chain)) // the original's last line that is taken from each
	opening := []*event.Event{nil}
	for i, end := len(chain)-1, math.MaxInt; i >= 0; i-- {
		files[i], _ = open(chain[i])
		ends[i] = end
		opening = append(opening, files[i].fault())
		saved := files[i].header.Header.Saved
		if saved == nil || saved.Continues == "" {
			continue
		}
		end = min(end, saved.After)
		if i == 0 {
			opening = append(opening, damage(1, "the saved log is damaged: its earlier part "+path.Base(saved.Continues)+" is missing or unreadable"+remedy))
		}
	}
	opening[0] = files[len(files)-1].header
	if err := emitAll(emit, opening...); err != nil {
		return err
	}
	for i, f := range files {
		if err := f.events(ends[i], emit); err != nil {
			return err
		}
	}
	return nil
}

func emitAll(emit format.Emit, events ...*event.Event) error {
	for _, e := range events {
		if e == nil {
			continue
		}
		if err := emit(e); err != nil {
			return err
		}
	}
	return nil
}

// Follows reports whether an event belongs to the part that continues a log
// after a line, as do all events after it. At the end of a log a reader infers
// the end of the turn, and may doubt the log as a whole. It takes these back
// when the log grows, so the later part decides on them.
func Follows(e *event.Event, line int) bool {
	return e.Line > line || e.Line == line && (e.Kind == event.KindTurnEnd || e.Kind == event.KindProblem)
}

// events emits what follows the header, up to a line of the original.
func (f file) events(end int, emit format.Emit) error {
	if f.header.Header.Unsupported != "" {
		return nil
	}
	lines, err := f.Open()
	if err != nil {
		return err
	}
	defer lines.Close()
	var merge conflict
	var held []*event.Event // problems of the original that no event has followed yet
	for lines.Next() {
		e := merge.event(lines.Line())
		if e == nil || e.Kind == event.KindHeader || !wanted(e, f.Want) {
			continue
		}
		isDamage := e.Kind == event.KindProblem && e.Name == event.InCopy
		if !isDamage && Follows(e, end) {
			return nil
		}
		held = append(held, e)
		if e.Kind == event.KindProblem && !isDamage && end != math.MaxInt {
			continue
		}
		if err := emitAll(emit, held...); err != nil {
			return err
		}
		held = held[:0]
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

// proof is what a file's lines come to, and what its last line says they should.
type proof struct {
	end *ending
	// lines and sum count and digest the other lines, and last is the number of the last.
	lines, last int
	sum         string
}

// prove digests lines without their ends and leaves out blank ones, because
// git and editors change those.
func (f file) prove() proof {
	var p proof
	lines, err := f.Open()
	if err != nil {
		return p
	}
	defer lines.Close()
	sum := sha256.New()
	for lines.Next() {
		line := lines.Line()
		if len(bytes.TrimSpace(line.Bytes)) == 0 && line.Problem == nil {
			continue
		}
		p.last = line.Number
		var end ending
		if p.end == nil && bytes.HasPrefix(line.Bytes, []byte(`{"k":"end",`)) && json.Unmarshal(line.Bytes, &end) == nil {
			p.end = &end
			continue
		}
		p.lines++
		sum.Write(line.Bytes)
		sum.Write([]byte{'\n'})
	}
	p.sum = hex.EncodeToString(sum.Sum(nil))
	return p
}

// fault returns the problem of a file that is not as it was written, or nil.
// Format 1 has no proof, so only its unreadable lines are noticed.
func (f file) fault() *event.Event {
	if refusal := f.header.Header.Unsupported; refusal != "" {
		return damage(1, refusal)
	}
	p := f.prove()
	var why string
	switch {
	case p.end == nil && f.version == 1:
		return nil
	case p.end == nil:
		why = "is cut short"
	case p.lines != p.end.Lines:
		why = fmt.Sprintf("has %d lines before its last, and was saved with %d", p.lines, p.end.Lines)
	case p.sum != p.end.SHA256:
		why = "was changed after it was saved"
	default:
		return nil
	}
	return damage(max(p.last, 1), "the saved log is damaged: "+path.Base(f.Path)+" "+why+remedy)
}
