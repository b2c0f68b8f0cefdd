package transcript

import (
	"cmp"
	"context"
	"hash/maphash"
	"iter"
	"math"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/markdowntohtml"
	"clearai/render/internal/search"
	"clearai/render/internal/view"
)

// writer turns one session's events into pages and search data.
type writer struct {
	pages
	window
	words  *words
	search *search.Writer

	cited    []int     // those still to come
	children []related // those still to come, by line
	// unshown holds the sub-agents by id; one that is shown stays, as nil.
	unshown  map[string]*related
	fold     string // the stretch that is being folded away, if any
	lane     string
	lanes    map[string]string // the name of each
	commands map[uint64]bool   // those that are indexed, by their hash
	omitted  omitted
	images   map[string]bool // the files that are written
}

// words are the labels that are written for almost every event, ready escaped.
type words struct {
	person, agent, delegator, trimmed, empty string
	outcomes                                 map[event.Outcome]string
}

func newWords(v *view.View) *words {
	label := func(key string) string { return new(htmltext.Buffer).Text(v.T("transcript." + key)).String() }
	w := &words{
		person: label("person"), agent: label("agent"), delegator: label("delegator"),
		trimmed: label("trimmed"), empty: label("empty"),
		outcomes: map[event.Outcome]string{},
	}
	for _, o := range []event.Outcome{event.Succeeded, event.Failed, event.Refused, event.Running, event.Unknown} {
		w.outcomes[o] = new(htmltext.Buffer).Badge(string(o), v.T("outcome."+string(o))).String()
	}
	return w
}

func write(ctx context.Context, v *view.View, s *subject, events iter.Seq2[*event.Event, error], out view.Output) (note, error) {
	buffer := buffers.Get().(*[]byte)
	w := &writer{
		pages:    pages{Buffer: htmltext.Buffer{B: *buffer}, v: v, subject: s, out: out},
		window:   window{waiting: map[string]caller{}},
		words:    view.Once(v, newWords),
		search:   search.NewWriter(s.Session.Key, out),
		cited:    s.Cited,
		children: slices.DeleteFunc(slices.Clone(s.Children), func(c related) bool { return c.Line == 0 }),
		unshown:  map[string]*related{},
		omitted:  omitted{trimmed: v.Transcripts == "evidence"},
		images:   map[string]bool{},
		lanes:    map[string]string{},
		commands: map[uint64]bool{},
	}
	defer func() { *buffer = w.B; buffers.Put(buffer) }()
	slices.SortStableFunc(w.children, func(a, b related) int { return a.Line - b.Line })
	for i := range s.Children {
		w.unshown[s.Children[i].ID] = &s.Children[i]
	}

	w.begin()
	for e, err := range events {
		if err := cmp.Or(err, w.err, ctx.Err()); err != nil {
			return note{}, err
		}
		w.take(e)
	}
	w.catchUp(math.MaxInt)
	w.flush()
	w.writeSpares(w.end() + w.omitted.size(s))
	part, err := w.search.ClosePart()
	return note{Starts: w.starts, Search: part}, cmp.Or(w.err, err)
}

func (w *writer) take(e *event.Event) {
	w.omitted.add(e)
	if !visible(e) {
		return
	}
	if e.Lane != "" && w.lanes[e.Lane] == "" {
		// A lane bears the id of the call that started it, where the log shows that call.
		w.lanes[strings.Clone(e.Lane)] = strings.Clone(cmp.Or(w.waiting[e.Lane].summary, firstLine(e.Text), e.Lane))
	}
	if e.Line > w.last {
		w.catchUp(e.Line)
		w.foldAway(e)
		if w.ownLine == 0 && w.fold != borrowed && e.Kind != event.KindSetting {
			w.ownLine = e.Line
		}
	}
	if w.full() || e.Line > w.last && (w.pending == 0 || e.Kind == event.KindTurnStart) {
		w.flush()
	}
	switch e.Kind {
	case event.KindCall:
		w.called(w.add(e), w.summary(e.Call))
	case event.KindResult:
		w.answered(w.add(e))
		w.addChild(e.Result.Child, e.Line)
	case event.KindRecord:
		w.recorded(e)
	case event.KindChild:
		if _, known := w.unshown[e.ID]; known {
			w.addChild(e.ID, e.Line)
		} else {
			w.add(e)
		}
	default:
		w.add(e)
	}
}

