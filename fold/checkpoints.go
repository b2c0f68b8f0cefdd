package fold

import (
	"fmt"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// whereFrom says where a session comes from, given its copies. One that this
// worktree has too, live or saved, is its own.
func whereFrom(copies []Input) string {
	for _, from := range []string{"", event.FromWorktree} {
		if slices.ContainsFunc(copies, func(in Input) bool { return in.From == from }) {
			return from
		}
	}
	return event.FromCheckpoints
}

// addCheckpoints tells the project's workspace which sessions each checkpoint
// names. A project whose logs are all missing gets a workspace for them.
func addCheckpoints(spaces []*producer.Workspace, inputs []Input) []*producer.Workspace {
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(in Input) bool { return len(in.Checkpoints) == 0 })
	if len(inputs) == 0 {
		return spaces
	}
	if len(spaces) == 0 || !spaces[0].IsProject() {
		spaces = slices.Insert(spaces, 0, &producer.Workspace{Key: event.ProjectWorkspace})
	}
	project, logs := spaces[0], map[string]*producer.Log{}
	for _, l := range project.Logs {
		logs[l.Header.ID] = l
	}
	project.Checkpoints = map[string][]producer.Checkpointed{}
	for _, in := range inputs {
		for _, c := range in.Checkpoints {
			entry := producer.Checkpointed{Session: in.Session, Source: in.Name, Time: c.Time, Log: logs[in.Session]}
			project.Checkpoints[c.ID] = append(project.Checkpoints[c.ID], entry)
		}
	}
	return spaces
}

// skipUnread marks the sessions of the checkpoint branch whose logs turned out
// to hold nothing that is read, and returns one diagnostic for those of other agents.
func skipUnread(inputs []Input) []ledger.Diagnostic {
	var unread []string
	for i := range inputs {
		in := &inputs[i]
		if in.Seen == nil || in.Seen.Header.Ignored == "" {
			continue
		}
		in.Skipped, in.Seen = in.Seen.Header.Ignored, nil
		if in.Skipped == event.UnreadAgent {
			unread = append(unread, in.Name)
		}
	}
	if len(unread) == 0 {
		return nil
	}
	message := fmt.Sprintf("%s; the checkpoints hold %d such in all, and commits are still tied to them", event.UnreadAgent, len(unread))
	return []ledger.Diagnostic{{Source: unread[0], Line: 1, Message: message}}
}
