package clearai

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/knowledge"
	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// stages are ClearAI's loop, and stageOf places each kind of item along it.
var (
	stages  = []string{"frame", "hypothesize", "plan", "observe", "verify", "evaluate", "record"}
	stageOf = map[string]string{
		"criterion": "frame", "question": "frame", "revision": "frame",
		"gap": "hypothesize", "level-skip": "hypothesize",
		"plan": "plan", "fork": "plan", "worldline": "plan",
		"observation": "observe", "scout": "observe", "restore": "observe", "calculation": "observe",
		"admission": "verify", "refusal": "verify", "release": "verify", "host-outage": "verify",
		"audit": "evaluate", "anomaly": "evaluate",
		"answer": "record", "open-point": "record", "decision-needed": "record", "lesson": "record", "negative": "record",
	}
)

func (x *writer) addGoal(r *replay.Run, g *replay.Goal) {
	t := ledger.Task{
		Key: x.keys[g], ID: g.ID, Kind: ledger.TaskGoal, Session: g.At.Session, Workspace: x.w.Key,
		Title: producer.Title(cmp.Or(g.Headline, g.Claim, g.ID), titleLength), Text: producer.Excerpt(g.Claim, textLength),
		Status: g.Status, At: g.At, End: g.End, Stages: stages, Steps: []ledger.Step{}, Details: goalDetails(x.Lang, r, g),
	}
	if g.Closing != "" {
		t.Result = producer.Excerpt(g.Closing, textLength)
		t.ResultAt = g.ClosedAt
	}
	for i, criterion := range g.Criteria {
		x.addItem(r, g, ledger.Item{Kind: "criterion", ID: g.ID + "/" + strconv.Itoa(i+1), Title: criterion, At: g.At})
	}
	for _, q := range g.Questions {
		isAnswer := func(e replay.Event) bool { return e.Kind == ledger.ItemAnswer && e.Goal == g && e.ID == q.ID }
		open := q.Status == replay.Open && !slices.ContainsFunc(r.Events, isAnswer)
		x.addItem(r, g, ledger.Item{Kind: ledger.ItemQuestion, ID: q.ID, Title: q.Text, Status: q.Status, Open: open,
			Details: producer.Details("area", q.Area), At: g.At})
	}
	delivered := map[string]int{}
	for _, p := range g.Plans {
		for _, s := range p.Steps {
			t.Steps = append(t.Steps, x.step(r, s))
			if s.Status == replay.Advanced {
				x.deliver(&t, s, delivered)
			}
		}
	}
	x.Tasks = append(x.Tasks, t)
	if g.Status == replay.Open && r.Era() != "" {
		x.addGaps(r, g)
	}
}

func goalDetails(lang producer.Lang, r *replay.Run, g *replay.Goal) []ledger.Detail {
	var n payload.Notes
	if len(g.Criteria) == 0 || strings.Join(g.Criteria, "") != g.DoneWhen {
		n.Add("done-criteria", g.DoneWhen)
	}
	if g.Status == replay.Open && r.Era() != "" {
		n.Add("phase", g.Phase())
		if done, total, ofSteps := g.Progress(); ofSteps {
			n.Add("progress", lang.Say("{0} of {1} steps advanced", done, total))
		} else if total > 0 {
			n.Add("progress", lang.Say("{0} of {1} hypotheses promoted", done, total))
		}
	}
	n.Add("promote-at", g.PromoteAt)
	n.Add("revision", strconv.FormatInt(g.Revision, 10))
	n.Add("conditions", payload.Scope{Conditions: g.Conditions}.String())
	if r.Era() == "" {
		return details(n, producer.Details("read-from", lang.Say("its goal sheet; the session's log is not at hand")))
	}
	return details(n, g.Notes, producer.Details("clearai-version", r.Era()))
}

func (x *writer) step(r *replay.Run, s *replay.Step) ledger.Step {
	var n payload.Notes
	n.Add("done-criteria", s.DoneWhen)
	n.Add("artifacts", strings.Join(s.Artifacts, ", "))
	for _, p := range s.Predictions {
		n.Link("prediction", p.Text("expect"), x.keys[r.Hypothesis(p.Text("hypothesis"))])
	}
	n = append(n, s.Notes...)
	for _, e := range s.Evidence {
		n.Add("evidence", payload.Phrase(": ", payload.Phrase(" · ", x.Word(e.Verdict), e.Level, x.Word(e.Evaluator)), producer.Excerpt(e.Basis, 400)))
	}
	at := s.At
	if s.Status == replay.Advanced {
		at = s.Delivery.At
	}
	return ledger.Step{ID: s.ID, Plan: s.Plan.ID, Title: s.Do, Status: s.Status, Claims: x.claimKeys(r, s.Tests), Details: details(n), At: at}
}

