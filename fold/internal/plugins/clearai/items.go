package clearai

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// addItem completes an item, adds it and returns its key. A long title is cut,
// and then kept whole as the text.
func (x *writer) addItem(r *replay.Run, g *replay.Goal, item ledger.Item) string {
	run := ""
	if r != nil {
		run = r.ID
	}
	item.Key = x.key("item", run, item.Kind, item.ID)
	item.Producer, item.Workspace, item.Task, item.Stage = event.ProducerClearAI, x.w.Key, x.keys[g], stageOf[item.Kind]
	item.Session = cmp.Or(item.Session, item.At.Session)
	title := producer.Title(cmp.Or(item.Title, item.ID, item.Kind), statementLength)
	if title != item.Title && item.Text == "" {
		item.Text = item.Title
	}
	item.Title, item.Text = title, producer.Excerpt(item.Text, textLength)
	notes := payload.Notes(item.Details)
	item.Scope = notes.Get("scope")
	item.Details = notes.Without("scope")
	item.Withdrawn = item.Status == replay.Retracted
	x.Items = append(x.Items, item)
	return item.Key
}

func (x *writer) addItems(r *replay.Run) {
	first := len(x.Items)
	for _, p := range r.Plans {
		x.addPlan(r, p)
	}
	for _, f := range r.Forks {
		x.addFork(r, f)
	}
	for _, o := range r.Observations {
		n := o.Notes
		if o.File.Path != "" {
			n = append(slices.Clip(n), ledger.Detail{Name: "file-now", Value: x.Word(x.fileState(o.File))})
		}
		x.addItem(r, o.Goal, ledger.Item{Kind: "observation", ID: o.ID, Title: o.Ref, Text: o.Text, Details: details(n), At: o.At})
	}
	for _, s := range r.Scouts {
		x.addScout(r, s)
	}
	for _, e := range r.Events {
		x.addItem(r, e.Goal, ledger.Item{Kind: e.Kind, ID: e.ID, Title: e.Title, Text: e.Text, Status: e.Status, Open: e.Open,
			Claims: x.claimKeys(r, e.Hypotheses), Details: details(e.Notes), At: e.At})
	}
	for _, a := range r.Audits {
		x.addAudit(r, a)
	}
	for _, a := range r.Anomalies {
		x.addItem(r, a.Goal, ledger.Item{Kind: "anomaly", ID: a.ID, Title: a.What, Status: a.Status,
			Open: a.Status == replay.Open || a.Status == "escalated", Claims: x.claimKeys(r, a.Touches),
			Details: details(producer.Details("resolution", a.Reason), a.Notes), At: a.At})
	}
	slices.SortStableFunc(x.Items[first:], func(a, b ledger.Item) int { return cmp.Compare(a.At.Time, b.At.Time) })
}

func (x *writer) addEntries() {
	for _, e := range x.base.Entries {
		item := ledger.Item{Kind: e.Kind, ID: e.ID, Session: e.Session, Title: e.Text, Status: e.Status, Open: e.Open, Details: details(e.Notes), At: e.At}
		if e.Hypothesis != nil {
			item.Claims = append(item.Claims, x.keys[e.Hypothesis])
		}
		for _, f := range e.Facts {
			item.Claims = append(item.Claims, x.keys[f])
		}
		x.addItem(nil, e.Goal, item)
	}
}

func (x *writer) child(name, id string) (n payload.Notes) {
	n.Link(name, id, x.sessionKey(id))
	return n
}

func (x *writer) addScout(r *replay.Run, s *replay.Scout) {
	x.addItem(r, s.Goal, ledger.Item{Kind: "scout", ID: s.ID, Title: payload.Phrase(x.Mark(": "), x.Say("Scout"), s.Trigger), Text: s.Conclusion,
		Status: s.Status, Open: s.Status == replay.Pending, Details: details(s.Notes, x.child("session", s.Child)), At: s.At})
	if s.Status == replay.Pending {
		x.Find(x.w, ledger.Finding{Rule: ruleDanglingScout, Subject: x.keys[s.Goal], At: s.At,
			Message: x.Say("The scout {0} was dispatched and never reported.", s.ID)}, r.ID, s.ID)
	}
}

func (x *writer) addFork(r *replay.Run, f *replay.Fork) {
	key := x.addItem(r, f.Goal, ledger.Item{Kind: "fork", ID: f.ID, Title: f.Question, Status: f.Phase(),
		Open: !f.Ended() || f.Provisional, Details: details(f.Notes), At: f.At})
	for _, b := range f.Branches {
		status, unreturned := f.Status(b)
		n := x.child("session", b.Child)
		if unreturned {
			n.Add("executor", x.Say("unreturned: it had not reported when the fork ended"))
		}
		x.addItem(r, f.Goal, ledger.Item{Kind: "worldline", ID: f.ID + ":" + b.ID, Parent: key, Title: b.Label, Text: b.Approach,
			Status: status, Details: details(b.Notes, n), At: b.At})
	}
	if f.Phase() == replay.Orphaned {
		x.Find(x.w, ledger.Finding{Rule: ruleOrphanFork, Subject: x.keys[f.Goal], At: f.At,
			Message: x.Say("The fork {0} was never settled or abandoned, and its step {1} is void.", quoted(f.Question), f.StepID)}, r.ID, f.ID)
	}
}

