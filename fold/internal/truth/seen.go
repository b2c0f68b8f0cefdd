package truth

import (
	"slices"
	"strings"

	"clearai/fold/internal/linematch"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// sight says whether a run saw a file as it is now. A larger one is worse.
type sight int

const (
	seen sight = iota
	unsure
	unseen
)

// edit is a recorded change that was made before a run.
type edit struct {
	*event.Change
	time int64
}

// sightOf says whether a run that a log recorded at some time saw a file as it
// is now. A log holds no file, only digests of the lines that its edits added.
// So what git shows to have changed since must be those edits, committed late.
func sightOf(past *projectinfo.Past, file string, time int64, edits []edit) sight {
	revisions := past.Revisions[file]
	since := slices.IndexFunc(revisions, func(r projectinfo.Revision) bool { return r.Time <= time })
	a := newAccount(edits, 0)
	if since >= 0 {
		a = newAccount(edits, revisions[since].Time)
		revisions = revisions[:since]
	}
	if text, known := past.Texts[file]; known {
		a.present = digestsOf(text)
	}
	worst := seen
	for i, r := range slices.Backward(revisions) {
		worst = max(worst, a.explain(r, i == len(revisions)-1))
	}
	if worst == seen && past.Horizon <= time && (a.lostLastEdit() || a.lostMoreLines(revisions)) {
		return unseen
	}
	return worst
}

// account is what the recorded edits of one file can explain.
type account struct {
	// recent are the edits that no commit before the run holds.
	recent []edit
	// written holds the lines that any edit added. ends holds the first and the
	// last of each recent one, which may be only parts of a line.
	written, ends map[event.LineDigest]bool
	// present holds the file's lines, if they are known.
	present map[event.LineDigest]bool
	// found are the ends that were found as a part of a line.
	found []event.LineDigest
	// blind counts the recent edits that show no added line: a deletion, or a
	// program's work. rewritten says that one replaced the whole file.
	blind     int
	rewritten bool
}

func newAccount(edits []edit, committed int64) *account {
	const second = 1000 // git keeps no finer time
	a := &account{written: map[event.LineDigest]bool{}, ends: map[event.LineDigest]bool{}}
	for _, e := range edits {
		for _, line := range e.Added {
			a.written[line] = true
		}
		if e.time != 0 && e.time < committed+second {
			continue
		}
		a.recent = append(a.recent, e)
		a.rewritten = a.rewritten || e.How == event.ChangeWritten
		if len(e.Added) == 0 {
			a.blind++
		} else {
			a.ends[e.Added[0]], a.ends[e.Added[len(e.Added)-1]] = true, true
		}
	}
	return a
}

func digestsOf(text string) map[event.LineDigest]bool {
	digests := map[event.LineDigest]bool{}
	for line := range strings.Lines(text) {
		digests[event.DigestLine(line)] = true
	}
	return digests
}

// explain says whether a revision is the work of the edits. Only the first after
// the run can hold work that the log does not spell out.
func (a *account) explain(r projectinfo.Revision, isFirst bool) sight {
	doubt := unseen
	if isFirst && a.blind > 0 || r.Root {
		doubt = unsure
	}
	if r.Diff == "" || len(a.recent) == 0 {
		return doubt
	}
	onlyDeletes := false
	for hunk := range strings.SplitSeq(r.Diff, "\n@@") {
		added := addedLines(hunk)
		if slices.ContainsFunc(added, func(line string) bool { return !a.wrote(line) }) {
			return doubt
		}
		onlyDeletes = onlyDeletes || len(added) == 0
	}
	if mayDelete := isFirst && (a.rewritten || a.blind > 0); onlyDeletes && !mayDelete {
		return unseen
	}
	return seen
}

// addedLines returns the lines that a hunk adds, but for those that are blank or
// that it also removes, white space aside.
func addedLines(hunk string) (added []string) {
	removed := map[event.LineDigest]bool{0: true}
	for line := range strings.Lines(hunk) {
		if line[0] == '-' {
			removed[event.DigestLine(line[1:])] = true
		}
	}
	for line := range strings.Lines(hunk) {
		if line[0] == '+' && !removed[event.DigestLine(line[1:])] {
			added = append(added, strings.TrimSpace(line[1:]))
		}
	}
	return added
}

// wrote reports whether an edit added a line, or replaced a part of it.
func (a *account) wrote(line string) bool {
	if a.written[event.DigestLine(line)] {
		return true
	}
	const longest = 200 // bytes of a line whose parts are tried
	for from := range line[:min(len(line), longest)] {
		for to := min(len(line), longest); to > from; to-- {
			if part := event.DigestLine(line[from:to]); a.ends[part] && !a.present[part] {
				a.found = append(a.found, part)
				return true
			}
		}
	}
	return false
}

// lostLastEdit reports whether the file lacks a line that the last edit before
// the run added: it was taken back, or was made on another branch.
func (a *account) lostLastEdit() bool {
	if len(a.recent) == 0 || a.present == nil {
		return false
	}
	return slices.ContainsFunc(a.recent[len(a.recent)-1].Added, func(line event.LineDigest) bool {
		return !a.present[line] && !slices.Contains(a.found, line)
	})
}

// lostMoreLines reports whether some revisions remove more lines than the recent edits did.
func (a *account) lostMoreLines(revisions []projectinfo.Revision) bool {
	lines := map[byte]int{} // by the sign that they begin with
	for _, r := range revisions {
		for line := range strings.Lines(r.Diff) {
			if strings.TrimSpace(line[1:]) != "" {
				lines[line[0]]++
			}
		}
	}
	changes := make([]*event.Change, len(a.recent))
	for i, e := range a.recent {
		changes[i] = e.Change
	}
	return linematch.RemovesMore(lines['+'], lines['-'], changes)
}
