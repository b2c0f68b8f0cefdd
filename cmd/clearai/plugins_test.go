package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

// pluginSecret is redacted from records that hashes cover.
var pluginSecret = "sk-" + strings.Repeat("0f3a9c71", 4)

func hashOf(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

func detailNamed(details []ledger.Detail, name string) string {
	if i := slices.IndexFunc(details, func(d ledger.Detail) bool { return d.Name == name }); i >= 0 {
		return details[i].Value
	}
	return ""
}

func itemsOfKind(l *ledger.Ledger, kind string) []ledger.Item {
	return slices.DeleteFunc(slices.Clone(l.Items), func(item ledger.Item) bool { return item.Kind != kind })
}

func tasksOfKind(l *ledger.Ledger, kind string) []ledger.Task {
	return slices.DeleteFunc(slices.Clone(l.Tasks), func(task ledger.Task) bool { return task.Kind != kind })
}

// expectPlugin wants the standings of a kind of claim, and then all findings.
func (p *project) expectPlugin(l *ledger.Ledger, kind, want string) {
	p.Helper()
	var standings, findings []string
	for _, c := range l.Claims {
		if c.Kind == kind {
			standings = append(standings, c.ID+" "+string(c.Standing))
		}
	}
	for _, f := range l.Findings {
		findings = append(findings, f.Severity+" "+f.Rule)
	}
	slices.Sort(findings)
	if got := strings.Join(append(standings, findings...), ", "); got != want {
		p.Errorf("got  %s\nwant %s\n%v", got, want, l.Findings)
	}
}

// raven logs a snapshot with one confirmed source and one whose check failed.
func (l *sessionLog) raven(revision int, change obj, claims ...obj) *sessionLog {
	artifact := "Cone 6 is 1222 C [@chart] [@gone]. " + pluginSecret
	state := obj{
		"schemaVersion": 1, "taskId": "rvn-1", "request": "How hot is cone 6?", "outcome": "research", "phase": "active",
		"revision": revision, "latestArtifact": artifact, "claims": claims,
		"checkpoints": []obj{{"checkpointId": "cp-1", "ordinal": 1, "artifactSha256": hashOf(artifact), "artifactChars": len(artifact)}},
		"sources": []obj{
			{"sourceId": "chart", "title": "Cone [chart]", "url": "https://example.org/cones_(all)", "check": obj{"status": "reachable"}},
			{"sourceId": "gone", "title": "Forum", "url": "javascript:alert(1)", "check": obj{"status": "failed"}},
		},
	}
	for key, value := range change {
		state[key] = value
	}
	return l.call("raven_task", obj{"action": "status"}, "Task: rvn-1", obj{"kind": "dsh-raven-research/task-state", "version": 2, "currentTaskId": "rvn-1", "state": state})
}

func ravenClaim(id, disposition, source string, contradicts ...string) obj {
	return obj{"claimId": id, "text": "Claim " + id, "kind": "external", "disposition": disposition, "sourceIds": []string{source}, "contradicts": contradicts}
}

func TestRavensHighestRevisionWinsAndSurvivesRedaction(t *testing.T) {
	p := newProject(t)
	p.session("lead").ask("Research cone 6.").raven(3, nil,
		ravenClaim("a", "supported", "chart"), ravenClaim("b", "supported", "gone"), ravenClaim("c", "rejected", "chart", "a"),
		ravenClaim("d", "qualified", "chart", "e"), ravenClaim("e", "supported", "chart", "d"),
	).raven(2, nil).answer("Here.")
	live := p.ledger("")
	p.expectPlugin(live, ledger.ClaimResearch, "a supported, b unverified, c withdrawn, d contested, e contested, warning open-conflict")
	result := tasksOfKind(live, ledger.TaskResearch)[0].Result
	if want := `Cone 6 is 1222 C [Cone \[chart\]](https://example.org/cones_%28all%29) \[Forum — failed\]. `; !strings.HasPrefix(result, want) || strings.Contains(result, pluginSecret) {
		t.Errorf("the artifact is %q", result)
	}
	if len(live.Conflicts) != 2 || live.Claims[1].Status != "deferred" {
		t.Errorf("there are %d conflicts, and b is %s", len(live.Conflicts), live.Claims[1].Status)
	}
	p.expect(0, "save")
	p.commit("Save")
	saved := p.clone().ledger("")
	p.expectJudgement(saved, live)
	if hashes := detailNamed(tasksOfKind(saved, ledger.TaskResearch)[0].Details, "hashes"); !strings.Contains(hashes, "matches its hash (in the original log when it was saved; the saved copy is not signed)") {
		t.Errorf("the saved copy says %q", hashes)
	}
}

func TestALostSnapshotThatALaterOneReplacesIsANote(t *testing.T) {
	p := newProject(t)
	l := p.session("lead").ask("Research cone 6.")
	cut := "Task: rvn-1 | Outcome: research | Phase: active | Revision: 2\n<!-- dsh-raven-research/task-state eyJraW5k"
	l.event("tool/ptc-dispatch", obj{"name": "raven_task", "parentCallId": "run", "subCallId": "run:1", "arguments": obj{"action": "checkpoint"}, "content": text(cut)})
	p.expectPlugin(p.ledger(""), ledger.ClaimResearch, "warning lost-snapshot")
	l.event("dsh-raven-research/task-state", obj{"kind": "dsh-raven-research/task-state", "version": 1, "state": obj{
		"taskId": "rvn-1", "revision": 3, "phase": "active", "claims": []obj{{"claimId": "a", "kind": "analysis", "disposition": "supported"}},
	}})
	p.expectPlugin(p.ledger(""), ledger.ClaimResearch, "a unverified, note lost-snapshot")
}

func TestFaultsOfRavensSnapshotsAreFindings(t *testing.T) {
	p := newProject(t)
	p.session("lead").ask("Research cone 6.").raven(2, obj{"latestArtifact": "Edited."}, ravenClaim("a", "supported", "missing"))
	p.session("mate", obj{"parentSession": "lead"}).ask("Research cone 6.").raven(2, nil)
	p.expectPlugin(p.ledger(""), ledger.ClaimResearch, "a unverified, error receipt-mismatch, warning divergent-snapshot, warning inconsistent-snapshot")
}

// governor logs an event with a receipt, made here in another way than the
// product's, and returns the receipt.
func (l *sessionLog) governor(name, kind string, data obj) string {
	var canonical bytes.Buffer
	encoder := json.NewEncoder(&canonical)
	encoder.SetEscapeHTML(false)
	must(encoder.Encode(obj{"kind": kind, "payload": data}))
	receipt := hashOf(strings.TrimSpace(canonical.String()))
	if data["receipt"] == nil {
		data["receipt"] = receipt
	}
	l.event("reliability/"+name, data)
	return receipt
}

func (l *sessionLog) contract(id string, check obj) *sessionLog {
	check["id"] = "only"
	l.event("reliability/contract", obj{"version": 1, "contractId": id, "objective": "Set the ramp", "checks": []obj{check}, "maxAttempts": 3, "startedAtSeq": l.seq})
	return l
}

func (l *sessionLog) attempt(id, kind string, passed bool) string {
	results := []obj{{"id": "only", "kind": kind, "passed": passed, "evidence": "<seen> " + pluginSecret}}
	return l.governor("attempt", "attempt", obj{"contractId": id, "attempt": 1, "passed": passed, "results": results})
}

func (l *sessionLog) certify(id, attempt string) *sessionLog {
	l.governor("terminal", "terminal", obj{"contractId": id, "status": "certified", "attemptReceipt": attempt})
	return l
}

func (l *sessionLog) certified(id string) *sessionLog {
	l.contract(id, obj{"kind": "file_exists", "path": "ramp.go"})
	return l.certify(id, l.attempt(id, "file_exists", true))
}

func (l *sessionLog) profileRun(passed bool) *sessionLog {
	l.governor("code-verification", "code-verification-result", obj{"profile": "unit", "passed": passed, "verificationId": l.id("v")})
	return l
}

func TestTheStandingOfAContract(t *testing.T) {
	const fresh = "code_verification_succeeded"
	profile := func() obj { return obj{"kind": fresh, "profile": "unit"} }
	for name, c := range map[string]struct {
		log  func(*sessionLog)
		want string
	}{
		"a read leaves it standing": {func(l *sessionLog) { l.certified("c").call("read", obj{"file_path": "ramp.go"}, "x") }, "objective supported"},
		"an edit makes it stale":    {func(l *sessionLog) { l.certified("c").edit("other.go") }, "objective stale, warning stale-evidence"},
		"a later certification closes the finding": {
			func(l *sessionLog) { l.certified("c").edit("ramp.go").certified("d") }, "objective stale, objective supported"},
		"another session changes its file": {func(l *sessionLog) {
			other := l.certified("c").session("other", obj{"createdAt": logStart + 1})
			other.ask("Look at the ramp.").answer("Seen.").ask("Change the ramp in ramp.go.").edit("ramp.go")
		}, "objective stale"},
		"no attempt": {func(l *sessionLog) { l.contract("c", profile()) }, "objective unverified, note uncertified-contract"},
		"a run that failed": {
			func(l *sessionLog) { l.contract("c", profile()).profileRun(false).attempt("c", fresh, false) }, "objective refuted, warning failed-check"},
		"no fresh run refutes nothing": {
			func(l *sessionLog) {
				l.contract("c", profile()).profileRun(true).edit("ramp.go").attempt("c", fresh, false)
			},
			"objective unverified, note uncertified-contract"},
		"certified on a failed attempt": {func(l *sessionLog) {
			l.contract("c", obj{"kind": "file_exists"}).certify("c", l.attempt("c", "file_exists", false))
		}, "objective refuted, error receipt-mismatch"},
		"certified on no attempt": {func(l *sessionLog) { l.contract("c", profile()).certify("c", hashOf("")) }, "objective contested, error receipt-mismatch"},
		"the log contradicts a sound receipt": {func(l *sessionLog) {
			l.contract("c", obj{"kind": "tool_not_called", "tool": "edit"}).edit("ramp.go").certify("c", l.attempt("c", "tool_not_called", true))
		}, "objective contested, error replay-disagreement"},
		"a damaged line is no tampering": {func(l *sessionLog) {
			l.contract("c", profile()).line(nil)
			l.certify("c", hashOf(""))
		}, "objective unverified"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			c.log(p.session("s").ask("Set the ramp."))
			p.expectPlugin(p.ledger(""), ledger.ClaimContract, c.want)
		})
	}
}

