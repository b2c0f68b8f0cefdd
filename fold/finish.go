package fold

import (
	"cmp"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// finish applies the project's rules and puts every list in its fixed order:
// oldest first, except findings, where the gravest and newest come first.
func finish(l *ledger.Ledger, o *Options) {
	weigh(l, o)
	if o.Transcripts == producer.TranscriptsNone {
		dropOutput(l)
	}
	slices.SortStableFunc(l.Sessions, func(a, b ledger.Session) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.ID, b.ID))
	})
	slices.SortStableFunc(l.Tasks, func(a, b ledger.Task) int { return cmp.Compare(a.At.Time, b.At.Time) })
	slices.SortStableFunc(l.Claims, func(a, b ledger.Claim) int { return cmp.Compare(a.At.Time, b.At.Time) })
	slices.SortStableFunc(l.Evidence, func(a, b ledger.Evidence) int { return cmp.Compare(a.At.Time, b.At.Time) })
	slices.SortStableFunc(l.Findings, func(a, b ledger.Finding) int {
		return cmp.Or(cmp.Compare(gravity(b.Severity), gravity(a.Severity)), cmp.Compare(b.At.Time, a.At.Time))
	})
	slices.SortStableFunc(l.Diagnostics, func(a, b ledger.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Line, b.Line))
	})
}

// weigh gives each finding its severity and its waiver.
func weigh(l *ledger.Ledger, o *Options) {
	defaults := map[string]string{}
	for _, r := range Rules() {
		defaults[r.Name] = r.Severity
	}
	for i := range l.Findings {
		f := &l.Findings[i]
		f.Severity = cmp.Or(o.Severities[f.Rule], f.Severity, defaults[f.Rule], ledger.Note)
		if waiver, ok := o.Waivers[f.Key]; ok {
			f.Waiver = &waiver
		}
	}
	l.Findings = slices.DeleteFunc(l.Findings, func(f ledger.Finding) bool { return f.Severity == "off" })
}

// dropOutput removes the excerpts of conversation and tool output.
func dropOutput(l *ledger.Ledger) {
	for _, e := range l.Evidence {
		if e.Run != nil {
			e.Run.Output = ""
		}
	}
	for _, c := range l.Claims {
		for _, step := range c.Story {
			if step.Run != nil {
				step.Run.Output = ""
			}
			for _, file := range step.Changes {
				for i := range file.Tests {
					file.Tests[i].Old, file.Tests[i].New = "", ""
				}
			}
		}
	}
	for _, s := range l.Sessions {
		for i := range s.History {
			s.History[i].Prompt, s.History[i].Answer = "", ""
		}
	}
	for i := range l.Tasks {
		if t := &l.Tasks[i]; t.Kind == ledger.TaskRequest {
			t.Text, t.Result = "", ""
		}
	}
}
