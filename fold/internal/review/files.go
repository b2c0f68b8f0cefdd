package review

import (
	"slices"
	"strings"

	"clearai/fold/internal/completion"
	"clearai/fold/internal/linematch"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/sourcepath"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// isSource reports whether tests can depend on a file. They do not on what
// clearai itself reads, such as its settings, a truth table or the folder clear/.
func (r *Reviewer) isSource(path string) bool {
	folder, _, _ := strings.Cut(path, "/")
	return sourcepath.Is(path, r.options.NotSource) && path != "clearai.yaml" && !r.inputs[path] && !r.inputs[folder]
}

func (r *Reviewer) describeFile(f *tracedFile, t *traced) ledger.ReviewFile {
	file := ledger.ReviewFile{
		Path: f.Path, From: f.From, Status: f.Status, Source: r.isSource(f.Path) || f.From != "" && r.isSource(f.From),
		Uncounted: f.Uncounted, RemovedLines: f.RemovedLines, Diff: f.Diff, Cut: f.Cut,
	}
	for i, line := range f.Change.Lines {
		if line == 0 {
			continue
		}
		file.AddedLines++
		if f.File.Lines[i] != nil {
			file.AgentLines++
		}
	}
	for _, e := range f.writingEdits() {
		file.Sessions = producer.AppendNew(file.Sessions, e.Session.Log.Header.ID)
		file.Tasks = producer.AppendNew(file.Tasks, r.taskOf(e))
	}
	if f.Diff != "" {
		file.Origins = r.origins(f)
	}
	verdict := logsVerdict(t.judgedEdits(f), t.checks)
	if verdict.LastCheck == ledger.CheckPassed && (f.Unexplained || f.lostLinesUnrecorded(file.AddedLines) || r.isDamaged(verdict.Run.At.Session)) {
		verdict.LastCheck = ledger.CheckUnknown // the run may not have seen the file as it is
	}
	if t.CheckedOut {
		verdict = r.withPersonsRuns(verdict, f.Change)
		verdict = r.withResults(verdict)
	}
	file.LastCheck = verdict.LastCheck
	if verdict.Run != nil {
		run := *verdict.Run
		run.Output = ""
		file.Run = &run
	}
	return file
}

// lostLinesUnrecorded reports whether a file that has recorded edits lacks lines
// which they left in it, or is gone though they left it there.
func (f *tracedFile) lostLinesUnrecorded(addedLines int) bool {
	changes := make([]*event.Change, len(f.own))
	for i, e := range f.own {
		changes[i] = e.Change
	}
	last := changes[len(changes)-1]
	switch f.Status {
	case projectinfo.FileDeleted:
		return last.How != event.ChangeRemoved && last.How != event.ChangeMoved
	case projectinfo.FileAdded:
		return linematch.LacksLines(f.Change.Lines, last)
	}
	return linematch.RemovesMore(addedLines, f.RemovedLines, changes)
}

// isDamaged reports whether lines are lost from the saved log of a session or of its sub-agents.
func (r *Reviewer) isDamaged(id string) bool {
	return slices.ContainsFunc(treeOf(r.trees[id].Log), func(l *producer.Log) bool { return l.Damaged() })
}

// origins tells which edit wrote each stretch of a file's added lines. A blank
// line goes with the line above it.
func (r *Reviewer) origins(f *tracedFile) []ledger.Origin {
	var origins []ledger.Origin
	for i, e := range f.File.Lines {
		var origin ledger.Origin
		if e != nil {
			origin = ledger.Origin{Task: r.taskOf(e), At: e.At}
		}
		if n := len(origins); n == 0 || f.Change.Lines[i] != 0 && origins[n-1].At != origin.At {
			origins = append(origins, origin)
		}
		origins[len(origins)-1].Lines++
	}
	return origins
}

// logsVerdict applies the rule of lastCheck to a file's edits and the runs after the first.
func logsVerdict(edits []*linematch.Edit, checks []*linematch.Step) completion.Verdict {
	var trail completion.Trail
	if len(edits) == 0 {
		return trail.Verdict()
	}
	first, _ := slices.BinarySearchFunc(checks, edits[0].Step, linematch.Order)
	steps := slices.Clone(checks[first:])
	for _, e := range edits {
		steps = append(steps, e.Step)
	}
	slices.SortFunc(steps, linematch.Order)
	var whole *ledger.Run // the last pass of all tests, if no edit followed it
	for _, step := range steps {
		trail.Add(step.Step)
		if step.Change != nil {
			whole = nil
		} else if step.Run != nil && step.Run.Selection == "" && step.Run.Outcome == event.RunPassed {
			whole = step.Run
		}
	}
	verdict := trail.Verdict()
	if verdict.LastCheck == ledger.CheckPassed && whole != nil {
		verdict.Run = whole // it says more than a selection after it
	}
	return verdict
}

// withPersonsRuns lets the test runs of `clearai run` that saw a file as it is
// now decide, unless a log has a later outcome for it.
func (r *Reviewer) withPersonsRuns(logs completion.Verdict, f *projectinfo.Change) completion.Verdict {
	var trail completion.Trail
	for i := range r.ledger.Runs {
		run := &r.ledger.Runs[i]
		if run.Run.Kind == event.CheckTest && (run.Saw(f.Path) || f.Status == projectinfo.FileDeleted && run.Lacked(f.Path) && run.Current) {
			trail.Run(&run.Run)
		}
	}
	person := trail.Verdict()
	isDecided := !logs.Changed && (logs.LastCheck == ledger.CheckPassed || logs.LastCheck == ledger.CheckFailed)
	if person.Run == nil || isDecided && (logs.Run.At.Time > person.Run.At.Time || person.LastCheck == ledger.CheckUnknown) {
		return logs
	}
	return person
}

// withResults lets the results for the checked-out tree outrank every record.
func (r *Reviewer) withResults(recorded completion.Verdict) completion.Verdict {
	if len(r.ledger.Results) == 0 {
		return recorded
	}
	switch passed, failed := r.results(); {
	case failed > 0:
		return completion.Verdict{LastCheck: ledger.CheckFailed}
	case passed > 0:
		return completion.Verdict{LastCheck: ledger.CheckPassed}
	}
	return completion.Verdict{LastCheck: ledger.CheckUnknown}
}

// results counts the tests of all results files.
func (r *Reviewer) results() (passed, failed int) {
	for _, results := range r.ledger.Results {
		passed += results.Passed
		failed += results.Failed
	}
	return passed, failed
}
