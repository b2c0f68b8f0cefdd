package verification

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// changes gives a section to each change that was merged or is open, and to
// each request that is in none of them. Both lists are newest first.
func (b *builder) changes() (changes, requests []*Section) {
	told := map[string]bool{} // the keys of the claims and requests that a change covers
	for _, r := range b.scope.reviews {
		changes = append(changes, b.change(r, told))
		for _, key := range slices.Concat(r.Claims, r.Tasks) {
			told[key] = true
		}
	}
	slices.Reverse(changes)
	for _, t := range slices.Backward(b.scope.tasks) {
		if t.Kind != ledger.TaskRequest {
			continue
		}
		s := &Section{Entry: b.TaskEntry(t), Covers: []string{t.Key}}
		s.Notes = b.Field("record.branch", b.branchOf(t))
		b.addClaims(s, slices.DeleteFunc(slices.Clone(b.scope.claimsOf[t.Key]), func(c *ledger.Claim) bool { return told[c.Key] }))
		if !told[t.Key] || b.raised[t.Key] {
			b.addFiles(s, filesOf(t))
		}
		if len(s.Lines) > 0 || b.raised[t.Key] {
			requests = append(requests, b.bounded(s))
		}
	}
	return changes, requests
}

// change tells of a change, without the claims that an earlier one told of. Once
// it is merged, only a finding makes it need attention.
func (b *builder) change(r *ledger.Review, told map[string]bool) *Section {
	s := &Section{Entry: b.changeEntry(r), Covers: []string{r.Key}, Urgent: r.Kind == ledger.ReviewOpen}
	var claims []*ledger.Claim
	for _, key := range r.Claims {
		if c := b.ClaimOf[key]; c != nil && c.Kind == ledger.ClaimCompletion && !told[key] {
			claims = append(claims, c)
		}
	}
	b.addClaims(s, b.weightiest(s, claims))
	var files []checkedFile
	for _, f := range r.Files {
		if f.Source && f.Status != "deleted" && r.Verdict != ledger.VerdictUnrecorded {
			files = append(files, checkedFile{f.Path, f.LastCheck, f.Run})
		}
	}
	b.addFiles(s, files)
	const shown = 3
	for _, test := range r.Weakened[:min(len(r.Weakened), shown)] {
		s.Lines = append(s.Lines, Line{Entry: factsheet.Entry{Label: b.T("record.weakened"), Tone: string(ledger.Contested), Text: test.Message}})
	}
	s.Omitted += max(len(r.Weakened)-shown, 0)
	return b.bounded(s)
}

// changeEntry leaves out whatever the commit of this record would alter: an open
// change's title and commit, and the lines of files that are no source.
func (b *builder) changeEntry(r *ledger.Review) factsheet.Entry {
	e := factsheet.Entry{Key: r.Key, Label: b.T("review.verdict-" + string(r.Verdict)), Tone: view.VerdictTone(r.Verdict)}
	e.Text = b.ReviewTitle(r)
	e.Tags = []string{b.T("record.merged", b.Date(r.Time), view.ShortHash(r.Head))}
	if r.Kind == ledger.ReviewOpen {
		e.Text = cmp.Or(r.Branch, b.T("review.change"))
		e.Tags = []string{b.T("record.not-merged")}
	}
	added, recorded := 0, 0
	for _, f := range r.Files {
		if f.Source {
			added, recorded = added+f.AddedLines, recorded+f.AgentLines
		}
	}
	if recorded < added {
		e.Notes = []factsheet.Field{{Label: b.T("record.unrecorded-lines", added-recorded, added)}}
	}
	return e
}

func (b *builder) branchOf(t *ledger.Task) string {
	if s := b.Session(t.Session); s != nil {
		return s.Branch
	}
	return ""
}

// weightiest keeps of a change's claims the last two, and those that need attention.
func (b *builder) weightiest(s *Section, claims []*ledger.Claim) []*ledger.Claim {
	const latest = 2
	var kept []*ledger.Claim
	for i, c := range claims {
		if len(claims)-i <= latest || b.isUrgent(c) {
			kept = append(kept, c)
		} else {
			s.Omitted++
		}
	}
	return kept
}

func (b *builder) isUrgent(c *ledger.Claim) bool {
	// A refuted hypothesis is a result, and needs nobody.
	return b.raised[c.Key] || c.Standing == ledger.Refuted && c.Kind != ledger.ClaimHypothesis
}

