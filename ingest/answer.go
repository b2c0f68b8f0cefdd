package ingest

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clearai/ingest/internal/git"
	"clearai/ingest/internal/sourcetree"
	"clearai/ingest/projectinfo"
)

// Answer answers questions from the project's working tree, or from
// o.Revision, and from its git repository and bypass ledgers. It opens nothing
// outside the project because a question names it. A revision has no history
// unless q.Tip asks for it: it is mostly folded only to be compared, and a
// comparison does not look at commits.
func Answer(ctx context.Context, o Options, q projectinfo.Questions) (projectinfo.Answers, error) {
	var a projectinfo.Answers
	if asksOfFiles(q) {
		if err := answerFiles(ctx, o, q, &a); err != nil {
			return a, err
		}
	}
	if len(q.Watch.Places) > 0 {
		if repo, err := git.Open(o.Project); err == nil {
			a.Past.Revisions, a.Past.Horizon = repo.Revisions(ctx, o.Project, o.Revision, q.Watch)
		}
	}
	if q.States {
		states, err := FileStates(o.Project, o.Revision)
		if err != nil {
			a.Problems = append(a.Problems, "the project's files cannot be compared with those that runs saw: "+cause(err))
		} else {
			a.States = states
		}
	}
	if (o.Revision == "" || q.Tip != "") && (q.History || len(q.Commits) > 0) {
		answerHistory(ctx, o, q, &a)
	}
	if o.Revision == "" {
		a.Branch = git.CurrentBranch(o.Project)
	}
	return a, ctx.Err()
}

func asksOfFiles(q projectinfo.Questions) bool {
	return len(q.Files)+len(q.Digests)+len(q.Patterns)+len(q.Symbols) > 0
}

func answerFiles(ctx context.Context, o Options, q projectinfo.Questions, a *projectinfo.Answers) error {
	if o.Revision != "" {
		tree, err := git.Tree(o.Project, o.Revision)
		if err == nil {
			sourcetree.Answer(ctx, sourcetree.Tree{FS: tree, Versioned: true, Former: formerFiles(ctx, o)}, q, a)
		}
		return err
	}
	root, err := os.OpenRoot(o.Project)
	if err != nil {
		return err
	}
	defer root.Close()
	_, err = git.Open(o.Project)
	a.Unversioned = errors.Is(err, git.ErrNoRepository)
	work := git.WithUncheckedFiles(o.Project, root.FS())
	sourcetree.Answer(ctx, sourcetree.Tree{FS: work, Versioned: !a.Unversioned, Former: formerFiles(ctx, o)}, q, a)
	return answerDeleted(o, work, q.Files, a)
}

// formerFiles returns the function that lists the files of earlier commits.
func formerFiles(ctx context.Context, o Options) func() []string {
	return func() []string {
		repo, err := git.Open(o.Project)
		if err != nil {
			return nil
		}
		return repo.FormerFiles(ctx, cmp.Or(o.Revision, "HEAD"))
	}
}

// answerDeleted answers that a file is missing when o.Base tracked it and the
// working tree lacks it. An ignored file is otherwise left unanswered, as it
// may exist where the work was done.
func answerDeleted(o Options, work fs.FS, names []string, a *projectinfo.Answers) error {
	if o.Base == "" {
		return nil
	}
	base, err := git.Tree(o.Project, o.Base)
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, answered := a.Files[name]; answered {
			continue
		}
		_, errBefore := fs.Stat(base, name)
		_, errNow := fs.Stat(work, name)
		if errBefore == nil && errors.Is(errNow, fs.ErrNotExist) {
			a.Files[name] = projectinfo.File{Existed: true}
		}
	}
	return nil
}