// visible reports whether an event has something to show.
func visible(e *event.Event) bool {
	switch e.Kind {
	case event.KindHeader, event.KindUsage, event.KindTable:
		return false
	case event.KindSetting:
		return e.Name != event.SettingTop // the reader adds it; the log does not hold it
	case event.KindTurnEnd:
		return e.Name != "completed"
	case event.KindMessage, event.KindReasoning, event.KindSystem, event.KindContext:
		return strings.TrimSpace(e.Text) != "" || len(e.Images) > 0
	}
	return e.IsComplete()
}

// catchUp adds what belongs before a line: sub-agents that were started, and
// an anchor for each cited line that gave no visible event.
func (w *writer) catchUp(line int) {
	for {
		switch {
		case len(w.children) > 0 && w.children[0].Line < line && (len(w.cited) == 0 || w.children[0].Line <= w.cited[0]):
			w.addChild(w.children[0].ID, w.children[0].Line)
			w.children = w.children[1:]
		case len(w.cited) > 0 && w.cited[0] < line:
			if w.cited[0] > w.last {
				w.add(&event.Event{Kind: kindGap, Line: w.cited[0]})
			}
			w.cited = w.cited[1:]
		default:
			return
		}
	}
}

// addChild shows a sub-agent at the first place that names it.
func (w *writer) addChild(id string, line int) {
	if child := w.unshown[id]; child != nil {
		w.unshown[child.ID] = nil
		w.add(&event.Event{Kind: kindSession, Line: line}).child = child
	}
}

// The stretches of a log that are folded away. Their labels are transcript.<name>.
const (
	borrowed  = "borrowed" // it restates another session
	withdrawn = "withdrawn"
)

// foldAway opens or closes a fold, where an event begins another stretch.
func (w *writer) foldAway(e *event.Event) {
	holds := func(lines [2]int) bool { return lines[0] <= e.Line && e.Line <= lines[1] }
	fold := ""
	switch {
	case view.IsBorrowed(e, w.subject.Repeated):
		fold = borrowed
	case slices.ContainsFunc(w.subject.Withdrawn, holds):
		fold = withdrawn
	}
	if fold == w.fold {
		return
	}
	w.flush()
	if w.fold != "" {
		w.pop()
	}
	w.fold = fold
	if fold != "" {
		start := new(htmltext.Buffer).Raw(`<details class="borrowed"><summary>`).Text(w.v.T("transcript." + fold)).Raw("</summary>\n").String()
		w.Raw(start)
		w.push(start, "</details>\n")
	}
}

// flush writes the window. Results that move up to their calls put lines out
// of order, which is sound only within one page: a link finds its page by
// line. When they do not fit on one, they stay where the log has them.
func (w *writer) flush() {
	if len(w.held) == 0 {
		return
	}
	w.cutAt(pageSize)
	w.namePolls()
	if moved := w.moved(); len(moved) == 0 || !w.writeOnOnePage() {
		for _, n := range moved {
			n.call.result, n.call = nil, nil
		}
		w.entries()
	}
	for _, n := range w.held {
		if w.fold == borrowed {
			break
		}
		w.index(n)
		if n.Kind == event.KindPrompt && n.Lane == "" && w.fold == "" && n.anchor > 0 {
			w.outline.add(n.anchor, n.Text)
		}
	}
	w.empty()
}

// writeOnOnePage writes the window without a cut, or takes it back.
func (w *writer) writeOnOnePage() bool {
	if w.size > 2*windowBytes {
		return false
	}
	size, line, lane := len(w.B), w.line, w.lane
	w.whole = true
	w.entries()
	w.whole = false
	if len(w.B) > pageLimit+markdowntohtml.MaxOutput {
		w.B, w.line, w.lane = w.B[:size], line, lane
		return false
	}
	return true
}

var commandSeed = maphash.MakeSeed()

// index makes an event searchable, once its page is known. A command that is
// repeated is found at its first run.
func (w *writer) index(n *entry) {
	kind, text := search.OfEvent(n.Event)
	if text == "" {
		return
	}
	if n.Call != nil {
		hash := maphash.String(commandSeed, text)
		if w.commands[hash] {
			return
		}
		w.commands[hash] = true
	}
	w.search.Add(search.Document{
		Address: "transcripts/" + w.linkTo(n.anchor),
		Kind:    w.v.T("search." + kind),
		Context: strings.TrimSuffix(htmltext.Clip(w.subject.Session.Title, 60)+" · "+w.v.Date(n.Time), " · "),
		Text:    strings.Clone(text),
	})
}
