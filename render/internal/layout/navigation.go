package layout

import (
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// group is a part of the navigation. Its label and those of its entries are
// nav.<name>.
type group struct {
	Name    string
	Entries []entry
}

type entry struct {
	Section string
	present bool
}

// Address returns the address of the entry's page.
func (e entry) Address() string { return view.SectionPage(e.Section) }

// navigation lists the sections that have something in them. It holds no
// counts, so that a new session does not change every page of the site.
func navigation(v *view.View) []group {
	claim := func(is func(kind string) bool) bool {
		return slices.ContainsFunc(v.Claims, func(c ledger.Claim) bool { return is(c.Kind) })
	}
	o := &v.Ontology
	groups := []group{
		{"", []entry{
			{"index", true},
			{"reviews", len(v.Reviews) > 0},
			{"findings", len(v.Findings) > 0},
			{"records", true},
		}},
		{"work", []entry{
			{"sessions", len(v.Sessions) > 0},
			{"tasks", len(v.Tasks) > 0},
			{"deliverables", slices.ContainsFunc(v.Tasks, func(t ledger.Task) bool { return len(t.Deliverables)+len(t.Files) > 0 })},
			{"timeline", len(v.Commits) > 0},
			{"activity", len(v.Sessions) > 0},
		}},
		{"knowledge", []entry{
			{"claims", len(v.Claims) > 0},
			{"facts", claim(func(kind string) bool { return kind == ledger.ClaimFact })},
			{"conflicts", len(v.Conflicts) > 0},
			{"truth", len(v.TruthTables) > 0 || claim(func(kind string) bool { return kind != ledger.ClaimCompletion })},
			{"releases", len(v.Releases) > 0},
			{"ontology", len(o.Concepts)+len(o.Predicates)+len(o.Entities) > 0},
		}},
		{"sources", []entry{
			{"items", slices.ContainsFunc(view.RootItems(v.Items), func(i *ledger.Item) bool { return v.TaskOf[i.Task] == nil })},
			{"inputs", true},
		}},
	}
	for i := range groups {
		groups[i].Entries = slices.DeleteFunc(groups[i].Entries, func(e entry) bool { return !e.present })
	}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.Entries) == 0 })
}

// Has reports whether the site has a section.
func (l *Layout) Has(section string) bool {
	return slices.ContainsFunc(l.groups, func(g group) bool { return slices.Contains(g.Entries, entry{section, true}) })
}
