package completion

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"clearai/fold/internal/claimtext"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// joiner adds the claims of one workspace.
type joiner struct {
	*producer.Builder
	space    *producer.Workspace
	tasks    map[string]*ledger.Task
	evidence map[string]bool // the keys that are in the ledger
	// originals finds a call in the log that counts it, and names names it there.
	originals map[callID]Step
	names     map[*session.Call]string

	// histories are those of the sessions that are not a part of another, and judged their claims.
	histories []*history
	judged    []judged
}

// callID is equal for the copies of one call in several logs.
type callID struct {
	id, digest string
	time       int64
}

// judged is a claim with what its findings need.
type judged struct {
	judgement
	ledger.Claim
	history *history
	// end is the number of steps before it.
	end           int
	changedSource bool
}

// ask wants the files of the commits if a session has a refuted claim or a
// weakened test, to tell whether its work has been merged under another hash.
func ask(project *producer.Workspace, q *projectinfo.Questions) {
	for _, l := range project.Logs {
		if !slices.ContainsFunc(l.Children, session.IsSubagent) && !slices.ContainsFunc(session.Of(l).Calls, hasFailure) {
			continue
		}
		h := newHistory(l, nil)
		times := clock{calls: session.Of(l).Calls}
		for _, s := range partOf(l).Statements {
			h.readTo(h.indexAt(times.at(s.Pos)), s.Pos)
			h.judge(s.Claim)
		}
		h.readTo(len(h.steps), producer.Pos{N: math.MaxInt})
		if h.isGrave && (q.FilesSince == 0 || l.Start < q.FilesSince) {
			q.FilesSince = l.Start
		}
		watchWeakened(h, q)
	}
}

func hasFailure(c session.Call) bool {
	return slices.ContainsFunc(c.Runs, func(run event.Run) bool { return run.Outcome == event.RunFailed })
}

func join(b *producer.Builder) {
	sessions := session.Index(b)
	tasks := map[string]*ledger.Task{}
	for i := range b.Tasks {
		tasks[b.Tasks[i].Key] = &b.Tasks[i]
	}
	for _, w := range b.Spaces {
		j := &joiner{Builder: b, space: w, tasks: tasks, evidence: map[string]bool{}, originals: map[callID]Step{}, names: map[*session.Call]string{}}
		for _, l := range w.Logs {
			j.nameCalls(l)
		}
		for _, l := range w.Logs {
			if l.IsSession() && !isHosts(l) {
				j.addSession(l, sessions[l.Key])
			}
		}
		j.addFindings()
	}
}

// isHosts reports whether the host started a sub-agent for its own ends. What
// such a one writes, a summary of the conversation for one, retells old claims.
func isHosts(l *producer.Log) bool {
	return session.IsSubagent(l) && slices.Contains([]string{"Compaction", "Prompt suggestion", "Side question"}, session.Of(l).Label)
}

// nameCalls names each call that ran a check by its session, its id and which
// use of that id it is, all of which survive a migration.
func (j *joiner) nameCalls(l *producer.Log) {
	uses := map[string]int{}
	for _, calls := range [][]session.Call{session.Of(l).Calls, session.PluginRunsOf(l)} {
		for i := range calls {
			c := &calls[i]
			uses[c.ID]++
			if len(c.Runs) == 0 {
				continue
			}
			j.names[c] = l.Key + "\x00" + c.ID + "\x00" + strconv.Itoa(uses[c.ID])
			if c.Own(l) {
				j.originals[callID{c.ID, c.Digest, c.Pos.Time}] = Step{Log: l, Call: c}
				j.originals[callID{c.ID, c.Digest, 0}] = Step{Log: l, Call: c}
			}
		}
	}
}

// originalOf returns the step of a run as the log that counts it has it. Some
// forks restate their parent's records under new times.
func (j *joiner) originalOf(s Step) Step {
	c := s.Call
	if !s.Own() {
		for _, time := range []int64{c.Pos.Time, 0} {
			if original, ok := j.originals[callID{c.ID, c.Digest, time}]; ok {
				return original.withRun(s.Run.Run)
			}
		}
	}
	return s
}

// addSession judges the claims of a session, each as of its own turn.
func (j *joiner) addSession(l *producer.Log, s *ledger.Session) {
	part := session.Of(l)
	statements := partOf(l).Statements
	// A sub-agent reports to its parent, whose claim is the one that a person reads.
	isTop := !session.IsSubagent(l) || l.Parent == nil
	if len(statements) == 0 && !isTop {
		return
	}
	shown := map[*session.Turn]*ledger.Turn{}
	for i, t := range session.OwnTurns(l) {
		shown[t] = &s.History[i]
	}
	h := newHistory(l, j.Options.NotSource)
	times := clock{calls: part.Calls}
	for _, statement := range statements {
		i := part.TurnAt(statement.Pos.N)
		if i < 0 || l.Repeated[statement.Pos.N] || shown[&part.Turns[i]] == nil {
			continue
		}
		turn := &part.Turns[i]
		start, end := h.indexAt(times.at(turn.Pos)), h.indexAt(times.at(statement.Pos))
		start = min(start, end)
		if !isClaim(statement, h.steps[start:end]) || isOnTheWay(statement, turn, part) {
			continue
		}
		h.readTo(end, statement.Pos)
		claim := j.claim(h, statement, shown[turn], start)
		j.Claims = append(j.Claims, claim.Claim)
		if isTop {
			j.judged = append(j.judged, claim)
		}
	}
	if isTop {
		h.readTo(len(h.steps), producer.Pos{N: math.MaxInt})
		j.histories = append(j.histories, h)
		j.judgeFiles(h, s)
	}
}

