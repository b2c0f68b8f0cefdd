// Package gate decides whether a project, or a change to it, may pass.
package gate

import (
	"context"
	"fmt"
	"io"
	"time"

	"clearai/fold/ledger"
	"clearai/render"
	"clearai/site/internal/config"
	"clearai/site/internal/history"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// Options say what to check, and how strictly.
type Options struct {
	settings.Options
	// Since is a git revision whose findings do not count.
	Since string
	// FailOn is error, warning or never.
	FailOn string
	// Format is text, json, markdown, junit or sarif.
	Format string
	// Now is the time at which waivers are judged.
	Now time.Time
}

// Checked is the gate's verdict.
type Checked struct {
	ledger.Verdict
	Diagnostics []ledger.Diagnostic
}

// Check folds the project, weighs its findings and writes the report to w.
func Check(ctx context.Context, o Options, w io.Writer) (Checked, error) {
	failOn, err := ParseFailOn(o.FailOn)
	if err != nil {
		return Checked{}, err
	}
	format, err := config.Word(o.Format, "text", "json", "markdown", "junit", "sarif")
	if err != nil {
		return Checked{}, fmt.Errorf("--format: %w", err)
	}
	set, err := settings.Load(o.Options)
	if err != nil {
		return Checked{}, err
	}
	base, err := BaselineAt(ctx, set, o.Since, "")
	if err != nil {
		return Checked{}, fmt.Errorf("--since: %w", err)
	}
	stages := pipeline.WorkingTree(base.Settings)
	stages.Compare = history.CompareNeeded
	p, err := stages.Run(ctx)
	if err != nil {
		return Checked{}, err
	}
	defer p.Close()
	verdict := base.Verdict(p.Ledger, failOn, o.Now)
	// A change that takes away the last input gets a report that says so.
	if err := p.RequireInput(ctx); err != nil && (o.Since == "" || len(verdict.Findings) == 0) {
		return Checked{}, err
	}
	_, folder := settings.RepositoryOf(set.Project)
	return Checked{verdict, p.Ledger.Diagnostics}, render.Findings(w, format, verdict, folder, set.RenderOptions())
}

// ParseFailOn reads the value of --fail-on.
func ParseFailOn(typed string) (string, error) {
	failOn, err := config.Word(typed, ledger.Error, ledger.Warning, "never")
	if err != nil {
		return "", fmt.Errorf("--fail-on: %w", err)
	}
	return failOn, nil
}
