package timeline

import (
	"cmp"
	"slices"
	"sort"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/projectinfo"
)

// dateClaims gives each completion claim the latest commit before it, and
// names the later commit, if any, that took in the change it speaks of.
func dateClaims(b *producer.Builder) {
	type call struct {
		source string
		line   int
	}
	var line []*ledger.Commit // the checked-out history
	own, took := map[string][]*ledger.Commit{}, map[call]*ledger.Commit{}
	for i := range b.Commits {
		c := &b.Commits[i]
		if c.Session != "" && !c.Inferred && c.Role == "" {
			own[c.Session] = append(own[c.Session], c)
		}
		if c.Repo != projectinfo.RepoWorkspace || c.Aside {
			continue
		}
		line = append(line, c)
		for _, f := range c.Files {
			for _, at := range f.Calls {
				took[call{at.Source, at.Line}] = c
			}
		}
	}
	slices.SortStableFunc(line, func(a, b *ledger.Commit) int { return cmp.Compare(a.Time, b.Time) })
	checked := map[string]bool{}
	for _, w := range b.Spaces {
		checked[w.Key] = w.IsProject()
	}

	for i := range b.Claims {
		claim := &b.Claims[i]
		if claim.Kind != ledger.ClaimCompletion || claim.At.Time == 0 {
			continue
		}
		recorded := latest(own[claim.Session], claim.At.Time)
		at := recorded
		if before := latest(line, claim.At.Time); checked[claim.Workspace] && before != nil && (at == nil || cutoff(before) >= at.Time) {
			at = before
		}
		if at != nil && (claim.Commit == "" || isAbbreviation(claim.Commit, at.Hash)) {
			claim.CommitInferred = claim.CommitInferred || claim.Commit == "" && at != recorded
			claim.Commit = at.Hash
		}
		var last *ledger.Commit
		for _, change := range claim.Changed {
			if c := took[call{change.At.Source, change.At.Line}]; c != nil && (last == nil || c.Time > last.Time) {
				last = c
			}
		}
		if last != nil && last != at {
			claim.Details = append(claim.Details, ledger.Detail{Name: "committed-in", Value: last.Hash, Link: last.Key})
		}
	}
}

func isAbbreviation(short, hash string) bool {
	return len(short) < len(hash) && hash[:len(short)] == short
}

// latest returns the last commit that was surely made by a moment, or nil.
func latest(commits []*ledger.Commit, moment int64) *ledger.Commit {
	for n := sort.Search(len(commits), func(i int) bool { return commits[i].Time > moment }); n > 0; n-- {
		if c := commits[n-1]; cutoff(c) <= moment {
			return c
		}
	}
	return nil
}

// cutoff is the moment by which a commit was surely made. Git keeps whole
// seconds; the record of the commit, if there is one, is finer.
func cutoff(c *ledger.Commit) int64 {
	if !c.Inferred && c.At.Time >= c.Time {
		return min(c.At.Time, c.Time+999)
	}
	return c.Time + 999
}
