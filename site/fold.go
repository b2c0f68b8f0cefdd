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
	data, err := s.ledgerJSON(ctx)
	if err == nil {
		_, err = w.Write(data)
	}
	return s.result(), err
}

// ledgerJSON completes the ledger with the project's releases and encodes it.
func (s *state) ledgerJSON(ctx context.Context) ([]byte, error) {
	if err := s.addReleases(ctx); err != nil {
		return nil, err
	}
	return ledgerjson.Encode(s.ledger)
}
