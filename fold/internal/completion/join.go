package completion

import (
	"cmp"
	"slices"
	"strconv"

	"clearai/fold/internal/session"
	"clearai/fold/internal/shell"
	"clearai/fold/internal/work"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// How much of its past a claim lists.
const (
	maxEvidence = 5
	maxChanged  = 100
	maxRanAfter = 10
)

// joiner adds the claims of one workspace.
type joiner struct {
	*work.Builder
	space     *work.Workspace
	timelines timelines
	evidence  map[string]bool // the keys that are in the ledger
	// originals finds a check in the log that counts it, and names it there.
	originals map[callID]original
	names     map[*session.Call]string
	judged    []judged
}

// callID is equal for the copies of one call in several logs.
type callID struct {
	id, digest string
	time       int64
}

type original struct {
	log  *work.Log
	call *session.Call
}

// judged is a claim with what its findings need.
type judged struct {
	*review
	ruling
	key string
}

func join(b *work.Builder) {
	sessions := session.Index(b)
	for _, w := range b.Spaces {
		j := &joiner{Builder: b, space: w, timelines: timelines{}, evidence: map[string]bool{}}
		j.indexChecks()
		for _, l := range w.Logs {
			if part := work.PartOf[Part](l); part != nil && l.IsSession() && !isHosts(l) {
				j.addClaims(l, sessions[l.Key], part.Statements)
			}
		}
		j.addFindings()
	}
}

// isHosts reports whether the host started a sub-agent for its own ends. What
// such a one writes, a summary of the conversation for one, retells old claims.
func isHosts(l *work.Log) bool {
	return session.IsSubagent(l) && slices.Contains([]string{"Compaction", "Prompt suggestion", "Side question"}, session.Of(l).Label)
}

// indexChecks names each check by its session, its id and which use of that id
// it is, all of which survive a migration.
func (j *joiner) indexChecks() {
	j.originals, j.names = map[callID]original{}, map[*session.Call]string{}
	for _, l := range j.space.Logs {
		uses := map[string]int{}
		j.index(l, session.Of(l).Calls, uses)
		if part := work.PartOf[Part](l); part != nil {
			j.index(l, part.Profiles, uses)
		}
	}
}

func (j *joiner) index(l *work.Log, calls []session.Call, uses map[string]int) {
	for i := range calls {
		c := &calls[i]
		if uses[c.ID]++; len(c.Line.Checks) == 0 {
			continue
		}
		j.names[c] = l.Key + "\x00" + c.ID + "\x00" + strconv.Itoa(uses[c.ID])
		if c.Own(l) {
			j.originals[callID{c.ID, c.Digest, c.Pos.Time}] = original{l, c}
			j.originals[callID{c.ID, c.Digest, 0}] = original{l, c}
		}
	}
}

// originalOf returns a call as the log that counts it has it. Some forks
// restate their parent's records under new times.
func (j *joiner) originalOf(m *moment) original {
	if c := m.call; !c.Own(m.log) {
		for _, time := range []int64{c.Pos.Time, 0} {
			if o, ok := j.originals[callID{c.ID, c.Digest, time}]; ok {
				return o
			}
		}
	}
	return original{m.log, m.call}
}

func (j *joiner) addClaims(l *work.Log, s *ledger.Session, statements []Statement) {
	part := session.Of(l)
	shown := map[*session.Turn]*ledger.Turn{}
	for i, t := range session.OwnTurns(l) {
		shown[t] = &s.History[i]
	}
	for _, statement := range statements {
		i := part.TurnAt(statement.Pos.N)
		if i < 0 || l.Repeated[statement.Pos.N] || shown[&part.Turns[i]] == nil {
			continue
		}
		turn := &part.Turns[i]
		if r := newReview(j.Lang, l, j.timelines.of(l), statement, turn); r.isClaim(turn) {
			j.addClaim(r, shown[turn])
		}
	}
}

func (j *joiner) addClaim(r *review, turn *ledger.Turn) {
	out := r.rule()
	if turn.Withdrawn {
		out = ruling{standing: ledger.Withdrawn, reason: j.Sayf("The turn was rolled back.")}
	}
	out.reason = work.Capital(out.reason)
	out.checks = out.checks[:min(len(out.checks), maxEvidence)]
	claim := ledger.Claim{
		Key: j.Key(j.space, "claim", turn.Key), ID: "turn-" + strconv.Itoa(turn.Number), Kind: ledger.ClaimCompletion,
		Session: r.log.Header.ID, Workspace: j.space.Key, Task: turn.Task, Text: r.Sentence, Status: r.Rule,
		Standing: out.standing, Reason: out.reason, Inferred: true, Rule: r.Rule, Evidence: []string{}, At: r.log.Ref(r.Pos),
		Commit: r.commit(), Changed: r.changedFiles(out.standing), RanAfter: j.ranAfter(r, out.checks),
	}
	for _, c := range out.checks {
		claim.Evidence = append(claim.Evidence, j.addEvidence(c, out.standing, r.earlier != nil && c.step == r.earlier.step))
	}
	j.Claims = append(j.Claims, claim)
	j.judged = append(j.judged, judged{r, out, claim.Key})
}

// addEvidence adds a check, once however many claims rest on it in the same way.
func (j *joiner) addEvidence(c run, standing ledger.Standing, stale bool) string {
	verdict := ledger.Inconclusive
	switch {
	case c.verdict.Outcome == shell.Passed:
		verdict = ledger.Support
	case standing == ledger.Refuted:
		verdict = ledger.Refute
	}
	o := j.originalOf(c.moment)
	key := j.Key(j.space, "evidence", j.names[o.call], strconv.Itoa(c.order), verdict, strconv.FormatBool(stale))
	if j.evidence[key] {
		return key
	}
	j.evidence[key] = true
	shown := runOf(o.log, o.call, c.verdict)
	j.Evidence = append(j.Evidence, ledger.Evidence{
		Key: key, ID: o.call.ID, Verdict: verdict, Kind: "check", Title: work.Title(c.check.Text, 120), Stale: stale,
		Basis: j.Sayf("The outcome is %s because %s.", j.Word(string(c.verdict.Outcome)), c.verdict.Basis.Describe(j.Lang)), Run: &shown, At: shown.At,
		Details: work.Details("ran-in", ranIn(o)),
	})
	return key
}

func ranIn(o original) string {
	switch {
	case o.call.Lane != "" || session.IsSubagent(o.log):
		return "sub-agent"
	case o.call.Nested:
		return "code mode"
	}
	return ""
}

// runOf shows a call with the verdict on one of its checks.
func runOf(l *work.Log, c *session.Call, v shell.Verdict) ledger.Run {
	shown := ledger.Run{Command: c.Command, Shell: c.Shell, Grade: string(v.Grade), Run: event.Run{Outcome: string(v.Outcome)}, Output: c.Output, Exit: c.Code}
	if c.Exit.Set {
		shown.Exit = strconv.FormatInt(c.Exit.N, 10)
	}
	shown.At = l.Ref(cmp.Or(c.End, c.Pos))
	return shown
}

// commit returns the last commit that the session is known to have stood on.
func (r *review) commit() string {
	for _, m := range slices.Backward(r.past) {
		if n := len(m.call.Commits); n > 0 {
			return m.call.Commits[n-1]
		}
	}
	return r.log.Header.Commit
}

// changedFiles lists what the claim's turn changed and, for a stale claim, all
// that changed since its check.
func (r *review) changedFiles(standing ledger.Standing) []ledger.FileChange {
	moments := r.turn
	if standing == ledger.Stale && len(r.past)-r.from > len(moments) {
		moments = r.past[r.from:]
	} else if !effortOf(r.turn).code && !r.isGeneral() && r.changed >= 0 {
		moments = r.past[r.changed:]
	}
	var files session.Files
	for _, m := range moments {
		for _, p := range m.call.Changes() {
			files.Add(m.log, m.call, p)
		}
	}
	list := files.List()
	return list[:min(len(list), maxChanged)]
}

// ranAfter lists the latest commands since the last change, checks before
// others. Only a check that is not evidence already shows its output.
func (j *joiner) ranAfter(r *review, evidence []run) []ledger.Run {
	from := r.changed
	if from < 0 || r.isGeneral() && !effortOf(r.turn).code {
		from = max(from, len(r.past)-len(r.turn))
	}
	var checks, others []int
	for i := len(r.past) - 1; i >= from && len(checks) < maxRanAfter; i-- {
		switch c := r.past[i].call; {
		case c.Action != event.ActionShell:
		case i == r.changed && !slices.ContainsFunc(r.fresh, func(c run) bool { return c.moment == &r.past[i] }):
		case len(c.Line.Checks) > 0:
			checks = append(checks, i)
		case len(others) < maxRanAfter:
			others = append(others, i)
		}
	}
	chosen := slices.Concat(checks, others[:min(len(others), maxRanAfter-len(checks))])
	slices.Sort(chosen)
	var runs []ledger.Run
	for _, i := range chosen {
		m := &r.past[i]
		o := j.originalOf(m)
		shown := runOf(o.log, o.call, r.verdictOn(m))
		if slices.ContainsFunc(evidence, func(c run) bool { return c.moment == m }) || slices.Index(checks, i) >= 3 {
			shown.Output = ""
		}
		runs = append(runs, shown)
	}
	return runs
}

// verdictOn sums a command up: by a check of it that failed, else by its last
// check, else by its exit status.
func (r *review) verdictOn(m *moment) shell.Verdict {
	v := shell.Verdict{Outcome: shell.Inconclusive}
	switch m.call.Outcome {
	case event.Succeeded:
		v.Outcome = shell.Passed
	case event.Failed:
		v.Outcome = shell.Failed
	default:
	}
	for _, s := range m.steps {
		if s.check != nil {
			if v = r.asOfClaim(m, s).verdict; v.Outcome == shell.Failed {
				break
			}
		}
	}
	return v
}
