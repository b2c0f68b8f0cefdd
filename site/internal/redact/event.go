package redact

import (
	"encoding/json"
	"reflect"

	"clearai/ingest/event"
)

// Event redacts all the text of an event in place. Seals, the bytes of images
// and the stream's own constants stay as they are.
//
// A header tells the gate whose home folder the session ran in; that holds until
// the next header.
func (g *Gate) Event(e *event.Event) {
	if h := e.Header; h != nil {
		g.owner = g.ownerOf(h.Dir)
		content, shares := h.Content, h.Shares
		g.ids(&h.ID, &h.Parent)
		g.Value(h)
		h.Content, h.Shares = content, shares
	}
	g.ids(&e.ID, &e.Shared, &e.Lane)
	if e.Record != nil {
		g.ids(&e.Name) // a ledger's record names its session
	} else {
		g.texts(&e.Name)
	}
	if e.Kind == event.KindUnknown {
		e.Text = g.maybeJSON(e.Text)
	} else {
		e.Text = g.Text(e.Text)
	}
	if e.Call != nil {
		g.call(e.Call)
	}
	if r := e.Result; r != nil {
		g.ids(&r.Call, &r.Child)
		g.texts(&r.Code)
		if len(r.Runs) > 0 {
			g.Value(&r.Runs)
		}
	}
	if e.Claim != nil {
		g.texts(&e.Claim.Sentence)
	}
	if e.Usage != nil {
		g.texts(&e.Usage.Model)
	}
	if r := e.Record; r != nil {
		g.ids(&r.Call)
		g.texts(&r.Type, &r.Path)
		r.Data = g.raw(r.Data)
	}
	// The rest is rare enough for reflection.
	if e.Approval != nil || e.Table != nil || len(e.Todos)+len(e.Files)+len(e.Images) > 0 {
		for _, part := range [...]any{e.Approval, e.Table, &e.Todos, &e.Files, &e.Images} {
			g.Value(part)
		}
	}
}

func (g *Gate) call(c *event.Call) {
	g.ids(&c.ID, &c.Parent)
	g.texts(&c.Tool, &c.Shell, &c.Dir)
	c.Args = g.maybeJSON(c.Args)
	g.command = true
	c.Command = g.Text(c.Command)
	g.command = false
	for i := range c.Paths {
		g.texts(&c.Paths[i])
	}
	if len(c.Changes) > 0 {
		g.Value(&c.Changes)
	}
	for i := range c.Edits {
		e := &c.Edits[i]
		g.texts(&e.Path, &e.Old, &e.New, &e.Patch)
	}
}

func (g *Gate) texts(fields ...*string) {
	for _, f := range fields {
		if *f != "" {
			*f = g.Text(*f)
		}
	}
}

// Value redacts every string that can be reached from a pointer, in place.
// Map keys stay as they are. What it points to must have no cycle.
func (g *Gate) Value(v any) { g.walk(reflect.ValueOf(v)) }

func (g *Gate) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if clean := g.Text(v.String()); clean != v.String() && v.CanSet() {
			v.SetString(clean)
		}
	case reflect.Pointer:
		g.walk(v.Elem())
	case reflect.Interface:
		if !v.IsNil() && v.CanSet() {
			v.Set(g.walkCopy(v.Elem()))
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[event.Field]() && v.CanSet() {
			f, _ := reflect.TypeAssert[*event.Field](v.Addr())
			f.Value = g.member(f.Name, f.Value)
		}
		if v.Type() != reflect.TypeFor[event.Seal]() {
			for i := range v.NumField() {
				g.walk(v.Field(i))
			}
		}
	case reflect.Slice, reflect.Array:
		g.walkList(v)
	case reflect.Map:
		if v.CanInterface() {
			for key, value := range v.Seq2() {
				v.SetMapIndex(key, g.walkCopy(value))
			}
		}
	default:
	}
}

func (g *Gate) walkList(v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[json.RawMessage]() && v.CanSet():
		v.SetBytes(g.raw(v.Bytes()))
	case v.Type().Elem().Kind() != reflect.Uint8:
		for i := range v.Len() {
			g.walk(v.Index(i))
		}
	}
}

// walkCopy redacts a copy of a value that cannot be changed where it is.
func (g *Gate) walkCopy(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	g.walk(c)
	return c
}
