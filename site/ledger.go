package site

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/site/internal/digest"
	"clearai/site/internal/ledgerjson"
	"clearai/site/internal/manifest"
	"clearai/site/internal/releases"
	"clearai/site/internal/safefile"
	"clearai/site/pipeline"
	"clearai/site/review"
	"clearai/site/settings"
)

// Fold writes the project's ledger.json to w, and returns what could not be read.
func Fold(ctx context.Context, o settings.Options, w io.Writer) ([]ledger.Diagnostic, error) {
	set, err := settings.Load(o)
	if err != nil {
		return nil, err
	}
	p, err := pipeline.WorkingTree(set).RunWithInput(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	err = WriteLedger(ctx, p, w)
	return p.Ledger.Diagnostics, err
}

// WriteLedger completes the ledger with the project's releases and reviews, and encodes it.
func WriteLedger(ctx context.Context, p *pipeline.Project, w io.Writer) error {
	if err := releases.AddTo(ctx, p); err != nil {
		return err
	}
	if err := review.AddTo(ctx, p); err != nil {
		return err
	}
	return ledgerjson.Encode(w, p.Ledger)
}

// manifestOf lists the inputs and the settings; the stage adds the outputs.
func manifestOf(p *pipeline.Project) manifest.Manifest {
	set := p.Settings
	m := manifest.Manifest{
		Version: set.Version,
		Commit:  ingest.Head(set.Project),
		Project: ProjectDigest(p),
		Settings: manifest.Settings{
			All: set.All, After: set.After, Transcripts: set.Transcripts, Reasoning: set.Reasoning, SystemPrompts: set.SystemPrompts,
		},
	}
	if set.Lang != "en" {
		m.Settings.Lang = set.Lang
	}
	gate := set.Rules.NewGate()
	for _, path := range set.Paths {
		if rel, inside := safefile.Inside(set.Project, path); inside {
			m.Settings.Paths = append(m.Settings.Paths, gate.Text(filepath.ToSlash(rel)))
		}
	}
	for _, in := range p.Inputs {
		if in.SHA256 != "" {
			m.Inputs = append(m.Inputs, manifest.Input{Source: in.Name, SHA256: in.SHA256})
		}
	}
	return m
}

// ProjectDigest covers what the ledger depends on besides the inputs.
func ProjectDigest(p *pipeline.Project) string {
	set := p.Settings
	answers := p.Answers
	answers.History = slices.Clone(answers.History)
	for i := range answers.History {
		answers.History[i].Files = nil // the commit's hash stands for them
	}
	// fmt prints maps in key order, and JSON has no form for the symbols' keys.
	return digest.Of(set.FoldOptions(), set.Zone.String(), set.Config.Redact, set.ExcludePaths, p.Ledger.Releases, fmt.Sprint(answers))
}
