package clearai

import (
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// addCommits tells the timeline which commits, forks and plans a run names.
func (x *writer) addCommits(r *replay.Run) {
	for _, c := range r.Commits {
		x.w.Commits = append(x.w.Commits, producer.CommitRef{Hash: c.Hash, Role: c.Role, Task: x.keys[c.Goal], Step: c.Step, Turn: c.Turn, At: c.At})
	}
	for _, f := range r.Forks {
		role := "worldline"
		if f.Phase() == replay.Orphaned {
			role = "orphan"
		}
		x.w.Commits = append(x.w.Commits, producer.CommitRef{Marker: f.ID, Role: role, Task: x.keys[f.Goal], Step: f.StepID, At: f.At})
	}
	for _, p := range r.Plans {
		if r.UsesGit() {
			x.w.Commits = append(x.w.Commits, producer.CommitRef{Marker: p.ID, Role: "delivery", Task: x.keys[p.Goal], At: p.At})
		}
	}
}

// checkResidue reports the branches and folders of forks that no log records.
func (x *writer) checkResidue() {
	known := map[string]bool{}
	for _, r := range x.base.Runs {
		for _, f := range r.Forks {
			known[f.ID] = true
		}
	}
	for _, f := range x.base.Worldlines {
		reportResidue(x.Builder, x.w, known, f.ID, x.Say("folder {0}", f.Path), f.At)
	}
	checkBranches(x.Builder, x.w, known)
}

func checkBranches(b *producer.Builder, w *producer.Workspace, known map[string]bool) {
	for _, c := range w.Answers.History {
		for _, ref := range c.Refs {
			ref = strings.TrimPrefix(ref, "refs/heads/")
			if parts := strings.Split(ref, "/"); len(parts) == 3 && parts[0] == "clearai" {
				reportResidue(b, w, known, parts[1], b.Say("branch {0}", ref), ledger.Ref{Source: ".git", Time: c.Time})
			}
		}
	}
}

func reportResidue(b *producer.Builder, w *producer.Workspace, known map[string]bool, fork, what string, at ledger.Ref) {
	if !known[fork] {
		b.Find(w, ledger.Finding{Rule: ruleForkResidue, At: at,
			Message: b.Say("The {0} belongs to the fork {1}, which no log at hand records.", what, fork)}, fork)
	}
}
