package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/site"
)

// How many diagnostics and findings a summary spells out.
const (
	shownDiagnostics = 10
	shownFindings    = 5
)

// diagnose warns of what could not be read, and fails under --strict.
func (a *app) diagnose(l *ledger.Ledger) error {
	for i, d := range l.Diagnostics {
		if i == shownDiagnostics {
			a.warnf("%d more; ledger.json and the inputs page list them all", len(l.Diagnostics)-i)
			break
		}
		a.warnf("%s:%d: %s", inert(d.Source), d.Line, inert(d.Message))
	}
	if a.strict && len(l.Diagnostics) > 0 {
		return gateError(count(len(l.Diagnostics), "place") + " in the inputs could not be read (--strict)")
	}
	return nil
}

// rowf prints a labelled line of a summary.
func (a *app) rowf(label, format string, args ...any) {
	a.sayf("%s %s", paint(a.stdout, bold, fmt.Sprintf("%-9s", label)), fmt.Sprintf(format, args...))
}

// summarize says what was read, what holds and what needs attention.
func (a *app) summarize(r site.Result) {
	l := r.Ledger
	a.rowf("Read", "%s", describeInputs(l))
	a.rowf("Found", "%s, %s", count(len(l.Tasks), "task"), describeClaims(l.Claims))
	a.summarizeRedaction(r.Redacted)
	a.summarizeFindings(l.Findings)
	if l.Saved != nil && r.Unsaved > 0 {
		a.rowf("Unsaved", "%s not in .clearai/ yet; run `clearai save` and commit, or CI will miss them", count(r.Unsaved, "live session"))
	} else if r.Unsaved > 0 && !r.Chosen {
		a.rowf("Unsaved", "%s only on this machine; for CI, run `clearai save` and commit .clearai/", count(r.Unsaved, "live session"))
	}
}

func (a *app) summarizeRedaction(redacted map[string]int) {
	total := 0
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(redacted)) {
		total += redacted[kind]
		kinds = append(kinds, fmt.Sprintf("%d %s", redacted[kind], kind))
	}
	a.rowf("Redacted", "%s%s", count(total, "value"), detail(kinds))
}

func (a *app) summarizeFindings(findings []ledger.Finding) {
	var open []ledger.Finding
	severities := map[string]int{}
	for _, f := range findings {
		if f.Waiver == nil && f.Severity != ledger.Note {
			open = append(open, f)
			severities[f.Severity]++
		}
	}
	if len(open) == 0 {
		a.rowf("Attention", "no errors or warnings")
		return
	}
	a.rowf("Attention", "%s, %s", count(severities[ledger.Error], "error"), count(severities[ledger.Warning], "warning"))
	for i, f := range open {
		if i == shownFindings {
			a.rowf("", "and %d more; `clearai check` lists them all", len(open)-i)
			break
		}
		colour := yellow
		if f.Severity == ledger.Error {
			colour = red
		}
		a.rowf("", "%s: %s", paint(a.stdout, colour, f.Rule), inert(f.Message))
	}
}

func describeInputs(l *ledger.Ledger) string {
	var parts, troubles []string
	subagents := 0
	for _, s := range l.Sessions {
		if s.Origin == "subagent" {
			subagents++
		}
	}
	parts = append(parts, count(len(l.Sessions)-subagents, "session"))
	for _, part := range []struct {
		n    int
		noun string
	}{{subagents, "sub-agent"}, {len(l.TruthTables), "truth table"}, {len(l.Commits), "commit"}} {
		if part.n > 0 {
			parts = append(parts, count(part.n, part.noun))
		}
	}
	states := map[string]int{}
	for _, in := range l.Inputs {
		states[in.State]++
	}
	for _, state := range []string{ledger.InputPartial, ledger.InputSkipped} {
		if states[state] > 0 {
			troubles = append(troubles, count(states[state], "input")+" "+strings.ReplaceAll(state, "-", " "))
		}
	}
	return strings.Join(parts, ", ") + detail(troubles)
}

func describeClaims(claims []ledger.Claim) string {
	counts, total := map[ledger.Standing]int{}, 0
	for _, c := range claims {
		if c.PromotedTo == "" { // a hypothesis and the fact that restates it count once
			counts[c.Standing]++
			total++
		}
	}
	var parts []string
	for _, s := range []ledger.Standing{ledger.Supported, ledger.Stale, ledger.Contested, ledger.Refuted, ledger.Unverified, ledger.Withdrawn} {
		if counts[s] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[s], s))
		}
	}
	return count(total, "claim") + detail(parts) + describeUnverified(claims)
}

// describeUnverified says how the checks stood for the unverified completion claims.
func describeUnverified(claims []ledger.Claim) string {
	counts := map[ledger.LastCheck]int{}
	for _, c := range claims {
		if c.Standing == ledger.Unverified {
			counts[c.LastCheck]++
		}
	}
	var parts []string
	for _, check := range []ledger.LastCheck{ledger.CheckFailed, ledger.CheckUnknown, ledger.CheckNone} {
		if counts[check] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[check], check))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "; last check of the unverified: " + strings.Join(parts, ", ")
}

// detail returns the parts in parentheses, or nothing for none.
func detail(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
