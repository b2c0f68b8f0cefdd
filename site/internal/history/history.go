// Package history compares commits and ranges, and redacts and bounds what differs.
package history

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/projectinfo"
	"clearai/site/internal/cache"
	"clearai/site/internal/input"
	"clearai/site/internal/redact"
	"clearai/site/settings"
)

const (
	// historyName is the cache's list of comparisons.
	historyName = "history"
	// The newest countedCommits are compared line by line, and the diffs of the
	// newest shownCommits are shown.
	countedCommits = 2000
	shownCommits   = 500
)

// Limits bound what is kept of a comparison.
type Limits struct {
	Files           int
	FileDiff, InAll int // bytes
}

// PageLimits are those of a commit or a review on a site.
var PageLimits = Limits{Files: 300, FileDiff: 6 << 10, InAll: 24 << 10}

// Comparison is what differs between two states, redacted and bounded. A
// commit never changes, so the cache keeps its comparison by its hash.
type Comparison struct {
	Hash string
	// Removed digests the known secrets that it was redacted of.
	Removed string
	// Counted says that lines were compared, and not only names.
	Counted bool
	projectinfo.Comparison
	// Weakened is set for a change that is reviewed.
	Weakened []ledger.TestChange
	Redacted map[string]int
}

// Comparer compares the commits of one project.
type Comparer struct {
	Settings *settings.Settings
	// Secrets are those of all sessions, since a commit belongs to none.
	Secrets input.Secrets
	Cache   *cache.Cache
	Where   ingest.Options
}

// History is some commits, with the files of those that were compared.
type History struct {
	Commits []projectinfo.Commit
	// Compared holds the comparisons by the commit's hash.
	Compared map[string]Comparison
	// Redacted counts the removed values by kind.
	Redacted map[string]int
}

// CompareAll gives their files to the commits that answer some questions.
func CompareAll(ctx context.Context, c Comparer, q projectinfo.Questions, commits []projectinfo.Commit) (History, error) {
	q.FilesSince = 0
	return c.compareSince(ctx, q, commits)
}

// CompareNeeded does so only where a finding may depend on the files. It is for
// a command that shows no commit.
func CompareNeeded(ctx context.Context, c Comparer, q projectinfo.Questions, commits []projectinfo.Commit) (History, error) {
	if q.FilesSince == 0 {
		return History{Commits: commits}, nil
	}
	return c.compareSince(ctx, q, commits)
}

// compareSince gives their files to the commits that were made from q.FilesSince on.
func (c Comparer) compareSince(ctx context.Context, q projectinfo.Questions, commits []projectinfo.Commit) (History, error) {
	if len(commits) == 0 {
		return History{Commits: commits}, nil
	}
	cached := cache.Load[Comparison](c.Cache, historyName)
	cached = slices.DeleteFunc(cached, func(one Comparison) bool { return one.Removed != c.Secrets.Digest })
	compared := make(map[string]Comparison, len(cached))
	for _, one := range cached {
		compared[one.Hash] = one
	}
	isWanted := func(commit *projectinfo.Commit) bool { return commit.Committed >= q.FilesSince-q.FilesSince%1000 }
	repos := ingest.OpenHistories(c.Where, q)
	made := make([]Comparison, len(commits))
	var g errgroup.Group
	g.SetLimit(c.Settings.Jobs)
	for i := range commits {
		commit := &commits[i]
		counted := len(commits)-i <= countedCommits
		earlier, ok := compared[commit.Hash]
		if ok && earlier.Counted == counted || !isWanted(commit) || ctx.Err() != nil {
			continue
		}
		g.Go(func() error {
			// A commit that this clone lacks a part of has no files, until it is fetched.
			if raw, err := repos.Compare(commit, ingest.Detail{Files: PageLimits.Files, Lines: counted}); err == nil {
				made[i] = c.prepare(raw, PageLimits, counted && fold.IsMerge(*commit))
				made[i].Hash, made[i].Counted = commit.Hash, counted
			}
			return ctx.Err()
		})
	}
	if err := g.Wait(); err != nil {
		return History{}, err
	}
	made = slices.DeleteFunc(made, func(one Comparison) bool { return one.Hash == "" })
	for _, one := range made {
		compared[one.Hash] = one
	}
	if len(made) > 0 {
		cached = slices.DeleteFunc(cached, func(one Comparison) bool { return compared[one.Hash].Counted != one.Counted })
		// Those of other branches stay too, up to a point.
		cached = cached[max(0, len(cached)-len(commits)-countedCommits):]
		cache.Store(c.Cache, historyName, append(cached, made...))
	}
	redacted := map[string]int{}
	for i := range commits {
		if isWanted(&commits[i]) {
			one := compared[commits[i].Hash]
			commits[i].Comparison = c.published(one.Comparison, len(commits)-i <= shownCommits)
			redact.AddCounts(redacted, one.Redacted)
		}
	}
	return History{commits, compared, redacted}, ctx.Err()
}