// deliver lists a step's artifacts among the goal's deliverables, each once.
func (x *writer) deliver(t *ledger.Task, s *replay.Step, index map[string]int) {
	for _, artifact := range s.Artifacts {
		path := cmp.Or(payload.Relative(s.Delivery.Log.Header.Dir, artifact), artifact)
		d := ledger.FileChange{Path: path, Note: producer.Title(s.Do, briefLength), At: s.Delivery.At}
		if i, ok := index[path]; ok {
			t.Deliverables[i] = d
			continue
		}
		index[path] = len(t.Deliverables)
		t.Deliverables = append(t.Deliverables, d)
	}
}

// claimKeys returns the keys of the hypotheses and facts that ids name.
func (x *writer) claimKeys(r *replay.Run, ids []string) []string {
	var keys []string
	for _, id := range ids {
		if key := cmp.Or(x.keys[r.Hypothesis(id)], x.keys[x.base.Fact(id)]); key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (x *writer) addPlan(r *replay.Run, p *replay.Plan) {
	item := ledger.Item{Kind: "plan", ID: p.ID, Text: p.Brief, Status: p.Status, At: p.At}
	item.Title = x.Say("Plan of {0}", x.Count(len(p.Steps), "step"))
	var n payload.Notes
	if r.UsesGit() || p.ConfirmedBy != "" { // later versions ask for no authorization
		n.Add("authorized-by", cmp.Or(p.Authorization(), x.Say("nobody yet")))
	}
	n.Add("summary", p.Summary)
	if b := p.Block; b != nil {
		item.Status = "blocked"
		n.Add("blocked-at", payload.Phrase(": ", b.Step, b.Reason))
		item.Open = p.Goal != nil && p.Goal.Status == replay.Open
		if item.Open {
			message := x.Say("The plan is blocked at {0} after {1}.", r.Subject(b.Step), x.Count(int(b.Attempts), "attempt"))
			x.Find(x.w, ledger.Finding{Rule: ruleBlockedPlan, Subject: x.keys[p.Goal], At: b.At,
				Message: payload.Phrase(x.Mark(" "), message, producer.Title(b.Reason, titleLength))}, r.ID, p.ID)
		}
	}
	item.Details = details(n)
	x.addItem(r, p.Goal, item)
}

// addGaps says what an open goal's live hypotheses still lack.
func (x *writer) addGaps(r *replay.Run, g *replay.Goal) {
	live := slices.DeleteFunc(slices.Clone(g.Proposals), func(h *replay.Hypothesis) bool { return !h.Live() })
	gap := func(code, title string, has func(*replay.Hypothesis) bool) {
		item := ledger.Item{Kind: "gap", ID: code, Title: title, Status: code, At: g.At}
		for _, h := range live {
			if has(h) {
				item.Claims = append(item.Claims, x.keys[h])
			}
		}
		if len(item.Claims) > 0 {
			item.Details = producer.Details("count", strconv.Itoa(len(item.Claims)))
			x.addItem(r, g, item)
		}
	}
	gap("untouched_claims", x.Say("Hypotheses that no evidence has touched"), func(h *replay.Hypothesis) bool {
		return len(h.Evidence) == 0 && len(r.Evidence) > 0
	})
	gap("prose_only_claims", x.Say("Hypotheses with no typed assertion"), func(h *replay.Hypothesis) bool { return len(h.Assertions) == 0 })
	gap("entities_unlanded", x.Say("Hypotheses about something that is not yet an entity"), func(h *replay.Hypothesis) bool {
		return r.Since03() && slices.ContainsFunc(h.Assertions, func(a payload.Assertion) bool { return x.unlanded(r, &a) })
	})
	gap("no_language", x.Say("Hypotheses stated before any concept or predicate exists"), func(*replay.Hypothesis) bool {
		return r.UsesGit() && len(x.base.Terms) == 0
	})
	if orphans := x.orphanConcepts(); r.Is03() && len(live) > 0 && len(orphans) > 0 {
		x.addItem(r, g, ledger.Item{Kind: "gap", ID: "orphan_terms", Title: x.Say("Concepts that nothing uses"), Text: strings.Join(orphans, ", "),
			Status: "orphan_terms", Details: producer.Details("count", strconv.Itoa(len(orphans))), At: g.At})
	}
	gap("levels_skipped", x.Say("Hypotheses that skipped a lower level without a reason"), func(h *replay.Hypothesis) bool {
		return r.Is03() && h.UnexplainedLevels() > 0
	})
}

func (x *writer) orphanConcepts() (ids []string) {
	for _, t := range x.base.Terms {
		if t.Unused && !t.IsPredicate {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

// unlanded reports whether an assertion's subject is missing from the entity
// graph. Version 0.3 also wanted an edge from it.
func (x *writer) unlanded(r *replay.Run, a *payload.Assertion) bool {
	e := x.base.Subject(a)
	return e == nil || r.Is03() && e.Origin == knowledge.Registered && len(e.Statements) == 0 && !e.InFact
}