func (x *writer) addAudit(r *replay.Run, a *replay.Audit) {
	item := ledger.Item{Kind: "audit", ID: a.ID, Title: x.Say("Audit of {0}", r.Subject(a.Step)), Text: a.Basis, Status: a.Status, At: a.At}
	verdict, recovered := a.Verdict, ""
	var n payload.Notes
	switch {
	case a.HasAnswer():
		item.Title += x.Mark(": ") + describeAnswer(x.Lang, a.Status)
	case a.Status != replay.Reused:
		item.Open = !a.Settled()
		if v, from, ok := x.recover(a); ok {
			verdict, recovered = v, v.Status
			verdict.Findings = slices.Concat(a.Findings, v.Findings)
			item.Title += x.Mark(": ") + x.Say("{0} (recovered)", describeAnswer(x.Lang, v.Status))
			item.Text = cmp.Or(v.Basis, item.Text)
			n.Add("recovered-verdict", v.Status)
			n.Link("recovered-from", x.Say("{0}, line {1}", from.Source, from.Line), x.sessionKey(from.Session))
		}
		x.reportAudit(r, a, recovered)
	}
	for _, result := range verdict.Results {
		about := result.Text("hypothesis")
		key := ""
		if h := r.Hypothesis(about); h != nil {
			about = producer.Title(h.Claim, briefLength/2)
			key = x.keys[h]
			item.Claims = append(item.Claims, key)
		}
		n.Link("result", payload.Phrase(x.Mark(": "), x.Word(result.Text("verdict")), about), key)
		n.Add("coverage", result.Text("coverage"))
		n.Add("basis", result.Text("basis"))
	}
	item.Details = details(n, a.Criteria(), verdict.Findings, producer.Details("kind", a.Kind), x.child("evaluator-session", a.Child),
		producer.Details("audit-card", a.Card), a.Notes)
	x.addItem(r, a.Goal, item)
}

func describeAnswer(lang producer.Lang, answer string) string {
	switch answer {
	case "yes":
		return lang.Say("the delivery holds")
	case "no":
		return lang.Say("the delivery does not hold")
	}
	return lang.Word(answer)
}

// recover finds a verdict that never reached the parent's log, in the
// evaluator's own log or on its audit card.
func (x *writer) recover(a *replay.Audit) (replay.Verdict, ledger.Ref, bool) {
	candidates := []*producer.Log{x.sessions[a.Child]}
	if parent := x.sessions[a.At.Session]; parent != nil {
		candidates = append(candidates, parent.Children...)
	}
	for i, l := range candidates {
		if l == nil {
			continue
		}
		p := producer.PartOf[payload.Part](l)
		if p == nil || i > 0 && (a.ID == "" || !strings.HasSuffix(p.Label, a.ID)) {
			continue
		}
		if v := replay.ParseVerdict(payload.Parse(p.Verdict.Text)); v.HasAnswer() {
			return v, l.Ref(p.Verdict.Pos), true
		}
	}
	if card, ok := x.base.Cards[a.Child]; ok {
		v := replay.ParseVerdict(payload.Parse(card.JSON))
		return v, card.At, v.HasAnswer()
	}
	return replay.Verdict{}, ledger.Ref{}, false
}

// reportAudit reports an audit that has no verdict on record. Once a later
// audit has answered, only the broken invariant is left, and that is a note.
func (x *writer) reportAudit(r *replay.Run, a *replay.Audit, recovered string) {
	f := ledger.Finding{Rule: ruleNoVerdict, Subject: x.keys[a.Goal], At: a.At}
	subject := r.Subject(a.Step)
	f.Message = x.Say("The audit of {0} ended without a verdict.", subject)
	switch a.Status {
	case replay.Pending:
		f.Rule = ruleDanglingAudit
		f.Message = x.Say("The audit of {0} was dispatched and never settled.", subject)
	case replay.Lost:
		f.Message = x.Say("The audit of {0} has no verdict: its evaluator was lost.", subject)
	case replay.Uncollected:
		f.Message = x.Say("The audit of {0} has no verdict: its evaluator ended, and none was collected.", subject)
	}
	if recovered != "" {
		f.Message += x.Mark(" ") + x.Say("The verdict recovered from the evaluator's own record is {0}.", x.Word(recovered))
	}
	switch {
	case a.Status != replay.Pending && (a.Settled() || r.Era() == ""):
		return
	case a.Settled():
		f.Severity = ledger.Note
		f.Message += x.Mark(" ") + x.Say("The work has since moved past it.")
	}
	x.Find(x.w, f, r.ID, a.ID)
}
