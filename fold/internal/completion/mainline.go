package completion

import (
	"slices"
	"sort"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// defaultBranches are the usual names of the branch that changes are merged into.
var defaultBranches = []string{"main", "master", "trunk"}

// mainLine is the first-parent history of the default branch. A position on it
// counts from 1, and 0 is none.
type mainLine struct {
	answers *projectinfo.Answers
	line    []*projectinfo.Commit
	// arrived holds, by hash, the position that brought a commit in, and base the
	// last position that a commit descends from.
	arrived, base map[string]int
	// held says which commits the checked-out one descends from.
	held map[string]bool
	// byPath holds the checked-out commits that changed each file, oldest first.
	byPath map[string][]*projectinfo.Commit
}

func newMainLine(w *producer.Workspace) *mainLine {
	m := &mainLine{answers: &w.Answers, arrived: map[string]int{}, base: map[string]int{}, held: map[string]bool{}, byPath: map[string][]*projectinfo.Commit{}}
	byHash := map[string]*projectinfo.Commit{}
	var tip *projectinfo.Commit
	for i := range w.Answers.History {
		c := &w.Answers.History[i]
		if c.Repo != projectinfo.RepoWorkspace {
			continue
		}
		if c.Merged {
			byHash[c.Hash] = c
			tip = c
		}
		m.held[c.Hash] = !c.Aside
		for _, f := range c.Files {
			if len(c.Parents) < 2 && !c.Aside {
				m.byPath[f.Path] = append(m.byPath[f.Path], c)
			}
		}
	}
	for c := tip; c != nil; c = byHash[c.FirstParent()] {
		m.line = append(m.line, c)
	}
	slices.Reverse(m.line)
	for i, c := range m.line {
		m.base[c.Hash] = i + 1
		for stack := []string{c.Hash}; len(stack) > 0; {
			hash := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if byHash[hash] != nil && m.arrived[hash] == 0 {
				m.arrived[hash] = i + 1
				stack = append(stack, byHash[hash].Parents...)
			}
		}
	}
	for _, c := range w.Answers.History { // parents come first
		for _, parent := range c.Parents {
			m.base[c.Hash] = max(m.base[c.Hash], m.base[parent])
		}
	}
	return m
}

// seenBy returns the last position whose work a run at some step surely had in it.
func (m *mainLine) seenBy(at located, commit string) int {
	seen := m.base[m.answers.Commits[commit]]
	if slices.Contains(defaultBranches, at.history.log.Header.Branch) {
		seen = max(seen, m.before(at.time()))
	}
	return seen
}

// before returns the number of positions that were committed before a time.
func (m *mainLine) before(time int64) int {
	return sort.Search(len(m.line), func(i int) bool { return m.line[i].Committed >= time })
}

// arrival returns the position at which a change reached the main line, or 0 if that is not known.
func (m *mainLine) arrival(change located) int { return m.arrived[m.commitOf(change)] }

// commitOf returns the checked-out commit that took a change, or "". That is
// the session's own next one, or else one that added the change's lines, or
// the next one of the default branch if the session worked there.
func (m *mainLine) commitOf(change located) string {
	if change.index < 0 {
		return ""
	}
	h, second := change.history, change.time()/1000*1000 // git keeps whole seconds
	if hash := m.answers.Commits[h.nextCommit[change.index]]; m.held[hash] {
		return hash
	}
	// Only for a grave session does every command read the commits' files; see ask.
	if !h.isGrave {
		if next := m.before(second); slices.Contains(defaultBranches, h.log.Header.Branch) && next < len(m.line) {
			return m.line[next].Hash
		}
		return ""
	}
	made := change.step().Change
	for _, c := range m.byPath[made.Path] {
		if c.Committed >= second && holds(c, made) {
			return c.Hash
		}
	}
	return ""
}

// holds reports whether a commit changed a change's file, and added one of its longer lines if it has any.
func holds(c *projectinfo.Commit, change *event.Change) bool {
	long := slices.DeleteFunc(slices.Clone(change.Added), event.LineDigest.Short)
	return slices.ContainsFunc(c.Files, func(f projectinfo.Change) bool {
		return f.Path == change.Path && (len(long) == 0 || slices.ContainsFunc(f.Lines, func(line event.LineDigest) bool { return slices.Contains(long, line) }))
	})
}
