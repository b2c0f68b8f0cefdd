package site

import (
	"cmp"
	"fmt"

	"clearai/ingest/event"
	"clearai/site/internal/redact"
	"clearai/site/internal/withhold"
)

// knowledge is a set of recognised values, and the rules that remove them too.
type knowledge struct {
	digest string // empty when no value is known
	rules  *redact.Rules
}

func (r *run) knowledgeOf(lists []redact.Known) knowledge {
	known := redact.Union(lists...)
	if len(known) == 0 {
		return knowledge{}
	}
	return knowledge{digest(known), r.rules.Knowing(known)}
}

// shareKnowledge gives each input the values that must go from it, as far as
// the inputs are read, and returns those of all sessions. A session gets the
// values of its family: its copies, sub-agents and forks. Plugins' ledgers quote
// any session, and so get all. A table stands alone, or it would read
// differently in the working tree and at a revision.
func (r *run) shareKnowledge(inputs []*input) knowledge {
	families := r.families(inputs)
	learned := map[string][]redact.Known{}
	var all []redact.Known
	for i, in := range inputs {
		if len(in.Learned) > 0 {
			learned[families[i]] = append(learned[families[i]], in.Learned)
			all = append(all, in.Learned)
		}
	}
	project := r.knowledgeOf(all)
	byFamily := map[string]knowledge{ledgerFamily: project}
	for i, in := range inputs {
		if _, ok := byFamily[families[i]]; !ok {
			byFamily[families[i]] = r.knowledgeOf(learned[families[i]])
		}
		in.known = byFamily[families[i]]
	}
	return project
}

// ledgerFamily holds the ledgers of plugins.
const ledgerFamily = "ledgers"

// families names the family of each input.
func (r *run) families(inputs []*input) []string {
	ids := r.rules.NewGate() // a saved copy has its ids redacted
	parents := map[string]string{}
	for _, in := range inputs {
		if h := in.source.Header; h.Parent != "" && h.Parent != h.ID {
			parents[ids.ID(h.ID)] = ids.ID(h.Parent)
		}
	}
	families := make([]string, len(inputs))
	for i, in := range inputs {
		switch h := in.source.Header; h.Content {
		case event.ContentSession:
			root := ids.ID(h.ID)
			for steps := 0; parents[root] != "" && steps < len(parents); steps++ { // damaged logs can form a ring
				root = parents[root]
			}
			families[i] = "session " + root
		case event.ContentJudge, event.ContentWorkspace:
			families[i] = ledgerFamily
		default:
			families[i] = "input " + in.Name
		}
	}
	return families
}

// redactNames removes the known values from the names of the inputs, which stay distinct.
func redactNames(inputs []*input) {
	for i, in := range inputs {
		if in.known.rules == nil {
			continue
		}
		if name := in.known.rules.NewGate().Text(in.Name); name != in.Name {
			in.Name = fmt.Sprintf("%s (%d)", name, i+1)
		}
	}
}

// cleaner returns a function that withholds and redacts the events of an input,
// given in their order, and the gate that counts what it removes. The function
// reports false for an event that must go altogether.
func (r *run) cleaner(in *input) (func(*event.Event) bool, *redact.Gate) {
	gate := cmp.Or(in.known.rules, r.rules).NewGate()
	withholder := withhold.New(r.excludesPath, gate)
	isForgotten := r.forgotten.filter(in.ancestors)
	return func(e *event.Event) bool {
		withholder.Event(e)
		redactEvent(gate, e)
		if isForgotten(e) {
			gate.Counts[kindForgotten]++
			return false
		}
		return true
	}, gate
}

// redactEvent spares the words by which a saved file is read, such as the name
// of the file that it continues, which a project's own pattern may match.
func redactEvent(gate *redact.Gate, e *event.Event) {
	if e.Header == nil || e.Header.Saved == nil {
		gate.Event(e)
		return
	}
	saved, kept := e.Header.Saved, *e.Header.Saved
	saved.Continues, saved.Transcripts, saved.With = "", "", nil
	gate.Event(e)
	saved.Continues, saved.Transcripts, saved.With = kept.Continues, kept.Transcripts, kept.With
}

// projectGate returns a gate for text that belongs to no session, such as a
// commit's. It knows the values of all sessions.
func (r *reader) projectGate() *redact.Gate { return cmp.Or(r.known.rules, r.rules).NewGate() }

// withholds reports whether a file's content is never shown.
func (r *run) withholds(file string) bool { return withhold.HoldsSecrets(file) || r.excludesPath(file) }