// CompareRange compares the two ends of a range, and redacts what it says. The
// ignored paths are left out unless they are committed.
func (c Comparer) CompareRange(repo *ingest.Repository, span projectinfo.Range, most Limits, ignored ...string) (fold.Change, error) {
	detail := ingest.Detail{Files: most.Files, Lines: true}
	var raw projectinfo.Comparison
	var err error
	if span.Head == "" {
		raw, err = repo.CompareWorkTree(c.Settings.Project, span.Base, detail)
	} else {
		raw, err = repo.Compare(span.Base, span.Head, detail)
	}
	raw.Files = slices.DeleteFunc(raw.Files, func(f projectinfo.Change) bool {
		// An empty new file is most likely the one that the report is being sent to.
		isEmpty := f.Status == projectinfo.FileAdded && !f.Uncounted && f.After == ""
		return f.Uncommitted && (isEmpty || slices.Contains(ignored, f.Path))
	})
	c.Secrets.Rules.NewGate().Value(&span)
	return c.Change(span, c.prepare(raw, most, true)), err
}

// Change returns a redacted range and its comparison as the fold reviews them.
func (c Comparer) Change(span projectinfo.Range, compared Comparison) fold.Change {
	return fold.Change{Range: span, Comparison: c.published(compared.Comparison, true), Weakened: compared.Weakened}
}

// prepare redacts a comparison, takes from it what the fold needs, and bounds
// its diffs. Lines are digested after redaction, as those of the logs are.
func (c Comparer) prepare(raw projectinfo.Comparison, most Limits, isReviewed bool) Comparison {
	gate := c.Secrets.Rules.NewGate()
	for i := range raw.Files {
		f := &raw.Files[i]
		if c.withholdsDiff(f) {
			f.Diff = withoutText(f.Diff)
			f.Before, f.After, f.Cut = "", "", true
		}
		if !isReviewed {
			f.Before, f.After = "", ""
		}
		f.Path, f.From, f.Diff = gate.Text(f.Path), gate.Text(f.From), gate.Text(f.Diff)
	}
	weakened := fold.WeakenedTests(raw.Files, c.Secrets.Rules.NewGate().Text)
	room := most.InAll
	for i := range raw.Files {
		f := &raw.Files[i]
		fold.DigestLines(f)
		shown := firstLines(f.Diff, min(room, most.FileDiff))
		if f.Cut {
			shown = ""
		}
		room -= len(shown)
		f.Cut = f.Cut || shown != f.Diff
		f.Diff, f.Before, f.After = shown, "", ""
	}
	return Comparison{Removed: c.Secrets.Digest, Comparison: raw, Weakened: weakened, Redacted: gate.Counts}
}

// withholdsDiff reports whether a file's content must not be shown at all. A
// hunk from the middle of a key has nothing that redaction could know it by.
func (c Comparer) withholdsDiff(f *projectinfo.Change) bool {
	holdsKey := func(text string) bool {
		return strings.Contains(text, "PRIVATE KEY-----") || strings.Contains(text, "PRIVATE KEY BLOCK-----")
	}
	return c.Settings.Withholds(f.Path) || f.From != "" && c.Settings.Withholds(f.From) || holdsKey(f.Before) || holdsKey(f.After)
}

// withoutText returns a diff that has as many lines, and none of their content.
func withoutText(diff string) string {
	var b strings.Builder
	for line := range strings.Lines(diff) {
		b.WriteByte(line[0])
		if strings.TrimSpace(line[1:]) != "" {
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
func (c Comparer) published(raw projectinfo.Comparison, shown bool) projectinfo.Comparison {
	if shown && c.Settings.Transcripts == "full" {
		return raw
	}
	raw.Files = slices.Clone(raw.Files)
	for i := range raw.Files {
		f := &raw.Files[i]
		f.Cut = f.Cut || f.Diff != ""
		f.Diff = ""
	}
	return raw
}
