package session

import (
	"cmp"
	"slices"
	"strings"
	"unique"

	"clearai/fold/internal/extract"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// The lengths of excerpts, in characters.
const (
	titleLength   = 100
	promptLength  = 2000
	answerLength  = 2000
	historyLength = 300
	commandLength = 600
	noteLength    = 400
)

// observer collects a Part.
type observer struct {
	// evidence writes runs and changes onto the events, for the later observers and the spool too.
	extractor *extract.Reader
	part      Part
	damaged   bool // it is a saved copy that is not as it was saved
	session   bool
	relayed   bool     // the prompts come from another agent
	root      string   // the session's directory
	tops      []string // the folders that stand for the project's top, where the log names them
	dir       string   // the base of relative paths

	calls    map[string]int // the latest call with each id
	usages   map[string]int
	unknown  map[string]int
	settings map[string]string
	answer   Answer
}

func newObserver(o *producer.Options) producer.Observer {
	return &observer{
		extractor: extract.NewReader(o), calls: map[string]int{}, usages: map[string]int{},
		unknown: map[string]int{}, settings: map[string]string{},
	}
}

// Observe implements producer.Observer.
func (o *observer) Observe(e *event.Event, pos producer.Pos) {
	if h := e.Header; h != nil {
		o.session, o.relayed = h.Content == event.ContentSession, h.Origin == "subagent"
		o.root = strings.Clone(slashed(h.Dir))
		o.dir = o.root
	}
	if !o.session {
		return
	}
	o.damaged = o.damaged || e.Kind == event.KindProblem && e.Name == event.InCopy
	command := o.extractor.Read(e)
	var call *Call
	switch {
	case e.Kind == event.KindCall && e.Call != nil:
		o.call(e, command, pos)
	case e.Kind == event.KindResult && e.Result != nil:
		call = o.result(e, pos)
	case e.Kind == event.KindSetting:
		o.setting(e, pos)
	}
	if e.Inherited {
		o.part.Inherits = true
		return
	}
	if c := counted(e, call); c != 0 {
		o.part.Ticks = append(o.part.Ticks, Tick{N: pos.N, Time: pos.Time, Counts: c})
	}
	o.state(e, pos)
	if e.Lane == "" {
		o.converse(e, pos)
	}
}

// Part implements producer.Observer.
func (o *observer) Part() any {
	if !o.session {
		return nil
	}
	o.closeAnswer()
	if o.damaged {
		o.doubtPasses()
	}
	part := o.part
	// The part outlives the reading, and need not keep the room that appending has left.
	part.Calls = slices.Clone(part.Calls)
	part.Usages = slices.Clone(part.Usages)
	part.Turns = slices.Clone(part.Turns)
	part.Unknown = tallies(o.unknown, len(o.unknown))
	return &part
}

// doubtPasses makes the outcome of every pass unknown, since the failure or
// the change that followed it may be what the log has lost.
func (o *observer) doubtPasses() {
	for i := range o.part.Calls {
		runs := slices.Clone(o.part.Calls[i].Runs)
		for j := range runs {
			if runs[j].Outcome == event.RunPassed {
				runs[j].Outcome, runs[j].Basis = event.RunUnknown, event.BasisDamaged
			}
		}
		o.part.Calls[i].Runs = runs
	}
}

// state collects what does not depend on the turn.
func (o *observer) state(e *event.Event, pos producer.Pos) {
	switch e.Kind {
	case event.KindUsage:
		o.usage(e, pos)
	case event.KindUnknown:
		o.unknown[producer.Excerpt(e.Name, titleLength)]++
	case event.KindTodos:
		if e.Lane == "" {
			o.note(e, pos)
		}
	case event.KindGoal, event.KindApproval, event.KindDelivery, event.KindChild:
		o.note(e, pos)
	default:
	}
}

func (o *observer) usage(e *event.Event, pos producer.Pos) {
	if e.Usage == nil {
		return
	}
	o.model(e.Usage.Model)
	u := Usage{pos.N, pos.Time, e.Usage.Input, e.Usage.Output, e.Usage.CacheRead, e.Usage.CacheWrite, unique.Make(e.Usage.Model).Value()}
	if i, ok := o.usages[e.ID]; ok && e.ID != "" {
		o.part.Usages[i] = u
		return
	}
	o.usages[strings.Clone(e.ID)] = len(o.part.Usages)
	o.part.Usages = append(o.part.Usages, u)
}

func (o *observer) model(name string) {
	const maxModels = 50
	if name != "" && len(o.part.Models) < maxModels && !slices.Contains(o.part.Models, name) {
		o.part.Models = append(o.part.Models, strings.Clone(name))
	}
}

// settingNames label the settings that govern permissions.
var settingNames = map[string]string{
	event.SettingSandbox: "sandbox", event.SettingApproval: "approval-policy", event.SettingPreset: "permission-preset",
}

// setting folds state over the whole log, the inherited part included.
func (o *observer) setting(e *event.Event, pos producer.Pos) {
	switch e.Name {
	case event.SettingTitle:
		if !o.relayed || !e.Inherited { // a sub-agent is not named after its parent's work
			o.part.Title = producer.Title(e.Text, titleLength)
		}
	case event.SettingLabel:
		if e.Lane == "" {
			o.part.Label = producer.Title(e.Text, titleLength)
		}
	case event.SettingModel:
		o.model(e.Text)
	case event.SettingDir:
		o.dir = strings.Clone(resolve(o.dir, e.Text))
		o.root = cmp.Or(o.root, o.dir)
	case event.SettingTop:
		o.tops = append(o.tops, strings.Clone(slashed(e.Text)))
		slices.SortStableFunc(o.tops, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	case event.SettingSandbox, event.SettingApproval, event.SettingPreset:
		switch old, ok := o.settings[e.Name]; {
		case !ok && len(o.part.Calls) == 0 || e.Inherited && ok:
			o.part.Settings = slices.DeleteFunc(o.part.Settings, func(d ledger.Detail) bool { return d.Name == settingNames[e.Name] })
			o.part.Settings = append(o.part.Settings, producer.Details(settingNames[e.Name], producer.Excerpt(e.Text, noteLength))...)
		case old != e.Text && !e.Inherited:
			o.note(e, pos)
		}
		o.settings[strings.Clone(e.Name)] = strings.Clone(e.Text)
	}
}

func (o *observer) note(e *event.Event, pos producer.Pos) {
	n := Note{Pos: pos, Kind: e.Kind, ID: strings.Clone(e.ID), Name: strings.Clone(e.Name), Text: producer.Excerpt(e.Text, noteLength)}
	if a := e.Approval; a != nil {
		n.Approval = event.Approval{Tool: strings.Clone(a.Tool), Call: strings.Clone(a.Call), Outcome: strings.Clone(a.Outcome)}
	}
	for _, t := range e.Todos {
		n.Todos = append(n.Todos, event.Todo{Text: producer.Excerpt(t.Text, noteLength), Status: strings.Clone(t.Status)})
	}
	for _, f := range e.Files {
		n.Files = append(n.Files, event.File{Path: o.path("", f.Path), Description: producer.Excerpt(f.Description, noteLength)})
	}
	o.part.Notes = append(o.part.Notes, n)
}

// path returns a path that a call in the directory dir names, in the form of Call.Paths.
func (o *observer) path(dir, p string) string {
	p = resolve(cmp.Or(resolve(o.dir, dir), o.dir), p)
	if len(o.tops) == 0 {
		return relative(o.root, p)
	}
	for _, top := range o.tops { // the deepest first, since one worktree may lie in another
		if rel := relative(top, p); rel != p {
			return rel
		}
	}
	return strings.Clone(p)
}
