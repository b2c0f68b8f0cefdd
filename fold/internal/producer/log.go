package producer

import (
	"slices"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Observation is what was collected from one input alone. It does not depend
// on the input's name, so it is cached by content.
type Observation struct {
	Header    event.Header
	Events    int   // how many were observed
	LastLine  int   // of the last event that is no problem
	Start     int64 // the earliest and latest time of its own events
	End       int64
	Problems  []Problem
	Shared    []SharedEvent
	Stretches []Stretch
	Parts     []any
}

// Damaged reports whether the input is a saved copy that is not as it was saved.
func (o *Observation) Damaged() bool {
	return slices.ContainsFunc(o.Problems, func(p Problem) bool { return p.InCopy })
}

// Stretch is a turn and what follows it, or what comes before the first turn.
// Copies of one log are compared by their stretches.
type Stretch struct {
	First Pos
	// End and LastLine are the time and the line of its last piece of work.
	End      int64
	LastLine int
	// Over says that its turn has ended.
	Over bool
}

// Problem is a place that could not be read.
type Problem struct {
	Line    int
	Message string
	InCopy  bool // Line is that of a saved copy, not of its original
}

// SharedEvent is an event that other logs may repeat.
type SharedEvent struct {
	N, Line int
	Hash    uint64
}

// Log is an observed input during the join.
type Log struct {
	*Observation
	Source    string // the name that references to it carry
	Workspace *Workspace
	// Key is the session's key, for a session.
	Key string
	// Parent is the log that started or was forked into this one, if it is at
	// hand. Following Parent always ends. Children are in the logs' order.
	Parent   *Log
	Children []*Log
	// Repeated holds the Pos.N of its events that are counted in another log.
	Repeated map[int]bool
	// SavedBy lists those who saved a copy of it.
	SavedBy []string
	// From is event.FromWorktree or event.FromCheckpoints for other people's
	// work, and empty for a session that this worktree has, live or saved.
	From string
	// Unrelated marks such a session that nothing ties to the checked-out history.
	// It is known once the timeline has joined.
	Unrelated bool
}

// Leader returns the session at the top of those that a sub-agent worked for,
// and any other log itself.
func (l *Log) Leader() *Log {
	for l.Parent != nil && l.Header.Origin == "subagent" {
		l = l.Parent
	}
	return l
}

// Ref returns the reference to a position in the log.
func (l *Log) Ref(p Pos) ledger.Ref {
	return ledger.Ref{Source: l.Source, Session: l.Header.ID, Line: p.Line, Seq: p.Seq, Time: p.Time}
}

// CheckedWhen says when the log's seals were made, to follow "checked" or
// "recomputed" in a sentence. It is empty unless the log is a saved copy.
func (l *Log) CheckedWhen(lang Lang) string {
	if l.Header.Saved == nil {
		return ""
	}
	return lang.Mark(" ") + lang.Say("(in the original log when it was saved; the saved copy is not signed)")
}

// IsSession reports whether the log is an agent's session.
func (l *Log) IsSession() bool { return l.Header.Content == event.ContentSession }

// PartOf returns the log's part of type T, or nil.
func PartOf[T any](l *Log) *T {
	for _, p := range l.Parts {
		if t, ok := p.(*T); ok {
			return t
		}
	}
	return nil
}

// Workspace is a set of logs whose knowledge joins.
type Workspace struct {
	Key string
	// Logs are ordered by start time and then id, whatever order they came in.
	// Each session is here once.
	Logs []*Log
	// Answers are those to the producers' questions. They are empty, so that nothing is
	// checked, unless the workspace is the project's.
	Answers projectinfo.Answers
	// Commits are those that logs name. Producers add to it for the timeline.
	Commits []CommitRef
	// Checkpoints lists the sessions of each checkpoint, by its id.
	Checkpoints map[string][]Checkpointed
}

// Checkpointed is one session of a checkpoint.
type Checkpointed struct {
	Session, Source string
	Time            int64
	Log             *Log // nil when it is missing, unreadable or excluded
}

// IsProject reports whether the workspace is the project's own.
func (w *Workspace) IsProject() bool { return w.Key == event.ProjectWorkspace }

// CommitRef is a log's mention of a commit. A mention with no Hash ties the
// commits whose subject or ref holds Marker, such as a plan's or a fork's id.
type CommitRef struct {
	Hash, Marker string
	Role         string // see ledger.Commit
	Task, Step   string
	Turn         int
	At           ledger.Ref
}
