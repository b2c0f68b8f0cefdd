package dsh

import (
	"cmp"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

// messageIn returns the message of a record, which early builds write flat.
func messageIn(data jsonl.Value) jsonl.Value {
	if message := data.Get("message"); message.IsObject() {
		return message
	}
	return data
}

// content returns a message's blocks, and reports it when they cannot be read.
func (r *reader) content(message jsonl.Value) jsonl.Value {
	blocks := message.Get("content")
	if !blocks.IsArray() && !blocks.IsString() {
		r.drift("content")
	}
	return blocks
}

// textOf joins the text blocks of a message, and names its attached files.
func textOf(blocks jsonl.Value) string { return blocksOf(blocks, "text") }

func blocksOf(blocks jsonl.Value, kind string) string {
	if blocks.IsString() && kind == "text" {
		return blocks.Str()
	}
	parts := make([]string, 0, 4)
	for block := range blocks.Items {
		switch is := block.Get("type"); {
		case is.Is(kind) && len(block.Get("text").Escaped()) > 0:
			parts = append(parts, block.Get("text").Str())
		case is.Is("file") && kind == "text":
			parts = append(parts, "[attached file: "+block.Get("attachment").Get("name").Str()+"]")
		}
	}
	return strings.Join(parts, "\n")
}

func (r *reader) userMessage(data jsonl.Value) {
	message := messageIn(data)
	r.heard++
	if !r.replaces() {
		r.incoming(message)
	}
	r.sections(message, event.CarrierMessage)
}

// incoming emits a message to the model as a prompt or as context.
func (r *reader) incoming(message jsonl.Value) {
	blocks := r.content(message)
	source := sourceName(message.Get("source"))
	e := event.Event{Kind: event.KindContext, ID: message.Get("id").Str(), Name: source, Text: textOf(blocks), Images: r.images(blocks)}
	switch {
	case source == "tool-jobs":
		r.emit(e)
		r.jobNotice(e.Text)
	case source != "user" && source != "im": // a person's prompt may be relayed from a chat
		if e.Text != "" || len(e.Images) > 0 {
			r.emit(e)
		}
	case strings.HasPrefix(e.Text, gateMarker):
		r.gate(e)
	default:
		e.Kind, e.Name = event.KindPrompt, ""
		if r.Origin == "subagent" && !r.at.Inherited {
			e.Name = event.Delegated
		}
		r.inferTurn()
		r.emit(e)
	}
}

// inferTurn starts a turn at a prompt that follows an answer, in a log that
// marks none, as a simulated host's. DSH's own count leaves such a turn out.
func (r *reader) inferTurn() {
	if !r.marked && r.answered {
		r.emit(event.Event{Kind: event.KindTurnEnd, Name: "completed"})
		r.at.Turn = max(r.at.Turn, 1) + 1
		r.emit(event.Event{Kind: event.KindTurnStart, Name: event.Delegated})
	}
	r.answered = false
}

// formerNames are the plugins that format 4 calls something else.
var formerNames = map[string]string{
	"compact": "compact-checkpoint", "@deepseek-ai/dsh-system-prompt": "runtime-context",
	"tools-code-mode": "ptc-mode", "tools-ptc": "ptc-mode",
}

// sourceName says who wrote a message, by the same name in every format.
func sourceName(source jsonl.Value) string {
	kind := source.Get("kind").Or(source).Str()
	if kind == "plugin" {
		kind = "plugin:" + source.Get("plugin").Str()
	}
	name, isPlugin := strings.CutPrefix(kind, "plugin:")
	if isPlugin && (name == "" || name == "user") {
		return "plugin"
	}
	return cmp.Or(formerNames[name], name, "user")
}

func (r *reader) developerMessage(data jsonl.Value) {
	message := messageIn(data)
	if text := textOf(message.Get("content")); text != "" && !r.replaces() {
		r.emit(event.Event{Kind: event.KindContext, ID: message.Get("id").Str(), Name: "developer", Text: text})
	}
}

func (r *reader) systemMessage(data jsonl.Value) { r.systemPrompt(messageIn(data).Get("content")) }

func (r *reader) requestHeader(data jsonl.Value) {
	header := data.Get("header")
	r.useModel(header.Get("config"))
	r.systemPrompt(header.Get("system"))
}

func (r *reader) systemPrompt(blocks jsonl.Value) {
	if !r.in.Want.SystemPrompts {
		return
	}
	if text := textOf(blocks); text != "" && text != r.system {
		r.system = text
		r.emit(event.Event{Kind: event.KindSystem, Text: text})
	}
}

func (r *reader) useModel(config jsonl.Value) {
	if model := config.Get("model"); len(model.Escaped()) > 0 && !model.Is(r.model) {
		r.model = model.Str()
		r.set(event.SettingModel, r.model)
	}
}

func (r *reader) assistantMessage(data jsonl.Value) {
	if r.replaces() {
		return
	}
	r.said++
	r.enter(data)
	message := messageIn(data)
	blocks := r.content(message)
	id := message.Get("id").Str()
	r.useModel(message.Get("source").Or(data.Get("provenance")))
	if r.in.Want.Reasoning {
		if text := blocksOf(blocks, "reasoning"); text != "" {
			r.emit(event.Event{Kind: event.KindReasoning, ID: id, Text: text})
		}
	}
	e := event.Event{Kind: event.KindMessage, ID: id, Text: textOf(blocks), Images: r.images(blocks)}
	if data.Get("interrupted").Bool() {
		e.Name = event.Interrupted
	}
	if e.Text != "" || len(e.Images) > 0 {
		r.emit(e)
	}
	r.settle(data)
}
