// Package results folds the test results that were given for the checked-out tree.
package results

import (
	"encoding/gob"
	"encoding/json"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// How much of a failure is kept, and how many failed tests a finding names.
const (
	messageLength = 600
	namedTests    = 5
)

// FailedResults is the rule that a failed test raises.
var FailedResults = ledger.Rule{
	Name: "failed-results", Severity: ledger.Error,
	Summary: "A file given with --results says that a test fails in the checked-out tree.",
	Advice:  "Fix the test or the code, run the tests again and give the new results. They outrank what any log says.",
}

// Producer folds files of test results.
var Producer = producer.Producer{
	Name:     event.ProducerResults,
	Rules:    []ledger.Rule{FailedResults},
	Observer: func(*producer.Options) producer.Observer { return &part{} },
	Join:     join,
}

func init() { gob.Register(&part{}) }

type part struct{ Tests []ledger.Test }

func (p *part) Observe(e *event.Event, _ producer.Pos) {
	if e.Record == nil || e.Record.Producer != event.ProducerResults {
		return
	}
	var test ledger.Test
	if json.Unmarshal(e.Record.Data, &test) == nil {
		test.Message = producer.Excerpt(test.Message, messageLength)
		p.Tests = append(p.Tests, test)
	}
}

func (p *part) Part() any {
	if len(p.Tests) == 0 {
		return nil
	}
	return p
}

func join(b *producer.Builder) {
	for _, w := range b.Spaces {
		for _, l := range w.Logs {
			// Only --results gives results: a saved log cannot bring its own.
			if p := producer.PartOf[part](l); p != nil && l.Header.Content == event.ContentResults && l.Header.Saved == nil {
				add(b, l, slices.Clone(p.Tests))
			}
		}
	}
}

func add(b *producer.Builder, l *producer.Log, tests []ledger.Test) {
	r := ledger.Results{Source: l.Source, Format: l.Header.Format, Outcome: string(ledger.CheckUnknown), Tests: tests}
	var failed []ledger.Test
	for i, test := range tests {
		switch test.Outcome {
		case event.TestPassed:
			r.Passed++
		case event.TestSkipped:
			r.Skipped++
		default:
			failed = append(failed, test)
		}
		if b.Options.Transcripts == producer.TranscriptsNone {
			tests[i].Message = ""
		}
	}
	r.Failed = len(failed)
	switch {
	case r.Failed > 0:
		r.Outcome = string(ledger.CheckFailed)
		report(b, l, failed)
	case r.Passed > 0:
		r.Outcome = string(ledger.CheckPassed)
	}
	b.Results = append(b.Results, r)
}

// report keys the finding by the failed tests, so that a waiver for some
// does not cover the next that fails.
func report(b *producer.Builder, l *producer.Log, failed []ledger.Test) {
	var names, identity []string
	for i, test := range failed {
		identity = append(identity, test.Suite+" "+test.Name)
		if i < namedTests {
			names = append(names, producer.Excerpt(test.Name, 100))
		}
	}
	if more := len(failed) - len(names); more > 0 {
		names = append(names, b.Say("{0} more", more))
	}
	slices.Sort(identity)
	b.Find(l.Workspace, ledger.Finding{
		Rule: FailedResults.Name, Count: len(failed), At: l.Ref(producer.Pos{Line: failed[0].Line}),
		Message: b.Say("The test results in {0} have {1}: {2}", l.Source, b.Count(len(failed), "failure"), strings.Join(names, b.Mark(", "))),
	}, identity...)
}
