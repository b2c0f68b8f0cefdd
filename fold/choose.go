package fold

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// identity is equal for two copies of one input.
type identity struct {
	workspace, content, agent, id string
}

func identify(in Input) identity {
	h := in.Seen.Header
	id := identity{content: h.Content, agent: h.Agent, id: h.ID}
	if h.Content != event.ContentSession {
		id.workspace = in.Workspace
		id.id = cmp.Or(h.ID, originalName(in))
	}
	return id
}

// originalName is the name that references into the input carry.
func originalName(in Input) string {
	if saved := in.Seen.Header.Saved; saved != nil {
		return cmp.Or(saved.Source, in.Name) // a run has no original
	}
	return in.Name
}

// isSaved reports whether the input is a copy that `clearai save` made.
func isSaved(in Input) bool { return in.Seen.Header.Saved != nil }

// copiesOf groups the inputs that were read by what they are copies of.
func copiesOf(inputs []Input) map[identity][]Input {
	copies := map[identity][]Input{}
	for _, in := range inputs {
		if in.Seen != nil {
			copies[identify(in)] = append(copies[identify(in)], in)
		}
	}
	return copies
}

// choose accounts for every input and returns those to fold: one copy of each,
// or one for each way in which a session was continued.
func (p *Project) choose(inputs []Input) []Input {
	copies := copiesOf(inputs)
	ways := make(map[identity][]Input, len(copies))
	for id, all := range copies {
		ways[id] = distinct(all)
	}
	var chosen []Input
	for _, in := range inputs {
		p.diagnose(in)
		if in.Seen == nil {
			p.inputs = append(p.inputs, skipped(in))
			continue
		}
		id := identify(in)
		i := slices.IndexFunc(ways[id], func(way Input) bool { return way.Name == in.Name })
		p.inputs = append(p.inputs, account(in, ways[id][max(i, 0)]))
		if i > 0 {
			in = asFork(in, ways[id][:i])
		}
		if i >= 0 {
			in.savedBy = savers(copies[id])
			in.From = whereFrom(copies[id])
			chosen = append(chosen, in)
		}
	}
	return chosen
}

// diagnose reports an input that cannot be read, and the damage of a saved
// copy even where a sound one is read in its place.
func (p *Project) diagnose(in Input) {
	if in.Faulty {
		p.faults = append(p.faults, ledger.Diagnostic{Source: in.Name, Line: 1, Message: in.Skipped})
	}
	if in.Seen == nil {
		return
	}
	for _, problem := range in.Seen.Problems {
		if problem.InCopy {
			p.faults = append(p.faults, ledger.Diagnostic{Source: in.Name, Line: problem.Line, Message: problem.Message})
		}
	}
}

// skipped accounts for an input that was not read.
func skipped(in Input) ledger.Input {
	a := ledger.Input{Source: in.Name, SHA256: in.SHA256, State: ledger.InputSkipped, Reason: in.Skipped}
	if in.Superseded {
		a.State = ledger.InputSuperseded
	}
	if in.Faulty {
		a.Session = in.Session
	}
	return a
}

// account accounts for an input that was read, given the copy that is folded.
func account(in, winner Input) ledger.Input {
	h := in.Seen.Header
	a := ledger.Input{Source: in.Name, SHA256: in.SHA256, Format: h.Format, State: ledger.InputRead}
	if h.Content == event.ContentSession {
		a.Session = h.ID
	}
	if h.Saved != nil {
		a.Original, a.End = h.Saved.Source, in.Seen.End
	}
	switch {
	case winner.Name != in.Name && !in.Seen.Damaged():
		a.State, a.Reason = ledger.InputSuperseded, "the same "+h.Content+" is read from "+winner.Name
	case len(in.Seen.Problems) > 0:
		a.State, a.Reason = ledger.InputPartial, in.Seen.Problems[0].Message
	}
	return a
}
