package site

import (
	"context"
	"io"

	"clearai/site/internal/ledgerjson"
)

// Fold writes the project's ledger.json to w.
func Fold(ctx context.Context, o Options, w io.Writer) (Result, error) {
	r, err := newRun(o)
	if err != nil {
		return Result{}, err
	}
	s, err := r.open(ctx, request{})
	if err != nil {
		return Result{}, err
	}
	defer s.close()
	err = s.writeLedger(ctx, w)
	return s.result(), err
}

// writeLedger completes the ledger with the project's releases and reviews, and encodes it.
func (s *state) writeLedger(ctx context.Context, w io.Writer) error {
	if err := s.addReleases(ctx); err != nil {
		return err
	}
	if err := s.addReviews(ctx); err != nil {
		return err
	}
	return ledgerjson.Encode(w, s.ledger)
}