// isClaim reports whether a statement is about the work of its turn. One in a
// turn that only read or talked is about a design, or answers a question.
func isClaim(s Statement, turn []Step) bool {
	changed := slices.ContainsFunc(turn, func(s Step) bool { return s.Change != nil })
	ran := slices.ContainsFunc(turn, func(s Step) bool { return s.Run != nil })
	delegated := slices.ContainsFunc(turn, func(s Step) bool { return s.Unseen })
	switch {
	case changed:
		return true
	case claimtext.SaysChecksPass(s.Claim):
		return ran || !s.AnswersQuestion
	}
	return s.Rule == claimtext.RuleDone && (ran || delegated) && !s.AnswersQuestion
}

// isOnTheWay reports whether work followed a statement, in a turn that gave no answer.
func isOnTheWay(s Statement, turn *session.Turn, part *session.Part) bool {
	return slices.ContainsFunc(part.Between(s.Pos.N, turn.Last.N), func(c session.Call) bool {
		return c.Lane == "" && !c.Housekeeping && (c.Action != event.ActionOther || turn.Ended != "completed")
	})
}

// claim judges a statement by the steps that have been read. Its turn began at the step start.
func (j *joiner) claim(h *history, s Statement, turn *ledger.Turn, start int) judged {
	verdict := h.judge(s.Claim)
	if turn.Withdrawn {
		verdict.standing = ledger.Withdrawn
	}
	claim := ledger.Claim{
		Key: j.Key(j.space, "claim", turn.Key), ID: "turn-" + strconv.Itoa(turn.Number), Kind: ledger.ClaimCompletion,
		Session: h.log.Header.ID, Workspace: j.space.Key, Task: turn.Task, Text: s.Sentence, Status: s.Rule, Inferred: true, Rule: s.Rule,
		Standing: verdict.standing, LastCheck: verdict.LastCheck, Kinds: s.Kinds, Reason: reason(j.Lang, h, s.Claim, verdict),
		Evidence: []string{}, At: h.log.Ref(s.Pos), Commit: h.log.Header.Commit,
	}
	if h.read > 0 {
		claim.Commit = h.lastCommit[h.read-1]
	}
	j.tell(&claim, h, verdict, start)
	for _, v := range slices.Concat([]Verdict{verdict.Verdict}, verdict.each) {
		if v.Run == nil {
			continue
		}
		if key := j.addEvidence(h.steps[h.indexOf[v.Run]], v, verdict.standing); !slices.Contains(claim.Evidence, key) {
			claim.Evidence = append(claim.Evidence, key)
		}
	}
	return judged{verdict, claim, h, h.read, h.lastChange >= start}
}

// addEvidence adds a run, once however many claims rest on it in the same way.
func (j *joiner) addEvidence(step Step, v Verdict, standing ledger.Standing) string {
	step = j.originalOf(step)
	run := *step.Run
	verdict := ledger.Inconclusive
	switch {
	case run.Outcome == event.RunPassed:
		verdict = ledger.Support
	case standing == ledger.Refuted && v.LastCheck == ledger.CheckFailed && !v.Changed:
		verdict = ledger.Refute
	}
	parts := []string{j.names[step.Call], strconv.Itoa(run.Step), verdict, strconv.FormatBool(v.Changed)}
	if first := step.Call.Runs[0]; first.Step == run.Step && first.Kind != run.Kind { // one task ran several kinds
		parts = append(parts, string(run.Kind))
	}
	key := j.Key(j.space, "evidence", parts...)
	if !j.evidence[key] {
		j.evidence[key] = true
		j.Evidence = append(j.Evidence, ledger.Evidence{
			Key: key, ID: step.Call.ID, Verdict: verdict, Kind: "check", Title: producer.Title(run.Check, 120), Stale: v.Changed,
			Basis: j.Say("The outcome is {0} because {1}.", j.Word(run.Label()), basis(j.Lang, run.Basis)), Run: &run, At: run.At,
			Details: producer.Details("ran-in", ranIn(step)),
		})
	}
	return key
}

func ranIn(s Step) string {
	switch {
	case s.Call.Lane != "" || session.IsSubagent(s.Log):
		return "sub-agent"
	case s.Call.Nested:
		return "code mode"
	}
	return ""
}

// judgeFiles gives each source file of the session's requests its LastCheck:
// that of the tests after its last change, when the request ended.
func (j *joiner) judgeFiles(h *history, s *ledger.Session) {
	part := session.Of(h.log)
	keys := map[*session.Turn]string{}
	for i, t := range session.OwnTurns(h.log) {
		keys[t] = s.History[i].Task
	}
	trails := map[string]map[string]*Trail{} // by request, then by path
	for i, step := range h.steps {
		turn := part.TurnAt(step.when.n)
		if turn < 0 {
			continue
		}
		key := keys[&part.Turns[turn]]
		switch {
		case h.counts[i]:
			if trails[key] == nil {
				trails[key] = map[string]*Trail{}
			}
			trails[key][step.Change.Path] = cmp.Or(trails[key][step.Change.Path], &Trail{})
			trails[key][step.Change.Path].Add(step)
		case step.Unseen, step.Run != nil && step.Run.Kind == event.CheckTest:
			for _, trail := range trails[key] {
				trail.Add(step)
			}
		}
	}
	for key, byPath := range trails {
		files := cmp.Or(j.tasks[key], &ledger.Task{}).Files
		for i := range files {
			if trail := byPath[files[i].Path]; trail != nil {
				verdict := trail.Verdict()
				files[i].LastCheck = verdict.LastCheck
				files[i].Run = withoutOutput(verdict.Run)
			}
		}
	}
}

func withoutOutput(run *ledger.Run) *ledger.Run {
	if run == nil {
		return nil
	}
	short := *run
	short.Output = ""
	return &short
}
