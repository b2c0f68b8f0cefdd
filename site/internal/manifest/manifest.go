// Package manifest reads and writes manifest.json, which lists what a build
// read and wrote, and so marks a folder as clearai's own.
package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	// FileName is the manifest's name in a built site.
	FileName = "manifest.json"
	// Tool is the value of the first key, by which discovery knows a built site.
	Tool = "clearai"
	// Schema is the version of the format.
	Schema = 1
	// Note says what the digests are worth.
	Note = "Hashes show that files match this list. They are not signatures: whoever can change the files can change the list."
)

// ErrNone says that a folder has no manifest of ours.
var ErrNone = errors.New("it holds no " + FileName + " written by clearai")

// Manifest is the content of manifest.json.
type Manifest struct {
	Tool     string   `json:"tool"`
	Schema   int      `json:"schema"`
	Version  string   `json:"version"`
	Commit   string   `json:"commit"`
	Note     string   `json:"note"`
	Settings Settings `json:"settings"`
	// Project digests all else that the ledger depends on: the settings, and
	// what the build learned from the project's files and history.
	Project string   `json:"project"`
	Inputs  []Input  `json:"inputs"`
	Outputs []Output `json:"outputs"`
}

// Settings are the flags that are needed to fold the same ledger again.
type Settings struct {
	// Paths are those of the build's paths that lie inside the project.
	Paths         []string `json:"paths,omitempty"`
	All           bool     `json:"all,omitempty"`
	After         string   `json:"after,omitempty"`
	Transcripts   string   `json:"transcripts"`
	Reasoning     bool     `json:"reasoning,omitempty"`
	SystemPrompts bool     `json:"systemPrompts,omitempty"`
	// Lang is empty for English.
	Lang string `json:"lang,omitempty"`
}

// Input is one input that was read.
type Input struct {
	Source string `json:"source"`
	SHA256 string `json:"sha256"`
}

// Output is one file of the site.
type Output struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// Read returns the manifest of the site in dir.
func Read(dir string) (*Manifest, error) {
	path := filepath.Join(dir, FileName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNone
	} else if err != nil {
		return nil, err
	}
	var m Manifest
	err = json.Unmarshal(data, &m)
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("%s is not valid JSON at byte %d: %w", path, syntax.Offset, err)
	case m.Tool != Tool:
		return nil, ErrNone
	case m.Schema > Schema:
		return nil, fmt.Errorf("%s has schema %d, and this clearai reads up to %d; upgrade it", path, m.Schema, Schema)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &m, nil
}

// Encode writes the manifest as indented JSON. The outputs are the last field and
// nearly all of it, so they are written one by one and never held as a whole.
func (m Manifest) Encode(w io.Writer) error {
	m.Tool, m.Schema, m.Note = Tool, Schema, Note
	if m.Inputs == nil {
		m.Inputs = []Input{}
	}
	outputs := m.Outputs
	m.Outputs = []Output{}
	head, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(out, "%s", bytes.TrimSuffix(head, []byte("]\n}")))
	separator := ""
	for _, o := range outputs {
		path, _ := json.Marshal(o.Path) // a string always has a form in JSON
		fmt.Fprintf(out, "%s\n    {\n      \"path\": %s,\n      \"sha256\": \"%s\"\n    }", separator, path, o.SHA256)
		separator = ","
	}
	fmt.Fprint(out, "\n  ]\n}\n")
	return out.Flush()
}