// addClaims tells of each claim. A completion claim comes after the runs that led to it.
func (b *builder) addClaims(s *Section, claims []*ledger.Claim) {
	for _, c := range claims {
		s.Covers = append(s.Covers, c.Key)
		s.Urgent = s.Urgent || b.isUrgent(c)
		line := Line{Entry: b.ClaimEntry(c)}
		if c.Commit != "" && !c.CommitInferred {
			line.Notes = append(line.Notes, b.Field("record.at-commit", view.ShortHash(c.Commit))...)
		}
		if c.Kind == ledger.ClaimCompletion {
			b.addStory(s, c)
		} else {
			line.Evidence = b.EvidenceEntries(c)
			line.Evidence = line.Evidence[max(len(line.Evidence)-maxEvidence, 0):]
		}
		s.Lines = append(s.Lines, line)
	}
}

// maxEvidence bounds the evidence of one claim; the latest stays.
const maxEvidence = 4

// add adds a run at its place in time, unless the section has it.
func (s *Section) add(run Line) {
	if slices.ContainsFunc(s.Lines, func(l Line) bool { return l.At == run.At && l.Text == run.Text }) {
		return
	}
	place := slices.IndexFunc(s.Lines, func(l Line) bool { return l.At.Time > run.At.Time })
	if place < 0 {
		place = len(s.Lines)
	}
	s.Lines = slices.Insert(s.Lines, place, run)
}

// addStory adds the runs that decide a claim, and the first failure of each
// kind of check before them, each with the files that had changed since the one before.
func (b *builder) addStory(s *Section, c *ledger.Claim) {
	var changed []string
	named := false
	failed := map[event.CheckKind]bool{}
	// A story can reach back into earlier requests. Their failures matter to this
	// claim only if a test was weakened since.
	var began int64
	if t := b.TaskOf[c.Task]; t != nil && c.Standing != ledger.Contested {
		began = t.At.Time
	}
	for _, step := range c.Story {
		for _, f := range step.Changes {
			if !f.NotSource && !slices.Contains(changed, f.Path) {
				changed = append(changed, f.Path)
			}
		}
		run := step.Run
		if run == nil || run.Grade == "" {
			continue
		}
		isFirstFailure := run.Outcome == event.RunFailed && !failed[run.Kind] && run.Kind != event.CheckProbe && run.At.Time >= began
		// A first failure may name no test, as behind a task runner. One that does is worth a line.
		addsNames := run.Outcome == event.RunFailed && len(run.FailedTests) > 0 && !named && run.At.Time >= began
		if step.Decides || isFirstFailure || addsNames {
			failed[run.Kind] = run.Outcome == event.RunFailed
			named = named || addsNames
			line := b.runLine(run)
			line.Notes = append(line.Notes, b.Field("record.after", b.Some(changed))...)
			s.add(line)
			changed = nil
		}
	}
	if len(changed) > 0 {
		s.Lines = append(s.Lines, Line{Entry: factsheet.Entry{Label: b.T("record.changed-last"), Text: b.Some(changed)}})
	}
}

// runLine quotes the end of a run's output and, for a failure, its start too.
func (b *builder) runLine(run *ledger.Run) Line {
	const lineLength = 160
	head, tail := 0, 2
	if run.Outcome == event.RunFailed {
		head, tail = 3, 3
	}
	isBlank := func(line string) bool { // or only a rule or a mark
		return !strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}
	lines := slices.DeleteFunc(strings.Split(markdown.Printable(run.Output), "\n"), isBlank)
	if len(lines) > head+tail {
		lines = slices.Replace(lines, head, len(lines)-tail, "…")
	}
	for i, line := range lines {
		if len(line) > lineLength {
			lines[i] = markdown.Cut(line, lineLength)
		}
	}
	return Line{Entry: b.RunEntry(run), Output: strings.TrimPrefix(strings.Join(lines, "\n"), "…\n")}
}

// checkedFile is a source file with how the tests stood after its last change.
type checkedFile struct {
	path  string
	state ledger.LastCheck
	run   *ledger.Run
}

func filesOf(t *ledger.Task) []checkedFile {
	var files []checkedFile
	for _, f := range t.Files {
		if f.LastCheck != "" {
			files = append(files, checkedFile{f.Path, f.LastCheck, f.Run})
		}
	}
	return files
}

// addFiles adds the runs that decide for the files, and names the files that no pass saw.
func (b *builder) addFiles(s *Section, files []checkedFile) {
	unseen := map[ledger.LastCheck][]string{}
	for _, f := range files {
		if f.run != nil && f.state != ledger.CheckOutdated {
			s.add(b.runLine(f.run))
		}
		unseen[f.state] = append(unseen[f.state], f.path)
	}
	for _, state := range []ledger.LastCheck{ledger.CheckFailed, ledger.CheckOutdated, ledger.CheckUnknown, ledger.CheckNone} {
		if paths := unseen[state]; len(paths) > 0 {
			s.Lines = append(s.Lines, Line{Entry: factsheet.Entry{Label: b.T("record.files-"+string(state), len(paths)), Text: b.Some(paths)}})
		}
	}
}
