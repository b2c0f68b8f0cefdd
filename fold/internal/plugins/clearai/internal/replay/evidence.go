package replay

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// Observation is material that the worker put forward.
type Observation struct {
	ID, Ref, Text string
	// File is set when it is a file of the workspace with a digest.
	File  File
	Notes payload.Notes
	Goal  *Goal
	At    ledger.Ref

	branch string
}

// File is a file as some record saw it. Path is relative to the directory of
// Log, and Digest is the start of its SHA-256 in hexadecimal.
type File struct {
	Path, Digest string
	Log          *producer.Log
}

// Evidence is a verdict on a delivery or on a hypothesis.
type Evidence struct {
	ID, Verdict, Level, Evaluator, Basis string
	// Step is the id that the record names, and Do what that step does.
	Step, Do string
	// Child is the evaluator's session.
	Child string
	Files []File
	Notes payload.Notes
	Goal  *Goal
	At    ledger.Ref

	paths []string
}

// fileOf returns the zero File for what cannot be checked. That includes
// clear/, whose sheets ClearAI itself rewrites at every turn, and the copy that
// it makes for an evaluator and then deletes.
func fileOf(l *producer.Log, path, digest string) File {
	const shortest = 8
	path = payload.Relative(l.Header.Dir, path)
	digest = strings.ToLower(strings.TrimPrefix(digest, "sha256:"))
	own := strings.HasPrefix(path, "clear/") || strings.HasPrefix(path, ".clearai-reruns/")
	if path == "" || own || len(digest) < shortest || strings.Trim(digest, "0123456789abcdef") != "" {
		return File{}
	}
	return File{path, digest, l}
}

func (r *Run) observe(m Mutation) {
	s := r.declared(m, r.Say("An observation"))
	o := &Observation{
		ID: m.Text("id"), Ref: m.Text("ref"), Text: m.Text("note"), Goal: r.goalOf(s, m), At: m.At,
		Notes: m.Notes("step", "branch", "source", "bytes", "digest"), branch: m.Text("branch"),
	}
	if o.branch == "" { // a worldline's files lived in a working copy
		o.File = fileOf(m.Log, o.Ref, m.Text("digest"))
	}
	r.Observations = append(r.Observations, o)
	if s != nil {
		s.observations = append(s.observations, o)
	}
}

// admit shows the check that a delivery's files are there. It is no verdict,
// so its words must not sound like one.
func (r *Run) admit(m Mutation) {
	s := r.step(m)
	if s != nil {
		s.admitted = true
	}
	e := Event{Kind: "admission", ID: m.Text("step"), Goal: r.goalOf(s, m), Status: "admitted"}
	e.Title = r.Say("Artifacts of {0} checked for presence and form", r.Subject(e.ID))
	e.Notes.Add("missing", m.Joined("missing"))
	e.Notes.Add("empty", m.Joined("empty"))
	e.Notes.Add("malformed", m.Joined("structural"))
	if len(e.Notes) > 0 || m.Text("verified_by") == "l1" {
		e.Status = "not admitted"
	}
	r.show(m, e)
}

func (r *Run) release(m Mutation) {
	r.releases = append(r.releases, m)
	title := r.Say("A person released the L4 delivery of {0}", r.Subject(m.Text("step")))
	if action := m.Text("action"); action != "" {
		title = r.Say("A person released an irreversible action: {0}", action)
	}
	r.show(m, Event{Kind: "release", ID: cmp.Or(m.Text("call"), m.Text("step")), Goal: r.goalOf(r.step(m), m),
		Title: title, Text: m.Text("note"), Status: "released", Notes: m.Notes("via", "call", "fork", "branch")})
}

// ParseEvidence decodes an evidence record, as a log or a fact's file holds it.
func ParseEvidence(o payload.Object, at ledger.Ref) *Evidence {
	e := &Evidence{
		ID: o.Text("id"), Verdict: o.Text("verdict"), Level: o.Text("level"), Evaluator: o.Text("evaluator"),
		Basis: o.Text("basis"), Step: o.Text("step"), At: at, Notes: o.Notes("evaluator", "branch"), paths: o.Texts("refs"),
	}
	if e.Verdict != ledger.Support && e.Verdict != ledger.Refute {
		e.Verdict = ledger.Inconclusive
	}
	for _, origin := range o.Objects("origins") {
		switch origin.Text("kind") {
		case "artifact":
			if path := origin.Text("path"); !slices.Contains(e.paths, path) {
				e.paths = append(e.paths, path)
			}
		case "evaluator-session":
			e.Child = origin.Text("session")
		case "audit-card":
			e.Notes.Add("audit-card", payload.Rerooted(origin.Text("path")))
		case "approval-record":
			e.Notes.Add("approval", origin.Text("call"))
		}
	}
	// ClearAI also lists whatever looks like a path in the basis, such as "/".
	e.paths = slices.DeleteFunc(e.paths, func(p string) bool { return strings.Trim(p, `/\.`) == "" })
	e.Notes.Add("refs", strings.Join(e.paths, ", "))
	return e
}

