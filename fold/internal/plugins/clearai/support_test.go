package clearai_test

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"clearai/fold"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Records in these tests are JSON with single quotes.
func raw(text string) json.RawMessage { return json.RawMessage(strings.ReplaceAll(text, "'", `"`)) }

// input is a log or a clear/ folder under construction.
type input struct {
	header    event.Header
	workspace string
	clock     int64
	inherit   bool
	events    []event.Event
}

// session begins a log at a time in hours, which orders it among others.
func session(id string, hour int64) *input {
	return &input{header: event.Header{Content: event.ContentSession, Agent: "dsh", ID: id, Dir: "/srv/kiln"}, clock: 1e12 + hour*3.6e6}
}

// folder takes paths under clear/ and their contents in turn.
func folder(files ...string) *input {
	in := &input{header: event.Header{Content: event.ContentWorkspace}}
	for i := 0; i < len(files); i += 2 {
		e := event.Event{Kind: event.KindRecord, Line: 1, Record: &event.Record{Producer: event.ProducerClearAI, Type: "file", Path: "clear/" + files[i]}}
		if data := raw(files[i+1]); json.Valid(data) {
			e.Record.Data = data
		} else {
			e.Text = files[i+1]
		}
		in.events = append(in.events, e)
	}
	return in
}

func (in *input) add(e event.Event) *input {
	in.clock += 1000
	e.Line, e.Time, e.Inherited = len(in.events)+2, in.clock, in.inherit
	in.events = append(in.events, e)
	return in
}

func (in *input) carry(carrier string, mutations ...string) *input {
	for _, m := range mutations {
		r := &event.Record{Producer: event.ProducerClearAI, Type: "mutations", Carrier: carrier, Data: raw("[" + m + "]")}
		if strings.HasPrefix(string(raw(m)), `{"action"`) {
			r.Type, r.Data = "gate", raw(m)
		}
		in.add(event.Event{Kind: event.KindRecord, Record: r})
	}
	return in
}

// with adds mutations, or a person's decisions, one to an event.
func (in *input) with(mutations ...string) *input { return in.carry(event.CarrierResult, mutations...) }

// syncs takes paths under clear/ and their contents; no content removes the file.
func (in *input) syncs(files ...string) *input {
	var changes []string
	for i := 0; i < len(files); i += 2 {
		content := "'data':" + files[i+1]
		if files[i+1] == "" {
			content = "'removed':true"
		}
		changes = append(changes, "{'path':'clear/"+files[i]+"',"+content+"}")
	}
	return in.carry(event.CarrierMessage, "{'t':'workspace/synced','id':'ws','changes':["+strings.Join(changes, ",")+"]}")
}

func (in *input) calls(c event.Call) *input {
	return in.add(event.Event{Kind: event.KindCall, Call: &c})
}

// forkOf makes a fork that inherits all that its parent holds so far.
func forkOf(parent *input, id string, hour int64) *input {
	fork := session(id, hour)
	fork.header.Parent, fork.header.Origin = parent.header.ID, "fork"
	for _, e := range parent.events {
		e.Inherited = true
		fork.events = append(fork.events, e)
	}
	return fork
}

func arrange(t testing.TB, o fold.Options, inputs ...*input) *fold.Project {
	t.Helper()
	o.Zone = time.UTC
	var all []fold.Input
	for _, in := range inputs {
		seal, observer := fold.NewSealer(), fold.NewObserver(&o)
		for _, e := range append([]event.Event{{Kind: event.KindHeader, Header: &in.header}}, in.events...) {
			seal(&e)
			observer.Observe(&e)
		}
		// Through the cache's encoding, which must lose nothing.
		var cached bytes.Buffer
		var seen fold.Observation
		if err := cmp.Or(gob.NewEncoder(&cached).Encode(observer.Observation()), gob.NewDecoder(&cached).Decode(&seen)); err != nil {
			t.Fatal(err)
		}
		name := cmp.Or(in.header.ID, "clear")
		all = append(all, fold.Input{Input: event.Input{Name: name, Workspace: cmp.Or(in.workspace, event.ProjectWorkspace)}, Seen: &seen})
	}
	return fold.Arrange(all, &o)
}

// outcome is a ledger, and that ledger as one line of text for each thing.
type outcome struct {
	*ledger.Ledger
	t    testing.TB
	text string
}

func join(t testing.TB, inputs ...*input) outcome {
	t.Helper()
	return outcomeOf(t, arrange(t, fold.Options{}, inputs...).Join(projectinfo.Answers{}))
}

