// Package payload collects ClearAI's records from one input, and decodes the
// shapes that several kinds of record share.
package payload

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/ledger"
)

// Object is a JSON object split into its fields in one pass. Fields have
// changed type between ClearAI's versions, so a field of an unexpected type
// reads as empty and never fails the record.
type Object []Field

// Field is one member of an Object.
type Field struct {
	Key   string
	Value gjson.Result
}

// Parse splits JSON text. Anything but an object gives nil.
func Parse(raw string) Object { return ObjectOf(gjson.Parse(raw)) }

// ObjectOf splits a value. Anything but an object gives nil.
func ObjectOf(v gjson.Result) Object {
	if !v.IsObject() {
		return nil
	}
	o := make(Object, 0, 8)
	v.ForEach(func(key, value gjson.Result) bool {
		o = append(o, Field{key.Str, value})
		return true
	})
	return o
}

// Get returns a field's value. Of two with one key the last counts, as in JavaScript.
func (o Object) Get(key string) gjson.Result {
	for i := len(o) - 1; i >= 0; i-- {
		if o[i].Key == key {
			return o[i].Value
		}
	}
	return gjson.Result{}
}

// Has reports whether the key is present, even with null for its value.
func (o Object) Has(key string) bool { return o.Get(key).Exists() }

// Text returns a string, trimmed, or a number or a boolean as JavaScript prints it.
func (o Object) Text(key string) string { return Text(o.Get(key)) }

// Bool reports whether the field is true.
func (o Object) Bool(key string) bool { return o.Get(key).Type == gjson.True }

// Int returns a number, or 0 for any other type.
func (o Object) Int(key string) int64 {
	if v := o.Get(key); v.Type == gjson.Number {
		return v.Int()
	}
	return 0
}

// Nested returns the object in a field.
func (o Object) Nested(key string) Object { return ObjectOf(o.Get(key)) }

// Objects returns the objects in an array.
func (o Object) Objects(key string) []Object {
	var objects []Object
	for _, v := range o.List(key) {
		if v.IsObject() {
			objects = append(objects, ObjectOf(v))
		}
	}
	return objects
}

// List returns the items of an array; a single value counts as a list of one.
func (o Object) List(key string) []gjson.Result { return o.Get(key).Array() }

// Texts returns the items of a list that are not empty, each as Describe gives it.
func (o Object) Texts(key string) []string {
	var texts []string
	for _, v := range o.List(key) {
		if s := Describe(v); s != "" {
			texts = append(texts, s)
		}
	}
	return texts
}

// Joined returns a field of any type as one line.
func (o Object) Joined(key string) string { return Describe(o.Get(key)) }

// Notes turns the fields with these keys into details of the same names.
func (o Object) Notes(keys ...string) Notes {
	var n Notes
	for _, key := range keys {
		n.Add(strings.ReplaceAll(key, "_", "-"), o.Joined(key))
	}
	return n
}

// Identity is equal for two copies of a record, which may differ in their
// time, their spacing and the order of their fields.
func (o Object) Identity() string {
	parts := make([]string, 0, len(o))
	for _, f := range o {
		if f.Key != "at" {
			parts = append(parts, f.Key+"\x00"+Describe(f.Value))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "\x00")
}

// Text returns a scalar as text, and "" for null, an array or an object.
func Text(v gjson.Result) string {
	switch v.Type {
	case gjson.String:
		return strings.TrimSpace(v.Str)
	case gjson.Number:
		return Number(v.Num)
	case gjson.True, gjson.False:
		return v.String()
	}
	return ""
}

// Describe returns any value as a line for people.
func Describe(v gjson.Result) string { return describe(v, 0) }

func describe(v gjson.Result, depth int) string {
	const maxDepth = 6
	if v.Type != gjson.JSON {
		return Text(v)
	}
	if depth == maxDepth {
		return v.Raw
	}
	var parts []string
	separator := ", "
	v.ForEach(func(key, item gjson.Result) bool {
		switch s := describe(item, depth+1); {
		case s == "":
		case v.IsObject():
			parts = append(parts, key.Str+": "+s)
		default:
			if item.Type == gjson.JSON || strings.Contains(s, ",") {
				separator = "; "
			}
			parts = append(parts, s)
		}
		return true
	})
	return strings.Join(parts, separator)
}

// Notes are the parts of a record that are only shown, never reasoned about.
type Notes []ledger.Detail

// Add appends a note, unless its value is empty.
func (n *Notes) Add(name, value string) { n.Link(name, value, "") }

// Link appends a note that names the thing with a key.
func (n *Notes) Link(name, value, key string) {
	if value != "" {
		*n = append(*n, ledger.Detail{Name: name, Value: value, Link: key})
	}
}

// Set replaces the notes of a name; an empty value removes them.
func (n *Notes) Set(name, value string) {
	*n = slices.DeleteFunc(*n, func(d ledger.Detail) bool { return d.Name == name })
	n.Add(name, value)
}

// Without returns the notes of other names than these.
func (n Notes) Without(names ...string) Notes {
	return slices.DeleteFunc(slices.Clone(n), func(d ledger.Detail) bool { return slices.Contains(names, d.Name) })
}

// Merge sets each of the other notes.
func (n *Notes) Merge(other Notes) {
	for _, d := range other {
		n.Set(d.Name, d.Value)
	}
}

// Phrase joins the parts that are not empty.
func Phrase(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}

// Get returns the value of the note with a name, or "".
func (n Notes) Get(name string) string { return ledger.DetailValue(n, name) }
