package governor

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/ingest/event"
)

// What repeating a check gives.
const (
	replayPassed = "passed"
	replayFailed = "failed"
	// replayUnproven fails a check of a profile without speaking against the
	// code: no run was fresh, or the run itself broke down.
	replayUnproven = "unproven"
)

// maxLeadIn bounds the events kept between the call that opens a contract and
// the contract itself.
const maxLeadIn = 256

// replay repeats the checks of the open contract from the events in its window.
// It follows the order of the stream rather than seq, which a format migration
// renumbers while the contract's startedAtSeq stays.
type replay struct {
	// leadIn holds the tool events since the governor was asked to begin. The
	// window opens somewhere among them, while a person reviews the proposal.
	leadIn  []event.Event
	leading bool

	open    bool
	id      string
	version int64
	damaged bool
	tallies map[string]*tally
	// waiting holds, for each call with no result yet, the checks that it would count for.
	waiting map[string][]*tally
}

// tally is how one check stands so far.
type tally struct {
	check
	count    int
	boundary event.Int
	fresh    []run
	stale    bool // a run passed before the boundary
}

type run struct {
	seq     int64
	verdict string
}

// watch takes an event that is not the governor's.
func (r *replay) watch(e *event.Event) {
	if e.Call != nil && strings.HasPrefix(e.Call.Tool, "reliability_begin") {
		r.leadIn, r.leading = nil, true
	}
	switch {
	case e.Kind == event.KindProblem:
		r.damaged = true
	case e.Call == nil && e.Result == nil:
	case r.open:
		r.count(e)
	case r.leading && len(r.leadIn) < maxLeadIn:
		r.leadIn = append(r.leadIn, snapshot(e))
	}
}

// snapshot copies what count reads, since redaction changes events in place.
func snapshot(e *event.Event) event.Event {
	kept := event.Event{Seq: e.Seq}
	if e.Call != nil {
		kept.Call = new(*e.Call)
	} else {
		kept.Result = new(*e.Result)
	}
	return kept
}

func (r *replay) count(e *event.Event) {
	if e.Call != nil {
		r.call(e.Call, e.Seq)
		return
	}
	if e.Result.Nested || e.Result.Late {
		return
	}
	if e.Result.IsError {
		for _, t := range r.tallies {
			if t.Kind == noToolErrors {
				t.count++
			}
		}
	} else {
		for _, t := range r.waiting[e.Result.Call] {
			t.count++
		}
	}
	delete(r.waiting, e.Result.Call)
}

func (r *replay) call(c *event.Call, seq event.Int) {
	for _, t := range r.tallies {
		switch {
		case t.Kind == codeVerified && !isGovernorTool(c.Tool):
			t.expire(seq)
		case c.Parent != "" || c.Tool != t.Tool: // the tool checks do not see into code mode
		case t.Kind == toolNotCalled:
			t.count++
		case t.Kind == toolSucceeded && strings.Contains(c.Args, t.ArgumentsContain):
			r.waiting[c.ID] = append(r.waiting[c.ID], t)
		}
	}
}

// expire moves the boundary of freshness.
func (t *tally) expire(seq event.Int) {
	t.stale = t.stale || slices.ContainsFunc(t.fresh, func(r run) bool { return r.verdict == replayPassed })
	t.boundary, t.fresh = seq, nil
}

// record takes one of the governor's events, and returns the seals of an attempt.
func (r *replay) record(e *event.Event, data gjson.Result) []event.Seal {
	switch e.Record.Type {
	case typeContract:
		r.begin(data, e.Seq)
	case typeTerminal:
		r.open = false
	case typeRun:
		r.run(data, e.Seq)
	case typeAttempt:
		if r.open && !r.damaged && data.Get("contractId").Str == r.id {
			return r.attempt(data)
		}
	}
	return nil
}

func (r *replay) begin(contract gjson.Result, seq event.Int) {
	leadIn := r.leadIn
	*r = replay{
		id: contract.Get("contractId").Str, version: contract.Get("version").Int(),
		tallies: map[string]*tally{}, waiting: map[string][]*tally{},
	}
	var checks []check
	r.open = json.Unmarshal([]byte(contract.Get("checks").Raw), &checks) == nil && r.version <= newestContract
	for _, c := range checks {
		r.tallies[c.ID] = &tally{check: c}
	}
	start := contract.Get("startedAtSeq").Int()
	for i := range leadIn {
		if start <= seq.N && leadIn[i].Seq.N > start {
			r.count(&leadIn[i])
		}
	}
}

func (r *replay) run(data gjson.Result, seq event.Int) {
	verdict := replayUnproven
	if data.Get("passed").Bool() {
		verdict = replayPassed
	} else if kind := data.Get("failureKind").Str; kind == "exit" || kind == "" {
		verdict = replayFailed
	}
	for _, t := range r.tallies {
		switch {
		case t.Kind != codeVerified:
		case t.Profile == data.Get("profile").Str:
			t.fresh = append(t.fresh, run{seq.N, verdict})
		case data.Get("sandboxMode").Str == "workspace-write":
			t.expire(seq)
		}
	}
}

func (r *replay) attempt(data gjson.Result) []event.Seal {
	var seals []event.Seal
	for i, result := range data.Get("results").Array() {
		t := r.tallies[result.Get("id").Str]
		if t == nil || result.Get("kind").Str != t.Kind {
			continue
		}
		seal := event.Seal{Name: sealReplay + strconv.Itoa(i), Want: passedOr(result.Get("passed").Bool()), Got: t.verdict()}
		// The first releases had no rule of freshness.
		beforeRule := r.version == 1 && t.stale && seal.Want == replayPassed && seal.Got == replayUnproven
		if seal.Got == "" || beforeRule {
			continue
		}
		seals = append(seals, seal)
		if t.Kind == codeVerified {
			seals = append(seals, t.freshness(i))
		}
	}
	return seals
}

// verdict repeats the check. It is empty for one that needs the files.
func (t *tally) verdict() string {
	need := max(t.MinCount, 1)
	switch t.Kind {
	case toolSucceeded:
		return passedOr(t.count >= need)
	case toolNotCalled, noToolErrors:
		return passedOr(t.count == 0)
	case codeVerified:
		last := t.fresh[max(len(t.fresh)-need, 0):]
		if slices.ContainsFunc(last, func(r run) bool { return r.verdict == replayFailed }) {
			return replayFailed
		}
		if len(last) < need || slices.ContainsFunc(last, func(r run) bool { return r.verdict != replayPassed }) {
			return replayUnproven
		}
		return replayPassed
	}
	return ""
}

// freshness seals the boundary's seq as Want, and those of the fresh runs as Got.
func (t *tally) freshness(i int) event.Seal {
	seal := event.Seal{Name: sealFresh + strconv.Itoa(i)}
	if t.boundary.Set {
		seal.Want = strconv.FormatInt(t.boundary.N, 10)
	}
	seqs := make([]string, len(t.fresh))
	for i, r := range t.fresh {
		seqs[i] = strconv.FormatInt(r.seq, 10)
	}
	seal.Got = strings.Join(seqs, ", ")
	return seal
}

func passedOr(passed bool) string {
	if passed {
		return replayPassed
	}
	return replayFailed
}
