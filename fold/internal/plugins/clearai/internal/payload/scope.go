package payload

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Scope says under which conditions, and over which ranges, something holds.
type Scope struct {
	Conditions []Condition
	Ranges     []Range
	Note       string
}

// Condition is one named circumstance, such as a month or a production line.
type Condition struct{ Key, Value string }

// Range is the span of one variable.
type Range struct {
	Key, Unit string
	Low, High float64
}

// ParseScope decodes a structured scope.
func ParseScope(o Object) Scope {
	s := Scope{Conditions: ParseConditions(o.Nested("conditions")), Note: o.Text("note")}
	units := o.Nested("units")
	for _, f := range o.Nested("ranges") {
		if ends := f.Value.Array(); len(ends) == 2 && ends[0].Type == gjson.Number && ends[1].Type == gjson.Number {
			low := min(ends[0].Num, ends[1].Num)
			high := max(ends[0].Num, ends[1].Num)
			s.Ranges = append(s.Ranges, Range{Key: strings.TrimSpace(f.Key), Unit: units.Text(f.Key), Low: low, High: high})
		}
	}
	return s
}

// ParseConditions decodes an object of conditions.
func ParseConditions(o Object) []Condition {
	var conditions []Condition
	for _, f := range o {
		if value := Describe(f.Value); value != "" {
			conditions = append(conditions, Condition{strings.TrimSpace(f.Key), value})
		}
	}
	return conditions
}

// Over lays the scope over its goal's conditions.
func (s Scope) Over(defaults []Condition) Scope {
	kept := slices.DeleteFunc(slices.Clone(defaults), func(d Condition) bool {
		return slices.ContainsFunc(s.Conditions, func(c Condition) bool { return c.Key == d.Key })
	})
	s.Conditions = slices.Concat(kept, s.Conditions)
	return s
}

// Apart returns the name of a condition on which two scopes differ, or of a
// range in which they do not meet, and "" when they may overlap. These are
// ClearAI's out_of_scope and out_of_range; ranges need the same, declared unit.
func (s Scope) Apart(other Scope) string {
	for _, a := range s.Conditions {
		for _, b := range other.Conditions {
			if a.Key == b.Key && !strings.EqualFold(a.Value, b.Value) {
				return a.Key
			}
		}
	}
	for _, a := range s.Ranges {
		for _, b := range other.Ranges {
			if a.Key == b.Key && a.Unit != "" && a.Unit == b.Unit && (a.High < b.Low || b.High < a.Low) {
				return a.Key
			}
		}
	}
	return ""
}

// String returns the scope as one line, which is empty for no scope.
func (s Scope) String() string {
	var parts []string
	for _, c := range s.Conditions {
		parts = append(parts, c.Key+" = "+c.Value)
	}
	for _, r := range s.Ranges {
		parts = append(parts, Phrase(" ", r.Key, Number(r.Low)+" to "+Number(r.High), r.Unit))
	}
	return Phrase("; ", append(parts, s.Note)...)
}
