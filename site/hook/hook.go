// Package hook answers an agent's Stop hook.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clearai/fold"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
	"clearai/site/internal/cache"
	"clearai/site/internal/digest"
	"clearai/site/internal/input"
	"clearai/site/internal/safefile"
	"clearai/site/settings"
)

// Stop is what an agent gives its Stop hook.
type Stop struct {
	Event   string `json:"hook_event_name"`
	Session string `json:"session_id"`
	// Log may be empty, and Answer too.
	Log    string `json:"transcript_path"`
	Answer string `json:"last_assistant_message"`
	Dir    string `json:"cwd"`
	// Active says that a hook has already held this stop back.
	Active bool `json:"stop_hook_active"`
}

// Objection returns what to tell an agent whose last answer says that checks
// pass when its log does not show that, or "". It says each thing once for a
// request. It reads the session's log and those of its sub-agents, and no history.
func Objection(ctx context.Context, o settings.Options, stop Stop) (string, error) {
	if stop.Active || stop.Event != "" && stop.Event != "Stop" {
		return "", nil
	}
	if o.Project == "" && safefile.Exists(stop.Dir) {
		o.Project = stop.Dir
	}
	set, err := settings.Load(o)
	if err != nil {
		return "", err
	}
	log := stop.Log
	if log == "" || !safefile.Exists(set.Abs(log)) {
		log = ingest.LogOf(set.IngestOptions(""), stop.Session)
	}
	if log == "" {
		return "", fmt.Errorf("found no log of the session %q", stop.Session)
	}
	end := &ending{answer: strings.TrimSpace(stop.Answer)}
	inputs, err := observeFamily(ctx, set, set.Abs(log), end)
	if err != nil || end.waits {
		return "", err
	}
	options := set.FoldOptions()
	for _, claim := range fold.Arrange(inputs, options).Join(projectinfo.Answers{}).Claims {
		if claim.Session != end.session || end.line == 0 || claim.At.Line < end.line {
			continue
		}
		// The key leaves out the claim's words and place, or an agent that repeats
		// itself would be held back for ever.
		key := digest.Of(end.session, end.prompts, claim.Standing, claim.LastCheck)
		if text := fold.Objection(claim, options); text != "" && cache.FirstTime(cache.Root(), key) {
			return text, nil
		}
	}
	return "", nil
}

// observeFamily observes a log, which ends as end says, and then its sub-agents and theirs.
func observeFamily(ctx context.Context, set *settings.Settings, log string, end *ending) ([]fold.Input, error) {
	var inputs []fold.Input
	var searched []string
	o := set.IngestOptions("")
	for o.Paths = []string{log}; len(o.Paths) > 0; end = nil {
		observed, children, err := observePlaces(ctx, set, o, end)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, observed...)
		searched = append(searched, o.Paths...)
		o.Paths = slices.DeleteFunc(ingest.SubagentLogs(o, log, children), func(place string) bool { return slices.Contains(searched, place) })
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("%s holds no session that can be read", log)
	}
	return inputs, nil
}

// observePlaces observes the sessions at the options' paths, and returns the ids
// of those that they started. Nothing of them is kept, so one pass is enough.
func observePlaces(ctx context.Context, set *settings.Settings, o ingest.Options, end *ending) (inputs []fold.Input, children []string, err error) {
	found, err := ingest.Discover(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, found.Close()) }()
	for _, source := range found.Sources {
		if source.Skipped != "" || source.Header.Content != event.ContentSession {
			continue
		}
		in := input.New(set, source)
		observer := fold.NewObserver(set.ObserveOptions())
		observe := observer.Observe
		finish := func() {}
		if end != nil && end.observe == nil && source.Header.Origin != "subagent" {
			end.observe = observer.Observe
			observe, finish = end.take, end.finish
		}
		clean, _ := in.Cleaner()
		_, err := in.Stream(ctx, ingest.Want{}, clean, func(e *event.Event) error {
			if e.Kind == event.KindChild {
				children = append(children, e.ID)
			} else if e.Result != nil && e.Result.Child != "" {
				children = append(children, e.Result.Child)
			}
			observe(e)
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
		finish()
		in.Workspace = event.ProjectWorkspace
		inputs = append(inputs, fold.Input{Input: in.Input, Content: event.ContentSession, Seen: observer.Observation()})
	}
	return inputs, children, nil
}

// ending passes on the events of the session that stops. Its log can lag behind
// the hook, so the answer that the agent gave the hook replaces the log's last words.
type ending struct {
	answer  string
	observe func(*event.Event)

	session string
	// prompts counts the person's requests.
	prompts int
	// line is where the last answer starts, or 0 if the log ends with none.
	line int
	// waits says that the log ends with a call whose result it does not have yet.
	waits bool

	last event.Event
	held []*event.Event // the last words so far, and the end of their turn
}

func (n *ending) take(e *event.Event) {
	if e.Header != nil {
		n.session = e.Header.ID
	}
	if e.Lane != "" {
		n.observe(e)
		return
	}
	n.last = event.Event{Line: e.Line, Time: max(e.Time, n.last.Time), Turn: cmp.Or(e.Turn, n.last.Turn)}
	switch e.Kind {
	case event.KindMessage:
		n.line = cmp.Or(n.line, e.Line)
		n.waits = false
		n.held = append(n.held, e)
		return
	case event.KindTurnEnd:
		n.held = append(n.held, e)
		return
	case event.KindCall, event.KindResult, event.KindPrompt, event.KindTurnStart:
		n.release()
		n.line, n.waits = 0, e.Kind == event.KindCall && !e.Call.Hosted
		if e.Kind == event.KindPrompt && !strings.Contains(e.Text, "clearai:") && !strings.Contains(e.Text, "clearai：") {
			n.prompts++
		}
	default:
	}
	n.observe(e)
}

func (n *ending) release() {
	for _, e := range n.held {
		n.observe(e)
	}
	n.held = nil
}

func (n *ending) finish() {
	if n.answer != "" {
		n.line = n.last.Line + 1
		answer, end := n.last, n.last
		answer.Kind, answer.Line, answer.Text = event.KindMessage, n.line, n.answer
		end.Kind, end.Line, end.Name = event.KindTurnEnd, n.line, "completed"
		n.held = []*event.Event{&answer, &end}
	}
	n.release()
}
