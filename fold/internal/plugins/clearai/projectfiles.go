package clearai

import (
	"path"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/knowledge"
	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/projectinfo"
)

// What became of a file that a record saw.
const (
	fileUnchanged = "unchanged"
	fileChanged   = "changed"
	fileGone      = "gone"
	fileUnchecked = "not checked"
)

// ask lists the files and commits that the project's records name.
func ask(w *producer.Workspace, q *projectinfo.Questions) {
	base := knowledge.Join(w, &producer.Options{})
	if base == nil {
		return
	}
	asked := map[*[]string]map[string]bool{&q.Files: {}, &q.Digests: {}, &q.Commits: {}}
	add := func(list *[]string, s string) {
		if !asked[list][s] {
			asked[list][s], *list = true, append(*list, s)
		}
	}
	eachFile(base, func(f replay.File) {
		list := &q.Files
		if f.Digest != "" {
			list = &q.Digests
		}
		for _, folder := range folders(f.Log.Header.Dir) {
			add(list, path.Join(folder, f.Path))
		}
	})
	for _, r := range base.Runs {
		for _, c := range r.Commits {
			add(&q.Commits, c.Hash)
		}
	}
}

// folders lists where in the project a recorded directory may lie: at its
// root, or in a folder that the directory's last names lead to. A teammate's
// log does not say where their copy of the project began.
func folders(dir string) []string {
	const deepest = 3
	list := []string{""}
	names := strings.Split(payload.Clean(dir), "/")
	for n := 1; n <= deepest && n < len(names); n++ {
		list = append(list, path.Join(names[len(names)-n:]...))
	}
	return list
}

// locate picks, for each recorded directory, the folder in which most of the
// files that its records name are found.
func locate(base *knowledge.Base, answers projectinfo.Answers) map[string]string {
	best, found := map[string]string{}, map[[2]string]int{}
	if len(answers.Files) == 0 {
		return best
	}
	eachFile(base, func(f replay.File) {
		dir := f.Log.Header.Dir
		for _, folder := range folders(dir) {
			if answers.Files[path.Join(folder, f.Path)].Exists {
				found[[2]string{dir, folder}]++
				if found[[2]string{dir, folder}] > found[[2]string{dir, best[dir]}] {
					best[dir] = folder
				}
			}
		}
	})
	return best
}

// projectPath returns a file's path from the project's root, or "" for no file.
func (x *writer) projectPath(f replay.File) string {
	if f.Path == "" {
		return ""
	}
	return path.Join(x.folderOf[f.Log.Header.Dir], f.Path)
}

func named(l *producer.Log, file string) replay.File {
	return replay.File{Path: payload.Relative(l.Header.Dir, file), Log: l}
}

// eachFile visits every file of the workspace that a record names.
func eachFile(base *knowledge.Base, visit func(replay.File)) {
	check := func(f replay.File) {
		if f.Path != "" {
			visit(f)
		}
	}
	for _, r := range base.Runs {
		for _, o := range r.Observations {
			check(o.File)
		}
		for _, e := range r.Evidence {
			for _, f := range e.Files {
				check(f)
			}
		}
		eachArtifact(r, func(_ *replay.Step, f replay.File) { check(f) })
	}
	eachCodeValue(base, func(_ any, f replay.File, _ ledger.Ref) { check(f) })
}

func eachArtifact(r *replay.Run, visit func(*replay.Step, replay.File)) {
	for _, p := range r.Plans {
		for _, s := range p.Steps {
			for _, artifact := range s.Artifacts {
				if s.Status == replay.Advanced {
					visit(s, named(s.Delivery.Log, artifact))
				}
			}
		}
	}
}

// eachCodeValue visits the files that standing facts and entities point to.
func eachCodeValue(base *knowledge.Base, visit func(owner any, f replay.File, at ledger.Ref)) {
	check := func(owner any, a *payload.Assertion, l *producer.Log, at ledger.Ref) {
		if a.Kind == payload.Code {
			visit(owner, named(l, stripPlace(a.Value)), at)
		}
	}
	for _, f := range base.Facts {
		for i := 0; i < len(f.Assertions) && !f.Retracted(); i++ {
			check(f, &f.Assertions[i], f.Log, f.At)
		}
	}
	for _, e := range base.Entities {
		for i, s := range e.Statements {
			check(e, &e.Statements[i].Assertion, s.Log, s.At)
		}
	}
}

// stripPlace drops the line or symbol in "fit.py:12" and "fit.py#main".
func stripPlace(file string) string {
	if i := strings.IndexAny(file, ":#"); i > 1 { // past a drive letter
		return file[:i]
	}
	return file
}

func (x *writer) fileState(f replay.File) string {
	switch now, ok := x.w.Answers.Files[x.projectPath(f)]; {
	case ok && !now.Exists:
		return fileGone
	case now.SHA256 == "":
		return fileUnchecked
	case strings.HasPrefix(now.SHA256, f.Digest), strings.HasPrefix(now.OtherEnds, f.Digest):
		return fileUnchanged
	}
	return fileChanged
}

func (x *writer) isGone(file string) bool {
	now, ok := x.w.Answers.Files[file]
	return ok && !now.Exists
}

// checkArtifacts reports the artifacts that are gone, once for each goal.
func (x *writer) checkArtifacts(r *replay.Run) {
	var steps []*replay.Step
	gone, seen := map[*replay.Goal][]string{}, map[string]bool{}
	eachArtifact(r, func(s *replay.Step, f replay.File) {
		g := s.Plan.Goal
		file := x.projectPath(f)
		if x.isGone(file) && !seen[file] {
			if gone[g] == nil {
				steps = append(steps, s)
			}
			seen[file] = true
			gone[g] = append(gone[g], file)
		}
	})
	for _, s := range steps {
		g := s.Plan.Goal
		x.Find(x.w, ledger.Finding{Rule: ruleMissingArtifact, Subject: x.keys[g], Count: len(gone[g]), At: s.Delivery.At,
			Message: x.Say("The workspace lacks {0}, which the goal's steps delivered.", some(x.Lang, gone[g]))}, r.ID, x.keys[g])
	}
}

func (x *writer) checkCode() {
	eachCodeValue(x.base, func(owner any, f replay.File, at ledger.Ref) {
		if file := x.projectPath(f); x.isGone(file) {
			x.Find(x.w, ledger.Finding{Rule: ruleMissingCode, Subject: x.keys[owner], At: at,
				Message: x.Say("A code value names {0}, which is gone.", file)}, file)
		}
	})
}

// checkIntegrity reports what ClearAI's latest look at its own files found.
// Files from before receipts existed are merely unregistered, which is a note.
func (x *writer) checkIntegrity() {
	var latest *replay.Mutation
	for _, r := range x.base.Runs {
		if m := r.Integrity; m != nil && (latest == nil || m.At.Time >= latest.At.Time) {
			latest = m
		}
	}
	if latest == nil {
		return
	}
	for _, issue := range latest.Objects("integrity") {
		file, code := issue.Text("path"), issue.Text("code")
		f := ledger.Finding{Rule: ruleIntegrity, At: latest.At, Message: x.Say("ClearAI distrusts {0}: {1}.", file, x.Word(code))}
		if code == "unregistered" {
			f.Severity = ledger.Note
			file = ""
		}
		x.Find(x.w, f, code, file)
	}
}
