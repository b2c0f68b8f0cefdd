package page

import (
	"html/template"
	"time"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// changesInBrief is what the overview says of the project's changes.
type changesInBrief struct {
	Open, Latest []brieflyTold
	Merged, More int
	// Week counts the verdicts of the last week in which anything was merged.
	Week        []count
	WeekSummary string
	Plot        template.HTML
}

var backings = []string{
	"verdict-backed", "verdict-partly", "verdict-unchecked", "verdict-weakened", "verdict-failing", "verdict-unrecorded", "verdict-no-source",
}

func (s *site) merged() []*ledger.Review {
	return view.Filter(pointers(s.Reviews), func(r *ledger.Review) bool { return r.Kind != ledger.ReviewOpen })
}

// lastWeek returns the changes of the seven days up to the last one. Today's
// date plays no part, so that the same inputs give the same page.
func lastWeek(merged []*ledger.Review) []*ledger.Review {
	const week = 7 * 24 * time.Hour
	return view.Filter(merged, func(r *ledger.Review) bool { return merged[len(merged)-1].Time-r.Time < week.Milliseconds() })
}

func (s *site) changesInBrief() *changesInBrief {
	if len(s.Reviews) == 0 {
		return nil
	}
	merged := s.merged()
	c := &changesInBrief{Merged: len(merged)}
	for _, r := range latestFirst(pointers(s.Reviews)) {
		switch {
		case r.Kind == ledger.ReviewOpen:
			c.Open = append(c.Open, s.tellChange(r))
		case len(c.Latest) < overviewChanges:
			c.Latest = append(c.Latest, s.tellChange(r))
		default:
			c.More++
		}
	}
	if week := lastWeek(merged); len(week) > 1 {
		c.Week = tally("review", backings, week, func(r *ledger.Review) string { return "verdict-" + string(r.Verdict) })
		c.WeekSummary = s.T("overview.week", len(week), s.Date(merged[len(merged)-1].Time))
	}
	c.Plot = s.checkedOverTime(view.Filter(merged, func(r *ledger.Review) bool { return r.Time != 0 }))
	return c
}

func (s *site) tellChange(r *ledger.Review) brieflyTold {
	return brieflyTold{
		Address: view.ReviewPage(r), Title: s.ReviewTitle(r), Note: r.Answer, Time: r.Time,
		Status: view.VerdictTone(r.Verdict), Label: s.T("review.verdict-" + string(r.Verdict)),
	}
}

// checkedOverTime plots the source files of merged changes, by whether tests
// passed after their last edit.
func (s *site) checkedOverTime(merged []*ledger.Review) template.HTML {
	if len(merged) == 0 {
		return ""
	}
	unchecked := func(recorded bool) func(*ledger.Review) int64 {
		return func(r *ledger.Review) int64 {
			if (len(r.Sessions) > 0) != recorded {
				return 0
			}
			return int64(r.SourceFiles - r.CheckedFiles)
		}
	}
	p := plot[*ledger.Review]{"merged-files", []series[*ledger.Review]{
		{"good", "checked", func(r *ledger.Review) int64 { return int64(r.CheckedFiles) }},
		{"second", "unchecked", unchecked(true)},
		{"rest", "unrecorded", unchecked(false)},
	}}
	var b htmltext.Buffer
	unit, periods := byDays(s.View, merged, func(r *ledger.Review) string { return s.Date(r.Time) })
	p.draw(&b, s.View, unit, periods)
	return trusted(b.B)
}
