package payload

import (
	"encoding/gob"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

func init() { gob.Register(&Part{}) }

const (
	typeFile = "file"
	typeGate = "gate"

	// KindSynced is the mutation that copies files of clear/ into the log.
	KindSynced = "workspace/synced"
	// VerdictTool is the tool by which an evaluator gives its verdict.
	VerdictTool = "structured_output"
)

// Part is what one input holds of ClearAI's record.
type Part struct {
	Records []Record
	// Files holds the last version of each file.
	Files []File
	// SyncedAll says that the syncs between tool calls are in the log, so that
	// a file that it lacks did not exist. Published excerpts leave them out.
	SyncedAll bool
	// Written lists the first write or edit of each path.
	Written []Mention
	// Unrecorded lists the calls of ClearAI's tools from a code-mode program,
	// whose mutations the host does not log.
	Unrecorded []Mention
	// Waiting says that the log ends in a call that waits for an evaluator.
	Waiting bool
	// Verdict is an evaluator's structured output, and Label what it was started for.
	Verdict Mention
	Label   string
}

// Record is a mutation, or a person's decision with the kind "gate/<action>".
type Record struct {
	Kind, JSON, Seal string
	Pos              producer.Pos
	Inherited        bool
}

// File is one version of a file under clear/.
type File struct {
	Path, Seal string
	// JSON is the content, or Text when that is not JSON. Error is why ClearAI
	// did not read it.
	JSON, Text, Error  string
	Removed, Inherited bool
	Pos                producer.Pos
}

// Mention is a short text and where it stands.
type Mention struct {
	Text string
	Pos  producer.Pos
}

type observer struct {
	part    Part
	files   map[string]int
	written map[string]bool
	// hooked counts the records that a hook carried and no later batch has repeated yet.
	hooked map[string]int
	// offered is a verdict whose call has no result yet.
	offered     Mention
	offeredCall string
	// nested holds the program's calls of ClearAI's tools that may yet prove recorded.
	nested []nestedCall
}

type nestedCall struct {
	id string
	Mention
}

// NewObserver returns the observer of one input.
func NewObserver(*producer.Options) producer.Observer {
	return &observer{files: map[string]int{}, written: map[string]bool{}, hooked: map[string]int{}}
}

func isOurs(e *event.Event) bool {
	return e.Kind == event.KindRecord && e.Record != nil && e.Record.Producer == event.ProducerClearAI
}

func kindOf(recordType string, m Object) string {
	if recordType == typeGate {
		return "gate/" + m.Text("action")
	}
	return m.Get("t").Str
}

func (o *observer) Observe(e *event.Event, pos producer.Pos) {
	switch {
	case isOurs(e):
		o.forget(e.Record.Call)
		o.record(e, pos)
	case e.Kind == event.KindCall && e.Call != nil:
		o.call(e, pos)
	case e.Kind == event.KindResult && e.Result != nil:
		o.result(e.Result)
	case e.Kind == event.KindSetting && e.Name == event.SettingLabel:
		o.part.Label = strings.Clone(e.Text)
	}
}

func (o *observer) Part() any {
	p := o.part
	for _, call := range o.nested {
		p.Unrecorded = append(p.Unrecorded, call.Mention)
	}
	if o.offeredCall != "" {
		p.Verdict = o.offered
	}
	if len(p.Records)+len(p.Files)+len(p.Unrecorded) == 0 && p.Verdict.Text == "" {
		return nil
	}
	return &p
}

// writers are the tools of every version that change ClearAI's record.
var writers = []string{
	"Frame", "Conclude", "SetGoal", "CloseGoal", "CreatePlan", "AdvancePlan", "RevisePlan", "AmendPlan", "RefinePlan",
	"VoidPlanStep", "ClosePlan", "ReviewClaims", "ForkPlan", "ConvergeFork", "AbandonFork", "RegisterTerm",
	"RegisterPredicate", "ReviseTerm", "RevisePredicate", "DeprecateTerm", "RegisterInstance",
}

func (o *observer) call(e *event.Event, pos producer.Pos) {
	c := e.Call
	o.part.Waiting = c.Tool == "AdvancePlan" || c.Tool == "Conclude" || c.Tool == "CloseGoal"
	switch {
	case c.Action == event.ActionEdit:
		for _, file := range c.Paths {
			if !o.written[file] {
				file = strings.Clone(file)
				o.written[file] = true
				o.part.Written = append(o.part.Written, Mention{file, pos})
			}
		}
	case e.Inherited:
	case c.Tool == VerdictTool:
		if args := Parse(c.Args); args.Has("holds") || args.Has("verdict") {
			o.offered = Mention{strings.Clone(c.Args), pos}
			o.offeredCall = strings.Clone(c.ID)
		}
	case c.Parent != "" && slices.Contains(writers, c.Tool):
		o.nested = append(o.nested, nestedCall{strings.Clone(c.ID), Mention{strings.Clone(c.Tool), pos}})
	}
}

func (o *observer) result(r *event.Result) {
	o.part.Waiting = false
	if o.offeredCall != "" && r.Call == o.offeredCall {
		if !r.IsError || r.Placeholder {
			o.part.Verdict = o.offered
		}
		o.offeredCall = ""
	}
}

// forget drops a program's call that did carry its records.
func (o *observer) forget(call string) {
	if n := len(o.nested); n > 0 && call != "" && o.nested[n-1].id == call {
		o.nested = o.nested[:n-1]
	}
}

func (o *observer) record(e *event.Event, pos producer.Pos) {
	seals := make(map[string]string, len(e.Seals))
	for _, s := range e.Seals {
		seals[s.Name] = s.Got
	}
	r := e.Record
	if r.Type == typeFile {
		o.keep(File{Path: Clean(r.Path), JSON: string(r.Data), Text: e.Text, Seal: seals[sealName(0, 0)], Pos: pos})
		return
	}
	for i, v := range gjson.ParseBytes(r.Data).Array() {
		m := ObjectOf(v)
		kind := kindOf(r.Type, m)
		if kind == "" || o.isRepeat(m, r.Carrier) {
			continue
		}
		at := pos
		if own := m.Int("at"); own > 0 {
			at.Time = own
		}
		if kind == KindSynced {
			o.part.SyncedAll = o.part.SyncedAll || r.Carrier != event.CarrierResult
			for j, c := range m.Objects("changes") {
				o.keep(File{
					Path: Clean(c.Text("path")), JSON: c.Get("data").Raw, Error: c.Joined("error"), Removed: c.Bool("removed"),
					Seal: seals[sealName(i, j)], Pos: at, Inherited: e.Inherited,
				})
			}
		}
		o.part.Records = append(o.part.Records, Record{
			Kind: strings.Clone(kind), JSON: slim(m), Seal: seals[sealName(i, 0)], Pos: at, Inherited: e.Inherited,
		})
	}
}

// isRepeat reports whether m is the second copy of what a hook carried. Other
// equal records are real repeats.
func (o *observer) isRepeat(m Object, carrier string) bool {
	if carrier == event.CarrierHook {
		o.hooked[m.Identity()]++
		return false
	}
	if len(o.hooked) == 0 {
		return false
	}
	id := m.Identity()
	count, ok := o.hooked[id]
	if count > 1 {
		o.hooked[id]--
	} else {
		delete(o.hooked, id)
	}
	return ok
}

func (o *observer) keep(f File) {
	if Classify(f.Path).Kind == "" {
		return
	}
	f.Path = strings.Clone(f.Path)
	f.JSON = strings.Clone(f.JSON)
	f.Text = strings.Clone(f.Text)
	f.Error = strings.Clone(f.Error)
	if i, ok := o.files[f.Path]; ok {
		o.part.Files[i] = f
		return
	}
	o.files[f.Path] = len(o.part.Files)
	o.part.Files = append(o.part.Files, f)
}

// slim copies a mutation without its bulk: the files of a sync, which are kept
// apart, and the brief that was sent to an evaluator.
func slim(m Object) string {
	var b strings.Builder
	b.WriteByte('{')
	for i, f := range m {
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteString(quote(f.Key))
		b.WriteByte(':')
		if f.Key == "changes" || f.Key == "request" {
			b.WriteString("true")
		} else {
			b.WriteString(f.Value.Raw)
		}
	}
	b.WriteByte('}')
	return b.String()
}
