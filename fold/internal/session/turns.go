package session

import (
	"cmp"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

// Answer follows a session's own events and holds the final answer of the
// current turn: its last messages with no tool call or prompt between them.
type Answer struct {
	Messages []Message
	closed   bool
}

// Message is one message of an Answer.
type Message struct {
	Pos   producer.Pos
	Event event.Event
}

// Observe takes the next event of the turn. It reports whether the event is a
// message that displaces the messages before it.
func (a *Answer) Observe(e *event.Event, pos producer.Pos) (displaces bool) {
	switch {
	case e.Lane != "" || e.Inherited:
	case e.Kind == event.KindCall, e.Kind == event.KindPrompt:
		a.closed = true
	case IsSpeech(e):
		displaces = a.closed
		if displaces {
			a.Reset()
		}
		a.Messages = append(a.Messages, Message{pos, *e})
	}
	return displaces
}

// IsSpeech reports whether the event is a message that can be a part of an Answer.
func IsSpeech(e *event.Event) bool {
	return e.Kind == event.KindMessage && e.Lane == "" && !e.Inherited && e.Name != event.Housekeeping && (strings.TrimSpace(e.Text) != "" || e.Trimmed)
}

// Opening returns as much of a prompt as the ledger shows of one that an agent wrote.
func Opening(text string) string { return producer.Excerpt(text, historyLength) }

// Reset forgets the answer, for the next turn.
func (a *Answer) Reset() { *a = Answer{} }

// StartsTurn reports whether the event begins a turn of the session's own.
func StartsTurn(e *event.Event) bool {
	return e.Kind == event.KindTurnStart && e.Lane == "" && !e.Inherited
}

// converse follows the turns through an event of the session's own.
func (o *observer) converse(e *event.Event, pos producer.Pos) {
	switch e.Kind {
	case event.KindTurnStart:
		o.startTurn(e, pos)
	case event.KindTurnEnd:
		if t := o.lastTurn(); t != nil && t.Ended == "" {
			t.Ended = cmp.Or(strings.Clone(e.Name), "completed")
			t.Last = pos
		}
	case event.KindPrompt:
		t := o.turn(pos)
		t.Prompts = append(t.Prompts, o.prompt(e, pos))
	case event.KindCommand:
		if t := o.lastTurn(); t != nil && t.Ended == "" && len(t.Prompts) == 0 && t.Calls == 0 {
			text := "/" + strings.TrimPrefix(e.Name, "/") + " " + e.Text
			t.Prompts = append(t.Prompts, Prompt{Pos: pos, Text: producer.Excerpt(text, promptLength), Title: TitleOf(text), Intent: Control})
		}
	case event.KindCall:
		o.turn(pos).Calls++
	case event.KindContext, event.KindSystem, event.KindReasoning, event.KindProblem:
		return // a saved log has none of these, and its turns must end at the same place
	case event.KindRollback:
		o.withdraw(e.Count)
	default:
	}
	o.answer.Observe(e, pos)
	if t := o.lastTurn(); t != nil && t.Ended == "" && (e.Kind != event.KindMessage || IsSpeech(e)) {
		t.Last = pos
	}
}

func (o *observer) lastTurn() *Turn {
	if len(o.part.Turns) == 0 {
		return nil
	}
	return &o.part.Turns[len(o.part.Turns)-1]
}

// turn returns the current turn. A log that begins in the middle of one, as a
// fork or an excerpt may, gets an implicit turn.
func (o *observer) turn(pos producer.Pos) *Turn {
	if len(o.part.Turns) == 0 {
		o.part.Turns = append(o.part.Turns, Turn{Pos: pos, Number: pos.Turn, Implicit: true, Last: pos})
	}
	return o.lastTurn()
}

func (o *observer) startTurn(e *event.Event, pos producer.Pos) {
	o.closeAnswer()
	t := o.lastTurn()
	if t != nil && t.Implicit && t.Calls == 0 && t.AnswerAt.N == 0 && t.Ended == "" {
		t.Number, t.Implicit = e.Turn, false // only its prompt came early
		return
	}
	if t != nil && t.Ended == "" {
		t.Ended = event.Interrupted
	}
	o.part.Turns = append(o.part.Turns, Turn{Pos: pos, Number: e.Turn, Last: pos})
}

func (o *observer) closeAnswer() {
	if messages := o.answer.Messages; len(messages) > 0 {
		t := o.turn(messages[0].Pos)
		texts := make([]string, len(messages))
		for i, m := range messages {
			texts[i] = m.Event.Text
		}
		t.Answer = producer.Excerpt(strings.Join(texts, "\n\n"), answerLength)
		t.AnswerAt = messages[0].Pos
		t.Asks = Asks(&messages[len(messages)-1].Event)
	}
	o.answer.Reset()
}

// Asks reports whether a message ends with a question.
func Asks(e *event.Event) bool {
	if _, ok := e.StandIn(StandInAsks); ok {
		return true
	}
	text := strings.TrimRight(e.Text, " \t\r\n*_)）")
	return strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")
}

func (o *observer) prompt(e *event.Event, pos producer.Pos) Prompt {
	p := Prompt{Pos: pos, ID: strings.Clone(e.ID), Text: producer.Excerpt(e.Text, promptLength), Title: TitleOf(e.Text)}
	switch intent, ok := e.StandIn(StandInIntent); {
	case o.relayed || e.Name == event.Delegated:
		p.Intent = Relayed
		p.Text = Opening(e.Text)
		p.Title = TitleOf(p.Text)
	case ok:
		p.Intent = Intent(strings.Clone(intent))
	default:
		p.Intent = IntentOf(e.Text)
	}
	return p
}

// withdraw marks the latest n turns that still stand.
func (o *observer) withdraw(n int) {
	for i := len(o.part.Turns) - 1; i >= 0 && n > 0; i-- {
		if t := &o.part.Turns[i]; !t.Withdrawn {
			t.Withdrawn = true
			n--
		}
	}
}
