package ingest

import (
	"context"
	"crypto/sha256"
	"fmt"

	"clearai/ingest/internal/git"
	"clearai/ingest/projectinfo"
)

// Stamp changes whenever a search finds other sources, or one of them may give other events.
func (in *Inputs) Stamp() string {
	sum := sha256.New()
	for _, s := range in.Sources {
		content := s.Stamp
		if content == "" {
			content, _ = s.Digest() // one that is skipped has no content
		}
		fmt.Fprintln(sum, s.Input, content, s.Scope, s.KeptDays)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// RepositoryStamp changes whenever the project's repository gains an object or
// a ref moves. It is the same for every project that has no repository.
func RepositoryStamp(project string) string {
	repo, err := git.Open(project)
	if err != nil {
		return err.Error()
	}
	return repo.Stamp()
}

// WorkTreeStamp changes with the name, the mode or the content of any file that
// git tracks or does not ignore.
func WorkTreeStamp(project string) string {
	files, err := git.WorkFiles(project)
	return stampOf(files, err)
}

// AnswersStamp changes whenever Answer may answer differently for the working
// tree while RepositoryStamp stays the same. It reads no history.
func AnswersStamp(ctx context.Context, o Options, q projectinfo.Questions) string {
	var a projectinfo.Answers
	var parts []any
	q.Former = nil // only the history can change their answers
	if asksOfFiles(q) {
		parts = append(parts, answerFiles(ctx, o, q, &a))
	}
	if q.States || len(q.Watch.Places) > 0 {
		states, err := FileStates(o.Project, "")
		parts = append(parts, states, err)
	}
	for _, dir := range bypassLedgers(o, q.LedgerSlugs) {
		if repo, err := git.OpenDir(dir); err == nil {
			parts = append(parts, repo.Stamp())
		}
	}
	return stampOf(parts, a)
}

// stampOf digests plain values, whose maps fmt prints in the order of their keys.
func stampOf(values ...any) string {
	sum := sha256.New()
	fmt.Fprintln(sum, values...)
	return fmt.Sprintf("%x", sum.Sum(nil))
}
