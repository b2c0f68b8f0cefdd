package graph

import (
	"fmt"
	"math/rand/v2"
	"time"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// files is an Output that keeps what is written, and what units produced.
type files struct {
	figures  []Figure
	data     map[string][]byte
	notes    map[string][]byte
	produced int
}

func newFiles() *files { return &files{data: map[string][]byte{}, notes: map[string][]byte{}} }

func (f *files) Write(path string, data []byte) error {
	f.data[path] = data
	return nil
}

func (f *files) Unit(name, stamp string, produce func(view.Output) ([]byte, error)) (note []byte, err error) {
	if f.notes[name+stamp] == nil {
		f.produced++
		f.notes[name+stamp], err = produce(f)
	}
	return f.notes[name+stamp], err
}

func viewOf(l *ledger.Ledger, lang string) *view.View {
	starts := map[string][]int{}
	for _, s := range l.Sessions {
		starts[s.Key] = []int{1}
	}
	return view.New(l, view.Options{Lang: lang, Zone: time.UTC}).WithTranscripts(starts)
}

func term(kind, id, label string) ledger.Term {
	return ledger.Term{Key: kind + "-" + id, ID: id, Label: label}
}

// pumps is a small project with a conflict, a retraction and Chinese labels.
func pumps() *ledger.Ledger {
	at := func(line int) ledger.Ref { return ledger.Ref{Source: "logs/weigh.jsonl", Session: "s1", Line: line} }
	fact := func(id, text, value string, standing ledger.Standing, evidence ...string) ledger.Claim {
		return ledger.Claim{
			Key: "claim-" + id, ID: id, Kind: ledger.ClaimFact, Task: "task-1", Text: text, Standing: standing, Level: "L3", Evidence: evidence, At: at(30),
			Assertions: []ledger.Assertion{{Subject: "entity-p1", Predicate: "predicate-mass", Value: value}},
		}
	}
	old := term("concept", "machine", "Machine")
	old.Status = "deprecated"
	return &ledger.Ledger{
		Sessions: []ledger.Session{{Key: "session-1", ID: "s1", Source: "logs/weigh.jsonl", Title: "Weigh the pumps"}},
		Tasks:    []ledger.Task{{Key: "task-1", Kind: ledger.TaskGoal, Title: "查明北侧循环泵的实际质量，并核对铭牌数据", Status: "achieved"}},
		Claims: []ledger.Claim{
			fact("f1", "The north pump weighs 12 kg when it is dry", "12 kg", ledger.Contested, "evidence-1", "evidence-2", "evidence-3"),
			fact("f2", "北侧循环泵重 14 kg", "14 kg", ledger.Contested),
			fact("f3", "The north pump weighs 9 kg", "9 kg", ledger.Withdrawn),
		},
		Evidence: []ledger.Evidence{
			{Key: "evidence-1", Verdict: ledger.Support, Level: "L3", Title: "Independent audit: 用台秤称量三次", At: at(21)},
			{Key: "evidence-2", Verdict: ledger.Support, Level: "L2", Title: "Read the nameplate", Stale: true, At: at(12)},
			{Key: "evidence-3", Verdict: ledger.Inconclusive, Level: "L1", Title: "Compare with the catalogue", At: at(8)},
		},
		Conflicts: []ledger.Conflict{{
			Key: "conflict-1", Title: "北侧循环泵 · 质量: 12 kg or 14 kg", Claims: []string{"claim-f1", "claim-f2"},
			Subject: "entity-p1", Predicate: "predicate-mass", Hint: ledger.HintDifferentScope,
		}},
		Ontology: ledger.Ontology{
			Concepts: []ledger.Concept{
				{Term: term("concept", "equipment", "设备")},
				{Term: term("concept", "pump", "卧式多级离心循环泵（含变频驱动与机械密封）"), Parent: "concept-equipment"},
				{Term: term("concept", "station", "Pumping station")},
				{Term: old},
			},
			Predicates: []ledger.Predicate{
				{Term: term("predicate", "mass", "质量"), Domain: "concept-pump", Form: "quantity", Unit: "kg", Functional: true},
				{Term: term("predicate", "feeds", "feeds"), Domain: "concept-pump", Range: "concept-pump"},
				{Term: term("predicate", "sited", "stands in"), Range: "concept-station"},
			},
			Entities: []ledger.Entity{
				{Term: term("entity", "p1", "北侧循环泵"), Type: "concept-pump", PartOf: "entity-north", Assertions: []ledger.Assertion{
					{Subject: "entity-p1", Predicate: "predicate-feeds", Object: "entity-p2"},
				}},
				{Term: term("entity", "p2", "Booster pump"), Type: "concept-pump"},
				{Term: term("entity", "north", "North station"), Type: "concept-station"},
			},
		},
	}
}

// large is a seeded project with a tree of concepts, a predicate for every two
// of them, and two statements about each entity.
func large(concepts, entities int) *ledger.Ledger {
	random := rand.New(rand.NewPCG(3, 4))
	words := []string{"反应器", "催化剂", "温度探头", "来料批次", "yield", "pressure valve", "冷却回路", "sample"}
	label := func(i int) string { return fmt.Sprint(words[random.IntN(len(words))], " ", i) }
	key := func(kind string, n int) string { return fmt.Sprint(kind, "-", kind[:1], random.IntN(n)) }
	l := &ledger.Ledger{}
	o := &l.Ontology
	for i := range concepts {
		c := ledger.Concept{Term: term("concept", fmt.Sprint("c", i), label(i))}
		if i > 3 {
			c.Parent = key("concept", i)
		}
		o.Concepts = append(o.Concepts, c)
	}
	for i := range concepts / 2 {
		o.Predicates = append(o.Predicates, ledger.Predicate{
			Term: term("predicate", fmt.Sprint("p", i), label(i)), Domain: key("concept", concepts), Range: key("concept", concepts),
		})
	}
	for i := range entities {
		e := ledger.Entity{Term: term("entity", fmt.Sprint("e", i), label(i)), Type: key("concept", concepts)}
		e.Assertions = []ledger.Assertion{
			{Subject: e.Key, Predicate: key("predicate", concepts/2), Object: key("entity", entities)},
			{Subject: e.Key, Predicate: key("predicate", concepts/2), Value: fmt.Sprint(random.IntN(100), " kg")},
		}
		o.Entities = append(o.Entities, e)
	}
	l.Conflicts = []ledger.Conflict{{Key: "conflict-1", Subject: "entity-e7"}}
	return l
}
