package search

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"clearai/render/internal/sample"
)

func payload[T any](t *testing.T, out *sample.Output, name string) (data T) {
	t.Helper()
	_, encoded, _ := strings.Cut(strings.TrimSuffix(out.Files["search/"+name+".js"], ";\n"), "=")
	if err := json.Unmarshal([]byte(encoded), &data); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return data
}

func admits(f filter, query string) bool {
	probe := filter(bytes.Clone(f))
	probe.add(query)
	return bytes.Equal(probe, f)
}

func TestAFilterAdmitsWhatItHoldsAndLittleElse(t *testing.T) {
	f := filterOf([]Document{{Title: "Pipe Friction", Text: "用Excel打开全是乱码"}})
	for query, want := range map[string]bool{"frict": true, "excel": true, "乱码": true, "x": true, "xylophone": false, "水泵选型": false} {
		if admits(f, query) != want {
			t.Errorf("%q: want %v", query, want)
		}
	}
}

func TestALongTextIsKeptWholeAcrossShards(t *testing.T) {
	out, text := &sample.Output{Files: map[string]string{}}, strings.Repeat("水泵 </script> ", 40_000)
	w := NewWriter("s", out)
	w.Add(Document{Address: "a.html", Text: text})
	shards, err := w.Close()
	var kept strings.Builder
	for _, shard := range shards {
		for _, d := range payload[[]Document](t, out, shard.Name) {
			kept.WriteString(d.Text)
		}
	}
	if err != nil || len(shards) < 3 || kept.String() != text {
		t.Errorf("%d shards keep %d of %d bytes: %v", len(shards), kept.Len(), len(text), err)
	}
}

func TestALongCatalogueIsAChain(t *testing.T) {
	out, shards := &sample.Output{Files: map[string]string{}}, make([]Shard, 100)
	for i := range shards {
		shards[i] = Shard{Name: fmt.Sprint(i), Filter: make([]byte, 8<<10)}
	}
	if err := WriteCatalogue(out, shards); err != nil {
		t.Fatal(err)
	}
	listed := 0
	for name := "catalogue"; name != ""; {
		piece := payload[struct {
			Shards []Shard
			Next   string
		}](t, out, name)
		name, listed = piece.Next, listed+len(piece.Shards)
	}
	if listed != len(shards) || len(out.Files) < 4 {
		t.Errorf("%d pieces list %d shards", len(out.Files), listed)
	}
}
