package fold

import (
	"slices"

	"clearai/fold/internal/work"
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
func addCheckpoints(spaces []*work.Workspace, inputs []Input) []*work.Workspace {
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(in Input) bool { return len(in.Checkpoints) == 0 })
	if len(inputs) == 0 {
		return spaces
	}
	if len(spaces) == 0 || !spaces[0].IsProject() {
		spaces = slices.Insert(spaces, 0, &work.Workspace{Key: event.ProjectWorkspace})
	}
	project, logs := spaces[0], map[string]*work.Log{}
	for _, l := range project.Logs {
		logs[l.Header.ID] = l
	}
	project.Checkpoints = map[string][]work.Checkpointed{}
	for _, in := range inputs {
		for _, c := range in.Checkpoints {
			entry := work.Checkpointed{Session: in.Session, Source: in.Name, Time: c.Time, Log: logs[in.Session]}
			project.Checkpoints[c.ID] = append(project.Checkpoints[c.ID], entry)
		}
	}
	return spaces
}
