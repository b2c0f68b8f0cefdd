// Package knowledge joins what the sessions of one workspace and its clear/
// folder know: vocabulary, entities, facts, lessons and negatives, each of them
// once.
package knowledge

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// Base is the knowledge of one workspace.
type Base struct {
	producer.Lang
	// Runs are the replayed sessions and, last, what only files show of others.
	Runs     []*replay.Run
	Terms    []*Term
	Entities []*Entity
	Facts    []*Fact
	// Entries are the lessons, negatives and calculations.
	Entries   []*Entry
	Conflicts []*Conflict
	Problems  []Problem
	// Worldlines are the folders under clear/worldlines.
	Worldlines []File
	// Cards are the audit cards, by the session of their evaluator.
	Cards map[string]File

	files []File
	// complete says that a term which the vocabulary lacks does not exist.
	complete bool
	removed  map[string]bool
	terms    map[string]*Term
	entities map[payload.Name]*Entity
	facts    map[string][]*Fact
	same     map[string]*payload.Name
	unlogged *replay.Run
}

// Problem is a fault in the vocabulary or in a file.
type Problem struct {
	Rule, Code, Message string
	// About is the id or path that it concerns.
	About  string
	Term   *Term
	Entity *Entity
	At     ledger.Ref
}

// The rules that a Problem can break.
const (
	RuleInvalidFile = "invalid-knowledge-file"
	RuleVocabulary  = "vocabulary-problem"
	RuleDeprecated  = "deprecated-term"
	RuleAlias       = "entity-alias"
)

// Join returns nil for a workspace that has no record of ClearAI.
func Join(w *producer.Workspace, o *producer.Options) *Base {
	b := &Base{
		Lang: o.Lang, Runs: replay.Replay(w, o.Lang), Cards: map[string]File{}, removed: map[string]bool{}, unlogged: replay.NewRun("", o.Lang),
		terms: map[string]*Term{}, entities: map[payload.Name]*Entity{}, facts: map[string][]*Fact{},
	}
	b.mergeFiles(w)
	if len(b.Runs)+len(b.files) == 0 {
		return nil
	}
	mutations := b.mutations()
	b.declareSame(o.SameEntities)
	b.readOntology()
	b.applyVocabulary(mutations)
	b.readGoalSheets()
	b.gatherFacts(mutations)
	b.gatherEntries(mutations)
	b.readAuditCards()
	b.Runs = append(b.Runs, b.unlogged)
	b.settleEntities()
	b.judgeFacts()
	b.findConflicts(o.Tolerance)
	b.checkVocabulary()
	b.findAliases()
	return b
}

// mutations returns the records about knowledge from all sessions, by time.
// Within a log, the log's order holds even where its clock went back.
func (b *Base) mutations() []replay.Mutation {
	var all []replay.Mutation
	var times []int64
	for _, r := range b.Runs {
		var clock int64
		for i, m := range r.Knowledge {
			if i > 0 && m.Log != r.Knowledge[i-1].Log {
				clock = 0
			}
			clock = max(clock, m.At.Time)
			all, times = append(all, m), append(times, clock)
		}
	}
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(times[i], times[j]) })
	sorted := make([]replay.Mutation, len(all))
	for i, j := range order {
		sorted[i] = all[j]
	}
	return sorted
}

// Concept returns the concept with an id, or nil.
func (b *Base) Concept(id string) *Term {
	if t := b.terms[id]; t != nil && !t.IsPredicate {
		return t
	}
	return nil
}

// Predicate returns the predicate with an id, or nil.
func (b *Base) Predicate(id string) *Term {
	if t := b.terms[id]; t != nil && t.IsPredicate {
		return t
	}
	return nil
}

// Fact returns the latest fact with an id, or nil.
func (b *Base) Fact(id string) *Fact {
	if all := b.facts[id]; len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

func (b *Base) report(p Problem, message string) {
	p.Message = message
	if !strings.HasSuffix(p.Message, b.Mark(".")) {
		p.Message += b.Mark(".")
	}
	b.Problems = append(b.Problems, p)
}
