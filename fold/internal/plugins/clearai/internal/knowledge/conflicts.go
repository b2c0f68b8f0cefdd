package knowledge

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/units"
	"clearai/fold/ledger"
)

// Conflict is a single-valued predicate that facts give several values for one subject.
type Conflict struct {
	// ID tells its subject from others, even where redaction hides the name.
	ID    string
	Sides []*Side
	Hint  string
}

// Side is one of a conflict's values, with the assertions that give it.
type Side struct {
	Facts      []*Fact
	Assertions []*payload.Assertion

	qualifiers []payload.Scope
}

// First returns an assertion that shows the conflict's subject and predicate.
func (c *Conflict) First() *payload.Assertion { return c.Sides[0].Assertions[0] }

func (b *Base) subjectID(a *payload.Assertion) string {
	if same := b.same[a.Subject.ID]; same != nil {
		return payload.Digest(same.Key())
	}
	return a.SubjectID
}

func (b *Base) objectID(a *payload.Assertion) string {
	if same := b.same[a.Value]; same != nil && a.Kind == payload.Instance {
		return payload.Digest(payload.Instance + ":" + same.ID)
	}
	return a.ObjectID
}

// findConflicts compares values exactly, as ClearAI does. Units, tolerance and
// scopes bear only on the hint.
func (b *Base) findConflicts(tolerance float64) {
	groups, sides := map[string]*Conflict{}, map[string]*Side{}
	for _, f := range b.Facts {
		for i := range f.Assertions {
			a := &f.Assertions[i]
			if p := b.Predicate(a.Predicate); p == nil || !p.Functional || f.Retracted() {
				continue
			}
			id := a.Predicate + " " + b.subjectID(a)
			if groups[id] == nil {
				groups[id] = &Conflict{ID: id}
				b.Conflicts = append(b.Conflicts, groups[id])
			}
			value := id + " " + b.objectID(a)
			if sides[value] == nil {
				sides[value] = &Side{}
				groups[id].Sides = append(groups[id].Sides, sides[value])
			}
			s := sides[value]
			s.Facts, s.Assertions = append(s.Facts, f), append(s.Assertions, a)
			s.qualifiers = append(s.qualifiers, qualifierScope(a))
		}
	}
	b.Conflicts = slices.DeleteFunc(b.Conflicts, func(c *Conflict) bool { return len(c.Sides) < 2 })
	for _, c := range b.Conflicts {
		slices.SortStableFunc(c.Sides, func(x, y *Side) int { return compareUTF16(x.Assertions[0].ObjectKey(), y.Assertions[0].ObjectKey()) })
		c.Hint = c.hint(tolerance)
		for _, s := range c.Sides {
			for _, f := range s.Facts {
				if !slices.Contains(f.Conflicts, c) {
					f.Conflicts = append(f.Conflicts, c)
				}
			}
		}
	}
	slices.SortStableFunc(b.Conflicts, func(x, y *Conflict) int {
		return cmp.Or(compareUTF16(x.First().Predicate, y.First().Predicate), compareUTF16(x.First().Subject.Key(), y.First().Subject.Key()))
	})
}

// compareUTF16 orders strings as JavaScript does.
func compareUTF16(x, y string) int {
	return slices.Compare(utf16.Encode([]rune(x)), utf16.Encode([]rune(y)))
}

// hint explains the conflict only when the explanation covers every two sides.
func (c *Conflict) hint(tolerance float64) string {
	same := func(x, y *Side) bool { return sameQuantity(x.Assertions[0], y.Assertions[0], tolerance) }
	switch {
	case c.everyPair(same):
		return ledger.HintSameQuantity
	case c.everyPair(func(x, y *Side) bool { return apart(x, y) || same(x, y) }):
		return ledger.HintDifferentScope
	}
	return ""
}

func (c *Conflict) everyPair(holds func(x, y *Side) bool) bool {
	for i, x := range c.Sides {
		if slices.ContainsFunc(c.Sides[i+1:], func(y *Side) bool { return !holds(x, y) }) {
			return false
		}
	}
	return true
}

func sameQuantity(x, y *payload.Assertion, tolerance float64) bool {
	a, isA := x.Number()
	b, isB := y.Number()
	return isA && isB && units.Same(units.Quantity{Value: a, Unit: x.Unit}, units.Quantity{Value: b, Unit: y.Unit}, tolerance)
}

// apart reports whether no fact of one side overlaps a fact of the other.
func apart(x, y *Side) bool {
	for i, f := range x.Facts {
		for j, g := range y.Facts {
			if f.Scope.Apart(g.Scope) == "" && x.qualifiers[i].Apart(y.qualifiers[j]) == "" {
				return false
			}
		}
	}
	return true
}

// statistics are the words in the names of qualifiers that describe how well
// a value was measured, not where it holds.
var statistics = strings.Fields(`n sd std stdev stddev se sem sigma ci p error err uncertainty tolerance rmse mae r2 variance mean median
	min max observed samples obs count repeats confidence precision note source basis 标准差 误差 样本数 样本量 置信度 备注 来源`)

// qualifierScope reads qualifiers as a scope. A pair of numbers is a range.
func qualifierScope(a *payload.Assertion) (s payload.Scope) {
	for _, q := range a.Qualifiers {
		words := strings.FieldsFunc(strings.ToLower(q.Key), func(r rune) bool { return r == '_' || r == '-' || r == ' ' })
		ends := q.Value.Array()
		switch {
		case slices.ContainsFunc(words, func(w string) bool { return slices.Contains(statistics, w) }):
		case len(ends) == 2 && ends[0].Type == gjson.Number && ends[1].Type == gjson.Number:
			s.Ranges = append(s.Ranges, payload.Range{Key: q.Key, Unit: "1", Low: min(ends[0].Num, ends[1].Num), High: max(ends[0].Num, ends[1].Num)})
		case payload.Text(q.Value) != "":
			s.Conditions = append(s.Conditions, payload.Condition{Key: q.Key, Value: payload.Text(q.Value)})
		}
	}
	return s
}
