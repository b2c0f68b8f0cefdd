package page

import (
	"context"
	"testing"

	"clearai/render/internal/sample"
	"clearai/render/internal/view"
)

func TestKeptPagesAndRecordsAreThoseThatWouldBeWritten(t *testing.T) {
	sample.CheckStamps(t, sample.WithoutLogs(func(ctx context.Context, v *view.View, out view.Output) error {
		return Write(ctx, v, nil, nil, out)
	}))
}
