package page

import (
	"clearai/fold/ledger"
	"clearai/render/internal/review"
	"clearai/render/internal/view"
)

// reviewRow is one line of the list of changes.
type reviewRow struct {
	brieflyTold
	Author           string
	Open             bool
	Checked, Sources int
}

func (s *site) reviewList() []page {
	var rows []reviewRow
	for _, r := range latestFirst(pointers(s.Reviews)) {
		rows = append(rows, reviewRow{s.tellChange(r), r.Author, r.Kind == ledger.ReviewOpen, r.CheckedFiles, r.SourceFiles})
	}
	return s.section("reviews", rows)
}

func (s *site) reviewPage(r *ledger.Review) page {
	body, err := review.Body(s.View, r)
	if err != nil {
		panic(err) // The template is built in, and tests run it.
	}
	return page{view.ReviewPage(r), "reviews", s.ReviewTitle(r), "review", body}
}