// AddEvidence adds evidence to the run and to those of the hypotheses that it knows.
func (r *Run) AddEvidence(e *Evidence, hypotheses ...string) {
	r.evidence[e.ID] = e
	r.Evidence = append(r.Evidence, e)
	for _, id := range hypotheses {
		if h := r.hypotheses[id]; h != nil && !slices.Contains(h.Evidence, e) {
			h.Evidence = append(h.Evidence, e)
		}
	}
}

func (r *Run) recordEvidence(m Mutation) {
	s := r.declared(m, "Evidence")
	e := ParseEvidence(m.Object, m.At)
	e.Goal = r.goalOf(s, m)
	// The key decides even when it is null; only its absence means the step's tests.
	about := m.Texts("hypothesis")
	if s != nil {
		e.Do, s.Evidence = s.Do, append(s.Evidence, e)
		e.addFiles(s.cited(e, m))
		if !m.Has("hypothesis") {
			about = s.Tests
		}
	}
	if a := r.latestAudit(e.Step, s); a != nil && e.Evaluator == "independent" {
		e.Child = cmp.Or(e.Child, a.Child)
		e.addFiles(a.files)
	}
	r.AddEvidence(e, about...)
	r.checkLevel(e, s, m)
}

// cited returns the observed files that evidence on the step looked at: those
// that it names or, if it names none of them, all.
func (s *Step) cited(e *Evidence, m Mutation) []File {
	var all, named []File
	for _, o := range s.observations {
		if o.File.Path == "" || m.Text("branch") != "" {
			continue
		}
		all = append(all, o.File)
		if slices.ContainsFunc(e.paths, func(p string) bool { return p == o.ID || payload.Relative(m.Log.Header.Dir, p) == o.File.Path }) {
			named = append(named, o.File)
		}
	}
	if len(named) > 0 {
		return named
	}
	return all
}

// addFiles keeps the latest digest of each path.
func (e *Evidence) addFiles(files []File) {
	for _, f := range files {
		e.Files = append(slices.DeleteFunc(e.Files, func(g File) bool { return g.Path == f.Path }), f)
	}
}

// checkLevel holds evidence to what its level promises.
func (r *Run) checkLevel(e *Evidence, s *Step, m Mutation) {
	about := m.Text("plan") + "/" + e.Step
	subject := r.Subject(e.Step)
	if Rank(e.Level) >= Rank("L3") && e.Evaluator != "independent" {
		r.breach(m, RuleSelfJudged, about, r.Say("The {0} evidence on {1} was not judged by an independent evaluator.", e.Level, subject))
	}
	// A closing audit takes its goal's level, and has no delivery to release.
	if e.Level != "L4" || s == nil && m.Text("branch") == "" {
		return
	}
	if !slices.ContainsFunc(r.releases, func(release Mutation) bool { return releases(release, m) }) {
		r.breach(m, RuleUnreleased, about, r.Say("The L4 evidence on {0} has no release by a person.", subject))
	}
	dir := m.Log.Header.Dir
	for _, w := range r.part.Written {
		path := cmp.Or(payload.Relative(dir, w.Text), w.Text)
		if w.Pos.N < m.n && slices.ContainsFunc(e.paths, func(p string) bool { return cmp.Or(payload.Relative(dir, p), p) == path }) {
			r.breach(m, RuleSelfWritten, about+"/"+path, r.Say("The L4 evidence on {0} cites {1}, which the session wrote itself.", subject, path))
		}
	}
}

func releases(release, evidence Mutation) bool {
	if release.Text("action") != "" {
		return false
	}
	if branch := evidence.Text("branch"); branch != "" && release.Text("branch") != "" {
		return branch == release.Text("branch")
	}
	plan, step := release.Text("plan"), release.Text("step")
	return (plan == "" || plan == evidence.Text("plan")) &&
		(step == evidence.Text("step") || slices.Contains(strings.Split(step, ":"), evidence.Text("step")))
}
