package fold

import (
	"cmp"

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
		id.workspace, id.id = in.Workspace, cmp.Or(h.ID, originalName(in))
	}
	return id
}

// originalName is the name that references into the input carry.
func originalName(in Input) string {
	if saved := in.Seen.Header.Saved; saved != nil {
		return saved.Source
	}
	return in.Name
}

// extent is how many events the input's original had.
func extent(in Input) int {
	if saved := in.Seen.Header.Saved; saved != nil {
		return saved.Events
	}
	return in.Seen.Events
}

// isSaved reports whether the input is a copy that `clearai save` made.
func isSaved(in Input) bool { return in.Seen.Header.Saved != nil }

// reachesFurther reports whether a is the better copy: it ends later, or it is
// the live original of b, or it holds more.
func reachesFurther(a, b Input) bool {
	if a.Seen.End != b.Seen.End {
		return a.Seen.End > b.Seen.End
	}
	if isSaved(a) != isSaved(b) {
		return isSaved(b)
	}
	return cmp.Or(cmp.Compare(len(b.Seen.Problems), len(a.Seen.Problems)), cmp.Compare(extent(a), extent(b))) > 0
}

// choose accounts for every input and returns those to fold: one copy of each.
func (p *Project) choose(inputs []Input) []Input {
	best := map[identity]Input{}
	for _, in := range inputs {
		if in.Seen == nil {
			continue
		}
		id := identify(in)
		if other, ok := best[id]; !ok || reachesFurther(in, other) {
			best[id] = in
		}
	}
	var chosen []Input
	for _, in := range inputs {
		account := ledger.Input{Source: in.Name, SHA256: in.SHA256, State: ledger.InputSkipped, Reason: in.Skipped}
		if in.Superseded {
			account.State = ledger.InputSuperseded
		}
		if in.Faulty {
			p.faults = append(p.faults, ledger.Diagnostic{Source: in.Name, Line: 1, Message: in.Skipped})
		}
		if in.Seen != nil {
			winner := best[identify(in)]
			describe(&account, in, winner)
			if winner.Name == in.Name {
				chosen = append(chosen, in)
			}
		}
		p.inputs = append(p.inputs, account)
	}
	return chosen
}

// describe completes the account of an input that was read.
func describe(account *ledger.Input, in, winner Input) {
	h := in.Seen.Header
	account.Format = h.Format
	if h.Content == event.ContentSession {
		account.Session = h.ID
	}
	if h.Saved != nil {
		account.Original, account.End = h.Saved.Source, in.Seen.End
	}
	switch {
	case winner.Name != in.Name:
		account.State, account.Reason = ledger.InputSuperseded, "the same "+h.Content+" is read from "+winner.Name
	case len(in.Seen.Problems) > 0:
		account.State, account.Reason = ledger.InputPartial, in.Seen.Problems[0].Message
	default:
		account.State = ledger.InputRead
	}
}
