package clearai_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"clearai/fold"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

var (
	defaults  fold.Options
	noAnswers projectinfo.Answers
)

func TestInvariants(t *testing.T) {
	at := func(level, evaluator string) string {
		return strings.NewReplacer("L2", level, "self", evaluator).Replace(support)
	}
	released := `{'t':'human/released','plan':'p1','step':'s1'}`
	for want, mutations := range map[string]records{
		"note unknown-step":            {strings.Replace(support, "s1", "s7", 1)},
		"!note unknown-step":           {strings.Replace(support, "s1", "goal:g1", 1), strings.Replace(scout, "'s1'", "'goal'", 1)},
		"warning unadmitted-step":      {advanced, admitted},
		"warning void-step-advanced":   {admitted, voided, advanced},
		"note undispatched-result An ": {settled},
		"note undispatched-result A s": {`{'t':'scout/settled','id':'sc1'}`},
		"warning unsupported-fact":     {at("L1", "self"), promoted},
		"fact f1 … unverified":         {promoted},
		"warning self-judged-evidence": {at("L3", "self")},
		"warning unreleased-evidence":  {at("L4", "independent"), released},
		"!warning":                     {released, at("L4", "independent"), admitted + "," + advanced, promoted},
		"warning orphan-fork":          {fork, voided},
		"hypothesis h1 refuted":        {strings.Replace(support, "support", "refute", 1), strings.Replace(at("L3", "independent"), "e1", "e2", 1)},
	} {
		join(t, session("a", 1).with(goal, plan).with(mutations...)).want(want)
	}
	write := event.Call{ID: "c", Tool: "write", Action: event.ActionEdit, Paths: []string{"/srv/kiln/scale.csv"}}
	join(t, session("a", 1).calls(write).with(goal, plan, released, at("L4", "independent"))).want("warning self-written-evidence … scale.csv")
	join(t, session("a", 1).with(goal, plan, released, at("L4", "independent")).calls(write)).want("!warning")
	join(t, session("a", 1).calls(event.Call{ID: "c:1", Tool: "AdvancePlan", Parent: "c"})).want("warning missing-records")
	join(t, session("a", 1).with(goal, plan).calls(event.Call{ID: "c", Tool: "AdvancePlan"})).want("goal g1 … phase=auditing")
}

func TestAuditsWithoutAVerdict(t *testing.T) {
	parent := func(more ...string) *input { return session("a", 1).with(goal, plan, audit).with(more...) }
	unknown := func(cause string) string {
		return `{'t':'audit/settled','id':'a1','step':'s1','verdict':'unknown','shortfalls':['` + cause + `']}`
	}
	judge := func(id, label string) *input {
		in := session(id, 2).add(event.Event{Kind: event.KindSetting, Name: event.SettingLabel, Text: label})
		in.header.Parent, in.header.Origin = "a", "subagent"
		return in.calls(event.Call{ID: "c", Tool: "structured_output", Args: string(raw(`{'holds':'no','basis':'wrong unit','results':[{'hypothesis':'h1','verdict':'refute'}]}`))})
	}
	const recovered = " … (recovered): wrong unit recovered-verdict=no"
	join(t, parent(), judge("judge", "")).want("audit a1 [pending]"+recovered, "warning dangling-audit … recovered … is no", "hypothesis h1 proposed unverified")
	join(t, parent(), judge("other", "Evaluate a1")).want("audit a1 [pending]" + recovered)
	join(t, parent(), judge("other", "Evaluate a2")).want("!audit … recovered")
	refused := judge("judge", "").add(event.Event{Kind: event.KindResult, Result: &event.Result{Call: "c", IsError: true}})
	join(t, parent(), refused).want("!audit … recovered")
	join(t, parent(), folder("evidence/audits/s1/judge.json", `{'auditor_run_id':'judge','holds':'no','card':'wrong unit'}`)).want("audit ", "audit a1"+recovered)
	join(t, parent(unknown("auditor_lost"))).want("audit a1 [lost] open:true", "note audit-without-verdict … lost", "!warning")
	join(t, parent(unknown("auditor_ended_uncollected")), judge("judge", "")).want("audit a1 [ended_uncollected]" + recovered)
	again := strings.NewReplacer("a1", "a2").Replace(audit + "," + settled)
	join(t, parent(again)).want("note dangling-audit", "audit a1 [pending] open:false")
	join(t, parent(unknown("audit_failed"), again)).want("audit a1 [unknown]", "!note audit-without-verdict")
}

