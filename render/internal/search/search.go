// Package search writes the data that the site's search box reads.
//
// The browser searches the texts themselves, so a match is exact in any
// language. They are stored in shards, which are scripts because a page opened
// from disk may not fetch. A catalogue holds a small filter for each shard, and
// only the shards whose filters admit the query are loaded.
package search

import (
	"encoding/json"
	"strconv"

	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

const (
	shardSize     = 192 << 10
	catalogueSize = 192 << 10
	textSize      = 32 << 10 // a longer text is stored as several
)

// Document is one thing that can be found.
type Document struct {
	// Key is the thing's key in the ledger, or a file's path. Type is the
	// untranslated word for Kind. The site needs neither.
	Key  string `json:"-"`
	Type string `json:"-"`

	Address string `json:"a"`
	Kind    string `json:"k"`           // a label
	Context string `json:"c,omitempty"` // where and when
	Status  string `json:"s,omitempty"` // a label
	Tone    string `json:"o,omitempty"` // the class of the status
	Title   string `json:"h,omitempty"`
	Text    string `json:"t,omitempty"`
}

// Shard is one file of search data, with a filter of what it may hold.
type Shard struct {
	Name   string `json:"name"`
	Filter []byte `json:"filter"`
}

// Writer writes documents into shards as they come.
type Writer struct {
	name    string
	out     view.Output
	waiting []Document
	size    int
	shards  []Shard
	err     error
}

// NewWriter returns a writer whose shards are named after name.
func NewWriter(name string, out view.Output) *Writer { return &Writer{name: name, out: out} }

// Add stores a document. Close reports any error.
func (w *Writer) Add(d Document) {
	for rest := d.Text; ; {
		d.Text, rest = htmltext.Cut(rest, textSize)
		w.waiting = append(w.waiting, d)
		w.size += len(d.Address) + len(d.Context) + len(d.Title) + len(d.Text)
		if w.size >= shardSize {
			w.flush()
		}
		if rest == "" {
			return
		}
	}
}

// Close writes what is left, and returns the shards for the catalogue.
func (w *Writer) Close() ([]Shard, error) {
	w.flush()
	return w.shards, w.err
}

func (w *Writer) flush() {
	if len(w.waiting) > 0 && w.err == nil {
		shard := Shard{Name: numbered(w.name, len(w.shards)), Filter: filterOf(w.waiting)}
		w.shards = append(w.shards, shard)
		w.err = writeScript(w.out, shard.Name, w.waiting)
	}
	clear(w.waiting)
	w.waiting, w.size = w.waiting[:0], 0
}

// WriteCatalogue lists shards in the order in which they are searched. A long
// catalogue is a chain of pieces, of which a search loads as many as it needs.
func WriteCatalogue(out view.Output, shards []Shard) error {
	for n := 0; n == 0 || len(shards) > 0; n++ {
		piece := struct {
			Shards []Shard `json:"shards"`
			Next   string  `json:"next"`
		}{Shards: []Shard{}}
		for size := 0; size < catalogueSize && len(shards) > 0; shards = shards[1:] {
			piece.Shards = append(piece.Shards, shards[0])
			size += len(shards[0].Name) + len(shards[0].Filter)
		}
		if len(shards) > 0 {
			piece.Next = numbered("catalogue", n+1)
		}
		if err := writeScript(out, numbered("catalogue", n), piece); err != nil {
			return err
		}
	}
	return nil
}

func numbered(name string, i int) string {
	if i == 0 {
		return name
	}
	return name + "-" + strconv.Itoa(i+1)
}

// writeScript writes a script that hands data to the page. encoding/json
// escapes <, > and &, so that the file is inert even when taken for HTML.
func writeScript(out view.Output, name string, data any) error {
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	script := make([]byte, 0, len(encoded)+64)
	script = append(append(script, "document.currentScript.payload="...), encoded...)
	return out.Write("search/"+name+".js", append(script, ";\n"...))
}
