package factsheet

import (
	"cmp"
	"path"
	"slices"

	"clearai/fold/ledger"
	"clearai/ingest/plaintext"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// File is a file that tasks changed.
type File struct {
	Key, Workspace, Path string
	changes              []change // oldest first
}

type change struct {
	task *ledger.Task
	*ledger.FileChange
}

func fileKey(workspace, name string) string {
	return "file-" + plaintext.SHA256([]byte(workspace + "\x00" + name))[:12]
}

// addFiles gathers each file's changes. Those of a file that defines a term go
// to the term, whose key then stands for the file too.
func (x *Index) addFiles() {
	defined := map[string]*Term{}
	for _, t := range x.Terms {
		if t.At.Session == "" {
			defined[fileKey(t.Workspace, t.At.Source)] = t
		}
	}
	for i := range x.Tasks {
		task := &x.Tasks[i]
		for j := range task.Files {
			c := change{task, &task.Files[j]}
			key := fileKey(task.Workspace, c.Path)
			if t := defined[key]; t != nil {
				t.writers = append(t.writers, c)
				continue
			}
			if x.fileOf[key] == nil {
				x.fileOf[key] = &File{Key: key, Workspace: task.Workspace, Path: c.Path}
				x.Files = append(x.Files, x.fileOf[key])
			}
			x.fileOf[key].changes = append(x.fileOf[key].changes, c)
		}
	}
	for i := range x.Commits {
		if c := &x.Commits[i]; c.Task != "" && !c.Unresolved {
			x.commitsOf[c.Task] = append(x.commitsOf[c.Task], c)
		}
	}
}

// newestChanges returns at most n changes, by the time of the change itself: a
// request that began first may have changed the file last.
func newestChanges(changes []change, n int) []change {
	changes = slices.Clone(changes)
	slices.Reverse(changes)
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(b.At.Time, a.At.Time) })
	return changes[:min(len(changes), n)]
}

// File returns a file's fact sheet: how it was last checked, and why it changed.
func (x *Index) File(f *File) FactSheet {
	changes := newestChanges(f.changes, len(f.changes))
	last := changes[0]
	d := FactSheet{
		Entry: Entry{Key: f.Key, Label: x.T("factsheet.file"), Text: f.Path, Code: true},
		Type:  "file", Name: x.Name(f.Key), ID: path.Base(f.Path), Confidence: "medium",
		Summary: x.T("factsheet.file-summary", len(changes), x.Date(last.At.Time)),
	}
	if last.LastCheck != "" {
		d.Summary += " · " + x.lastCheck(last.LastCheck)
	}
	d.Sections = slices.Concat(x.section("checked", x.checksOf(f, last)), x.section("history", view.Map(changes, x.changeEntry)))
	return d
}

// checksOf says how the tests stood when the last request that changed a file
// ended, and names the last check that a person ran on the file as it is now.
func (x *Index) checksOf(f *File, last change) []Entry {
	var entries []Entry
	if last.LastCheck != "" {
		e := Entry{Label: x.T("factsheet.file-" + string(last.LastCheck)), Tone: string(last.LastCheck)}
		if last.Run != nil {
			run := x.RunEntry(last.Run)
			e.Tags, e.Text, e.Code, e.Notes, e.At = run.Tags, run.Text, true, run.Notes, run.At
		}
		entries = append(entries, e)
	}
	for i := range slices.Backward(x.Runs) {
		if run := &x.Runs[i]; run.Run.Grade != "" && run.Saw(f.Path) {
			e := x.RunEntry(&run.Run)
			e.Tags = append(e.Tags, x.T("factsheet.by-person", x.Date(e.At.Time)))
			return append(entries, e)
		}
	}
	return entries
}

// changeEntry gives the reasons for a change: what was asked, what the agent
// said of the work, and the commits that hold it.
func (x *Index) changeEntry(c change) Entry {
	how := x.T("factsheet.edits", max(c.Count, 1))
	if c.Inferred {
		how = x.T("factsheet.by-command")
	}
	e := Entry{Key: c.task.Key, Label: cmp.Or(x.Date(c.At.Time), x.T("task-kind."+c.task.Kind)), Tags: tags(how), Text: c.task.Title, At: c.At}
	if c.LastCheck != "" {
		e.Tags = append(e.Tags, x.lastCheck(c.LastCheck))
	}
	if asked := markdown.Cut(c.task.Text, 240); asked != markdown.OneLine(c.task.Title) {
		e.Notes = x.Field("factsheet.asked", asked)
	}
	if claims := x.claimsOf[c.task.Key]; len(claims) > 0 && !IsLasting(claims[len(claims)-1]) {
		claim := claims[len(claims)-1]
		label := x.T("md.aside", x.T("factsheet.claimed"), x.T("standing."+string(claim.Standing)))
		e.Notes = append(e.Notes, Field{Label: label, Value: markdown.Cut(claim.Text, 240)})
	}
	for _, commit := range x.commitsOf[c.task.Key] {
		if slices.ContainsFunc(commit.Files, func(f ledger.CommitFile) bool { return f.Path == c.Path }) {
			held := x.commitEntry(commit)
			e.Notes = append(e.Notes, Field{Label: x.T("md.aside", held.Label, x.Enumerate(held.Tags...)), Value: markdown.Cut(held.Text, 160)})
		}
	}
	return e
}
