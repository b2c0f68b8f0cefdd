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
func (a *app) diagnose(diagnostics []ledger.Diagnostic) error {
	for i, d := range diagnostics {
		if i == shownDiagnostics {
			a.warnf("%d more; ledger.json and the inputs page list them all", len(diagnostics)-i)
			break
		}
		a.warnf("%s:%d: %s", inert(d.Source), d.Line, inert(d.Message))
	}
	if a.strict && len(diagnostics) > 0 {
		return gateError(count(len(diagnostics), "place") + " in the inputs could not be read (--strict)")
	}
	return nil
}

// rowf prints a labelled line of a summary.
func (a *app) rowf(label, format string, args ...any) {
	a.sayf("%s %s", paint(a.stdout, bold, fmt.Sprintf("%-9s", label)), fmt.Sprintf(format, args...))
}

// summarize says what was read, what holds and what needs attention.
func (a *app) summarize(r site.Summary) {
	a.rowf("Read", "%s", describeInputs(r))
	a.rowf("Found", "%s, %s", count(r.Tasks, "task"), describeClaims(r))
	a.summarizeRedaction(r.Redacted)
	a.summarizeFindings(r.Attention)
	if r.HasSaved && r.Unsaved > 0 {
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

func (a *app) summarizeFindings(open []ledger.Finding) {
	severities := map[string]int{}
	for _, f := range open {
		severities[f.Severity]++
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

func describeInputs(r site.Summary) string {
	var troubles []string
	parts := []string{count(r.Sessions, "session")}
	for _, part := range []struct {
		n    int
		noun string
	}{{r.Subagents, "sub-agent"}, {r.TruthTables, "truth table"}, {r.Commits, "commit"}} {
		if part.n > 0 {
			parts = append(parts, count(part.n, part.noun))
		}
	}
	for _, state := range []string{ledger.InputPartial, ledger.InputSkipped} {
		if r.Inputs[state] > 0 {
			troubles = append(troubles, count(r.Inputs[state], "input")+" "+strings.ReplaceAll(state, "-", " "))
		}
	}
	return strings.Join(parts, ", ") + detail(troubles)
}

func describeClaims(r site.Summary) string {
	counts, total := r.Claims, 0
	for _, n := range counts {
		total += n
	}
	var parts []string
	for _, s := range []ledger.Standing{ledger.Supported, ledger.Stale, ledger.Contested, ledger.Refuted, ledger.Unverified, ledger.Withdrawn} {
		if counts[s] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[s], s))
		}
	}
	return count(total, "claim") + detail(parts) + describeUnverified(r.Unverified)
}

// describeUnverified says how the checks stood for the unverified completion claims.
func describeUnverified(counts map[ledger.LastCheck]int) string {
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
