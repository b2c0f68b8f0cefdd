// Package conversation helps to read logs that record a conversation but not its
// turns, as those of Claude Code and Codex do: it numbers the turns, infers how
// each ended, and notices a log in which nothing was recognised.
package conversation

import (
	"cmp"
	"sort"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// Place is what every event of one record has in common.
type Place struct {
	Line      int
	Seq       event.Int
	Time      int64
	Lane      string
	Shared    string
	Inherited bool
}

// Writer emits the events of one session. After an error it emits nothing.
type Writer struct {
	// Place is set by the reader for each record.
	Place
	// Err is the first error that emitting gave.
	Err error

	emit     format.Emit
	settings map[string]string
	startDir string
	turn     int
	standing []int // the turns that were not rewound
	open     bool
	last     Place  // of the turn's latest event
	ending   string // how the turn ends if nothing more comes; empty while work is under way

	prompted bool
	// unexplained is the first line that needs a prompt before it, or may be one.
	unexplained int
}

// NewWriter emits the header and returns the writer of what follows it.
func NewWriter(header event.Header, emit format.Emit) *Writer {
	w := &Writer{emit: emit, settings: map[string]string{}, startDir: header.Dir}
	w.Err = emit(&event.Event{Kind: event.KindHeader, Line: 1, Header: &header})
	return w
}

// Emit completes an event with its place and its turn, and passes it on.
func (w *Writer) Emit(e *event.Event) {
	switch e.Kind {
	case event.KindMessage, event.KindCall:
		w.needsPrompt()
		if !w.open && w.Lane == "" {
			w.StartTurn(event.Delegated) // the agent went on with no new prompt
		}
	case event.KindUnknown:
		w.needsPrompt()
	case event.KindPrompt, event.KindCommand:
		w.prompted = true
	default:
	}
	if w.Lane == "" {
		w.follow(e)
	}
	w.send(e, w.Place)
}

func (w *Writer) needsPrompt() {
	if w.unexplained == 0 {
		w.unexplained = w.Line
	}
}

func (w *Writer) follow(e *event.Event) {
	switch e.Kind {
	case event.KindMessage, event.KindCommand:
		w.ending = "completed"
	case event.KindCall, event.KindPrompt:
		w.ending = ""
	case event.KindResult:
	default:
		return
	}
	w.last = w.Place
}

func (w *Writer) send(e *event.Event, at Place) {
	if w.Err != nil {
		return
	}
	e.Line, e.Seq, e.Time, e.Lane, e.Inherited = at.Line, at.Seq, at.Time, at.Lane, at.Inherited
	if e.Shared == "" {
		e.Shared = at.Shared
	}
	if w.open {
		e.Turn = w.turn
	}
	w.Err = w.emit(e)
}

// StartTurn ends the turn that is open and starts the next. Name is
// event.Delegated for one that no person asked for.
func (w *Writer) StartTurn(name string) {
	if w.ending == "" {
		w.ending = event.Interrupted
	}
	w.settle()
	w.turn++
	w.standing = append(w.standing, w.turn)
	w.open, w.ending, w.last = true, "", w.Place
	w.send(&event.Event{Kind: event.KindTurnStart, Name: name}, w.Place)
}

// EndTurn ends the open turn, as the log records it.
func (w *Writer) EndTurn(reason, detail string) {
	if w.open && w.Lane == "" {
		w.send(&event.Event{Kind: event.KindTurnEnd, Name: reason, Text: detail}, w.Place)
		w.open = false
	}
}

// Ending says how the turn ends unless more work follows. An empty reason says
// that it is not over.
func (w *Writer) Ending(reason string) {
	if w.Lane == "" {
		w.ending = reason
	}
}

// Working reports whether a turn is open and has not come to an answer.
func (w *Writer) Working() bool { return w.open && w.ending == "" }

// settle ends the open turn where its last event stands, if it came to an end.
func (w *Writer) settle() {
	if w.open && w.ending != "" {
		at := w.last
		at.Line = max(at.Line, w.Line-1) // so that lines never go backwards
		w.send(&event.Event{Kind: event.KindTurnEnd, Name: w.ending}, at)
		w.open = false
	}
}

// Move records a change of directory. One that comes with a prompt lies after
// the end of the turn before.
func (w *Writer) Move(dir string, withPrompt bool) {
	if dir == "" || dir == cmp.Or(w.settings[event.SettingDir], w.startDir) {
		return
	}
	if withPrompt {
		w.settle()
	}
	w.Setting(event.SettingDir, dir)
}

// Turn returns the number of the latest turn.
func (w *Writer) Turn() int { return w.turn }

// Rewind withdraws the turns after the one with the given number.
func (w *Writer) Rewind(to int) {
	kept := sort.SearchInts(w.standing, to+1)
	if count := len(w.standing) - kept; count > 0 {
		w.standing = w.standing[:kept]
		w.settle()
		w.Emit(&event.Event{Kind: event.KindRollback, Count: count})
	}
}

// Explained says that the log accounts for having no prompt, as when it
// continues from a summary.
func (w *Writer) Explained() { w.prompted = true }

// Setting emits a setting if it has a value, and a new one.
func (w *Writer) Setting(name, value string) {
	if value != "" && w.settings[name] != value {
		w.settings[name] = value
		w.Emit(&event.Event{Kind: event.KindSetting, Name: name, Text: value})
	}
}

// Text emits an event that is only a text, unless that is blank.
func (w *Writer) Text(kind event.Kind, name, text string) {
	if strings.TrimSpace(text) != "" {
		w.Emit(&event.Event{Kind: kind, Name: name, Text: text})
	}
}

// Unknown emits a record, or a part of one, of a type that is not known.
func (w *Writer) Unknown(name string, v jsonl.Value) {
	if name == "" {
		name = "(no type)"
	}
	w.Emit(&event.Event{Kind: event.KindUnknown, Name: name, Text: string(v.Raw())})
}

// Problem says that something at the current line could not be read.
func (w *Writer) Problem(text string) {
	w.send(jsonl.Problem(w.Line, text), Place{Line: w.Line})
}

// Countable reports whether a usage gives its tokens as numbers, and says so
// where it does not: a total that is silently too low would be believed.
func (w *Writer) Countable(usage jsonl.Value) bool {
	for _, key := range []string{"input_tokens", "output_tokens"} {
		if v := usage.Get(key); v.Exists() && !v.Number().Set {
			w.Problem("a usage was left out, because its " + key + " is no number")
			return false
		}
	}
	return usage.IsObject()
}

// Read hands each record of the input to visit, and then ends the session.
// It takes a record's time from its field "timestamp"; visit may set w.Time instead.
// agent names the agent for people.
func (w *Writer) Read(in format.Input, agent string, visit func(jsonl.Value)) error {
	if w.Err != nil {
		return w.Err
	}
	err := jsonl.Each(in, w.emit, func(line int, v jsonl.Value) error {
		w.Place = Place{Line: line, Time: v.Get("timestamp").Time()}
		visit(v)
		return w.Err
	})
	if err != nil {
		return err
	}
	w.Line++
	w.settle()
	if w.unexplained != 0 && !w.prompted {
		w.Line = w.unexplained
		w.Problem("no prompt was recognised in this " + agent + " log: its start is missing, or its format has changed")
	}
	return w.Err
}
