package transcript

import (
	"reflect"
	"slices"

	"clearai/fold/ledger"
)

// citedLines returns, by source, the lines that anything in the ledger refers
// to. It finds references by their type, so that a new field cannot be missed.
func citedLines(l *ledger.Ledger) map[string][]int {
	c := citations{lines: map[string][]int{}, fields: map[reflect.Type][]int{}}
	c.walk(reflect.ValueOf(l))
	for _, d := range l.Diagnostics {
		c.add(d.Source, d.Line)
	}
	for source, lines := range c.lines {
		slices.Sort(lines)
		c.lines[source] = slices.Compact(lines)
	}
	return c.lines
}

type citations struct {
	lines map[string][]int
	// fields caches the fields of a struct type that can hold a reference.
	fields map[reflect.Type][]int
}

func (c citations) add(source string, line int) {
	if line > 0 {
		c.lines[source] = append(c.lines[source], line)
	}
}

func (c citations) walk(v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[ledger.Ref]():
		at := v.Addr().Interface().(*ledger.Ref)
		c.add(at.Source, at.Line)
	case v.Kind() == reflect.Pointer && !v.IsNil():
		c.walk(v.Elem())
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			c.walk(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for _, i := range c.fieldsOf(v.Type()) {
			c.walk(v.Field(i))
		}
	}
}

func (c citations) fieldsOf(t reflect.Type) []int {
	fields, known := c.fields[t]
	if known {
		return fields
	}
	for i := range t.NumField() {
		inner := t.Field(i).Type
		for inner.Kind() == reflect.Slice || inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		if inner.Kind() == reflect.Struct && t.Field(i).IsExported() {
			fields = append(fields, i)
		}
	}
	c.fields[t] = fields
	return fields
}
