package checks

import (
	"slices"
	"strconv"

	"clearai/ingest/event"
)

// Revise returns the runs that a saved log holds for the line, with the checks
// that the project has declared since. The output is gone, so only the exit
// status speaks for those.
func (l Line) Revise(saved []event.Run, outcome event.Outcome, exit event.Int) []event.Run {
	runs := slices.Clone(saved)
	for _, fresh := range l.Runs(outcome, exit, Report{}) {
		isDeclared := slices.ContainsFunc(l.checks, func(c check) bool { return c.declared && c.Step == fresh.Step })
		i := slices.IndexFunc(runs, func(run event.Run) bool { return run.Step == fresh.Step })
		switch {
		case !isDeclared:
		case i < 0:
			runs = append(runs, fresh)
		default:
			runs[i].Kind, runs[i].Selection, runs[i].Selects = fresh.Kind, fresh.Selection, fresh.Selects
		}
	}
	return runs
}

// formatOneSigns gives the meaning of each bit of the stand-in "signs", which saved
// logs of format 1 hold in place of an output.
var formatOneSigns = map[int]sign{
	0: testsPassed, 1: somePassed, 2: testsFailed, 3: bundled, 4: buildFailed, 5: lintPassed, 6: lintFailed, 7: taskPassed, 8: taskFailed,
	9: notStarted, 10: noTests, 11: errorRecord, 12: trouble, 13: httpGood, 14: httpBad, 15: trouble, 16: notStarted, 18: buildPassed,
	19: silent, 21: uncut, 25: killed,
}

// AddSavedSigns adds to the report what such a stand-in says.
func (r *Report) AddSavedSigns(hexadecimal string) {
	const firstWitnessPassed, firstWitnessFailed = 32, 48 // then one bit for each check
	bits, _ := strconv.ParseUint(hexadecimal, 16, 64)     // a damaged stand-in says nothing
	for bit, meaning := range formatOneSigns {
		if bits>>bit&1 == 1 {
			r.signs |= meaning
		}
	}
	for i := range maxChecks {
		passed, failed := bits>>(firstWitnessPassed+i)&1 == 1, bits>>(firstWitnessFailed+i)&1 == 1
		if passed != failed {
			r.witnessed[i] = passed
		}
	}
}
