package timeline

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/projectinfo"
)

// The roles of the commits that ClearAI makes.
const (
	roleBaseline  = "baseline"
	roleDelivery  = "delivery"
	roleSnapshot  = "snapshot"
	roleWorldline = "worldline"
	roleMerge     = "merge"
	roleOrphan    = "orphan"

	pluginAuthor = "clearai"
	branchPrefix = "clearai/"
)

// roleOf tells from its subject why ClearAI made a commit.
func roleOf(c projectinfo.Commit) string {
	if c.Author != pluginAuthor {
		return ""
	}
	subject := strings.TrimLeft(strings.TrimPrefix(c.Subject, "clearai"), ":： ")
	for _, kind := range [][2]string{
		{"旁路账本基线", roleBaseline}, {"交付", roleDelivery}, {"探索期快照", roleSnapshot},
		{"采纳前的工作区快照", roleSnapshot}, {"worldline ", roleWorldline}, {"adopt ", roleMerge},
	} {
		if strings.HasPrefix(subject, kind[0]) {
			return kind[1]
		}
	}
	return ""
}

// placeWorldlines marks the commits of worldline branches, and ties ClearAI's
// commits to the plans and forks that they name. It returns the branch of each
// commit on one, as "fork/branch" by hash.
func placeWorldlines(w *producer.Workspace, commits []ledger.Commit) map[string]string {
	markers := map[string]producer.CommitRef{}
	for _, ref := range w.Commits {
		if ref.Hash == "" && ref.Marker != "" && (markers[ref.Marker].Marker == "" || ref.Role == roleOrphan) {
			markers[ref.Marker] = ref
		}
	}
	branches, inherited := map[string]string{}, map[string]string{}
	for i := range slices.Backward(commits) {
		c := &commits[i]
		branch := ""
		if c.Aside || c.Role == roleWorldline {
			branch = cmp.Or(branchOf(c), inherited[c.Hash])
		}
		if branch != "" {
			branches[c.Hash] = branch
			c.Role = roleWorldline
			if len(c.Parents) > 0 {
				inherited[c.Parents[0]] = branch
			}
		}
		if branch != "" || c.Author == pluginAuthor {
			tieMarked(c, markers, branch+" "+c.Subject+" "+c.Body)
		}
	}
	return branches
}

// branchOf returns the worldline that a commit is the tip of, or names in its subject.
func branchOf(c *ledger.Commit) string {
	for _, word := range slices.Concat(c.Refs, words(c.Subject)) {
		if branch, ok := strings.CutPrefix(strings.TrimPrefix(word, "refs/heads/"), branchPrefix); ok && strings.Contains(branch, "/") {
			return branch
		}
	}
	return ""
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":：,()", r) })
}

// tieMarked ties a commit to the first id in text that a log knows. Ids come
// joined by slashes, as in plan/step and clearai/fork/branch.
func tieMarked(c *ledger.Commit, markers map[string]producer.CommitRef, text string) {
	for _, word := range words(text) {
		ids := strings.Split(word, "/")
		for i, id := range ids {
			ref, ok := markers[id]
			if i+1 < len(ids) {
				if both, found := markers[id+"/"+ids[i+1]]; found {
					ref, ok = both, true
				} else if c.Role == roleDelivery {
					ref.Step = cmp.Or(ref.Step, ids[i+1])
				}
			}
			if !ok {
				continue
			}
			if c.Role == roleWorldline && ref.Role == roleOrphan {
				c.Role = roleOrphan
			}
			tie(c, ref)
			return
		}
	}
}
