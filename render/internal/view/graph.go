package view

import (
	"bytes"
	"reflect"
	"sync"
)

// Graph is a drawing of the whole project that the graph stage wrote.
type Graph struct {
	Name  string // ontology or entities
	Title string
	// Caption says what an overview leaves out; it is empty for a whole graph.
	Caption  string
	SVG, DOT string // addresses
	// Inline is the svg element, for a page one folder below the site's root.
	// It is nil when there is nothing to draw.
	Inline []byte
}

// At returns Inline for a page that reaches the site's root by root.
func (g Graph) At(root string) []byte {
	// Quotes in text are escaped, so only attributes match.
	return bytes.ReplaceAll(g.Inline, []byte(` href="../`), []byte(` href="`+root))
}

// Once returns the view's one value of type T, which build makes on first use.
// It lets an output keep an index of its own. It is safe for concurrent use.
func Once[T any](v *View, build func(*View) *T) *T {
	get, ok := v.once.Load(reflect.TypeFor[T]())
	if !ok {
		get, _ = v.once.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(func() *T { return build(v) }))
	}
	return get.(func() *T)()
}
