// Package stamp digests the data that an output is made from, so that a build
// can keep the output for as long as that data stays the same.
package stamp

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"math"
	"reflect"
	"sync"

	"clearai/fold/ledger"
)

// Lookups add to a digest what a renderer reads beyond its data. Either may be nil.
type Lookups struct {
	// String is given each text in the data, since any of them may be a key.
	String func(*Digest, string)
	// Ref is given each reference in the data.
	Ref func(*Digest, ledger.Ref)
}

// Of digests data by following its pointers, which must form no ring. It panics
// at a map, whose order would make the stamp change from build to build.
func (l Lookups) Of(data ...any) string {
	d := digests.Get().(*Digest)
	defer digests.Put(d)
	d.lookups, d.pending = l, d.pending[:0]
	d.hash.Reset()
	d.value(reflect.ValueOf(data))
	d.hash.Write(d.pending)
	return string(d.hash.Sum(d.pending[:0]))
}

var digests = sync.Pool{New: func() any { return &Digest{hash: sha256.New()} }}

// flushSize is how much is gathered before it is hashed.
const flushSize = 1 << 10

// Digest is a stamp under construction.
type Digest struct {
	lookups Lookups
	hash    hash.Hash
	pending []byte
}

// Text adds texts.
func (d *Digest) Text(texts ...string) {
	for _, s := range texts {
		d.number(uint64(len(s)))
		d.pending = append(d.pending, s...)
	}
	if len(d.pending) > flushSize {
		d.hash.Write(d.pending)
		d.pending = d.pending[:0]
	}
}

func (d *Digest) number(n uint64) { d.pending = binary.AppendUvarint(d.pending, n) }

func (d *Digest) flag(set bool) {
	if set {
		d.number(1)
	} else {
		d.number(0)
	}
}

func (d *Digest) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		d.Text(v.String())
		if v.Len() > 0 && d.lookups.String != nil {
			d.lookups.String(d, v.String())
		}
	case reflect.Bool:
		d.flag(v.Bool())
	case reflect.Int, reflect.Int64:
		d.number(uint64(v.Int()))
	case reflect.Float64:
		d.number(math.Float64bits(v.Float()))
	case reflect.Pointer, reflect.Interface:
		d.flag(v.IsNil())
		if !v.IsNil() {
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
		panic("an output's data holds a " + v.Kind().String() + ", which has no stamp")
	}
}

func (d *Digest) fields(v reflect.Value) {
	if v.Type() == reflect.TypeFor[ledger.Ref]() && d.lookups.Ref != nil {
		at, _ := reflect.TypeAssert[ledger.Ref](v)
		d.lookups.Ref(d, at)
	}
	for i := range v.NumField() {
		d.value(v.Field(i))
	}
}
