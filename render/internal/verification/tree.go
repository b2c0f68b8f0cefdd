package verification

import (
	"slices"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// treeChecks gives a section to each file of test results, and to each command
// that a person ran with `clearai run`.
func (b *builder) treeChecks() []*Section {
	if !b.scope.isProject {
		return nil
	}
	var sections []*Section
	for i := range b.Results {
		sections = append(sections, b.bounded(b.results(&b.Results[i])))
	}
	type command struct{ dir, line string }
	runs := map[command][]*ledger.ManualRun{}
	var latestFirst []command
	for i := range slices.Backward(b.Runs) {
		c := command{b.Runs[i].Dir, b.Runs[i].Run.Command}
		if runs[c] == nil {
			latestFirst = append(latestFirst, c)
		}
		runs[c] = append(runs[c], &b.Runs[i])
	}
	for _, c := range latestFirst {
		sections = append(sections, b.bounded(b.manualRuns(runs[c])))
	}
	return sections
}

func (b *builder) results(r *ledger.Results) *Section {
	s := &Section{
		Entry: factsheet.Entry{
			Label: b.T("run." + r.Outcome), Tone: r.Outcome, Tags: []string{b.TestCounts(r.Passed, r.Failed, r.Skipped)},
			Text: r.Source, Code: true, Notes: []factsheet.Field{{Label: b.T("record.results-note")}},
		},
		Covers: []string{r.Source}, Urgent: r.Failed > 0,
	}
	for _, test := range r.Tests {
		if test.Outcome != event.TestPassed {
			e := factsheet.Entry{Label: b.T("record.test-" + test.Outcome), Tone: test.Outcome, Text: test.Name, Code: true}
			e.Notes = slices.Concat(b.Field("record.suite", test.Suite), b.Field("", test.Message))
			s.Lines = append(s.Lines, Line{Entry: e})
		}
	}
	return s
}

// manualRuns tells of one command's runs, which come latest first: of the latest,
// and of the last failure before it.
func (b *builder) manualRuns(runs []*ledger.ManualRun) *Section {
	latest := runs[0]
	s := &Section{Entry: factsheet.Entry{Text: latest.Run.Command, Code: true}, Covers: []string{latest.Key}}
	s.Urgent = latest.Run.Outcome == event.RunFailed
	s.Notes = []factsheet.Field{{Label: b.T("record.run-current")}}
	if !latest.Current {
		s.Notes = []factsheet.Field{{Label: b.T("record.run-outdated"), Value: b.Some(latest.Changed)}}
	}
	failure := slices.IndexFunc(runs, func(r *ledger.ManualRun) bool { return r.Run.Outcome == event.RunFailed })
	if failure > 0 {
		s.Lines = append(s.Lines, b.manualLine(runs[failure]))
	}
	s.Lines = append(s.Lines, b.manualLine(latest))
	s.Omitted = len(runs) - len(s.Lines)
	return s
}

func (b *builder) manualLine(r *ledger.ManualRun) Line {
	line := b.runLine(&r.Run)
	if r.Run.Grade == "" { // a person chose it as a check, so its exit status decides
		line.Label = b.T("outcome." + r.Run.Outcome)
		line.Tone = r.Run.Outcome
	}
	line.Tags = append(line.Tags, b.Date(r.Run.At.Time))
	line.Notes = slices.Concat(line.Notes, b.Field("record.run-by", markdown.Cut(r.By, titleLength)), b.Field("record.system", r.System),
		b.Field("record.branch", r.Branch), b.Field("record.at-commit", view.ShortHash(r.Commit)))
	if r.Dir != "." {
		line.Notes = append(line.Notes, b.Field("record.directory", r.Dir)...)
	}
	return line
}
