// Package trim cuts a session's events down to its evidence. The runs, changes
// and claims that the fold reads from the text stay on the events in its place.
package trim

import (
	"iter"
	"slices"
	"strings"

	"clearai/fold/internal/checks"
	"clearai/fold/internal/extract"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/ingest/event"
)

// Rules say what stays of one stream.
type Rules struct {
	*producer.Options
	// Cited holds the lines whose output stays.
	Cited map[int]bool
	// Keeps says that a tool's calls are a part of a plugin's record.
	Keeps func(tool string) bool
}

// trimmer holds the state of one pass over a stream.
type trimmer struct {
	Rules
	bare    bool // not even the conversation is kept
	session bool
	relayed bool

	// calls holds what is needed of a call when its result comes.
	calls map[string]call
	// held are the events from the turn's latest answer on. Only the rest of
	// the turn shows whether that answer is the final one.
	held      []*event.Event
	answer    session.Answer
	extractor *extract.Reader
}

type call struct {
	commits, kept bool
}

// Events returns the events that are kept, in their order. Those of an input
// that is no session are all records, and stay whole.
func Events(events iter.Seq2[*event.Event, error], rules Rules) iter.Seq2[*event.Event, error] {
	return func(yield func(*event.Event, error) bool) {
		t := &trimmer{Rules: rules, bare: rules.Transcripts == producer.TranscriptsNone, calls: map[string]call{}, extractor: extract.NewReader(rules.Options)}
		for e, err := range events {
			if err != nil {
				if t.release(yield) {
					yield(nil, err)
				}
				return
			}
			if !t.take(e, yield) {
				return
			}
		}
		t.release(yield)
	}
}

func (t *trimmer) take(e *event.Event, yield func(*event.Event, error) bool) bool {
	if h := e.Header; h != nil {
		t.session, t.relayed = h.Content == event.ContentSession, h.Origin == "subagent"
	}
	if !t.session {
		return yield(e, nil)
	}
	own := *e
	e = &own
	command := t.extractor.Read(e)
	switch {
	case session.StartsTurn(e):
		t.answer.Reset()
		if !t.release(yield) {
			return false
		}
	case t.answer.Observe(e, producer.Pos{}):
		t.held = slices.DeleteFunc(t.held, func(e *event.Event) bool { return e.Kind == event.KindMessage })
		if !t.release(yield) {
			return false
		}
	}
	e = t.cut(*e, command)
	if e == nil {
		return true
	}
	if len(t.answer.Messages) == 0 {
		return yield(e, nil)
	}
	t.held = append(t.held, e)
	return true
}

// release yields the events that were held back.
func (t *trimmer) release(yield func(*event.Event, error) bool) bool {
	held := t.held
	t.held = nil
	for _, e := range held {
		if !yield(e, nil) {
			return false
		}
	}
	return true
}

// cut returns what stays of an event, or nil.
func (t *trimmer) cut(e event.Event, command extract.Command) *event.Event {
	if len(e.Images) > 0 {
		e.Images, e.Trimmed = nil, true
	}
	switch e.Kind {
	case event.KindReasoning, event.KindSystem, event.KindContext:
		return nil
	case event.KindMessage:
		if !session.IsSpeech(&e) {
			return nil
		}
		t.message(&e)
	case event.KindPrompt:
		if e.Inherited {
			return nil
		}
		t.prompt(&e)
	case event.KindUsage:
		if e.Inherited {
			return nil
		}
	case event.KindCall:
		t.call(&e, command)
	case event.KindResult:
		t.result(&e)
	case event.KindCompaction, event.KindUnknown:
		setText(&e, "")
	case event.KindRetry, event.KindTurnEnd:
		if e.Text != "" {
			setText(&e, producer.Excerpt(e.Text, 200))
		}
	default:
	}
	if slices.ContainsFunc(e.Seals, isOfFormatOne) {
		e.Seals = append([]event.Seal(nil), slices.DeleteFunc(slices.Clone(e.Seals), isOfFormatOne)...)
	}
	return &e
}

func setText(e *event.Event, text string) {
	e.Trimmed = e.Trimmed || text != e.Text
	e.Text = text
}

// addStandIn adds a stand-in, unless an earlier trimming did.
func addStandIn(e *event.Event, name, value string) {
	if _, ok := e.StandIn(name); !ok {
		e.Seals = append(slices.Clip(e.Seals), event.Seal{Name: name, Got: value})
	}
}

// isOfFormatOne recognises the stand-ins in which format 1 stored the guesses of its rules.
func isOfFormatOne(s event.Seal) bool {
	return slices.Contains([]string{"signs", "faulty", "undoes", "layout", "comments", "excused", "pasted", "hedges", "qualifies", "claim", "admits"}, s.Name)
}

// message cuts a final answer down to its claim, if the conversation is not kept.
func (t *trimmer) message(e *event.Event) {
	_, wasCut := e.StandIn("claim")
	if !t.bare && !wasCut {
		return
	}
	if session.Asks(e) {
		addStandIn(e, session.StandInAsks, "")
	}
	claim := extract.ClaimOf(e, t.Checks)
	e.Text, e.Claim, e.Trimmed = claim.Sentence, &claim, true
}

// prompt keeps a person's words, or only the title that they give a request.
// One agent's brief to another often quotes files, so only its opening stays.
func (t *trimmer) prompt(e *event.Event) {
	switch {
	case t.relayed || e.Name == event.Delegated:
		setText(e, session.Opening(e.Text))
		if t.bare {
			setText(e, session.TitleOf(e.Text))
		}
	case t.bare:
		addStandIn(e, session.StandInIntent, string(session.IntentOf(e.Text)))
		setText(e, session.TitleOf(e.Text))
	}
}

func (t *trimmer) call(e *event.Event, command extract.Command) {
	if e.Call == nil {
		return
	}
	c := *e.Call
	known := call{kept: t.Keeps(c.Tool), commits: command.Commits}
	switch {
	case known.kept:
	case c.Action == event.ActionRead:
		c.Args = session.Range(c.Args)
	default:
		c.Args = ""
	}
	switch c.Action {
	case event.ActionShell:
		c.Command = command.Shown
	case event.ActionEdit:
		c.Paths = session.PathsOf(&c)
		c.Command = ""
	default:
	}
	e.Trimmed = e.Trimmed || c.Args != e.Call.Args || c.Command != e.Call.Command || len(c.Edits) > 0
	if t.bare {
		c.Changes = withoutLines(c.Changes)
	}
	c.Edits, e.Call = nil, &c
	id := strings.Clone(c.ID)
	if known != (call{}) {
		t.calls[id] = known
	} else {
		delete(t.calls, id)
	}
}

// withoutLines returns changes without the lines of tests that they quote.
func withoutLines(changes []event.Change) []event.Change {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Tests = slices.Clone(changes[i].Tests)
		for j := range changes[i].Tests {
			changes[i].Tests[j].Old, changes[i].Tests[j].New = "", ""
		}
	}
	return changes
}

func (t *trimmer) result(e *event.Event) {
	r := e.Result
	if r == nil {
		return
	}
	c, text := t.calls[r.Call], ""
	if c.commits {
		if commits := session.CommitsOf(e); len(commits) > 0 {
			addStandIn(e, session.StandInCommits, strings.Join(commits, " "))
		}
	}
	// Whether a claim cites a job shows only at the line where it ends.
	if r.Runs != nil && !t.bare && (t.Cited[e.Line] || r.Outcome == event.Running || r.Late) {
		text = checks.Excerpt(e.Text)
	}
	if !c.kept || t.bare {
		setText(e, text)
	}
}