// answerHistory reads the workspace's repository and then the bypass ledgers.
// One that cannot be read is a problem to report, not a reason to stop.
func answerHistory(ctx context.Context, o Options, q projectinfo.Questions, a *projectinfo.Answers) {
	query := git.Query{Since: q.Since, NamedOnly: !q.History, Tip: q.Tip}
	read := func(name string, repo *git.Repo, err error) {
		if err == nil {
			a.Shallow = a.Shallow || name == projectinfo.RepoWorkspace && repo.Shallow()
			query.Named = expand(repo, q.Commits, a)
			var commits []projectinfo.Commit
			commits, err = repo.History(ctx, query)
			for i := range commits {
				commits[i].Repo = name
			}
			a.History = mergeByTime(a.History, commits)
			a.Searched = slices.Compact(append(a.Searched, name))
		}
		if err != nil && !errors.Is(err, git.ErrNoRepository) {
			a.Damaged = a.Damaged || !errors.Is(err, git.ErrTooLong)
			a.Problems = append(a.Problems, name+" history: "+strings.ReplaceAll(err.Error(), o.Project, "."))
		}
	}
	repo, err := git.Open(o.Project)
	read(projectinfo.RepoWorkspace, repo, err)
	query.Tip = ""
	for _, dir := range bypassLedgers(o, q.LedgerSlugs) {
		repo, err := git.OpenDir(dir)
		read(projectinfo.RepoLedger, repo, err)
	}
}

// expand notes in a.Commits which hashes a repository has, and returns their full forms.
func expand(repo *git.Repo, hashes []string, a *projectinfo.Answers) []string {
	if a.Commits == nil {
		a.Commits = map[string]string{}
	}
	open := slices.DeleteFunc(slices.Clone(hashes), func(h string) bool { return a.Commits[h] != "" })
	found := repo.Expand(open)
	for _, h := range open {
		a.Commits[h] = found[h]
	}
	return slices.Sorted(maps.Values(found))
}

// mergeByTime interleaves two histories and keeps the order of each.
func mergeByTime(a, b []projectinfo.Commit) []projectinfo.Commit {
	merged := make([]projectinfo.Commit, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0].Time < a[0].Time {
			merged = append(merged, b[0])
			b = b[1:]
		} else {
			merged = append(merged, a[0])
			a = a[1:]
		}
	}
	return append(append(merged, a...), b...)
}

// bypassLedgers returns the places where ClearAI may have kept a git ledger
// for the project: in an agent's home, and in any home that is given as a path.
func bypassLedgers(o Options, recorded []string) []string {
	slugs := append(slices.Clone(recorded), projectinfo.LedgerSlug(o.Project))
	slugs = slices.DeleteFunc(slugs, func(s string) bool { return s == "" || strings.Trim(s, "0123456789abcdef") != "" })
	slugs = slices.Compact(slices.Sorted(slices.Values(slugs)))
	var folders, dirs []string
	for _, h := range allHomes() {
		if h.Repositories == "" {
			continue
		}
		tops := slices.DeleteFunc(slices.Clone(o.Paths), func(p string) bool { return !filepath.IsAbs(p) })
		if o.Getenv != nil && topOf(h, o.Getenv) != "" {
			tops = append(tops, topOf(h, o.Getenv))
		}
		for _, top := range tops {
			folders = append(folders, filepath.Join(resolve(top), h.Repositories))
		}
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		for _, slug := range slugs {
			dirs = append(dirs, filepath.Join(folder, slug))
		}
	}
	return dirs
}

// Head returns the commit that the project has checked out, or "".
func Head(project string) string {
	commit, _ := Resolve(project, "HEAD") // there may be no repository, or no commit yet
	return commit
}

// ErrNoRepository says that the project lies in no git repository.
var ErrNoRepository = git.ErrNoRepository

// Resolve returns the commit that a revision of the project's repository
// names. Its error says how to fetch a revision that is missing.
func Resolve(project, revision string) (string, error) {
	repo, err := git.Open(project)
	if err != nil {
		return "", err
	}
	return repo.Resolve(revision)
}

// FilesAt returns the project's folder as a revision has it.
func FilesAt(project, revision string) (fs.FS, error) { return git.Tree(project, revision) }

// Tags lists the tags at which the project's folder exists, by name. A project
// in no repository has none.
func Tags(project string) ([]projectinfo.Tag, error) {
	repo, err := git.Open(project)
	if errors.Is(err, git.ErrNoRepository) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return repo.Tags()
}
