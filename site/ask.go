package site

import (
	"context"

	"clearai/ingest"
	"clearai/ingest/world"
	"clearai/site/internal/cache"
)

// historyName is the cache's list of comparisons.
const historyName = "history"

// comparison is a commit's redacted files, as the cache keeps them.
type comparison struct {
	Commit   world.Commit
	Redacted map[string]int
}

// ask has ingest answer the fold's questions, and redacts the answers.
func (s *state) ask(ctx context.Context, revision string, q world.Questions) (err error) {
	known := map[string]comparison{}
	for _, c := range cache.Load[comparison](s.cache, historyName) {
		known[c.Commit.Hash], q.Known = c, append(q.Known, c.Commit)
	}
	if s.answers, err = ingest.Answer(ctx, s.ingestOptions(revision), q, s.Transcripts == "full"); err != nil {
		return err
	}
	gate := s.rules.NewGate()
	gate.Value(&s.answers.Problems)
	comparisons, changed := make([]comparison, len(s.answers.History)), false
	for i := range s.answers.History {
		commit := &s.answers.History[i]
		c, ok := known[commit.Hash]
		if !ok || c.Commit.Depth != commit.Depth {
			c, changed = s.redactFiles(commit), true
		}
		commit.Files = nil
		gate.Value(commit)
		commit.Files, comparisons[i] = c.Commit.Files, c
		s.count(c.Redacted)
	}
	s.count(gate.Counts)
	if changed {
		cache.Store(s.cache, historyName, comparisons)
	}
	return nil
}

func (s *state) redactFiles(commit *world.Commit) comparison {
	files := commit.Files
	for i := range files {
		if s.excludesPath(files[i].Path) {
			files[i].Diff, files[i].Cut = "", true
		}
	}
	gate := s.rules.NewGate()
	gate.Value(&files)
	return comparison{world.Commit{Hash: commit.Hash, Depth: commit.Depth, Unlisted: commit.Unlisted, Files: files}, gate.Counts}
}
