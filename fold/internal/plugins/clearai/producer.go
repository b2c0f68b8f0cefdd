// Package clearai folds the records of the ClearAI plugin into the common
// vocabulary. Package payload collects them, replay goes through each session,
// and knowledge joins what a workspace knows; this package words the result for
// the ledger.
package clearai

import (
	"cmp"
	"strconv"

	"clearai/fold/internal/plugins/clearai/internal/knowledge"
	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// Producer folds ClearAI's records, from logs and from clear/ folders.
var Producer = producer.Producer{
	Name:     event.ProducerClearAI,
	Rules:    rules,
	Sealer:   func() func(*event.Event) { return payload.Seal },
	Observer: payload.NewObserver,
	Keeps:    func(tool string) bool { return tool == payload.VerdictTool },
	Ask:      ask,
	Join:     join,
}

// Lengths of excerpts, in characters.
const (
	titleLength     = 160
	briefLength     = 80
	statementLength = 400 // an item whose title is its whole text
	textLength      = 8000
)

func join(b *producer.Builder) {
	for _, w := range b.Spaces {
		if base := knowledge.Join(w, b.Options); base != nil {
			newWriter(b, w, base).write()
		} else {
			checkBranches(b, w, nil)
		}
	}
}

// writer adds one workspace to the ledger.
type writer struct {
	*producer.Builder
	w    *producer.Workspace
	base *knowledge.Base

	keys     map[any]string // by pointer into the base
	taken    map[string]int
	sessions map[string]*producer.Log
	// changed lists, for stale evidence, the files that it saw otherwise.
	changed map[*replay.Evidence][]replay.File
	factsOf map[*replay.Hypothesis][]*knowledge.Fact
	claimOf map[*knowledge.Fact]int // an index into Claims
	// folderOf places each recorded directory in the project.
	folderOf map[string]string
}

func newWriter(b *producer.Builder, w *producer.Workspace, base *knowledge.Base) *writer {
	x := &writer{
		Builder: b, w: w, base: base, keys: map[any]string{}, taken: map[string]int{}, sessions: map[string]*producer.Log{},
		changed: map[*replay.Evidence][]replay.File{}, factsOf: map[*replay.Hypothesis][]*knowledge.Fact{}, claimOf: map[*knowledge.Fact]int{},
		folderOf: locate(base, w.Answers),
	}
	for _, l := range w.Logs {
		if l.IsSession() {
			x.sessions[l.Header.ID] = l
		}
	}
	return x
}

func (x *writer) write() {
	firstClaim, firstItem := len(x.Claims), len(x.Items)
	x.assignKeys()
	for _, r := range x.base.Runs {
		for _, e := range r.Evidence {
			x.addEvidence(r, e)
		}
	}
	x.addFacts() // before the hypotheses, which follow their facts
	for _, r := range x.base.Runs {
		for _, g := range r.Goals {
			x.addGoal(r, g)
		}
		x.addHypotheses(r)
		x.addItems(r)
		x.addCommits(r)
		x.checkArtifacts(r)
		for _, b := range r.Breaches {
			x.Find(x.w, ledger.Finding{Rule: b.Rule, Message: b.Message, Subject: x.keys[b.Goal], At: b.At}, r.ID, b.About)
		}
	}
	x.addEntries()
	x.addOntology(x.ties(x.Claims[firstClaim:], x.Items[firstItem:]))
	x.addConflicts()
	x.checkCode()
	x.checkIntegrity()
	x.checkResidue()
}

// assignKeys keys everything that something else can link to. A key comes from
// the producer's id alone, so that it is the same whether the thing was read
// from a log or from clear/.
func (x *writer) assignKeys() {
	for _, r := range x.base.Runs {
		for _, g := range r.Goals {
			x.keys[g] = x.key("task", r.ID, "goal", g.ID)
		}
		for _, h := range r.Hypotheses {
			x.keys[h] = x.key("claim", r.ID, "hypothesis", h.ID)
		}
		for _, e := range r.Evidence {
			x.keys[e] = x.key("evidence", r.ID, "evaluation", e.ID)
		}
	}
	for _, f := range x.base.Facts {
		x.keys[f] = x.key("claim", f.Session, "fact", f.ID)
		for _, h := range f.Sources {
			x.factsOf[h] = append(x.factsOf[h], f)
		}
	}
	for _, t := range x.base.Terms {
		prefix := "concept"
		if t.IsPredicate {
			prefix = "predicate"
		}
		x.keys[t] = x.key(prefix, "", prefix, t.ID)
	}
	for _, e := range x.base.Entities {
		x.keys[e] = x.key("entity", "", e.Name.Type, e.Name.ID)
	}
	for _, c := range x.base.Conflicts {
		x.keys[c] = x.key("conflict", "", ledger.ConflictValue, c.ID)
	}
}

// key returns a new key. The session, and then a number, enter it only when an
// id was used before.
func (x *writer) key(prefix, session, kind, id string) string {
	key := x.Key(x.w, prefix, event.ProducerClearAI, kind, id)
	x.taken[key]++
	if x.taken[key] == 1 {
		return key
	}
	key = x.Key(x.w, prefix, key, session)
	x.taken[key]++
	if x.taken[key] == 1 {
		return key
	}
	return x.Key(x.w, prefix, key, strconv.Itoa(x.taken[key]))
}

// sessionKey returns the key of a session, or "" when its log is not at hand.
func (x *writer) sessionKey(id string) string {
	if l := x.sessions[id]; l != nil {
		return l.Key
	}
	return ""
}

// details bounds the notes and joins them into one list.
func details(notes ...payload.Notes) []ledger.Detail {
	var all []ledger.Detail
	for _, n := range notes {
		for _, d := range n {
			d.Value = producer.Excerpt(d.Value, textLength)
			all = append(all, d)
		}
	}
	return all
}

// quoted is the start of a claim, for use inside a sentence.
func quoted(text string) string {
	return "“" + producer.Title(cmp.Or(text, "…"), briefLength) + "”"
}
