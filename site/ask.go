package site

import (
	"context"

	"clearai/ingest"
	"clearai/ingest/world"
)

// ask has ingest answer the fold's questions, and redacts the answers.
func (s *state) ask(ctx context.Context, req request, q world.Questions) (err error) {
	o := s.ingestOptions(req.revision)
	q.Tip = req.tip
	s.lookout.note(ctx, o, q)
	if s.answers, err = ingest.Answer(ctx, o, q); err != nil {
		return err
	}
	gate := s.projectGate()
	gate.Value(&s.answers.Problems)
	gate.Value(&s.answers.History)
	s.count(gate.Counts)
	switch {
	case len(s.answers.History) == 0, req.withoutDiffs && q.FilesSince == 0:
		return nil
	case req.withoutDiffs:
		return s.compareHistory(ctx, ingest.OpenHistories(o, q), q.FilesSince)
	}
	return s.compareHistory(ctx, ingest.OpenHistories(o, q), 0)
}