func TestAForkHasOnlyTheContractsThatItWentOnWith(t *testing.T) {
	p := newProject(t)
	begin := func(l *sessionLog) *sessionLog {
		return l.ask("Set the ramp.").certified("done").contract("open", obj{"kind": "file_exists", "path": "ramp.go"})
	}
	begin(p.session("parent"))
	fork := begin(p.session("fork", obj{"parentSession": "parent", "isSeeded": true}))
	fork.event("session/end-seed", obj{"inherited": true})
	fork.certify("open", fork.attempt("open", "file_exists", true))
	var got []string
	for _, task := range tasksOfKind(p.ledger(""), ledger.TaskContract) {
		got = append(got, task.Session+" "+task.ID+" "+task.Status)
	}
	slices.Sort(got)
	expectPrinted(t, "contracts", got, []string{"fork open certified", "parent done certified", "parent open active"})
}

func TestReceiptsAndReplaysAreCheckedWhenSaved(t *testing.T) {
	p := newProject(t)
	l := p.session("s").ask("Set the ramp.").contract("c", obj{"kind": "tool_succeeded", "tool": "write", "argumentsContain": pluginSecret})
	l.call("write", obj{"file_path": "key.txt", "content": pluginSecret}, "Written.")
	l.certify("c", l.attempt("c", "tool_succeeded", true))
	p.expect(0, "save")
	p.commit("Save")
	saved := p.clone().ledger("")
	p.expectPlugin(saved, ledger.ClaimContract, "objective supported")
	if item := itemsOfKind(saved, "receipt-check")[0]; !strings.HasPrefix(item.Title, "Consistent: 2 receipts and 1 link (in the original log") || detailNamed(item.Details, "checks-repeated") != "1" {
		t.Errorf("the saved copy says %+v", item)
	}
}

