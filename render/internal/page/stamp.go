package page

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"math"
	"reflect"

	"clearai/fold/ledger"
)

// stamp digests everything that pages can show: their data, and what the
// look-ups give for each key, session id and reference in it.
func (s *site) stamp(pages []page) string {
	d := digest{site: s, hash: sha256.New(), pending: make([]byte, 0, 8<<10)}
	d.text(s.layout.Stamp())
	d.value(reflect.ValueOf(pages))
	d.hash.Write(d.pending)
	return string(d.hash.Sum(nil))
}

type digest struct {
	*site
	hash    hash.Hash
	pending []byte
}

func (d *digest) number(n uint64) { d.pending = binary.AppendUvarint(d.pending, n) }

func (d *digest) text(texts ...string) {
	for _, s := range texts {
		d.number(uint64(len(s)))
		d.pending = append(d.pending, s...)
	}
	if len(d.pending) > 4<<10 {
		d.hash.Write(d.pending)
		d.pending = d.pending[:0]
	}
}

func (d *digest) thing(t *thing) {
	if t != nil {
		d.text(t.address, t.title, t.kind, t.status, t.level)
	}
}

func (d *digest) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		s := v.String()
		if d.text(s); s != "" {
			d.thing(d.things[s])
			d.thing(d.sessionThing(d.Session(s)))
		}
	case reflect.Bool:
		d.flag(v.Bool())
	case reflect.Int, reflect.Int64:
		d.number(uint64(v.Int()))
	case reflect.Float64:
		d.number(math.Float64bits(v.Float()))
	case reflect.Pointer, reflect.Interface:
		if d.flag(v.IsNil()); !v.IsNil() {
			d.value(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		d.number(uint64(v.Len()))
		for i := range v.Len() {
			d.value(v.Index(i))
		}
	case reflect.Struct:
		d.fields(v)
	default:
		panic("a page's data holds a " + v.Kind().String() + ", which has no stamp")
	}
}

func (d *digest) flag(set bool) {
	if set {
		d.number(1)
	} else {
		d.number(0)
	}
}

func (d *digest) fields(v reflect.Value) {
	if v.Type() == reflect.TypeFor[ledger.Ref]() {
		at, _ := reflect.TypeAssert[ledger.Ref](v)
		d.text(d.LogLine(at))
		d.thing(d.sessionThing(d.SessionAt(at)))
	}
	for i := range v.NumField() {
		d.value(v.Field(i))
	}
}
