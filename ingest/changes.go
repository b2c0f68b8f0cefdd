package ingest

import (
	"cmp"
	"errors"
	"strings"

	"clearai/ingest/internal/git"
	"clearai/ingest/projectinfo"
)

type (
	// Repository reads the ranges and the differences of a project's commits.
	Repository = git.Repo
	// Detail says how closely two states are compared.
	Detail = git.Detail
)

// OpenRepository opens the repository that the project lies in.
func OpenRepository(project string) (*Repository, error) { return git.Open(project) }

// SplitRange reads A..B and A...B as git diff does, and returns the revisions
// where the change starts and ends. An end that is left out is HEAD.
func SplitRange(typed string) (start, end string, isRange bool) {
	from, to, isRange := strings.Cut(typed, "..")
	to, fromParting := strings.CutPrefix(to, ".")
	start = cmp.Or(from, "HEAD")
	if fromParting {
		start += "..." + to
	}
	return start, cmp.Or(to, "HEAD"), isRange
}

// Histories are the repositories that the answer to some questions came from.
type Histories []*git.Repo

// OpenHistories opens the project's repository and its bypass ledgers, as far
// as it can. Answer has reported those that cannot be read.
func OpenHistories(o Options, q projectinfo.Questions) Histories {
	var repos Histories
	if repo, err := git.Open(o.Project); err == nil {
		repos = append(repos, repo)
	}
	for _, dir := range bypassLedgers(o, q.LedgerSlugs) {
		if repo, err := git.OpenDir(dir); err == nil {
			repos = append(repos, repo)
		}
	}
	return repos
}

// Compare returns what a commit changed from its first parent. It is safe for
// concurrent use. It fails in a shallow or partial clone that lacks either side.
func (h Histories) Compare(c *projectinfo.Commit, detail Detail) (projectinfo.Comparison, error) {
	failure := git.ErrNoRepository
	for _, repo := range h {
		comparison, err := repo.Compare(c.FirstParent(), c.Hash, detail)
		if err == nil {
			return comparison, nil
		}
		failure = errors.Join(failure, err)
	}
	return projectinfo.Comparison{}, failure
}
