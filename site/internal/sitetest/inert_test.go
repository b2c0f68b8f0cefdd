package sitetest

import (
	"bytes"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"clearai/ingest/event"
)

// markup tries to leave every context that text is put in. Its addresses name
// no host that exists.
const markup = `"'><blink onclick=x>]]|</title></pre></svg><script>broken()</script><!--` + "\n\n" +
	`![i](https://example.invalid/i.png) [j](javascript:broken()) [r](missing.html) [[nowhere]] <javascript:x> <img src=x>` + "`<u>`\u2028\x1b[32m\x1b]0;x\a\x1b["

var ourKey = regexp.MustCompile(`^[a-z]+-[0-9a-f]{12}$`)

// poison appends markup to every string but our own keys and the fields named in spare.
func poison(v reflect.Value, spare []string) {
	switch v.Kind() {
	case reflect.String:
		if !ourKey.MatchString(v.String()) {
			v.SetString(v.String() + markup)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			poison(v.Elem(), spare)
		}
	case reflect.Slice:
		for i := range v.Len() {
			poison(v.Index(i), spare)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if !slices.Contains(spare, v.Type().Field(i).Name) {
				poison(v.Field(i), spare)
			}
		}
	}
}

// everyEvent returns an event of every kind with every field in use.
func everyEvent() logs {
	var all logs
	for _, kind := range strings.Fields(`turn prompt context system reasoning message call call call result result record retry
		compaction rollback setting todos goal approval delivery child command unknown problem future turn-end`) {
		all = append(all, event.Event{
			Kind: event.Kind(kind), Line: len(all) + 1, Turn: 1, Time: 1e12,
			Call: &event.Call{}, Result: &event.Result{Outcome: event.Failed}, Approval: &event.Approval{},
			Record: &event.Record{Data: []byte(`{"a":"<blink>"}`)},
			Todos:  make([]event.Todo, 1), Files: make([]event.File, 1),
			Images: []event.Image{{Data: []byte(`<svg onload="broken()"/>`)}, {Data: []byte("GIF89a\x01\x00\x01\x00\x00\x00\x00;")}},
		})
	}
	poison(reflect.ValueOf(all), []string{"Kind", "Outcome"})
	all[7].Call = &event.Call{ID: "edit", Edits: []event.Edit{{Path: markup, Old: markup, New: markup + markup}, {Patch: "+" + markup}}}
	all[8].Call = &event.Call{ID: "other", Args: `{"<blink>":"\u003cblink>","b":["<blink>"]}`}
	return all
}

// ownWords are the fields that hold our own vocabulary. Sparing them keeps the
// parts of pages that depend on them.
var ownWords = []string{"Kind", "Standing", "Verdict", "Severity", "State", "Origin", "Op", "Date", "Workspace"}

func poisonedSite(t *testing.T, spare []string) files {
	t.Helper()
	l := richLedger(t)
	poison(reflect.ValueOf(l), spare)
	return new(memory).render(t, l, everyEvent())
}

func TestMarkupInEveryFieldStaysText(t *testing.T) {
	for name, spare := range map[string][]string{"texts and ids": ownWords, "our own words too": {"Standing"}} {
		t.Run(name, func(t *testing.T) {
			built := poisonedSite(t, spare)
			crawl(t, built)
			for address, data := range built {
				if path.Ext(address) == ".html" && bytes.ContainsAny(data, "\x1b\a") {
					t.Errorf("%s holds a terminal's escape", address)
				}
				if path.Ext(address) == ".html" && !bytes.Contains(data, []byte("&lt;blink onclick=x&gt;")) {
					t.Errorf("%s does not show the markup as text", address)
				}
			}
		})
	}
}
