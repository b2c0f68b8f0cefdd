package replay

import "strings"

// The eras of ClearAI that a log can be told to come from, oldest first.
const (
	era01 = iota
	era02
	era03
	era04
	era05
	era052
	era058
	era06
)

var eraNames = [...]string{"0.1 or 0.2", "0.2", "0.3", "0.4 or later", "0.5", "0.5.2 or later", "0.5.8 to 0.6.0", "0.6, agent workflow"}

// Era names the newest version of ClearAI whose marks the run shows. It is
// empty for a run that was not read from a log.
func (r *Run) Era() string {
	if r.log == nil {
		return ""
	}
	return eraNames[r.era]
}

// UsesGit reports whether the run is from the versions that made commits.
func (r *Run) UsesGit() bool { return r.era <= era03 }

func eraOf(m Mutation) int {
	group, _, _ := strings.Cut(m.Kind, "/")
	is := func(kind, field string) bool { return m.Kind == kind && m.Has(field) }
	switch {
	case is("goal/set", "workflow"), is("audit/dispatched", "request"), group == "audit" && m.Text("kind") == "claim_audit":
		return era06
	case group == "integrity", m.Kind == "audit/copy", is("audit/settled", "criteria"):
		return era058
	case m.Has("scope_spec"), m.Kind == "fact/bounded", m.Kind == "fact/questioned":
		return era052
	case group == "anomaly", group == "lesson", m.Kind == "step/expected", is("goal/closed", "answers"):
		return era05
	case group == "workspace", is("audit/settled", "holds"), is("evidence/recorded", "hypothesis"):
		return era04
	case group == "entity", group == "level", m.Kind == "audit/reused", is("goal/set", "headline"):
		return era03
	case group == "ontology", is("fact/promoted", "hypothesis"):
		return era02
	}
	return era01
}
