package ingest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/lines"
	"clearai/ingest/internal/results"
	"clearai/ingest/plaintext"
)

// maxResults is the size of the largest results file, which is held in memory.
const maxResults = 256 << 20

// addResults reads the files of test results. Unlike any other input, one that
// cannot be read stops the command: it was given in order to be believed.
func (d *discovery) addResults() error {
	reports := map[string]*report{}
	for _, given := range d.Results {
		var empty error
		found := false
		for _, name := range expandResults(given) {
			r, err := d.readResults(name)
			switch {
			case err == nil:
				reports[name] = r
				found = true
			case errors.Is(err, results.ErrNoTest): // a runner that writes a file for each class writes such files too
				empty = fmt.Errorf("--results %s: %w", name, err)
			default:
				return fmt.Errorf("--results %s: %s", name, cause(err))
			}
		}
		if !found {
			return empty
		}
	}
	var names []string
	for name := range reports {
		names = append(names, name)
	}
	slices.Sort(names)
	labels := shortLabels(names)
	for _, name := range names {
		label, inside := below(d.project, resolve(name))
		if !inside {
			label = labels[name]
		}
		input := event.Input{Name: label, Workspace: event.ProjectWorkspace}
		d.found.Sources = append(d.found.Sources, &Source{Input: input, Header: reports[name].header(), content: reports[name], place: name})
	}
	return nil
}

// expandResults returns the files that a pattern matches, or else the name itself.
func expandResults(given string) []string {
	if _, err := os.Stat(given); err != nil && strings.ContainsAny(given, "*?") {
		if names, _ := doublestar.FilepathGlob(given, doublestar.WithFilesOnly()); len(names) > 0 {
			return names
		}
	}
	return []string{given}
}

func (d *discovery) readResults(name string) (*report, error) {
	from := d.Stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return nil, errors.New("it is a folder; name its files with a pattern in quotes, such as 'reports/*.xml'")
		}
		from = file
	}
	data, err := io.ReadAll(io.LimitReader(from, maxResults+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxResults {
		return nil, fmt.Errorf("it passes the limit of %d MiB", maxResults>>20)
	}
	parsed, err := results.Read(lines.FromBytes(name, data))
	return &report{parsed, plaintext.SHA256(data)}, err
}

// report is the content of a results file.
type report struct {
	results.Report
	sha256 string
}

func (r *report) header() event.Header {
	return event.Header{Content: event.ContentResults, Format: r.Format}
}

func (r *report) read(_ context.Context, _ Want, emit format.Emit) (string, error) {
	if err := emit(&event.Event{Kind: event.KindHeader, Line: 1, Header: new(r.header())}); err != nil {
		return "", err
	}
	for _, test := range r.Tests {
		data, err := json.Marshal(test)
		if err != nil {
			return "", err
		}
		record := &event.Record{Producer: event.ProducerResults, Type: "test", Data: data}
		if err := emit(&event.Event{Kind: event.KindRecord, Line: test.Line, Record: record}); err != nil {
			return "", err
		}
	}
	return r.sha256, nil
}

func (r *report) digest() (string, error) { return r.sha256, nil }