func TestAHookRecordCountsOnce(t *testing.T) {
	later := strings.Replace(admitted, "{", "{'at':5, ", 1)
	o := join(t, session("a", 1).with(goal, plan).carry(event.CarrierHook, admitted).with(later, admitted))
	if n := o.count("admission"); n != 2 {
		t.Errorf("%d admissions, want the hook's and one real repeat", n)
	}
}

func TestForksGoOnFromTheirParent(t *testing.T) {
	parent := session("a", 1).with(goal, plan, pump, observed, admitted)
	child := forkOf(parent, "b", 2).with(`{'t':'plan/amended','plan':'p1','step':{'id':'s3'}}`, support, advanced, promoted, `{'t':'goal/closed','id':'g1','status':'achieved'}`)
	parent.with(voided, `{'t':'plan/closed','plan':'p1'}`)
	once := []string{"goal g1", "goal g1 achieved", "hypothesis h1", "hypothesis h1 alive supported", "observation", "admission", "step p1/s3", "fact f1", "!warning"}
	both := join(t, parent, child, forkOf(child, "c", 3))
	both.want(once...)
	if task := both.Tasks[0]; task.Session != "a" || both.Evidence[0].At.Source != "b" {
		t.Errorf("the goal is in %s and the evidence in %s", task.Session, both.Evidence[0].At.Source)
	}
	join(t, child).want(once...)
}

func TestIdsThatRecurStayApart(t *testing.T) {
	o := join(t, session("a", 1).with(goal, plan, support), session("b", 2).with(goal, plan))
	o.want("hypothesis h1 alive", "hypothesis h1 proposed")
	if len(o.Tasks) != 2 || o.Tasks[0].Key == o.Tasks[1].Key {
		t.Errorf("tasks %+v", o.Tasks)
	}
	second := `{'t':'plan/closed','plan':'p1'},{'t':'plan/created','id':'p2','goal':'g1','steps':[{'id':'s1','tests':{'hypotheses':['h2']}}]}`
	join(t, session("a", 1).with(goal, plan, second, strings.Replace(support, "p1", "p2", 1))).want("hypothesis h1 proposed", "hypothesis h2 alive")
}

func TestGoalsAreLaidOutAlongTheLoop(t *testing.T) {
	log := session("a", 1).with(goal, plan)
	for _, c := range effects[1:] {
		log.with(c.record)
	}
	o := join(t, log)
	var used []string
	for _, item := range o.Items {
		if used = append(used, item.Stage); !slices.Contains(o.Tasks[0].Stages, item.Stage) || item.Task != o.Tasks[0].Key {
			t.Errorf("%s has the stage %q of the task %q", item.Kind, item.Stage, item.Task)
		}
	}
	for stage := range strings.FieldsSeq("frame hypothesize plan observe verify evaluate record") {
		if !slices.Contains(used, stage) {
			t.Errorf("nothing is under %s", stage)
		}
	}
}

// answer joins the inputs in a project that holds files, given by their digests.
func answer(t *testing.T, files map[string]string, inputs ...*input) outcome {
	t.Helper()
	project := arrange(t, defaults, inputs...)
	q, _ := project.Questions()
	a := projectinfo.Answers{Files: map[string]projectinfo.File{}}
	for _, name := range q.Files {
		a.Files[name] = projectinfo.File{Exists: files[name] != ""}
	}
	for _, name := range q.Digests {
		a.Files[name] = projectinfo.File{Exists: files[name] != "", SHA256: files[name]}
	}
	for name := range a.Files {
		if strings.ContainsAny(name, "*:") || strings.HasPrefix(name, "/") || strings.Contains(name, "..") {
			t.Errorf("asked about %s", name)
		}
	}
	return outcomeOf(t, project.Join(a))
}

