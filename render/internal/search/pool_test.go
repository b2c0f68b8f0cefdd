package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"clearai/render/internal/sample"
)

func TestSmallSessionsShareShardsAndKeepTheirOrder(t *testing.T) {
	out := &sample.Output{Files: map[string]string{}}
	var parts []Part
	var want []string
	for i := range 300 {
		name := fmt.Sprint("session-", i)
		w := NewWriter(name, out)
		text := strings.Repeat("kiln ", 200)
		if i == 20 {
			text = strings.Repeat(text, 10)
		}
		if i%50 != 0 { // some sessions say nothing
			w.Add(Document{Address: name + "#L1", Text: text})
			w.Add(Document{Address: name + "#L2", Text: "glaze"})
			want = slices.Insert(want, 0, name+"#L1", name+"#L2")
		}
		part, err := w.ClosePart()
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, part)
	}
	shards, err := Pool(parts, out)
	var got []string
	for _, shard := range shards {
		if !admits(shard.Filter, "glaze") {
			t.Errorf("the filter of %s hides its text", shard.Name)
		}
		for _, d := range payload[[]Document](t, out, shard.Name) {
			got = append(got, d.Address)
		}
	}
	// One pool comes before the large session, and two after it.
	if err != nil || len(out.Files) != 4 || !slices.Equal(got, want) {
		t.Errorf("%d files hold %v: %v", len(out.Files), got, err)
	}
}
