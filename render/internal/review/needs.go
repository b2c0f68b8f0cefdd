package review

import (
	"cmp"
	"slices"
	"strconv"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/report"
	"clearai/render/internal/view"
)

// sortOut divides what there is to say into what needs the reviewer, gravest
// first, and what is only listed.
func (s *sheet) sortOut(r *ledger.Report) {
	told := map[string]bool{} // the keys of findings, and of their subjects
	toldAt := map[ledger.Ref]bool{}
	for _, f := range r.Gate.Findings {
		told[f.Key] = true
		if f.Waiver != nil || f.Severity == ledger.Note {
			s.Notes = append(s.Notes, s.finding(f))
			continue
		}
		s.Needs = append(s.Needs, s.finding(f))
		told[f.Subject] = true
		toldAt[f.At] = true
	}
	for _, test := range r.Weakened {
		if !told[test.Finding] {
			s.Needs = append(s.Needs, item{Status: "contested", Label: s.T("review.weakened"), Text: test.Message})
		}
	}
	for _, change := range r.Gate.Settings {
		s.Needs = append(s.Needs, item{Status: ledger.Warning, Label: s.T("review.gate"), Text: report.Setting(s.View, change)})
	}
	for _, change := range r.Changes {
		if change.Regression {
			s.Needs = append(s.Needs, s.change(change))
		} else {
			s.Promises = append(s.Promises, s.change(change))
		}
	}
	for _, c := range s.claims() {
		if !told[c.Key] && (c.Standing == ledger.Refuted || c.Standing == ledger.Contested) {
			s.Needs = append(s.Needs, s.claim(c))
		}
	}
	s.Needs = append(s.Needs, s.uncheckedFiles(toldAt)...)
	s.Needs = append(s.Needs, s.gaps()...)
}

func (s *sheet) finding(f ledger.Finding) item {
	line := item{Status: f.Severity, Label: s.T("severity." + f.Severity), Text: markdown.Cut(f.Message, 400), Address: s.Page(f.Subject)}
	line.Details = []string{code(f.Rule), code(f.Key)}
	if f.Waiver != nil {
		line.Status = "waived"
		line.Label = s.T("severity.waived")
		line.Details = append(line.Details, s.T("check.waived", markdown.Cut(f.Waiver.Reason, 200)))
	}
	return line
}

func (s *sheet) change(c ledger.Change) item {
	line := item{Label: s.T("review.edited"), Text: markdown.Cut(cmp.Or(c.Title, c.ID), 160)}
	if c.Regression {
		line.Status = "regression"
		line.Label = s.T("review.lost")
	} else if c.Gain {
		line.Status = "gain"
		line.Label = s.T("review.gained")
	}
	line.Details = []string{markdown.Cut(cmp.Or(c.Note, s.T("review.from-to", cmp.Or(c.From, "—"), cmp.Or(c.To, "—"))), 300)}
	if c.Acknowledged != "" {
		line.Details = append(line.Details, s.T("check.setting-reason", markdown.Cut(c.Acknowledged, 200)))
	}
	if c.At.Source != "" && c.Subject == ledger.SubjectRow {
		line.Details = append(line.Details, code(c.At.Source+":"+strconv.Itoa(c.At.Line)))
	}
	return line
}

// uncheckedFiles returns a line for each reason why source files are not known to
// pass. It leaves out the failed runs that a finding points to.
func (s *sheet) uncheckedFiles(toldAt map[ledger.Ref]bool) []item {
	var reasons []string
	files := map[string][]file{}
	for _, f := range s.Files {
		reason := s.whyUnchecked(f.ReviewFile)
		if isTold := reason == "failed" && toldAt[f.Run.At]; reason != "" && !isTold {
			if files[reason] == nil {
				reasons = append(reasons, reason)
			}
			files[reason] = append(files[reason], f)
		}
	}
	var lines []item
	for _, reason := range reasons {
		list := s.Some(view.Map(files[reason], func(f file) string { return code(f.Path) }))
		first := files[reason][0]
		line := item{Status: checkStatus(first.ReviewFile), Label: s.T("review.check-" + string(first.LastCheck)), Text: s.T("review.why-"+reason, list)}
		if reason == "failed" {
			line.Details = []string{code(first.Command)}
			if failed := first.Run.FailedTests; len(failed) > 0 {
				line.Details = append(line.Details, markdown.Cut(s.Enumerate(failed...), 160))
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// whyUnchecked returns the name of the label that says why a file needs the
// reviewer. It is empty if it does not, or if another line says so for all files.
func (s *sheet) whyUnchecked(f *ledger.ReviewFile) string {
	switch {
	case !f.Source, f.LastCheck == ledger.CheckPassed:
		return ""
	case f.Run == nil && (len(s.Review.Sessions) == 0 || f.LastCheck == ledger.CheckFailed):
		return ""
	case f.LastCheck == ledger.CheckNone && len(f.Sessions) == 0:
		return "unrecorded"
	case f.PassedUnseen():
		return "unseen"
	}
	return string(f.LastCheck)
}

// checkStatus returns the word that gives a file's last check its mark and colour.
func checkStatus(f *ledger.ReviewFile) string {
	switch {
	case !f.Source:
		return ""
	case f.LastCheck == ledger.CheckOutdated:
		return "stale"
	case f.LastCheck == ledger.CheckNone:
		return "unknown"
	}
	return string(f.LastCheck)
}

// gaps says what is missing from the record, and for an open change how to supply it.
func (s *sheet) gaps() []item {
	r := s.Review
	var text string
	switch {
	case len(r.MissingSessions) > 0:
		text = s.T("review.missing", len(r.MissingSessions))
	case r.Kind != ledger.ReviewOpen:
		return nil
	case len(r.Sessions) == 0 && r.CheckedFiles < r.SourceFiles && r.Verdict != ledger.VerdictFailing:
		text = s.T("review.no-session")
	case slices.ContainsFunc(r.Sessions, func(session ledger.ReviewSession) bool { return !session.Saved }):
		text = s.T("review.save-first")
	default:
		return nil
	}
	return []item{{Status: "unknown", Label: s.T("review.record"), Text: text}}
}
