package payload

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/ingest/plaintext"
)

// Kinds of an assertion's object that the fold treats specially.
const (
	Quantity = "quantity"
	Instance = "instance"
	Code     = "code"
)

// Name is an entity's type and id, which together identify it.
type Name struct{ Type, ID string }

// Key is the subject key of ClearAI.
func (n Name) Key() string { return n.Type + "|" + n.ID }

// Assertion is a typed statement.
type Assertion struct {
	Subject    Name
	Predicate  string
	Kind       string
	Value      string // for a quantity, its number as JavaScript prints it
	Unit       string
	Type       string // of an instance
	Qualifiers Object
	// SubjectID and ObjectID tell subjects and objects apart as the original
	// text did, even where redaction has made two of them read alike.
	SubjectID, ObjectID string
}

// ParseAssertion decodes one assertion.
func ParseAssertion(o Object) Assertion {
	subject, object := o.Nested("subject"), o.Nested("object")
	a := Assertion{
		Subject:    Name{subject.Text("type"), subject.Text("id")},
		Predicate:  o.Text("predicate"),
		Kind:       object.Text("kind"),
		Unit:       object.Text("unit"),
		Type:       object.Text("type"),
		Qualifiers: o.Nested("qualifiers"),
	}
	a.SetValue(object.Get("value"))
	return a
}

// SetValue gives the assertion its object's value, once the rest is set.
func (a *Assertion) SetValue(v gjson.Result) {
	a.Value = Describe(v)
	if n, ok := a.Number(); ok {
		a.Value = Number(n)
	}
	a.SubjectID, a.ObjectID = Digest(a.Subject.Key()), Digest(a.ObjectKey())
}

// Assertions decodes a record's assertions, with the identities in its seal.
func Assertions(o Object, seal string) []Assertion {
	objects := o.Objects("assertions")
	ids := strings.Fields(seal)
	var all []Assertion
	for i, object := range objects {
		a := ParseAssertion(object)
		if len(ids) == 2*len(objects) {
			a.SubjectID, a.ObjectID = ids[2*i], ids[2*i+1]
		}
		all = append(all, a)
	}
	return all
}

// Number returns a quantity's value, if it is a finite number.
func (a *Assertion) Number() (float64, bool) {
	if a.Kind != Quantity {
		return 0, false
	}
	n, err := strconv.ParseFloat(a.Value, 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// ObjectKey is the text by which ClearAI compares and orders objects.
func (a *Assertion) ObjectKey() string {
	if a.Kind == Quantity {
		return Quantity + ":" + a.Value + ":" + a.Unit
	}
	return a.Kind + ":" + a.Value
}

// Literal is the object's value with its unit.
func (a *Assertion) Literal() string { return cmp.Or(Phrase(" ", a.Value, a.Unit), "(empty)") }

// QualifierText gives the qualifiers on one line, which is empty for none.
func (a *Assertion) QualifierText() string {
	return Scope{Conditions: ParseConditions(a.Qualifiers)}.String()
}

// Digest is short on purpose: it tells a few values apart, and is too weak to
// confirm a long secret by.
func Digest(s string) string {
	return plaintext.SHA256([]byte(s))[:10]
}

// Number prints a number as JavaScript does.
func Number(f float64) string {
	if f == 0 {
		return "0"
	}
	if size := math.Abs(f); size >= 1e-6 && size < 1e21 {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)
}
