package view

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Each calls do for 0 to n-1, on at most v.Jobs goroutines, and stops at the
// first error.
func (v *View) Each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(v.Jobs, 1))
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error { return do(running, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// SideBySide runs jobs as Each does.
func (v *View) SideBySide(ctx context.Context, jobs ...func(context.Context) error) error {
	return v.Each(ctx, len(jobs), func(ctx context.Context, i int) error { return jobs[i](ctx) })
}
