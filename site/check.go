package site

import (
	"context"
	"fmt"
	"io"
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

// Checked is what was read, and the gate's verdict on it.
type Checked struct {
	Result
	ledger.Verdict
}

// Check folds the project, weighs its findings and writes the report to w.
func Check(ctx context.Context, o CheckOptions, w io.Writer) (Checked, error) {
	failOn, err := parseFailOn(o.FailOn)
	if err != nil {
		return Checked{}, err
	}
	format, err := config.Word(o.Format, "text", "json", "markdown", "junit", "sarif")
	if err != nil {
		return Checked{}, fmt.Errorf("--format: %w", err)
	}
	r, err := newRun(o.Options)
	if err != nil {
		return Checked{}, err
	}
	base, err := r.baselineAt(ctx, o.Since, "")
	if err != nil {
		return Checked{}, fmt.Errorf("--since: %w", err)
	}
	s, err := base.run.load(ctx, request{withoutDiffs: true})
	if err != nil {
		return Checked{}, err
	}
	defer s.close()
	verdict := base.verdict(s.ledger, failOn, o.Now)
	// A change that takes away the last input gets a report that says so.
	if err := s.requireInput(ctx); err != nil && (o.Since == "" || len(verdict.Findings) == 0) {
		return Checked{}, err
	}
	_, folder := repositoryOf(r.Project)
	return Checked{s.result(), verdict}, render.Findings(w, format, verdict, folder, r.renderOptions())
}
