package search

import (
	"encoding/json"
	"slices"

	"clearai/render/internal/stamp"
	"clearai/render/internal/view"
)

// smallSize is how many bytes of text are worth a file and a request of their own.
const smallSize = 4 << 10

// Part is the search data of one session.
type Part struct {
	Name   string
	Shards []Shard `json:",omitempty"`
	// Loose holds the documents of a session that is too small for a shard, until
	// Pool writes them. They stay encoded, since a rebuild seldom needs them.
	Loose json.RawMessage `json:",omitempty"`
}

// ClosePart is Close for a session, whose documents may be left to Pool.
func (w *Writer) ClosePart() (Part, error) {
	part := Part{Name: w.name}
	var err error
	if len(w.shards) == 0 && len(w.waiting) > 0 && w.size < smallSize {
		part.Loose, err = json.Marshal(w.waiting)
	} else {
		part.Shards, err = w.Close()
	}
	return part, err
}

// Pool writes the loose documents of neighbouring parts into common shards. It
// takes the parts earliest first, so that a new one changes only the last pool,
// and returns all shards in the order in which they are searched, latest first.
func Pool(parts []Part, out view.Output) ([]Shard, error) {
	var groups [][]Shard
	for len(parts) > 0 {
		n := poolLength(parts)
		shards := parts[0].Shards
		if n > 0 {
			var err error
			shards, err = writePool(parts[:n], out)
			if err != nil {
				return nil, err
			}
		}
		groups = append(groups, shards)
		parts = parts[max(n, 1):]
	}
	slices.Reverse(groups)
	return slices.Concat(groups...), nil
}

// poolLength returns how many of the first parts go into one pool.
func poolLength(parts []Part) int {
	size := 0
	for i, part := range parts {
		if len(part.Shards) > 0 || size >= shardSize {
			return i
		}
		size += len(part.Loose)
	}
	return len(parts)
}

func writePool(parts []Part, out view.Output) ([]Shard, error) {
	name := parts[0].Name
	var loose []string
	for _, part := range slices.Backward(parts) {
		if len(part.Loose) > 0 {
			loose = append(loose, string(part.Loose))
		}
	}
	note, err := out.Unit("search/"+name, stamp.Lookups{}.Of(loose), func(out view.Output) ([]byte, error) {
		w := NewWriter(name, out)
		for _, encoded := range loose {
			var documents []Document
			if err := json.Unmarshal([]byte(encoded), &documents); err != nil {
				return nil, err
			}
			for _, d := range documents {
				w.Add(d)
			}
		}
		shards, err := w.Close()
		if err != nil {
			return nil, err
		}
		return json.Marshal(shards)
	})
	if err != nil {
		return nil, err
	}
	var shards []Shard
	err = json.Unmarshal(note, &shards)
	return shards, err
}
