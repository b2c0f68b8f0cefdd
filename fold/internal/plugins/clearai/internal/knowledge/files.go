package knowledge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// File is the version that counts of a file under clear/.
type File struct {
	*payload.File
	payload.Place
	At ledger.Ref
	// OnDisk says that it was read from the folder, not from a log's copy.
	OnDisk bool

	log *producer.Log
}

// identity is the same for a file wherever in its tree it is moved.
func (f File) identity() string {
	switch f.Kind {
	case payload.FileConcept, payload.FileRelation:
		return "term/" + f.ID
	case payload.FileEntity:
		return "entity/" + f.ID
	}
	return f.Path
}

// newer reports whether f replaces a version from a log that came before its own.
func (f File) newer(old File) bool {
	if f.OnDisk != old.OnDisk {
		return f.OnDisk
	}
	return f.Pos.Time > old.Pos.Time || f.Pos.Time == old.Pos.Time && !f.Inherited
}

// mergeFiles keeps the latest version of each file. The folder outranks every
// log's copy, and an ontology file that it lacks was deleted, unless the log's
// tree has nothing in common with the folder's and so is another one.
func (b *Base) mergeFiles(w *producer.Workspace) {
	versions := map[string][]File{} // all from one log
	trees := map[*producer.Log][]string{}
	for _, l := range w.Logs {
		p := producer.PartOf[payload.Part](l)
		if p == nil || payload.InCopy(l) {
			continue
		}
		for id, own := range filesOf(l, p) {
			latest := slices.MaxFunc(own, byTime)
			if old := versions[id]; old == nil || latest.newer(slices.MaxFunc(old, byTime)) {
				versions[id] = own
			}
			if latest.IsOntology() {
				trees[l] = append(trees[l], id)
				b.complete = b.complete || latest.OnDisk || p.SyncedAll
			}
		}
	}
	copied := map[*producer.Log]bool{}
	for l, ids := range trees {
		copied[l] = slices.ContainsFunc(ids, func(id string) bool { return versions[id][0].OnDisk })
	}
	for _, f := range slices.Concat(slices.Collect(maps.Values(versions))...) {
		if f.Removed || f.IsOntology() && !f.OnDisk && copied[f.log] {
			b.removed[f.identity()] = true
		} else {
			b.files = append(b.files, f)
		}
	}
	slices.SortFunc(b.files, func(x, y File) int {
		return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.At.Source, y.At.Source))
	})
	b.Worldlines = b.filesOfKind(payload.FileWorldline)
}

func byTime(x, y File) int { return cmp.Compare(x.Pos.Time, y.Pos.Time) }

func filesOf(l *producer.Log, p *payload.Part) map[string][]File {
	own := make(map[string][]File, len(p.Files))
	for i := range p.Files {
		f := File{File: &p.Files[i], Place: payload.Classify(p.Files[i].Path), At: l.Ref(p.Files[i].Pos), log: l}
		f.OnDisk = l.Header.Content == event.ContentWorkspace
		if f.OnDisk {
			f.At = ledger.Ref{Source: strings.TrimPrefix(strings.TrimSuffix(l.Source, "/")+strings.TrimPrefix(f.Path, "clear"), "./"), Line: 1}
		}
		own[f.identity()] = append(own[f.identity()], f)
	}
	return own
}

func (b *Base) filesOfKind(kind string) []File {
	var files []File
	for _, f := range b.files {
		if f.Kind == kind {
			files = append(files, f)
		}
	}
	return files
}

// open decodes a JSON file that needs certain fields. It reports a file that
// cannot be used, and then returns nil.
func (b *Base) open(f File, required ...string) payload.Object {
	o := payload.Parse(f.JSON)
	switch {
	case strings.HasPrefix(f.Error, "integrity:"): // the sync's own list reports it
		return nil
	case f.Error != "":
		b.leaveOut(f, "file_unreadable", b.Say("ClearAI could not read it ({0})", f.Error))
		return nil
	case o == nil:
		b.leaveOut(f, "file_unreadable", b.Say("it is not a JSON object"))
		return nil
	}
	for _, key := range required {
		if o.Joined(key) == "" {
			b.leaveOut(f, "file_invalid", b.Say("it has no {0}", key))
			return nil
		}
	}
	return o
}

func (b *Base) leaveOut(f File, code, why string) {
	b.report(Problem{Rule: RuleInvalidFile, Code: code, About: f.Path, At: f.At}, b.Say("{0} is left out: {1}", f.Path, why))
}

// dated returns the file's reference, with the time that its content states.
func (f File) dated(ms int64) ledger.Ref {
	at := f.At
	at.Time = cmp.Or(ms, at.Time)
	return at
}
