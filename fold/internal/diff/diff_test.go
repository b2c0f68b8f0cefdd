package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

type rows = []ledger.Row

func table(source string, list rows) *ledger.Ledger {
	list = slices.Clone(list)
	for i := range list {
		if r := &list[i]; r.ID == "" {
			r.ID, r.Unnamed = r.Title, true
		}
	}
	return &ledger.Ledger{TruthTables: []ledger.TruthTable{{Source: source, Rows: list, Checked: true}}}
}

// outline marks a regression with !, a gain with + and a guess with ?.
func outline(changes []ledger.Change) string {
	var list []string
	for _, c := range changes {
		line := c.ID + " " + c.Change
		for i, set := range []bool{c.Regression, c.Gain, c.Guess} {
			if set {
				line += "!+?"[i : i+1]
			}
		}
		list = append(list, line)
	}
	return strings.Join(list, ", ")
}

func TestRows(t *testing.T) {
	const done = ledger.RowImplemented
	anchor := func(state string, symbols ...string) []ledger.Anchor {
		a := ledger.Anchor{Kind: "code", Text: "a.go", Path: "a.go", State: state, Symbols: symbols}
		if state == ledger.AnchorMissingSymbol {
			a.Missing = symbols
		}
		return []ledger.Anchor{a}
	}
	o := &producer.Options{Removed: map[string]string{"known": "why"}, Renamed: []producer.Rename{{From: "one", To: "two"}, {From: "two", To: "three"}}}
	for name, c := range map[string]struct {
		before, after rows
		want          string
	}{
		"order": {rows{{ID: "a", Title: "Up", Status: done}, {ID: "b", Status: "partial"}, {ID: "c", Status: done}},
			rows{{ID: "a", Title: "Down", Status: done}, {ID: "b", Status: done}, {ID: "c", Status: "unknown"}}, "c status!, b status+, a edited"},
		"off the scale":    {rows{{ID: "a", Status: "unknown"}}, rows{{ID: "a", Status: "missing"}}, "a status"},
		"vanished":         {rows{{ID: "a", Status: "design-only"}, {ID: "b", Status: done}, {ID: "known", Status: done}}, nil, "b removed!, a removed, known removed"},
		"tombstone":        {rows{{ID: "known", Status: done}}, rows{{ID: "known", Status: "removed"}}, "known status"},
		"weaker":           {rows{{ID: "a", Enforcement: "hard"}, {ID: "b", Blocks: "yes"}}, rows{{ID: "a", Enforcement: "advisory"}, {ID: "b", Blocks: "no"}}, "a edited!, b edited!"},
		"mismatch":         {rows{{ID: "a"}, {ID: "b", Mismatch: "x"}}, rows{{ID: "a", Mismatch: "x"}, {ID: "b"}}, "a edited!, b edited+"},
		"anchor broke":     {rows{{ID: "a", Status: done, Anchors: anchor("ok", "f")}}, rows{{ID: "a", Status: done, Anchors: anchor("missing-file", "f")}}, "a edited!"},
		"broke again":      {rows{{ID: "a", Status: done, Anchors: anchor("missing-symbol", "f")}}, rows{{ID: "a", Status: done, Anchors: anchor("missing-symbol", "f", "g")}}, "a edited!"},
		"still broken":     {rows{{ID: "a", Status: done, Anchors: anchor("missing-file")}}, rows{{ID: "a", Status: done, Anchors: anchor("missing-symbol", "f")}}, ""},
		"never checked":    {rows{{ID: "a", Status: done, Anchors: anchor("unchecked")}}, rows{{ID: "a", Status: done, Anchors: anchor("missing-file")}}, ""},
		"same code":        {rows{{ID: "a", Status: done, Anchors: anchor("ok", "f")}}, rows{{ID: "b", Status: "partial", Anchors: anchor("ok", "f")}}, "b renamed!?"},
		"only same file":   {rows{{ID: "a", Status: done, Anchors: anchor("ok")}}, rows{{ID: "b", Status: done, Anchors: anchor("ok")}}, "a removed!, b added+"},
		"declared twice":   {rows{{ID: "one", Status: done}}, rows{{ID: "three", Status: done}}, "three renamed"},
		"reworded":         {rows{{Title: "Export to CSV", Status: done}}, rows{{Title: "Export to CSV files", Status: done}}, "Export to CSV files renamed?"},
		"another promise":  {rows{{Title: "Export to CSV", Status: done}}, rows{{Title: "Export to PDF", Status: done}}, "Export to CSV removed!, Export to PDF added+"},
		"reworded heading": {rows{{Title: "Ramp", Group: "Heat"}}, rows{{Title: "Ramp", Group: "Heating"}}, ""},
	} {
		if got := outline(compare(table("t", c.before), table("t", c.after), o)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestATableWideEditIsOneChangeAndHidesNoRegression(t *testing.T) {
	var before, after rows
	for i := range 6 {
		id := fmt.Sprint("r", i)
		before = append(before, ledger.Row{ID: id, Status: "implemented", Fields: []ledger.Field{{Name: "owner", Value: id}}})
		after = append(after, ledger.Row{ID: id, Status: "implemented"})
	}
	after[2].Status = "partial"
	changes := compare(table("old.json", before), table("new.yaml", after), &producer.Options{})
	if got := outline(changes); got != "r2 status!, * edited" || len(changes[1].Rows) != 6 {
		t.Errorf("got %s: %+v", got, changes)
	}
}

func TestKnowledge(t *testing.T) {
	claims := func(standings ...ledger.Standing) (list []ledger.Claim) {
		for i, s := range standings {
			kind := []string{"completion", "fact", "hypothesis", "fact", "fact", "fact"}[i]
			list = append(list, ledger.Claim{Key: fmt.Sprint("k", i), ID: fmt.Sprint(kind, i), Kind: kind, Standing: s})
		}
		return list
	}
	concept := func(id, label string) ledger.Concept { return ledger.Concept{Term: ledger.Term{ID: id, Label: label}} }
	before := &ledger.Ledger{Claims: claims("supported", "supported", "supported", "supported", "unverified", "supported"), Conflicts: []ledger.Conflict{{Key: "old"}}}
	after := &ledger.Ledger{Claims: claims("refuted", "stale", "refuted", "contested", "supported"), Conflicts: []ledger.Conflict{{Key: "new"}}}
	before.Ontology.Concepts = []ledger.Concept{concept("oven", "Kiln"), concept("clay", "Clay")}
	after.Ontology.Concepts = []ledger.Concept{concept("kiln", "Kiln")}
	before.Ontology.Predicates = []ledger.Predicate{{Term: ledger.Term{ID: "mass"}, Functional: true}}
	after.Ontology.Predicates = []ledger.Predicate{{Term: ledger.Term{ID: "mass"}}}
	const want = "fact5 removed!, fact1 status!, hypothesis2 status!, new added!, fact4 status+, old removed+, fact3 status, clay removed, kiln renamed?, mass edited"
	if got := outline(compare(before, after, &producer.Options{})); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
	if got := compare(after, after, &producer.Options{}); got == nil || len(got) > 0 {
		t.Errorf("against itself: %v", got)
	}
}

func TestWords(t *testing.T) {
	got := fmt.Sprint(compareWords("Goal tool not mounted", "Goal tool mounted"), compareWords("工具未挂载", "工具已挂载"))
	if want := "[{same Goal tool} {removed  not} {same  mounted}] [{same 工具} {removed 未} {added 已} {same 挂载}]"; got != want {
		t.Errorf("got %s", got)
	}
}

func compare(before, after *ledger.Ledger, o *producer.Options) []ledger.Change {
	changes, _ := Compare(before, after, o)
	return changes
}

func TestASectionKeepsItsHeadingInAFileOfAnotherName(t *testing.T) {
	list := func(gas, wood string) rows {
		return rows{{ID: "gas", Title: "Ramp", Group: "Gas", Status: gas, Unnamed: true}, {ID: "wood", Title: "Ramp", Group: "Wood", Status: wood, Unnamed: true}}
	}
	before, after := table("gas.md", list("implemented", "missing")), table("wood.md", list("missing", "implemented"))
	changes, _ := Compare(before, after, &producer.Options{})
	if got := outline(changes); got != "gas status!, wood status+" {
		t.Errorf("got %q", got)
	}
}
