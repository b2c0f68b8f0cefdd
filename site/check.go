package site

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"clearai/fold/ledger"
	"clearai/render"
	"clearai/site/internal/config"
)

// CheckOptions say what to check, and how strictly.
type CheckOptions struct {
	Options
	// Since is a git revision whose findings do not count.
	Since string
	// FailOn is error, warning or never.
	FailOn string
	// Format is text, json, markdown, junit or sarif.
	Format string
	// Now is the time at which waivers are judged.
	Now time.Time
}

// Checked is the verdict of the gate.
type Checked struct {
	Result
	// Findings are those that count. One whose waiver has expired has none.
	Findings []ledger.Finding
	// Old counts the findings that the revision Since had already.
	Old int
	// Failing counts the findings that fail the gate.
	Failing int
	// Expired and Unused are the keys in waivers that no longer hold, and in
	// those that match no finding.
	Expired, Unused []string
}

// Check folds the project, weighs its findings and writes the report to w.
func Check(ctx context.Context, o CheckOptions, w io.Writer) (Checked, error) {
	failOn, err := config.Word(o.FailOn, ledger.Error, ledger.Warning, "never")
	if err != nil {
		return Checked{}, fmt.Errorf("--fail-on: %w", err)
	}
	format, err := config.Word(o.Format, "text", "json", "markdown", "junit", "sarif")
	if err != nil {
		return Checked{}, fmt.Errorf("--format: %w", err)
	}
	r, err := newRun(o.Options)
	if err != nil {
		return Checked{}, err
	}
	old, err := r.findingsAt(ctx, o.Since)
	if err != nil {
		return Checked{}, err
	}
	s, err := r.open(ctx, request{})
	if err != nil {
		return Checked{}, err
	}
	defer s.close()

	c := Checked{Result: s.result()}
	today := o.Now.In(r.zone).Format(time.DateOnly)
	for _, f := range s.ledger.Findings {
		if f.Waiver != nil && f.Waiver.Expires != "" && f.Waiver.Expires < today {
			f.Waiver, c.Expired = nil, append(c.Expired, f.Key)
		}
		if f.Count <= old[f.Key] {
			c.Old++
			continue
		}
		if f.Fails(failOn) {
			c.Failing++
		}
		c.Findings = append(c.Findings, f)
	}
	for _, waiver := range r.config.Waivers {
		if !slices.ContainsFunc(s.ledger.Findings, func(f ledger.Finding) bool { return f.Key == waiver.Finding }) {
			c.Unused = append(c.Unused, waiver.Finding)
		}
	}
	return c, render.Findings(w, format, failOn, c.Findings, r.renderOptions())
}

// findingsAt returns the count of each finding at a revision; none for "".
func (r *run) findingsAt(ctx context.Context, revision string) (map[string]int, error) {
	counts := map[string]int{}
	if revision == "" {
		return counts, nil
	}
	l, err := r.ledgerAt(ctx, revision)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	for _, f := range l.Findings {
		counts[f.Key] = f.Count
	}
	return counts, nil
}
