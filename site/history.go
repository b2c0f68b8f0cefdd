package site

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/world"
	"clearai/site/internal/cache"
)

const (
	// historyName is the cache's list of comparisons.
	historyName = "history"
	// The newest countedCommits are compared line by line, and the diffs of the
	// newest shownCommits are shown.
	countedCommits = 2000
	shownCommits   = 500
)

// limits bound what is kept of a comparison.
type limits struct {
	files           int
	fileDiff, inAll int // bytes
}

var commitLimits = limits{files: 300, fileDiff: 6 << 10, inAll: 24 << 10}

// comparison is what differs between two states, redacted and bounded. A
// commit never changes, so the cache keeps its comparison by its hash.
type comparison struct {
	Hash string
	// Removed digests the known secrets that it was redacted of.
	Removed string
	// Counted says that lines were compared, and not only names.
	Counted bool
	world.Comparison
	// Weakened is set for a change that is reviewed.
	Weakened []ledger.TestChange
	Redacted map[string]int
}

// compareHistory gives their files to the commits that were made from a time on.
func (s *state) compareHistory(ctx context.Context, repos ingest.Histories, since int64) error {
	history := s.answers.History
	cached := cache.Load[comparison](s.cache, historyName)
	cached = slices.DeleteFunc(cached, func(c comparison) bool { return c.Removed != s.known.digest })
	s.compared = make(map[string]comparison, len(cached))
	for _, c := range cached {
		s.compared[c.Hash] = c
	}
	isWanted := func(c *world.Commit) bool { return c.Committed >= since-since%1000 }
	made := make([]comparison, len(history))
	var g errgroup.Group
	g.SetLimit(s.Jobs)
	for i := range history {
		commit, counted := &history[i], len(history)-i <= countedCommits
		if c, ok := s.compared[commit.Hash]; ok && c.Counted == counted || !isWanted(commit) || ctx.Err() != nil {
			continue
		}
		g.Go(func() error {
			// A commit that this clone lacks a part of has no files, until it is fetched.
			if raw, err := repos.Compare(commit, ingest.Detail{Files: commitLimits.files, Lines: counted}); err == nil {
				made[i] = s.prepare(raw, commitLimits, counted && fold.IsMerge(*commit))
				made[i].Hash, made[i].Counted = commit.Hash, counted
			}
			return ctx.Err()
		})
	}
	if err := g.Wait(); err != nil {
		return err
	}
	made = slices.DeleteFunc(made, func(c comparison) bool { return c.Hash == "" })
	for _, c := range made {
		s.compared[c.Hash] = c
	}
	if len(made) > 0 {
		cached = slices.DeleteFunc(cached, func(c comparison) bool { return s.compared[c.Hash].Counted != c.Counted })
		// Those of other branches stay too, up to a point.
		cached = cached[max(0, len(cached)-len(history)-countedCommits):]
		cache.Store(s.cache, historyName, append(cached, made...))
	}
	for i := range history {
		if c := s.compared[history[i].Hash]; isWanted(&history[i]) {
			history[i].Comparison = s.published(c.Comparison, len(history)-i <= shownCommits)
			s.count(c.Redacted)
		}
	}
	return ctx.Err()
}

// prepare redacts a comparison, takes from it what the fold needs, and bounds
// its diffs. Lines are digested after redaction, as those of the logs are.
func (s *state) prepare(c world.Comparison, most limits, isReviewed bool) comparison {
	gate := s.projectGate()
	for i := range c.Files {
		f := &c.Files[i]
		if s.withholdsDiff(f) {
			f.Diff = withoutText(f.Diff)
			f.Before, f.After, f.Cut = "", "", true
		}
		if !isReviewed {
			f.Before, f.After = "", ""
		}
		f.Path, f.From, f.Diff = gate.Text(f.Path), gate.Text(f.From), gate.Text(f.Diff)
	}
	weakened := fold.WeakenedTests(c.Files, s.projectGate().Text)
	room := most.inAll
	for i := range c.Files {
		f := &c.Files[i]
		fold.DigestLines(f)
		shown := firstLines(f.Diff, min(room, most.fileDiff))
		if f.Cut {
			shown = ""
		}
		room -= len(shown)
		f.Diff, f.Cut, f.Before, f.After = shown, f.Cut || shown != f.Diff, "", ""
	}
	return comparison{Removed: s.known.digest, Comparison: c, Weakened: weakened, Redacted: gate.Counts}
}

// withholdsDiff reports whether a file's content must not be shown at all. A
// hunk from the middle of a key has nothing that redaction could know it by.
func (s *state) withholdsDiff(f *world.Change) bool {
	holdsKey := func(text string) bool {
		return strings.Contains(text, "PRIVATE KEY-----") || strings.Contains(text, "PRIVATE KEY BLOCK-----")
	}
	return s.withholds(f.Path) || f.From != "" && s.withholds(f.From) || holdsKey(f.Before) || holdsKey(f.After)
}

// withoutText returns a diff that has as many lines, and none of their content.
func withoutText(diff string) string {
	var b strings.Builder
	for line := range strings.Lines(diff) {
		if b.WriteByte(line[0]); strings.TrimSpace(line[1:]) != "" {
			b.WriteString("withheld line")
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// firstLines returns a copy of the whole lines of a diff that fit in some
// bytes, or nothing if that is only the head of a hunk.
func firstLines(diff string, bytes int) string {
	if len(diff) > bytes {
		diff = diff[:strings.LastIndexByte(diff[:bytes], '\n')+1]
	}
	if strings.Count(diff, "\n") < 2 {
		return ""
	}
	return strings.Clone(diff)
}

// published returns a comparison without its diffs, unless they are to be shown.
func (s *state) published(c world.Comparison, shown bool) world.Comparison {
	if shown && s.Transcripts == "full" {
		return c
	}
	c.Files = slices.Clone(c.Files)
	for i := range c.Files {
		f := &c.Files[i]
		f.Diff, f.Cut = "", f.Cut || f.Diff != ""
	}
	return c
}
