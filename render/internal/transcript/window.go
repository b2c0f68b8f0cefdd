package transcript

import (
	"cmp"
	"strings"

	"clearai/ingest/event"
	"clearai/render/internal/htmltext"
)

const (
	// A window is full at either of these sizes.
	windowBytes   = 400 << 10
	windowEntries = 1000
	// maxWaiting bounds the calls that are remembered after leaving the window.
	maxWaiting = 4096
)

// Kinds of entry that stand for no event of the log.
const (
	kindGap     event.Kind = "gap"     // a cited line that has nothing to show
	kindSession event.Kind = "session" // a sub-agent, at the line that started it
)

// window holds events back while calls wait for their results, so that each
// result can be shown with its call.
type window struct {
	held    []*entry
	size    int
	waiting map[string]caller // calls with no final result, by id
	pending int               // how many of those are held
	last    int               // the highest line so far
}

// entry is an event in the window.
type entry struct {
	*event.Event
	// anchor is the line that links to it name; the first entry there has the id.
	anchor int
	first  bool
	// result is a call's result, and call a result's call, within the window.
	result, call *entry
	// carried are the records that came with a result.
	carried []*entry
	// caller names a call, or the call of a result.
	caller caller
	child  *related
}

type caller struct {
	tool, summary string
	entry         *entry // while it is held
}

func (w *window) full() bool { return w.size > windowBytes || len(w.held) > windowEntries }

func (w *window) add(e *event.Event) *entry {
	n := &entry{Event: e, anchor: max(w.last, e.Line), first: e.Line > w.last}
	w.held = append(w.held, n)
	w.last = n.anchor
	w.size += weight(e)
	return n
}

func weight(e *event.Event) int {
	size := len(e.Text)
	if e.Call != nil {
		size += len(e.Call.Args) + len(e.Call.Command)
		for _, edit := range e.Call.Edits {
			size += len(edit.Old) + len(edit.New) + len(edit.Patch)
		}
	}
	if e.Record != nil {
		size += len(e.Record.Data)
	}
	for _, image := range e.Images {
		size += len(image.Data)
	}
	return size
}

func (w *window) called(n *entry, summary string) {
	n.caller = caller{tool: htmltext.Clip(n.Call.Tool, 60), summary: summary, entry: n}
	if n.Call.Hosted {
		return
	}
	if len(w.waiting) >= maxWaiting {
		clear(w.waiting)
	}
	if w.waiting[n.Call.ID].entry == nil {
		w.pending++
	}
	w.waiting[n.Call.ID] = n.caller
}

func (w *window) answered(n *entry) {
	n.caller = w.waiting[n.Result.Call]
	if call := n.caller.entry; call != nil {
		call.result, n.call = n, call
		w.pending--
	}
	delete(w.waiting, n.Result.Call)
	// A job can be reported more than once: first that it ended, then with its output.
	if n.Result.Outcome == event.Running || n.Result.Placeholder || n.Result.Late {
		w.remember(n.Result.Call, n.caller)
	}
}

// remember keeps a call's name, and nothing of its line, for a later result.
func (w *window) remember(id string, c caller) {
	w.waiting[strings.Clone(id)] = caller{tool: strings.Clone(c.tool), summary: strings.Clone(c.summary)}
}

// recorded puts a record with the result that carried it, if there is one.
func (w *window) recorded(e *event.Event) {
	if last := len(w.held) - 1; last >= 0 && w.held[last].Kind == event.KindResult && w.held[last].Line == e.Line {
		w.held[last].carried = append(w.held[last].carried, &entry{Event: e})
		w.size += weight(e)
		return
	}
	w.add(e)
}

// namePolls names each look at a job after the job's command, where the line of
// its result also reports on that job. The call itself gives only an id.
func (w *window) namePolls() {
	reported := map[int]string{} // commands, by line
	for _, n := range w.held {
		if n.Result != nil && n.Result.Late {
			reported[n.Line] = n.caller.summary
		}
	}
	for _, n := range w.held {
		if n.result != nil && n.Call.Action == event.ActionJob {
			n.caller.summary = cmp.Or(reported[n.result.Line], n.caller.summary)
		}
	}
}

// moved returns the results that are shown before entries that the log has first.
func (w *window) moved() []*entry {
	var moved []*entry
	for i, n := range w.held {
		if n.call != nil && w.held[i-1] != n.call {
			moved = append(moved, n)
		}
	}
	return moved
}

func (w *window) empty() {
	for _, n := range w.held {
		if n.Kind == event.KindCall && w.waiting[n.Call.ID].entry == n {
			w.remember(n.Call.ID, n.caller)
		}
	}
	clear(w.held)
	w.held, w.size, w.pending = w.held[:0], 0, 0
}
