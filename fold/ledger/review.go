package ledger

import "clearai/ingest/event"

// Kinds of Review.
const (
	ReviewOpen   = "open"   // a branch that is not merged yet, or any range of commits
	ReviewMerge  = "merge"  // a merge commit on the default branch
	ReviewSquash = "squash" // a pull request that was squashed into one commit
)

// Backing says how far a change is backed.
type Backing string

// The verdicts. The first that applies wins.
const (
	VerdictFailing    Backing = "failing"    // its last test run failed, or it has an error finding
	VerdictWeakened   Backing = "weakened"   // it weakens a test
	VerdictNoSource   Backing = "no-source"  // it changes no source file, so there is nothing to test
	VerdictBacked     Backing = "backed"     // tests passed after the last edit of every source file
	VerdictPartly     Backing = "partly"     // they passed after the last edit of some
	VerdictUnrecorded Backing = "unrecorded" // no saved session wrote it
	VerdictUnchecked  Backing = "unchecked"  // sessions wrote it, and no pass is known to have seen it
)

// Review says whether one change is backed: who wrote its lines, and what ran afterwards.
type Review struct {
	Key  string `json:"key"`
	Kind string `json:"kind"`
	// Title is the pull request's title, the commit's subject or the branch's name.
	Title  string `json:"title"`
	Number int    `json:"number,omitempty"` // of the pull request, where its commit names it
	Branch string `json:"branch,omitempty"`
	// Base and Head are the hashes of the compared commits. Head is empty for the working tree.
	Base string `json:"base"`
	Head string `json:"head"`
	// Commits are the hashes of the commits that it brings in, oldest first.
	Commits []string `json:"commits"`
	Author  string   `json:"author,omitempty"`
	Time    int64    `json:"time,omitempty"` // of the merge, or of an open change's last commit

	Verdict Backing `json:"verdict"`
	// Answer gives the verdict and its reason in one line.
	Answer string `json:"answer"`
	// AddedLines and AgentLines are the sums over Files.
	AddedLines int `json:"addedLines"`
	AgentLines int `json:"agentLines"`
	// SourceFiles counts the source files that it adds or changes, and
	// CheckedFiles those of them whose LastCheck is passed.
	SourceFiles  int `json:"sourceFiles"`
	CheckedFiles int `json:"checkedFiles"`

	Files []ReviewFile `json:"files"`
	// Unlisted counts the changed files that Files leaves out.
	Unlisted int             `json:"unlisted,omitempty"`
	Sessions []ReviewSession `json:"sessions"`
	// MissingSessions are the ids of those that its commits name and whose logs could not be read.
	MissingSessions []string `json:"missingSessions,omitempty"`
	// Tasks are the keys of the requests that wrote it, Claims those of the
	// claims of the turns that wrote it, and Findings those of its findings.
	Tasks    []string       `json:"tasks"`
	Claims   []string       `json:"claims"`
	Findings []string       `json:"findings"`
	Weakened []WeakenedTest `json:"weakened"`
	Tokens   []ModelTokens  `json:"tokens"`
}

// ReviewFile is one file of a change. Blank lines are not counted.
type ReviewFile struct {
	Path   string `json:"path"`
	From   string `json:"from,omitempty"` // the path before a rename
	Status string `json:"status"`         // added, modified, deleted or renamed
	// Source is false for prose, images and other files that no test depends on.
	Source bool `json:"source"`
	// Uncounted marks a file whose lines were not compared: it is binary, too large or absent.
	Uncounted    bool `json:"uncounted,omitempty"`
	AddedLines   int  `json:"addedLines"`
	RemovedLines int  `json:"removedLines"`
	// AgentLines counts the added lines that a recorded edit wrote.
	AgentLines int      `json:"agentLines"`
	Sessions   []string `json:"sessions"` // ids
	Tasks      []string `json:"tasks"`    // keys
	// LastCheck is that of the tests after its last recorded edit: passed,
	// failed, unknown, outdated or none. Run is the run that decides it.
	LastCheck LastCheck `json:"lastCheck"`
	Run       *Run      `json:"run,omitempty"`

	// Diff is unified, and Cut says that it is not the whole change. Origins
	// cover its added lines in order, blank ones included. They are for pages only.
	Diff    string   `json:"-"`
	Cut     bool     `json:"-"`
	Origins []Origin `json:"-"`
}

// PassedUnseen reports whether tests passed after the file's last recorded edit,
// though they may not have seen it as it is.
func (f *ReviewFile) PassedUnseen() bool {
	return f.LastCheck == CheckUnknown && f.Run != nil && f.Run.Outcome == event.RunPassed
}

// PassedSome reports whether only a selection of the tests passed after the file's last edit.
func (f *ReviewFile) PassedSome() bool {
	return f.LastCheck == CheckPassed && f.Run != nil && f.Run.Selection != ""
}

// Origin says which edit wrote some consecutive added lines. At is zero for
// lines from no recorded edit.
type Origin struct {
	Lines int
	Task  string
	At    Ref
}

// ReviewSession is a session that took part in a change.
type ReviewSession struct {
	ID string `json:"id"`
	// Saved is false for a session that only the author's machine has.
	Saved bool `json:"saved"`
	// SavedBy are the git user names of those who saved it, where they are known.
	SavedBy []string `json:"savedBy,omitempty"`
}

// WeakenedTest is a test that a change skips, removes or leaves with fewer assertions.
type WeakenedTest struct {
	TestChange
	// Message says in one sentence what the change did to it.
	Message string `json:"message"`
	// Finding is the key by which it can be waived.
	Finding string `json:"finding"`
}

// ModelTokens are the tokens that one model spent on the turns that wrote a change.
type ModelTokens struct {
	Model            string `json:"model"`
	InputTokens      int64  `json:"inputTokens"`
	OutputTokens     int64  `json:"outputTokens"`
	CacheReadTokens  int64  `json:"cacheReadTokens"`
	CacheWriteTokens int64  `json:"cacheWriteTokens"`
}

// Report is a review together with what only a comparison with its base can show.
type Report struct {
	Review
	// BaseName names the base as the person did.
	BaseName string
	// Gate holds the findings that are new, and what the change alters of the gate.
	Gate Verdict
	// Changes are the promises and facts that it loses, gains and edits.
	Changes []Change
}
