// Package timeline joins the project's commits to the sessions, turns and
// steps that made them.
package timeline

import (
	"cmp"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/ledger"
	"clearai/ingest/projectinfo"
)

const (
	ruleUnresolved = "unresolved-commit"
	ruleHistory    = "incomplete-history"
)

// Producer builds the git timeline. It joins after the producers that name commits.
var Producer = producer.Producer{
	Name: "timeline",
	Rules: []ledger.Rule{{
		Name: ruleUnresolved, Severity: ledger.Note,
		Summary: "A log names a commit that no repository at hand has.",
		Advice: "In a shallow clone, fetch the history with `git fetch --unshallow`. " +
			"After a rebase, a squash or the loss of ClearAI's bypass ledger the commit is gone, and there is nothing to do.",
	}, {
		Name: ruleHistory, Severity: ledger.Note,
		Summary: "A git repository could not be read in full, so the timeline lacks commits.",
		Advice:  "Follow the message. `git fsck` finds damage, and `git fetch --unshallow` completes a shallow clone.",
	}},
	Ask:  ask,
	Join: join,
}

func ask(w *producer.Workspace, q *projectinfo.Questions) {
	for _, l := range w.Logs {
		if l.IsSession() && l.Start > 0 && (!q.History || l.Start < q.Since) {
			q.History, q.Since = true, l.Start
		}
	}
}

func join(b *producer.Builder) {
	sessions := session.Index(b)
	for _, w := range b.Spaces {
		commits := convert(b, w)
		unresolved := tieNamed(b, w, commits)
		branches := placeWorldlines(w, commits)
		tieEdits(w, sessions, commits, branches)
		b.Commits = append(b.Commits, interleave(commits, unresolved)...)
		report(b, w, unresolved)
	}
	dateClaims(b)
}

// convert returns the workspace's history, tied to nothing yet.
func convert(b *producer.Builder, w *producer.Workspace) []ledger.Commit {
	commits := make([]ledger.Commit, 0, len(w.Answers.History))
	seen := map[string]bool{}
	for _, c := range w.Answers.History {
		if seen[c.Hash] {
			continue
		}
		seen[c.Hash] = true
		files := make([]ledger.CommitFile, len(c.Files))
		for i, f := range c.Files {
			files[i] = ledger.CommitFile{Path: f.Path, From: f.From, Status: f.Status, Added: f.Added, Removed: f.Removed, Diff: f.Diff, Cut: f.Cut}
		}
		commits = append(commits, ledger.Commit{
			Key: b.Key(w, "commit", c.Hash), Hash: c.Hash, Repo: c.Repo, Parents: c.Parents, Refs: c.Refs,
			Author: producer.Excerpt(c.Author, 100), Time: c.Time, Subject: producer.Excerpt(c.Subject, 300), Body: producer.Excerpt(c.Body, 2000),
			Role: roleOf(c), Aside: c.Aside, Unlisted: c.Unlisted, Files: files,
		})
	}
	return commits
}

// tieNamed ties each commit that a log names to the first such record, and
// returns an entry for each hash that did not resolve.
func tieNamed(b *producer.Builder, w *producer.Workspace, commits []ledger.Commit) (unresolved []ledger.Commit) {
	index := make(map[string]*ledger.Commit, len(commits))
	for i := range commits {
		index[commits[i].Hash] = &commits[i]
	}
	lost := map[string]int{}
	for _, ref := range w.Commits {
		if ref.Hash == "" {
			continue
		}
		c := index[cmp.Or(w.Answers.Commits[ref.Hash], ref.Hash)]
		if c == nil {
			// Records abbreviate one hash to different lengths.
			short := ref.Hash[:min(len(ref.Hash), shortHash)]
			if _, ok := lost[short]; !ok {
				lost[short] = len(unresolved)
				unresolved = append(unresolved, ledger.Commit{Key: b.Key(w, "commit", short), Hash: ref.Hash, Time: ref.At.Time, Unresolved: true})
			}
			c = &unresolved[lost[short]]
		}
		tie(c, ref)
	}
	slices.SortStableFunc(unresolved, func(a, b ledger.Commit) int { return cmp.Compare(a.Time, b.Time) })
	return unresolved
}

const shortHash = 7

// tie fills in what is not yet known about where a commit came from.
func tie(c *ledger.Commit, ref producer.CommitRef) {
	if c.At.Source == "" {
		c.At, c.Session = ref.At, ref.At.Session
	}
	c.Role = cmp.Or(c.Role, ref.Role)
	if c.Session != ref.At.Session {
		return
	}
	c.Turn = cmp.Or(c.Turn, ref.Turn)
	if c.Task == "" || c.Step == "" && ref.Step != "" {
		c.Task, c.Step = ref.Task, ref.Step
	}
}

// interleave places the unresolved entries among the commits by time.
func interleave(commits, unresolved []ledger.Commit) []ledger.Commit {
	all := make([]ledger.Commit, 0, len(commits)+len(unresolved))
	for _, c := range commits {
		for len(unresolved) > 0 && unresolved[0].Time < c.Time {
			all = append(all, unresolved[0])
			unresolved = unresolved[1:]
		}
		all = append(all, c)
	}
	return append(all, unresolved...)
}

// report raises the notes about what the timeline lacks. Another workspace's
// repository was never looked for, so nothing is said about its hashes.
func report(b *producer.Builder, w *producer.Workspace, unresolved []ledger.Commit) {
	if !w.IsProject() {
		return
	}
	for _, problem := range w.Answers.Problems {
		b.Find(w, ledger.Finding{Rule: ruleHistory, Message: problem, At: ledger.Ref{Source: ".git"}}, problem)
		if w.Answers.Damaged {
			b.Diagnose(ledger.Ref{Source: ".git", Line: 1}, problem)
		}
	}
	why := b.Say("the history was rewritten, or it was made in a repository or bypass ledger that is not at hand")
	switch {
	case len(w.Answers.Searched) == 0:
		why = b.Say("the project has no git repository and no bypass ledger")
	case w.Answers.Shallow:
		why = b.Say("this clone is shallow; fetch the rest with `git fetch --unshallow`")
		if slices.ContainsFunc(w.Answers.History, func(c projectinfo.Commit) bool { return c.Orphaned }) {
			b.Find(w, ledger.Finding{Rule: ruleHistory, Message: b.Say("The timeline may lack commits: {0}.", why), At: ledger.Ref{Source: ".git"}}, "shallow")
		}
	}
	for _, c := range unresolved {
		message := b.Say("Commit {0} does not resolve: {1}.", producer.Excerpt(c.Hash, 41), why)
		b.Find(w, ledger.Finding{Rule: ruleUnresolved, Message: message, Subject: c.Key, At: c.At})
	}
}