func judgeLine(id, session string, second int, mode string) string {
	record := obj{"id": id, "ts": stampAt(second), "point": "turn.completion", "version": 1, "mode": mode, "subject": obj{"agent": session},
		"source": "judge", "outcome": "nudge", "latencyMs": 100 * second}
	if mode == "shadow" {
		record["source"], record["outcome"], record["judged"], record["reason"] = "fallback", "ok", "nudge", "no-verdict"
	}
	line, err := json.Marshal(record)
	must(err)
	return string(line) + "\n"
}

func TestTheHomesJudgeLedgerShowsOnlyThisProjectsDecisions(t *testing.T) {
	p := newProject(t)
	p.session("s").work(true).work(true)
	first := judgeLine("first", "s", 7, "shadow")
	p.store("DSH_HOME", "judge-ledger.ndjson.1", []byte(judgeLine("foreign", "other", 1, "active")+first))
	p.store("DSH_HOME", "judge-ledger.ndjson", []byte(first+judgeLine("second", "s", 8, "active")))
	describe := func(l *ledger.Ledger) (lines []string) {
		for _, item := range itemsOfKind(l, "judge-decision") {
			lines = append(lines, item.Title+"; turn "+detailNamed(item.Details, "turn"))
		}
		return lines
	}
	want := []string{
		"turn.completion: ok, where the judge would have said nudge; turn 1 (inferred from the time)",
		"turn.completion: nudge; turn 2 (inferred from the time)",
	}
	if got := describe(p.ledger("")); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := describe(p.ledger("--all")); len(got) != 3 {
		t.Errorf("--all gives %q", got)
	}
	p.expect(0, "save")
	p.commit("Save")
	if got := describe(p.clone().ledger("")); !slices.Equal(got, want) {
		t.Errorf("the saved copy gives %q", got)
	}
}
