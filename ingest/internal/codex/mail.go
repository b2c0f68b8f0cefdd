package codex

import (
	"cmp"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

// mail is a message from another agent. Some versions log it in the assistant's
// role, as JSON.
type mail struct {
	author, text string
	// wakes says that the recipient is to act on it.
	wakes bool
}

// mailIn returns the mail that an assistant's message holds. The model imitates
// the form at times, and then its message is a final answer or also an event.
func (r *reader) mailIn(message jsonl.Value, text string) (mail, bool) {
	if !strings.HasPrefix(text, "{") || message.Get("phase").Is("final_answer") || slices.Contains(r.said, speech{text, true}) {
		return mail{}, false
	}
	v, _ := jsonl.Parse([]byte(text))
	if !v.Get("author").IsString() || !v.Get("recipient").IsString() || !v.Get("content").IsString() {
		return mail{}, false
	}
	return mailOf(v), true
}

func mailOf(v jsonl.Value) mail {
	trigger := v.Get("trigger_turn")
	return mail{author: v.Get("author").Str(), text: v.Get("content").Str(), wakes: trigger.Bool() || !trigger.Exists()}
}

// receive reads mail as a delegated prompt if it sets an idle agent to work,
// and otherwise as context of the turn.
func (r *reader) receive(m mail) {
	if m.wakes && (!r.Working() || r.turnID != r.lastID) {
		r.startTurn(event.Delegated, m.text, nil)
		return
	}
	r.Explained()
	r.share("mail", m.text)
	r.Text(event.KindContext, cmp.Or(m.author, "agent"), m.text)
}
