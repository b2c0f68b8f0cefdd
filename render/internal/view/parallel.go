package view

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls do for 0 to n-1, on at most v.Jobs goroutines, and stops at the
// first error.
func (v *View) Each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	// A goroutine for each call would have to grow its stack anew, which costs
	// as much as a call that finds its files unchanged.
	var taken atomic.Int64
	next := func() int { return int(taken.Add(1)) - 1 }
	for range min(max(v.Jobs, 1), n) {
		group.Go(func() error {
			for i := next(); i < n && running.Err() == nil; i = next() {
				if err := do(running, i); err != nil {
					return err
				}
			}
			return nil
		})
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
