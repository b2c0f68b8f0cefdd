package view

import (
	"reflect"
	"sync"
)

// Once returns the view's one value of type T, which build makes on first use.
// It lets an output keep an index of its own. It is safe for concurrent use.
func Once[T any](v *View, build func(*View) *T) *T {
	get, ok := v.once.Load(reflect.TypeFor[T]())
	if !ok {
		get, _ = v.once.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(func() *T { return build(v) }))
	}
	return get.(func() *T)()
}
