package fold

import (
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

var unreadableInput = ledger.Rule{
	Name: "unreadable-input", Severity: ledger.Error,
	Summary: "A truth table or a saved log cannot be read whole, so what it would show is not checked.",
	Advice:  "Correct the table at the line that is named. Restore a saved log from git, or save its session again.",
}

// unreadableInputs reports the inputs that the gate relies on and could not
// read whole. A fault in an agent's own log stays a diagnostic: the project
// cannot mend it, and agents often leave a last line unfinished.
func unreadableInputs(inputs []Input, lang Lang) []ledger.Finding {
	var findings []ledger.Finding
	for _, in := range inputs {
		problems := blindSpots(in)
		if len(problems) == 0 {
			continue
		}
		findings = append(findings, ledger.Finding{
			Key: producer.Key("finding", unreadableInput.Name, in.Name), Rule: unreadableInput.Name, Count: len(problems),
			Message:   lang.Say("{0} cannot be read whole: {1}", in.Name, producer.Excerpt(problems[0].Message, 400)),
			Workspace: in.Workspace, At: ledger.Ref{Source: in.Name, Line: problems[0].Line},
		})
	}
	return findings
}

// blindSpots returns what could not be read of a truth table or a saved log.
func blindSpots(in Input) []producer.Problem {
	isTable := in.Content == event.ContentTable
	switch {
	case in.Faulty && (isTable || strings.HasPrefix(in.Name, ".clearai/")):
		return []producer.Problem{{Line: 1, Message: in.Skipped}}
	case in.Seen == nil:
		return nil
	case isTable:
		return in.Seen.Problems
	}
	return slices.DeleteFunc(slices.Clone(in.Seen.Problems), func(p producer.Problem) bool { return !p.InCopy })
}
