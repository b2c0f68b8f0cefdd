package raven

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

// part is what one log holds of Raven.
type part struct {
	Tasks []*observed
	// Current lists the tasks that the session's pointer named, in order.
	Current  []string
	Problems []producer.Problem
}

// observed is one task in one log: a line for each call, and one whole state.
type observed struct {
	ID     string
	Steps  []step
	Best   *state
	BestAt producer.Pos
	// Marks says where each listed thing took the form that it has in Best.
	Marks map[string]mark

	revision int
	raw      string // of Best, until the log ends
}

// step is one call of the tool.
type step struct {
	Pos            producer.Pos
	Call           string
	Action, Reason string
	Issues         string // why Raven refused it
	Lost           bool
	// Revision is 0 when the call logged no state, or no status line survives.
	Revision, Schema int
	Phase            string
	Checkpoint       string // the id of the last one
	Content          string // the state's digest
	Hashes           int    // how many values were recomputed
	Mismatches       []event.Seal
}

type mark struct {
	Hash     uint32
	Revision int
	Pos      producer.Pos
}

// idFields gives, for each list of a state, the field that identifies an entry.
var idFields = map[string]string{
	"steering": "revision", "checkpoints": "checkpointId", "sources": "sourceId", "claims": "claimId",
	"limitations": "limitationId", "insightCandidates": "insightId", "syntheses": "ordinal", "drafts": "ordinal",
}

func markName(list, id string) string { return list + "/" + id }

type observer struct {
	part
	options *producer.Options
	byID    map[string]*observed
	// pending holds what the calls and results say, until their records come.
	pending map[string]step
}

func newObserver(o *producer.Options) producer.Observer {
	return &observer{options: o, byID: map[string]*observed{}, pending: map[string]step{}}
}

// Observe leaves out what a fork inherited: any snapshot of its own is whole.
func (o *observer) Observe(e *event.Event, pos producer.Pos) {
	switch {
	case e.Inherited:
	case e.Call != nil && e.Call.Tool == tool:
		o.pending[strings.Clone(e.Call.ID)] = step{
			Action: producer.Excerpt(gjson.Get(e.Call.Args, "action").Str, 40),
			Reason: producer.Excerpt(gjson.Get(e.Call.Args, "reason").Str, 1000),
		}
	case e.Result != nil:
		if s, ok := o.pending[e.Result.Call]; ok && o.options.Transcripts != producer.TranscriptsNone {
			_, issues, _ := strings.Cut(e.Text, "\nIssues:\n")
			issues, _, _ = strings.Cut(issues, "<!-- ")
			s.Issues = producer.Excerpt(issues, 1000)
			o.pending[strings.Clone(e.Result.Call)] = s
		}
	case e.Record != nil && e.Record.Producer == event.ProducerRaven:
		s := o.pending[e.Record.Call]
		delete(o.pending, e.Record.Call)
		s.Pos = pos
		s.Call = strings.Clone(e.Record.Call)
		if e.Record.Type == "lost" {
			o.lost(e.Text, s)
		} else {
			o.envelope(gjson.ParseBytes(e.Record.Data), e.Seals, s)
		}
	}
}

func (o *observer) task(id string) *observed {
	t := o.byID[id]
	if t == nil {
		t = &observed{ID: strings.Clone(id), Marks: map[string]mark{}}
		o.byID[t.ID] = t
		o.Tasks = append(o.Tasks, t)
	}
	return t
}

func (o *observer) current() string {
	if len(o.Current) == 0 {
		return ""
	}
	return o.Current[len(o.Current)-1]
}

// lost notes a destroyed snapshot, with what its status line still tells.
func (o *observer) lost(statusLine string, s step) {
	s.Lost = true
	id := o.current()
	for field := range strings.SplitSeq(producer.Title(statusLine, 500), " | ") {
		switch name, value, _ := strings.Cut(field, ": "); name {
		case "Task":
			id = value
		case "Phase":
			s.Phase = value
		case "Revision":
			s.Revision, _ = strconv.Atoi(value)
		}
	}
	t := o.task(id)
	t.Steps = append(t.Steps, s)
}

func (o *observer) envelope(envelope gjson.Result, seals []event.Seal, s step) {
	if version := envelope.Get("version").Int(); version != 1 && version != 2 {
		o.problem(s.Pos, "a Raven snapshot has the unknown envelope version %d and was skipped", version)
		return
	}
	snapshot := envelope.Get("state")
	id := snapshot.Get("taskId").Str
	current := cmp.Or(envelope.Get("currentTaskId").Str, id)
	if current != "" && current != o.current() {
		o.Current = append(o.Current, strings.Clone(current))
	}
	s.Revision = int(snapshot.Get("revision").Int())
	switch {
	case snapshot.Type == gjson.Null: // nothing changed
		t := o.task(current)
		t.Steps = append(t.Steps, s)
	case id == "" || s.Revision < 1:
		o.problem(s.Pos, "a Raven snapshot has no taskId or no revision and was skipped")
	default:
		o.task(id).take(snapshot, seals, s)
	}
}

func (o *observer) problem(pos producer.Pos, format string, args ...any) {
	o.Problems = append(o.Problems, producer.Problem{Line: pos.Line, Message: fmt.Sprintf(format, args...)})
}

// take notes a snapshot, and keeps it if its revision is the highest so far.
func (t *observed) take(snapshot gjson.Result, seals []event.Seal, s step) {
	for _, seal := range seals {
		if seal.Name == sealContent {
			s.Content = seal.Got
			continue
		}
		s.Hashes++
		if seal.Want != seal.Got {
			s.Mismatches = append(s.Mismatches, seal)
		}
	}
	wins := s.Revision > t.revision
	snapshot.ForEach(func(key, value gjson.Result) bool {
		switch field := idFields[key.Str]; {
		case key.Str == "phase":
			s.Phase = producer.Excerpt(value.Str, 40)
		case key.Str == "schemaVersion":
			s.Schema = int(value.Int())
		case field != "":
			for _, entry := range value.Array() {
				id := entry.Get(field).String()
				if key.Str == "checkpoints" {
					s.Checkpoint = strings.Clone(id)
				}
				if wins {
					t.mark(markName(key.Str, id), entry.Raw, s)
				}
			}
		}
		return true
	})
	if wins {
		t.revision, t.raw, t.BestAt = s.Revision, snapshot.Raw, s.Pos
	}
	t.Steps = append(t.Steps, s)
}

func (t *observed) mark(name, content string, s step) {
	hash := crc32.ChecksumIEEE([]byte(content))
	if old, ok := t.Marks[name]; !ok || old.Hash != hash {
		t.Marks[name] = mark{Hash: hash, Revision: s.Revision, Pos: s.Pos}
	}
}

// Part decodes the one snapshot that was kept of each task.
func (o *observer) Part() any {
	if len(o.Tasks)+len(o.Problems) == 0 {
		return nil
	}
	for _, t := range o.Tasks {
		if t.raw == "" {
			continue
		}
		t.Best = &state{}
		if err := json.Unmarshal([]byte(t.raw), t.Best); err != nil {
			o.problem(t.BestAt, "a part of a Raven snapshot was not understood: %v", err)
		}
		if t.Best.SchemaVersion > newestSchema {
			o.problem(t.BestAt, "Raven schema %d is newer than %d; only the keys known from that one were read", t.Best.SchemaVersion, newestSchema)
		}
		t.Best.Revision, t.raw = t.revision, ""
	}
	p := o.part
	return &p
}
