// Package raven folds the snapshots of the Raven research plugin into research
// tasks, with their claims, sources, checkpoints and limitations.
package raven

import (
	"cmp"
	"encoding/gob"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

const (
	producerName = "raven"
	tool         = "raven_task"
)

var (
	lostSnapshot = ledger.Rule{
		Name: "lost-snapshot", Severity: ledger.Warning,
		Summary: "A Raven snapshot was cut out of the log, so the task shown may be out of date. It is a note when a later snapshot survives.",
		Advice:  "Raise DSH's spill limit, or have the agent call raven_task outside code mode, so that the whole state is logged again.",
	}
	divergentSnapshot = ledger.Rule{
		Name: "divergent-snapshot", Severity: ledger.Warning,
		Summary: "Two snapshots of a Raven task have the same revision and different content, as when teammates race or a session is forked.",
		Advice:  "Only one of the two lines of work is shown. Read the other in its session, and submit again what it lacks.",
	}
	inconsistentRecord = ledger.Rule{
		Name: "inconsistent-snapshot", Severity: ledger.Warning,
		Summary: "A Raven snapshot breaks one of Raven's own rules, such as a claim that cites a source which is not there.",
		Advice:  "Raven drops such a snapshot when it loads the session. Check whether the log was edited.",
	}
)

// Producer folds Raven's records.
var Producer = producer.Producer{
	Name:     producerName,
	Rules:    []ledger.Rule{lostSnapshot, divergentSnapshot, inconsistentRecord, producer.ReceiptMismatch, producer.OpenConflict},
	Sealer:   newSealer,
	Observer: newObserver,
	Keeps:    func(name string) bool { return name == tool },
	Join:     join,
}

func init() { gob.Register(&part{}) }

// share is what one log holds of a task.
type share struct {
	log *producer.Log
	*observed
}

// call is a step with the log that holds it.
type call struct {
	log *producer.Log
	step
}

func (c call) at() ledger.Ref { return c.log.Ref(c.Pos) }

// task is one Raven task across the logs of a workspace: a team shares it, and
// each member logs only its own calls.
type task struct {
	b      *producer.Builder
	w      *producer.Workspace
	id     string
	key    string
	shares []share
	// calls are in the order of time, those that lost their snapshot included.
	calls []call
	// winner holds the highest revision; state is nil when none survives.
	winner share
	state  *state
	// ahead is the status line of the latest lost snapshot beyond the winner.
	ahead *call
}

func join(b *producer.Builder) {
	sessions := map[string]*ledger.Session{}
	for i := range b.Sessions {
		sessions[b.Sessions[i].Key] = &b.Sessions[i]
	}
	for _, w := range b.Spaces {
		tasks, byID := gather(b, w)
		for _, t := range tasks {
			t.arrange()
			t.reportLosses()
			if t.state != nil {
				t.add()
			}
		}
		for _, l := range w.Logs {
			markCurrent(sessions[l.Key], producer.PartOf[part](l), byID)
		}
	}
}

// gather groups what the workspace's logs hold by task, in order of appearance.
func gather(b *producer.Builder, w *producer.Workspace) (tasks []*task, byID map[string]*task) {
	byID = map[string]*task{}
	for _, l := range w.Logs {
		p := producer.PartOf[part](l)
		if p == nil {
			continue
		}
		for _, problem := range p.Problems {
			b.Diagnose(ledger.Ref{Source: l.Source, Line: problem.Line}, problem.Message)
		}
		for _, o := range p.Tasks {
			t := byID[o.ID]
			if t == nil {
				t = &task{b: b, w: w, id: o.ID, key: b.Key(w, "task", producerName, o.ID)}
				byID[o.ID] = t
				tasks = append(tasks, t)
			}
			t.shares = append(t.shares, share{l, o})
		}
	}
	return tasks, byID
}

// arrange orders the calls and picks the winner. On a tie the first one stays.
func (t *task) arrange() {
	for _, s := range t.shares {
		for _, st := range s.Steps {
			t.calls = append(t.calls, call{s.log, st})
		}
		if s.Best != nil && (t.state == nil || s.Best.Revision > t.state.Revision) {
			t.winner, t.state = s, s.Best
		}
	}
	if len(t.shares) > 1 {
		slices.SortStableFunc(t.calls, func(a, b call) int { return cmp.Compare(a.Pos.Time, b.Pos.Time) })
	}
}

// markCurrent names the task that a session was left working on.
func markCurrent(s *ledger.Session, p *part, byID map[string]*task) {
	if s == nil || p == nil {
		return
	}
	for _, id := range slices.Backward(p.Current) {
		if t := byID[id]; t != nil && t.state != nil {
			s.Details = append(s.Details, ledger.Detail{Name: "current-research-task", Value: id, Link: t.key})
			return
		}
	}
}

// origin returns the earliest snapshot that holds a thing as the winner has it.
func (t *task) origin(list, id string) ledger.Ref {
	name := markName(list, id)
	first, ok := t.winner.Marks[name]
	if !ok {
		return t.winner.log.Ref(t.winner.BestAt)
	}
	log := t.winner.log
	for _, s := range t.shares {
		if m, ok := s.Marks[name]; ok && m.Hash == first.Hash && m.Revision < first.Revision {
			first, log = m, s.log
		}
	}
	return log.Ref(first.Pos)
}

// keyOf returns the key of one of the task's things. Their ids are unique only
// within the task.
func (t *task) keyOf(prefix string, id ...string) string {
	return producer.Key(prefix, append([]string{t.key}, id...)...)
}
