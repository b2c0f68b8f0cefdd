package fold

import (
	"cmp"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Input is a discovered input and, unless it was skipped, its observation.
type Input struct {
	event.Input
	Seen *Observation
	// Content is what the input is meant to hold, known even when it cannot be read.
	Content string
	// Session is the id that it names, known even when it cannot be read.
	Session string

	// repeated and savedBy become the fields of a producer.Log.
	repeated map[int]bool
	savedBy  []string
}

// Project is a set of observed inputs, arranged for the join.
type Project struct {
	// Unsaved counts, after Join, the sessions that a save would add work from.
	Unsaved int

	options *Options
	spaces  []*producer.Workspace
	inputs  []ledger.Input
	faults  []ledger.Diagnostic
	all     []Input
	// unreadable are the findings about tables and saved logs that were not read whole.
	unreadable []ledger.Finding
	// readFrom maps the source that a session's references carry to the name
	// of the input that it was read from.
	readFrom map[string]string
}

// Arrange picks one copy of each input, groups them into workspaces and links
// sessions to their parents. The order of inputs does not matter.
func Arrange(inputs []Input, o *Options) *Project {
	p := &Project{options: o, readFrom: map[string]string{}}
	inputs = slices.SortedFunc(slices.Values(inputs), func(a, b Input) int { return cmp.Compare(a.Name, b.Name) })
	p.faults = skipUnread(inputs)
	chosen := p.choose(inputs)
	p.spaces = addCheckpoints(group(chosen, p.readFrom), inputs)
	p.all = inputs
	p.unreadable = unreadableInputs(inputs, o.Lang)
	return p
}

// ReadFrom returns the name of the input that a session was read from. It
// differs from the session's Source for a saved copy.
func (p *Project) ReadFrom(s *ledger.Session) string { return p.readFrom[s.Source] }

// Questions lists what the join wants to know about the project's files and
// history. It reports false when no input belongs to the project.
func (p *Project) Questions() (projectinfo.Questions, bool) {
	var q projectinfo.Questions
	i := slices.IndexFunc(p.spaces, (*producer.Workspace).IsProject)
	if i < 0 {
		return q, false
	}
	for _, part := range producers {
		if part.Ask != nil {
			part.Ask(p.spaces[i], &q)
		}
	}
	return q, true
}

// Join builds the ledger, given the answers to Questions.
func (p *Project) Join(answers projectinfo.Answers) *ledger.Ledger {
	b := producer.NewBuilder(p.options, p.spaces)
	b.Inputs = slices.Clone(p.inputs)
	b.Diagnostics = slices.Clone(p.faults)
	b.Findings = slices.Clone(p.unreadable)
	for _, w := range p.spaces {
		w.Commits = nil
		if w.IsProject() {
			w.Answers = answers
		}
		b.Workspaces = append(b.Workspaces, ledger.Workspace{Key: w.Key, Name: workspaceName(w), Checked: w.IsProject()})
		for _, l := range w.Logs {
			if l.IsSession() {
				l.Key = b.Key(w, "session", l.Header.Agent, l.Header.ID)
			}
			for _, problem := range l.Problems {
				if !problem.InCopy { // choose has reported those
					b.Diagnose(ledger.Ref{Source: l.Source, Line: problem.Line}, problem.Message)
				}
			}
		}
	}
	for _, part := range producers {
		if part.Join != nil {
			part.Join(b)
		}
	}
	saved := savedState(p.needingSave(b.Sessions))
	b.Saved = withCommitsSince(saved, b.Commits)
	p.Unsaved = len(saved.Unsaved)
	finish(b.Ledger, p.options)
	return b.Ledger
}

// needingSave returns the inputs, with those marked that hold unrelated sessions.
func (p *Project) needingSave(sessions []ledger.Session) []Input {
	unrelated := map[string]bool{}
	for _, s := range sessions {
		unrelated[s.ID] = s.Unrelated
	}
	inputs := slices.Clone(p.all)
	for i, in := range inputs {
		inputs[i].NeedsNoSave = in.NeedsNoSave || in.Seen != nil && unrelated[in.Seen.Header.ID]
	}
	return inputs
}

// Rules lists every rule that can raise a finding, by name.
func Rules() []ledger.Rule {
	rules := []ledger.Rule{unreadableInput, lostInput}
	for _, p := range producers {
		rules = append(rules, p.Rules...)
	}
	slices.SortStableFunc(rules, func(a, b ledger.Rule) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(rules, func(a, b ledger.Rule) bool { return a.Name == b.Name })
}
