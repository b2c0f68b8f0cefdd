// Package completion judges an agent's word that its work is done by the runs
// and changes that the logs record. It states the record, and guesses at no
// causes: rule.go is the whole rule.
package completion

import (
	"encoding/gob"

	"clearai/fold/internal/claimtext"
	"clearai/fold/internal/extract"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

func init() { gob.Register(&Part{}) }

// Producer adds the completion claims. It joins after the sessions.
var Producer = producer.Producer{
	Name:     "completion",
	Rules:    []ledger.Rule{producer.FailedCheck, producer.StaleEvidence, refutedClaim, weakenedTest, unverifiedCompletion},
	Observer: func(o *producer.Options) producer.Observer { return &observer{options: o} },
	Ask:      ask,
	Join:     join,
}

// Part holds what the claims of one session need besides its calls.
type Part struct {
	// Statements are what the final answers claim, one a turn at most.
	Statements []Statement
}

// Statement is the claim of one turn's final answer.
type Statement struct {
	event.Claim
	Pos producer.Pos
	// AnswersQuestion says that the turn's prompt asked for an answer, and not for work.
	AnswersQuestion bool
}

type observer struct {
	options  *producer.Options
	part     Part
	answer   session.Answer
	question bool
}

// Observe implements producer.Observer.
func (o *observer) Observe(e *event.Event, pos producer.Pos) {
	if session.StartsTurn(e) {
		o.closeAnswer()
	}
	if e.Kind == event.KindPrompt && e.Lane == "" && !e.Inherited {
		o.question = e.Question
	}
	o.answer.Observe(e, pos)
}

// Part implements producer.Observer.
func (o *observer) Part() any {
	o.closeAnswer()
	if len(o.part.Statements) == 0 {
		return nil
	}
	part := o.part
	return &part
}

func (o *observer) closeAnswer() {
	s := Statement{AnswersQuestion: o.question}
	for _, m := range o.answer.Messages {
		merged := claimtext.Merge(s.Claim, extract.ClaimOf(&m.Event, o.options.Checks))
		if merged.Rule != s.Rule {
			s.Pos = m.Pos
		}
		s.Claim = merged
	}
	if s.Rule != "" {
		o.part.Statements = append(o.part.Statements, s)
	}
	o.answer.Reset()
	o.question = false
}

func partOf(l *producer.Log) *Part {
	if part := producer.PartOf[Part](l); part != nil {
		return part
	}
	return &Part{}
}
