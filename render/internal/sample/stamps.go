package sample

import (
	"maps"
	"reflect"
	"testing"

	"clearai/render/internal/view"
)

// keeper is an Output that keeps the files of a unit whose stamp it has seen.
type keeper struct {
	*Output
	units map[string]map[string]string // by name and stamp
	made  int
}

func (k *keeper) Unit(name, stamp string, produce func(view.Output) ([]byte, error)) ([]byte, error) {
	if k.units[name+stamp] == nil {
		out := &Output{Files: map[string]string{}}
		if _, err := produce(out); err != nil {
			return nil, err
		}
		k.units[name+stamp] = out.Files
		k.made++
	}
	maps.Copy(k.Files, k.units[name+stamp])
	return nil, nil
}

// CheckStamps changes each text and number of the ledger in turn, and fails if a
// stage then keeps a file that it would write otherwise.
func CheckStamps(t *testing.T, stage Stage) {
	l := Ledger("")
	o := Options()
	o.Jobs, o.Transcripts = 1, "none"
	k := &keeper{units: map[string]map[string]string{}}
	compare := func(changed string) {
		k.Output = &Output{Files: map[string]string{}}
		if err := stage(t.Context(), view.New(l, o), Logs(""), k); err != nil {
			t.Fatal(err)
		}
		for path, fresh := range Render(t, view.New(l, o), "", stage).Files {
			if k.Files[path] != fresh {
				t.Errorf("after a change of %s, %s was kept", changed, path)
			}
		}
	}
	compare("nothing")
	first := k.made
	compare("nothing")
	if first == 0 || k.made != first {
		t.Errorf("%d units were made, and %d of them again", first, k.made-first)
	}
	alterEach(reflect.ValueOf(l), "ledger", compare)
}

// alterEach calls check once for each text and number that is set, while that one is altered.
func alterEach(v reflect.Value, path string, check func(path string)) {
	switch {
	case v.IsZero():
	case v.Kind() == reflect.Pointer:
		alterEach(v.Elem(), path, check)
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			alterEach(v.Index(i), path, check)
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			alterEach(value, path+"."+field.Name, check)
		}
	case v.Kind() == reflect.String:
		old := v.String()
		v.SetString("x" + old)
		check(path)
		v.SetString(old)
	case v.CanInt():
		old := v.Int()
		v.SetInt(2 * old)
		check(path)
		v.SetInt(old)
	}
}
