package dsh

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

const (
	governorPrefix = "reliability/"
	gateMarker     = "[clearai·人门]"
	ravenKind      = "dsh-raven-research/task-state"
	ravenOpener    = "<!-- " + ravenKind + " "
	ravenCloser    = " -->"
)

// carry emits a plugin's payload with a copy of data.
func (r *reader) carry(record event.Record, data []byte) {
	if !json.Valid(data) {
		r.problem("a " + record.Producer + " record is skipped: it is not valid JSON")
		return
	}
	record.Data = bytes.Clone(data)
	r.emit(event.Event{Kind: event.KindRecord, Record: &record})
}

// meta emits the record that a tool result carries, and says whether it has one.
func (r *reader) meta(meta jsonl.Value, carrier, call string) bool {
	switch string(meta.Get("kind").Word()) {
	case "clearai":
		r.mutations(meta, carrier, call)
	case ravenKind:
		r.snapshot(meta, carrier, call)
	default:
		return false
	}
	return true
}

// mutations emits the batch of ClearAI mutations that holder has, if any.
func (r *reader) mutations(holder jsonl.Value, carrier, call string) {
	record := event.Record{Producer: event.ProducerClearAI, Type: "mutations", Carrier: carrier, Call: call}
	if batch := holder.Get("mutations"); batch.IsArray() {
		r.carry(record, batch.Raw())
	} else if one := holder.Get("mutation"); one.IsObject() {
		r.carry(record, slices.Concat([]byte("["), one.Raw(), []byte("]")))
	}
}

// sections emits the mutations in a message from ClearAI.
func (r *reader) sections(message jsonl.Value, carrier string) {
	source := message.Get("source")
	if kind := source.Get("kind"); !kind.Is("plugin:clearai") && (!kind.Is("plugin") || !source.Get("plugin").Is("clearai")) {
		return
	}
	for section := range source.Get("sections").Items {
		if !section.Get("name").Is("clearai/mutations") {
			continue
		}
		if holder, err := r.args.Parse([]byte(section.Get("text").Str())); err != nil {
			r.problem("a batch of ClearAI mutations is skipped: " + err.Error())
		} else {
			r.mutations(holder, carrier, "")
		}
		return
	}
}

func (r *reader) hookResult(data jsonl.Value) {
	if data.Get("point").Is("ClearAIFact") && bytes.HasPrefix(data.Get("handlerId").Word(), []byte("clearai-fact-")) {
		r.sections(data.Get("notice"), event.CarrierHook)
	}
}

// gate emits a decision that a person made in ClearAI's panel. It travels as a
// prompt, but asks for no work.
func (r *reader) gate(message event.Event) {
	message.Name = event.ProducerClearAI
	r.emit(message)
	decision, _, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(message.Text, gateMarker)), "\n")
	r.carry(event.Record{Producer: event.ProducerClearAI, Type: "gate", Carrier: event.CarrierMessage}, []byte(strings.TrimSpace(decision)))
}

func (r *reader) snapshot(envelope jsonl.Value, carrier, call string) {
	r.carry(event.Record{Producer: event.ProducerRaven, Type: "snapshot", Carrier: carrier, Call: call}, envelope.Raw())
}

// ravenComment is the snapshot that Raven appends to a result in code mode.
type ravenComment struct {
	envelope []byte
	lost     bool // there was one, and it cannot be decoded
}

// cutRavenComment takes the comment out of a result's text. What is left of a
// damaged one goes too: redaction could not see into its base64.
func cutRavenComment(text string) (string, ravenComment) {
	body, spilled := withoutSpill(text)
	notice := text[len(body):]
	// Raven writes it last, so an earlier one is part of a quoted artifact.
	start := strings.LastIndex(body, ravenOpener)
	if start < 0 {
		rest, closed := strings.CutSuffix(strings.TrimRight(body, "\n"), ravenCloser)
		if !spilled || !closed {
			return text, ravenComment{}
		}
		return strings.TrimRight(rest, base64Letters) + notice, ravenComment{lost: true}
	}
	encoded, after, _ := strings.Cut(body[start+len(ravenOpener):], ravenCloser)
	text = strings.TrimRight(body[:start], "\n") + after + notice
	envelope, err := base64.StdEncoding.DecodeString(encoded)
	// DSH cuts a long result in the middle, and the two ends of a comment that
	// spans the cut can join into base64 that decodes.
	if err != nil || !json.Valid(envelope) || spilled && start < len(body)/2 {
		return text, ravenComment{lost: true}
	}
	return text, ravenComment{envelope: bytes.ToValidUTF8(envelope, []byte("\ufffd"))}
}

const base64Letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="

func (r *reader) ravenDispatch(comment ravenComment, text, call string) {
	record := event.Record{Producer: event.ProducerRaven, Type: "snapshot", Carrier: event.CarrierDispatch, Call: call}
	if comment.envelope != nil {
		r.carry(record, comment.envelope)
	} else if comment.lost {
		record.Type = "lost"
		r.emit(event.Event{Kind: event.KindRecord, Record: &record, Text: ravenStatus(text)})
	}
}

// ravenStatus finds the line that gives a task's id and revision.
func ravenStatus(text string) string {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "Task: ") && strings.Contains(line, "| Revision: ") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