func outcomeOf(t testing.TB, l *ledger.Ledger) outcome {
	var b strings.Builder
	line := func(details []ledger.Detail, format string, args ...any) {
		fmt.Fprintf(&b, format, args...)
		for _, d := range details {
			fmt.Fprintf(&b, " %s=%s", d.Name, d.Value)
		}
		b.WriteString(" $\n")
	}
	for _, x := range l.Tasks {
		line(x.Details, "%s %s %s %s: %s", x.Kind, x.ID, x.Status, x.Title, x.Result)
		for _, s := range x.Steps {
			line(s.Details, "step %s/%s %s", s.Plan, s.ID, s.Status)
		}
	}
	for _, x := range l.Claims {
		limits := producer.Details("refute-when", x.RefutedIf, "scope", x.Scope)
		line(append(limits, x.Details...), "%s %s %s %s [%s] evidence:%d assertions:%d %s", x.Kind, x.ID, x.Status, x.Standing, x.Level, len(x.Evidence), len(x.Assertions), x.Reason)
	}
	for _, x := range l.Evidence {
		line(x.Details, "evidence %s %s %s stale:%t", x.ID, x.Verdict, x.Level, x.Stale)
	}
	for _, x := range l.Items {
		line(append(x.Details, producer.Details("scope", x.Scope)...), "%s %s [%s] open:%t %s: %s", x.Kind, x.ID, x.Status, x.Open, x.Title, x.Text)
	}
	for _, x := range l.Ontology.Concepts {
		line(x.Details, "concept %s %s %s: %s child:%t", x.ID, x.Status, x.Label, x.Gloss, x.Parent != "")
	}
	for _, x := range l.Ontology.Predicates {
		line(x.Details, "predicate %s %s %s functional:%t", x.ID, x.Status, x.Label, x.Functional)
	}
	for _, x := range l.Ontology.Entities {
		line(x.Details, "entity %s %s %s part:%t", x.ID, x.Status, x.Label, x.PartOf != "")
		for _, a := range x.Assertions {
			line(nil, "statement %s from %s", a.Text, a.Source)
		}
	}
	for _, x := range l.Conflicts {
		line(nil, "conflict %s hint:%s claims:%d", x.Title, x.Hint, len(x.Claims))
	}
	for _, x := range l.Commits {
		line(nil, "commit %s %s step:%s turn:%d", x.Hash, x.Role, x.Step, x.Turn)
	}
	for _, x := range l.Findings {
		line(nil, "%s %s %s", x.Severity, x.Rule, x.Message)
	}
	return outcome{l, t, b.String()}
}

// count returns how many lines start as the pattern does and hold its further
// parts, which " … " separates, in order.
func (o outcome) count(pattern string) int {
	parts := strings.Split(pattern, " … ")
	n := 0
	for line := range strings.Lines(o.text) {
		rest, ok := strings.CutPrefix(line, parts[0])
		for i := 1; ok && i < len(parts); i++ {
			_, rest, ok = strings.Cut(rest, parts[i])
		}
		if ok {
			n++
		}
	}
	return n
}

// want asserts that each pattern matches one line or, after a "!", none.
func (o outcome) want(patterns ...string) {
	o.t.Helper()
	for _, pattern := range patterns {
		want := 1
		if rest, absent := strings.CutPrefix(pattern, "!"); absent {
			pattern, want = rest, 0
		}
		if got := o.count(pattern); got != want {
			o.t.Errorf("%d lines match %q, want %d, in\n%s", got, pattern, want, o.text)
		}
	}
}

// Records that many tests start from.
const (
	goal = `{'t':'goal/set','id':'g1','claim':'Weigh the pump','done_criteria':'a reading','promote_at_level':'L2','revision':1,
		'hypotheses':[{'id':'h1','claim':'It weighs 12 kg','refute_when':'it does not'},{'id':'h2','claim':'It is dry'}]}`
	plan = `{'t':'plan/created','id':'p1','goal':'g1','brief':'Use the scale','steps':[
		{'id':'s1','do':'Weigh it','done_criteria':'a number','artifacts':[{'path':'scale.csv'},'plots/*.png'],'tests':{'hypothesis':'h1','level':'L2'}},
		{'id':'s2','do':'Write up','tests':null}]}`
	observed = `{'t':'observation/recorded','id':'m1','ref':'scale.csv','source':'self','digest':'sha256:00112233aabbccdd','note':'three readings','step':'s1'}`
	admitted = `{'t':'admission/checked','plan':'p1','step':'s1','verified_by':'needs_audit','missing':[],'needs_audit':true}`
	support  = `{'t':'evidence/recorded','id':'e1','plan':'p1','step':'s1','verdict':'support','level':'L2','evaluator':'self','refs':['scale.csv']}`
	advanced = `{'t':'step/advanced','plan':'p1','step':'s1','evidence':'e1'}`
	promoted = `{'t':'fact/promoted','id':'f1','goal':'g1','hypothesis':'h1','text':'It weighs 12 kg','scope':'it does not','level':'L2','evidence':['e1']}`
	voided   = `{'t':'plan/voided','plan':'p1','step':'s1','reason':'no scale'}`
	audit    = `{'t':'audit/dispatched','id':'a1','plan':'p1','step':'s1','evaluator_session':'judge'}`
	fork     = `{'t':'fork/created','id':'k1','plan':'p1','step':'s1','question':'Which scale?','decide_by':{'metric':'error','direction':'min'},
		'options':[{'id':'b1','label':'Bench'},{'id':'b2','label':'Crane'}]}`
	pump = `{'t':'ontology/term_added','id':'pump','label':'Pump','gloss':'moves water'}`
	mass = `{'t':'ontology/predicate_added','id':'mass','label':'mass','domain':'pump','range':{'form':'quantity','unit':'kg'},'functional':true}`

	pumpFile = `{'label':'Pump','gloss':'moves water'}`
	massFile = `{'label':'mass','domain':'pump','range':{'form':'quantity','unit':'kg'},'functional':true}`
)

// weighs is a fact that gives a pump a mass; more holds further fields.
func weighs(id, subject, value, unit, more string) string {
	return fmt.Sprintf(`{'t':'fact/promoted','id':'%s','text':'%s weighs %s %s','level':'L3','evidence':['e-%[1]s']%[5]s,
		'assertions':[{'subject':{'id':'%[2]s','type':'pump'},'predicate':'mass','object':{'kind':'quantity','value':%[3]s,'unit':'%[4]s'}}]}`,
		id, subject, value, unit, more)
}

func entityFile(label, kind, more string) string {
	return "{'label':'" + label + "','type':'" + kind + "','basis':'seen','provenance':{'kind':'named','ref':'list.md'}" + more + "}"
}
