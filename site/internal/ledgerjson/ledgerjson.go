// Package ledgerjson writes and reads ledger.json.
package ledgerjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"clearai/fold/ledger"
)

// FileName is the ledger's name in a built site.
const FileName = "ledger.json"

// Encode writes the ledger as JSON, with one line for each item of a list at
// the top level: small enough to publish, and still good for grep and diff.
// Every list is present; for that, Encode replaces nil lists in l.
func Encode(out io.Writer, l *ledger.Ledger) error {
	v := reflect.ValueOf(l).Elem()
	fillLists(v)
	w := writer{out: out}
	w.encoder = json.NewEncoder(&w.Buffer)
	w.object(v, "")
	w.WriteByte('\n')
	w.flush()
	return w.err
}

// Decode reads a ledger that this or an earlier release wrote.
func Decode(name string, data []byte) (*ledger.Ledger, error) {
	var l ledger.Ledger
	err := json.Unmarshal(data, &l)
	if l.Schema > ledger.Schema {
		return nil, fmt.Errorf("%s has schema %d, and this clearai reads up to %d; upgrade it", name, l.Schema, ledger.Schema)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a ledger: %w", name, err)
	}
	if l.Schema == 0 {
		return nil, fmt.Errorf("%s is not a ledger: it has no schema", name)
	}
	return &l, nil
}

// FillLists replaces the nil lists in what the values point to, so that JSON has no null for them.
func FillLists(values ...any) {
	for _, value := range values {
		fillLists(reflect.ValueOf(value))
	}
}

func fillLists(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			fillLists(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			// A zero struct that is left out must stay zero.
			if field := v.Field(i); field.Kind() != reflect.Struct || !field.IsZero() || !optional(v.Type().Field(i)) {
				fillLists(field)
			}
		}
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			fillLists(v.Index(i))
		}
	}
}

// flushSize is how much is gathered before it is written.
const flushSize = 256 << 10

type writer struct {
	bytes.Buffer
	out     io.Writer
	encoder *json.Encoder
	err     error
}

func (w *writer) object(v reflect.Value, indent string) {
	separator := "{"
	for field, value := range v.Fields() {
		if optional(field) && (value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0) {
			continue
		}
		fmt.Fprintf(w, "%s\n%s  %q: ", separator, indent, jsonName(field))
		separator = ","
		switch {
		case value.Type() == reflect.TypeFor[ledger.Ontology]():
			w.object(value, indent+"  ")
		case value.Kind() == reflect.Slice && value.Len() > 0:
			w.list(value, indent+"  ")
		default:
			w.value(value)
		}
	}
	w.WriteString("\n" + indent + "}")
}

func (w *writer) list(v reflect.Value, indent string) {
	separator := "[\n"
	for i := range v.Len() {
		w.WriteString(separator + indent + "  ")
		separator = ",\n"
		w.value(v.Index(i))
	}
	w.WriteString("\n" + indent + "]")
}

func (w *writer) value(v reflect.Value) {
	if err := w.encoder.Encode(v.Addr().Interface()); err != nil {
		w.err = err
		return
	}
	w.Truncate(w.Len() - 1) // the encoder's line end
	if w.Len() >= flushSize {
		w.flush()
	}
}

func (w *writer) flush() {
	if w.err == nil {
		_, w.err = w.WriteTo(w.out)
	}
	w.Reset()
}
