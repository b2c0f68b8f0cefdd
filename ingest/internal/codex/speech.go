package codex

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/conversation"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/plaintext"
)

const (
	// promptLines is how far a log is searched for its first prompt event.
	promptLines = 5000
	// maxSaid bounds the messages that wait for their second form.
	maxSaid = 8
	// requestMark ends the context that an editor puts before a prompt.
	requestMark = "## My request for Codex:"
)

// injected lists how the texts begin that Codex sends in the user's name.
var injected = []string{
	"<environment_context>", "<user_instructions>", "# AGENTS.md instructions", "<turn_aborted>", "<skill>",
	"<recommended_plugins>", "<user_action>", "<user_shell_command>", "<subagent_notification>", "<permissions instructions>",
	"Warning: apply_patch was requested",
}

// speech is a message, and whether it came as an event or as a response item.
type speech struct {
	text    string
	asEvent bool
}

func hasPromptEvents(in format.Input) (found bool) {
	jsonl.Head(in, promptLines, func(_ int, v jsonl.Value) bool {
		payload := v.Get("payload")
		found = payload.Get("type").Is("user_message") || payload.Get("item").Get("type").Is("UserMessage")
		return !found
	})
	return found
}

// bareDir finds the directory of a bare log, which only the model was told.
func bareDir(in format.Input) (dir string) {
	jsonl.Head(in, sniffLines, func(_ int, v jsonl.Value) bool {
		if text := v.Get("content").First().Get("text").Str(); strings.HasPrefix(text, "<environment_context>") {
			_, rest, _ := strings.Cut(text, "Current working directory: ")
			line, _, _ := strings.Cut(rest, "\n")
			dir = cmp.Or(conversation.Tag(text, "cwd"), strings.TrimSpace(line))
		}
		return dir == ""
	})
	return dir
}

// parts returns the texts of a string, a part or a list of parts, and its pictures.
func (r *reader) parts(v jsonl.Value) (texts []string, images []event.Image) {
	add := func(part jsonl.Value) bool {
		if url := part.Get("image_url"); url.Exists() {
			images = append(images, r.image(url))
		} else if text := part.Get("text").Or(part.Get("content")).Or(part); text.IsString() {
			texts = append(texts, text.Str())
		}
		return true
	}
	if v.IsArray() {
		v.Items(add)
	} else {
		add(v)
	}
	return texts, images
}

func (r *reader) content(v jsonl.Value) (string, []event.Image) {
	texts, images := r.parts(v)
	return strings.Join(texts, "\n"), images
}

// image reads a data URL. Any other address gives a picture with no bytes.
func (r *reader) image(url jsonl.Value) event.Image {
	head, data, ok := bytes.Cut(url.Word(), []byte(";base64,"))
	if !ok {
		return event.Image{}
	}
	return conversation.Image(strings.TrimPrefix(string(head), "data:"), data, r.in.Want.Images)
}

func (r *reader) message(v jsonl.Value) {
	role := v.Get("role")
	if !role.Is("user") && !role.Is("assistant") && !r.in.Want.SystemPrompts {
		return
	}
	texts, images := r.parts(v.Get("content"))
	switch {
	case role.Is("assistant"):
		text := strings.Join(texts, "")
		if m, ok := r.mailIn(v, text); ok {
			r.receive(m)
		} else {
			r.say(text, false)
		}
	case !role.Is("user"):
		text := strings.Join(texts, "\n")
		r.share("system", text)
		r.Text(event.KindSystem, "", text)
	default:
		texts = slices.DeleteFunc(texts, r.inject)
		if !r.evented && len(texts)+len(images) > 0 {
			r.prompt(strings.Join(texts, "\n"), images)
		}
	}
}

// inject emits a text as context if that is what it is.
func (r *reader) inject(text string) bool {
	text = strings.TrimSpace(text)
	if !plaintext.HasAnyPrefix(text, injected...) {
		return false
	}
	source := "instructions"
	if text[0] == '<' {
		source, _, _ = strings.Cut(text[1:], ">")
	}
	if source == "environment_context" {
		r.shell = cmp.Or(shellNamed(conversation.Tag(text, "shell")), r.shell)
	}
	r.share("context", text)
	r.Text(event.KindContext, source, text)
	return true
}

func (r *reader) userMessage(v jsonl.Value) {
	if kind := v.Get("kind"); kind.Is("environment_context") || kind.Is("user_instructions") {
		return // early versions have events for these too
	}
	var images []event.Image
	for url := range v.Get("images").Items {
		images = append(images, r.image(url))
	}
	if !v.Get("message").IsString() && len(images) == 0 {
		r.Problem("a prompt has no text that can be read: the format may have changed")
	}
	r.prompt(v.Get("message").Str(), images)
}

// prompt reads what arrives in the user's name.
func (r *reader) prompt(text string, images []event.Image) {
	name := ""
	if r.Origin == "subagent" {
		name = event.Delegated
	}
	if strings.HasPrefix(strings.TrimSpace(text), "<heartbeat") { // an automation's prompt
		text = cmp.Or(conversation.Tag(text, "instructions"), text)
	}
	r.startTurn(name, text, images)
}

// startTurn starts a turn with its prompt. A turn is known by its id where it
// has one of its own, and otherwise by all that came before it.
func (r *reader) startTurn(name, text string, images []event.Image) {
	if r.turnID != r.lastID {
		r.scope = digest(r.turnID)
		r.lastID = r.turnID
	} else {
		r.scope = digest(r.scope, r.tokens.chain, text)
	}
	r.said = r.said[:0]
	e := &event.Event{Kind: event.KindPrompt, ID: r.scope, Name: name, Text: strings.TrimSpace(text), Images: images}
	r.share("prompt", "")
	r.StartTurn(e.Name)
	if context, request, ok := strings.Cut(text, requestMark); ok {
		r.Text(event.KindContext, "editor", context)
		e.Text = strings.TrimSpace(request)
	}
	r.Emit(e)
}

// say emits a message once, although the log has it as an event and as a
// response item. The event may lack markup that the item ends with.
func (r *reader) say(text string, asEvent bool) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	twin := slices.IndexFunc(r.said, func(s speech) bool {
		return s.asEvent != asEvent && (strings.HasPrefix(text, s.text) || strings.HasPrefix(s.text, text))
	})
	if twin >= 0 {
		r.said = slices.Delete(r.said, twin, twin+1)
		return
	}
	r.said = append(r.said[max(len(r.said)-maxSaid, 0):], speech{text, asEvent})
	r.share("message", text)
	r.Text(event.KindMessage, "", text)
}
