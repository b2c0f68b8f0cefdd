package sitetest

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"clearai/fixtures"
	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render"
	"clearai/site"
	"clearai/site/settings"
)

// files is a site, by address.
type files map[string][]byte

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emptyHomes(t *testing.T) {
	t.Helper()
	for _, name := range []string{"HOME", "USERPROFILE", "DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		t.Setenv(name, t.TempDir())
	}
}

// build builds a site with empty agent homes, and returns its folder.
func build(t *testing.T, o settings.Options) string {
	t.Helper()
	emptyHomes(t)
	o.NoCache = true
	built, err := site.Build(t.Context(), site.BuildOptions{Options: o, Output: filepath.Join(t.TempDir(), "site")})
	must(t, err)
	return built.Dir
}

// demoProject copies the demo out of this repository, whose history is not its own.
func demoProject(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../../../fixtures/demo")))
	return dir
}

func buildDemo(t *testing.T, o settings.Options) string {
	t.Helper()
	o.Project = demoProject(t)
	return build(t, o)
}

// buildDemoRepository builds the demo with its git history: merged changes and an open branch.
func buildDemoRepository(t *testing.T) string {
	t.Helper()
	project := t.TempDir()
	must(t, fixtures.WriteRepository(project))
	return build(t, settings.Options{Project: project})
}

func read(t *testing.T, dir string) files {
	t.Helper()
	all, root := files{}, os.DirFS(dir)
	must(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name], err = fs.ReadFile(root, name)
		}
		return err
	}))
	return all
}

func (f files) save(t *testing.T, dir string) string {
	t.Helper()
	for name, data := range f {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return dir
}

func (f files) ledger(t *testing.T) *ledger.Ledger {
	t.Helper()
	var l ledger.Ledger
	must(t, json.Unmarshal(f["ledger.json"], &l))
	return &l
}

// richLedger is the demo's ledger, with what the demo lacks: history, releases,
// a waiver, saved sessions and damaged input.
func richLedger(t *testing.T) *ledger.Ledger {
	t.Helper()
	l := read(t, buildDemo(t, settings.Options{})).ledger(t)
	s, task := l.Sessions[0], l.Tasks[0]
	const first, second, third = "1f0c3a9e5b7d", "8d24be61c0aa", "c97e5502f3b4"
	l.Commits = []ledger.Commit{
		{
			Key: "commit-" + first, Hash: first, Repo: "workspace", Author: "Ada", Time: s.End, Refs: []string{"v0.1"},
			Subject: "Count pipe friction", Body: "The north loop is long enough for it to matter.",
			Session: s.ID, Turn: 1, Task: task.Key, Inferred: true, Unlisted: 2,
			Files: []ledger.CommitFile{{
				Path: "dripline/hydraulics.py", From: "head.py", Status: "renamed", Added: 1, Removed: 1, Cut: true, Calls: []ledger.Ref{task.At},
				Diff: "@@ -1,2 +1,2 @@\n def total_head(loop):\n-    return loop.lift\n+    return loop.lift + friction(loop)\n",
			}},
		},
		{Key: "commit-" + second, Hash: second, Repo: "ledger", Parents: []string{first, third}, Time: s.End + 1e7, Subject: "Merge the retest", Role: "merge", Step: "retest"},
		{Key: "commit-" + third, Hash: third, Unresolved: true, Session: s.ID, At: task.At},
	}
	var before, after []ledger.RowState
	for _, r := range l.TruthTables[0].Rows {
		before = append(before, ledger.RowState{Key: r.Key, ID: r.ID, Title: r.Title, Status: ledger.RowImplemented})
		after = append(after, ledger.RowState{Key: r.Key, ID: r.ID, Title: r.Title, Status: r.Status})
	}
	before[0] = ledger.RowState{Key: "row-000000000001", ID: "imperial", Title: "Heads in feet", Status: ledger.RowPartial}
	l.Releases = []ledger.Release{
		{Key: "release-000000000001", Tag: "v0.1", Commit: first, Time: s.End, Rows: before},
		{Key: "release-000000000002", Tag: "v0.2", Commit: second, Time: s.End + 1e9, Rows: after, Changes: []ledger.Change{
			{Subject: "row", ID: "cold-water", Title: "Cold water", Change: "status", From: "implemented", To: "partial", Regression: true, Note: "Its test fails."},
			{Subject: "claim", ID: "f-1", Title: "The filter loses 0.8 m.", Change: "added", To: "supported", Gain: true},
			{Subject: "row", ID: "imperial", Change: "renamed", From: "feet", To: "imperial", Guess: true, Acknowledged: "Clearer."},
			{Subject: "row", ID: "margin", Change: "edited", Words: []ledger.Span{{Op: "same", Text: "A margin of"}, {Op: "removed", Text: "10%"}, {Op: "added", Text: "20%"}}},
		}},
	}
	l.Findings[1].Waiver = &ledger.Waiver{Reason: "The pump is due to be replaced.", Expires: "2027-01-31"}
	l.Saved = &ledger.Saved{Sessions: 1, Last: s.ID, Time: s.End, CommitsSince: []string{second}, Unsaved: []string{l.Sessions[1].ID}}
	l.Diagnostics = []ledger.Diagnostic{{Source: s.Source, Line: 3, Message: "the line is not JSON"}, {Source: "other.jsonl", Message: "empty"}}
	return l
}

// logs gives every session the same events.
type logs []event.Event

func (logs) Stamp(*ledger.Session) string { return "" }

func (l logs) Events(*ledger.Session) iter.Seq2[*event.Event, error] {
	return func(yield func(*event.Event, error) bool) {
		for _, e := range l {
			if !yield(&e, nil) {
				return
			}
		}
	}
}

// memory is an output that keeps units from one rendering to the next.
type memory struct {
	mu    sync.Mutex
	files files
	units map[string]unit
	kept  int
}

type unit struct {
	stamp string
	note  []byte
	files files
}

func (m *memory) Write(address string, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, taken := m.files[address]; taken {
		return &fs.PathError{Op: "write", Path: address, Err: fs.ErrExist}
	}
	m.files[address] = bytes.Clone(data)
	return nil
}

func (m *memory) Unit(name, stamp string, produce func(render.Output) ([]byte, error)) ([]byte, error) {
	m.mu.Lock()
	u, known := m.units[name]
	m.mu.Unlock()
	kept := known && u.stamp == stamp
	if !kept {
		inner := &memory{files: files{}}
		note, err := produce(inner)
		if err != nil {
			return nil, err
		}
		u = unit{stamp, note, inner.files}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.units[name] = u; kept {
		m.kept++
	}
	maps.Copy(m.files, u.files)
	return u.note, nil
}

func (m *memory) render(t testing.TB, l *ledger.Ledger, events logs) files {
	t.Helper()
	m.files, m.kept = files{"ledger.json": nil}, 0
	if m.units == nil {
		m.units = map[string]unit{}
	}
	o := render.Options{Title: l.Sessions[0].Title, Lang: "en", Zone: time.UTC, Transcripts: "full", Rules: fold.Rules(), Jobs: 2}
	must(t, render.Site(t.Context(), l, o, events, m))
	return m.files
}