func TestFilesThatChanged(t *testing.T) {
	const same, other = "00112233aabbccdd99", "ffffffffffffffff99"
	log := func() *input {
		return session("a", 1).with(goal, plan, observed, admitted, support, advanced, promoted)
	}
	join(t, log()).want("fact f1 established supported", "evidence e1 … file-now=scale.csv: not checked", "!warning")
	answer(t, map[string]string{"scale.csv": same}, log()).want("fact f1 established supported", "evidence e1 … scale.csv: unchanged", "!warning")
	answer(t, map[string]string{"kiln/scale.csv": same}, log()).want("fact f1 established supported", "!warning")
	answer(t, map[string]string{"scale.csv": other}, log()).
		want("fact f1 established stale", "hypothesis h1 alive stale", "evidence e1 … stale:true", "warning ", "warning stale-evidence … scale.csv (changed)")
	answer(t, nil, log()).want("fact f1 established stale", "warning stale-evidence … scale.csv (gone)", "warning missing-artifact … scale.csv")
	answer(t, map[string]string{"scale.csv": other}, log().with(retracted)).want("fact f1 retracted withdrawn", "!warning")

	recheck := `{'t':'audit/dispatched','id':'a2','step':'goal:g1'},{'t':'audit/settled','id':'a2','holds':'yes','refs':[{'path':'scale.csv','digest':'` + other + `'}]},
		{'t':'evidence/recorded','id':'e2','step':'goal:g1','hypothesis':'h1','verdict':'support','level':'L3','evaluator':'independent'}`
	answer(t, map[string]string{"scale.csv": other}, log().with(recheck)).want("fact f1 established supported", "evidence e1 … stale:true", "!warning")
	answer(t, map[string]string{"scale.csv": same}, log().with(recheck)).want("fact f1 established stale")

	for _, path := range []string{"clear/goals/g1.md", ".clearai-reruns/0f/scale.csv", "../scale.csv", "/etc/hosts", "https://example.org/x"} {
		outside := session("a", 1).with(goal, plan, strings.Replace(observed, "scale.csv", path, 1), support)
		answer(t, nil, outside).want("hypothesis h1 alive supported", "!warning")
	}
}

func TestCodeThatIsGone(t *testing.T) {
	log := session("a", 1).with(`{'t':'fact/promoted','id':'f1','text':'fit','assertions':[{'subject':{'id':'p1'},'predicate':'model','object':{'kind':'code','value':'lab/fit.py:12'}}]}`)
	answer(t, nil, log).want("warning missing-code … lab/fit.py, which is gone")
	answer(t, map[string]string{"lab/fit.py": "1"}, log).want("!warning")
	join(t, log).want("!warning")
}

func TestForkResidue(t *testing.T) {
	history := projectinfo.Answers{History: []projectinfo.Commit{{Hash: "1", Refs: []string{"refs/heads/main", "refs/heads/clearai/k1/b1", "refs/heads/clearai/k2/b1"}}}}
	project := arrange(t, defaults, session("a", 1).with(goal, plan, fork), folder("worldlines/k1", "", "worldlines/k3", ""))
	outcomeOf(t, project.Join(history)).want("note fork-residue The branch clearai/k2/b1", "note fork-residue The folder clear/worldlines/k3", "!note fork-residue … k1")
	outcomeOf(t, arrange(t, defaults, session("plain", 1)).Join(history)).want("note fork-residue … k1")
}

// BenchmarkJoin joins sessions that each promote ten facts, half of which conflict.
func BenchmarkJoin(b *testing.B) {
	for _, sessions := range []int{50, 500} {
		var inputs []*input
		for i := range sessions {
			in := session(fmt.Sprint("s", i), int64(i)).with(goal, plan, pump, mass, observed, admitted, audit, settled, support, advanced)
			for j := range 10 {
				in.with(weighs(fmt.Sprint("f", i, "-", j), fmt.Sprint("p", i/2, "-", j), strconv.Itoa(i*(j%2)), "kg", ""))
			}
			inputs = append(inputs, in)
		}
		project := arrange(b, defaults, inputs...)
		b.Run(strconv.Itoa(sessions), func(b *testing.B) {
			for b.Loop() {
				project.Questions()
				project.Join(noAnswers)
			}
		})
	}
}
