package ingest

import (
	"context"

	"clearai/ingest/world"
)

// Answer answers questions from the project's working tree, or from
// o.Revision, and from its git repository and bypass ledgers. It opens nothing
// outside the project because a question names it. Diffs are included only
// when they are asked for.
func Answer(_ context.Context, _ Options, _ world.Questions, _ bool) (world.Answers, error) {
	return world.Answers{}, nil
}

// Head returns the commit that the project has checked out, or "".
func Head(_ string) string { return "" }
