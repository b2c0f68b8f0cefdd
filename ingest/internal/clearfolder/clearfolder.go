// Package clearfolder reads the clear/ folder in which ClearAI keeps a
// workspace's knowledge between sessions.
package clearfolder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/plaintext"
)

// Limits far above ClearAI's own, which are 2,000 files of 64 kB.
const (
	maxFiles     = 200_000
	maxFileBytes = 8 << 20
)

// places are the folders that the fold needs. The rest of clear/ is working
// copies, notes and the plugin describing itself.
var places = []struct {
	dir      string
	nested   bool
	markdown bool
}{
	{dir: "evidence/audits", nested: true},
	{dir: "goals", markdown: true},
	{dir: "knowledge/facts", markdown: true},
	{dir: "knowledge/lessons"},
	{dir: "knowledge/negatives"},
	{dir: "models"},
	{dir: "ontology/concepts", nested: true},
	{dir: "ontology/entities", nested: true},
	{dir: "ontology/relations", nested: true},
}

// Header is the header that Read emits.
func Header() event.Header {
	return event.Header{Content: event.ContentWorkspace, Format: "ClearAI workspace"}
}

// Files lists, in order, the paths in dir of the files that Read opens. A
// folder with none is no ClearAI workspace, whatever its name.
func Files(dir fs.FS) []string {
	files, _ := list(dir)
	return files
}

// Read emits the header and a "file" record for each file that the fold needs.
// dir is the clear/ folder itself; a record's Path starts with "clear/". A
// folder clear/worldlines/<fork> gives a record with no content.
func Read(dir fs.FS, emit format.Emit) error {
	header := Header()
	if err := emit(&event.Event{Kind: event.KindHeader, Header: &header}); err != nil {
		return err
	}
	files, problems := list(dir)
	for _, err := range problems {
		if err := emit(problem(err)); err != nil {
			return err
		}
	}
	for _, name := range files {
		if err := emit(readFile(dir, name)); err != nil {
			return err
		}
	}
	forks, _ := fs.ReadDir(dir, "worldlines") // most workspaces have none
	for _, fork := range forks {
		if !fork.IsDir() {
			continue
		}
		if err := emit(record("worldlines/" + fork.Name())); err != nil {
			return err
		}
	}
	return nil
}

// Sessions returns the ids of the sessions that the folder's facts come from.
func Sessions(dir fs.FS) map[string]bool {
	ids := map[string]bool{}
	for _, name := range Files(dir) {
		if path.Dir(name) != "knowledge/facts" {
			continue
		}
		var fact struct{ Session string }
		if data, err := content(dir, name); err == nil && json.Unmarshal(data, &fact) == nil && fact.Session != "" {
			ids[fact.Session] = true
		}
	}
	return ids
}

func list(dir fs.FS) (files []string, problems []error) {
	for _, place := range places {
		// The callback notes every error, so the walk returns none.
		_ = fs.WalkDir(dir, place.dir, func(name string, d fs.DirEntry, err error) error {
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				problems = append(problems, describe(name, err))
			case d.IsDir() && name != place.dir && !place.nested:
				return fs.SkipDir
			case d.IsDir() || !wanted(d.Name(), place.markdown):
			case !d.Type().IsRegular():
				problems = append(problems, describe(name, errors.New("it is a link or a device, which is not followed")))
			case len(files) == maxFiles:
				problems = append(problems, describe(place.dir, fmt.Errorf("the folder passes the limit of %d files", maxFiles)))
				return fs.SkipAll
			default:
				files = append(files, name)
			}
			return nil
		})
	}
	slices.Sort(files)
	return files, problems
}

func wanted(name string, markdown bool) bool {
	if strings.HasPrefix(name, ".") {
		return false
	}
	return path.Ext(name) == ".json" || markdown && path.Ext(name) == ".md"
}

func readFile(dir fs.FS, name string) *event.Event {
	data, err := content(dir, name)
	if err != nil {
		return problem(describe(name, err))
	}
	e := record(name)
	if path.Ext(name) == ".json" && json.Valid(data) {
		e.Record.Data = bytes.TrimSpace(data)
	} else {
		e.Text = strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	return e
}

// content returns a file as valid UTF-8. People edit ontology files, and their
// editors add byte-order marks or save UTF-16.
func content(dir fs.FS, name string) ([]byte, error) {
	f, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it passes the limit of %d MB", maxFileBytes>>20)
	}
	return bytes.ToValidUTF8(plaintext.Decode(data), []byte("\uFFFD")), nil
}

func record(name string) *event.Event {
	return &event.Event{Kind: event.KindRecord, Line: 1, Record: &event.Record{
		Producer: event.ProducerClearAI,
		Type:     "file",
		Path:     strings.ToValidUTF8("clear/"+name, "\uFFFD"),
	}}
}

// describe names the file once, and never by the absolute path that an error
// of the system may hold.
func describe(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s was not read: %w", name, err)
}

func problem(err error) *event.Event {
	return &event.Event{Kind: event.KindProblem, Line: 1, Text: strings.ToValidUTF8(err.Error(), "\uFFFD")}
}
