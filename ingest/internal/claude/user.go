package claude

import (
	"cmp"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/conversation"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/plaintext"
)

// wrappers hold what the host or the editor adds to a person's words.
var wrappers = []string{"system-reminder", "ide_opened_file", "ide_selection"}

// content joins the texts of a string or a list of blocks, and lists its pictures.
func (r *reader) content(v jsonl.Value) (text string, images []event.Image) {
	var texts []string
	for block := range v.Items {
		switch source := block.Get("source"); {
		case block.Get("type").Is("image"):
			images = append(images, conversation.Image(source.Get("media_type").Str(), source.Get("data").Word(), r.in.Want.Images))
		case block.Get("type").Is("text") || block.IsString():
			texts = append(texts, block.Get("text").Or(block).Str())
		}
	}
	if v.IsString() {
		return v.Str(), nil
	}
	return strings.Join(texts, "\n\n"), images
}

func (r *reader) user(v jsonl.Value) {
	content := v.Get("message").Get("content")
	if !content.IsString() && !content.IsArray() {
		r.Problem("a user record has no content that can be read")
		return
	}
	answers := false
	for block := range content.Items {
		switch kind := block.Get("type"); string(kind.Word()) {
		case "tool_result":
			answers = true
			r.result(block, v.Get("toolUseResult"))
		case "text", "image", "document":
		default:
			r.Unknown("block:"+kind.Str(), block)
		}
	}
	text, images := r.content(content)
	switch {
	case answers:
		r.Text(event.KindContext, "host", text)
	case v.Get("isCompactSummary").Bool():
		r.Explained()
		r.Text(event.KindContext, event.CompactionSummary, text)
	case v.Get("isMeta").Bool():
		r.Text(event.KindContext, "host", text)
	default:
		r.speech(v, text, images, true)
	}
}

// speech reads what arrives in the user's name. Text typed while the agent
// works is a prompt that opens no turn.
func (r *reader) speech(v jsonl.Value, text string, images []event.Image, opens bool) {
	text = r.unwrap(text)
	if text == "" && len(images) == 0 || r.hostSpeech(text) {
		return
	}
	e := &event.Event{Kind: event.KindPrompt, ID: r.Shared, Text: text, Images: images}
	if r.Lane != "" || r.isSubagent() || fromAgent(v.Get("origin")) || strings.HasPrefix(text, "<teammate-message") {
		e.Name = event.Delegated
	}
	if opens && r.Lane == "" {
		if turn, ok := r.answers[hash(v.Get("parentUuid").Word())]; ok && !r.isSubagent() {
			r.Rewind(turn)
		}
		r.StartTurn(e.Name)
		r.Setting(event.SettingApproval, v.Get("permissionMode").Str())
	}
	command := conversation.Tag(text, "command-name")
	args := conversation.Tag(text, "command-args")
	switch {
	case strings.HasPrefix(text, "<bash-input>"):
		e.Kind, e.Name, e.Text = event.KindCommand, "bash", conversation.Tag(text, "bash-input")
	case strings.HasPrefix(text, "<command-name>"): // one of the host's own
		e.Kind = event.KindCommand
		e.Name = strings.TrimPrefix(command, "/")
		e.Text = args
	case strings.HasPrefix(text, "<command-message>") && command != "": // one that asks the model for work
		e.Text = strings.TrimSpace("/" + strings.TrimPrefix(command, "/") + " " + args)
	}
	r.Emit(e)
}

func fromAgent(origin jsonl.Value) bool {
	kind := origin.Get("kind")
	return origin.Get("senderTaskId").Exists() || kind.Is("coordinator") || kind.Is("peer") || kind.Is("task-notification")
}

// unwrap emits each wrapper as context, and returns the rest of the text.
func (r *reader) unwrap(text string) string {
	for _, tag := range wrappers {
		var kept strings.Builder
		for {
			before, rest, opened := strings.Cut(text, "<"+tag+">")
			inside, after, closed := strings.Cut(rest, "</"+tag+">")
			if !opened || !closed {
				break
			}
			r.Text(event.KindContext, tag, inside)
			kept.WriteString(before)
			text = after
		}
		text = kept.String() + text
	}
	return strings.TrimSpace(text)
}

// hostSpeech reads a text that the host wrote in the user's name, and reports
// whether it was one.
func (r *reader) hostSpeech(text string) bool {
	switch {
	case strings.HasPrefix(text, "[Request interrupted"):
		r.EndTurn(event.Interrupted, text)
	case plaintext.HasAnyPrefix(text, "<local-command-stdout>", "<local-command-stderr>", "<local-command-caveat>", "<bash-stdout>", "<bash-stderr>"):
		r.Text(event.KindContext, "command output", text)
	case plaintext.HasAnyPrefix(text, noticeTags...):
		// It wakes the agent. A turn of its own keeps the answer before it final.
		if !r.Working() && r.Lane == "" {
			r.StartTurn(event.Delegated)
		}
		r.Text(event.KindContext, "task notification", text)
		r.notified(text)
	default:
		return false
	}
	r.Explained()
	return true
}

func (r *reader) attachment(v jsonl.Value) {
	a := v.Get("attachment")
	if a.Get("type").Is("queued_command") {
		text, images := r.content(a.Get("prompt"))
		r.speech(a, text, images, false)
		return
	}
	text, _ := r.content(a.Get("content"))
	r.Text(event.KindContext, cmp.Or(a.Get("type").Str(), "attachment"), text)
}
