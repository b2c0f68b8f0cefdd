// Package verify checks a built site against its manifest and its inputs.
package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"clearai/ingest"
	"clearai/site"
	"clearai/site/internal/input"
	"clearai/site/internal/ledgerjson"
	"clearai/site/internal/manifest"
	"clearai/site/internal/safefile"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// hostingFiles are what a host needs beside a site. They are no part of it.
var hostingFiles = []string{".git", "CNAME", ".nojekyll"}

// isForGit reports whether a file of a site only instructs git. Hosts often
// drop such files, and the site is whole without them.
func isForGit(name string) bool {
	return path.Base(name) == ".gitignore" || path.Base(name) == ".gitattributes"
}

// Verified says how a site compares with its manifest.
type Verified struct {
	Files                   int
	Changed, Missing, Extra []string
	// Inputs counts the manifest's inputs. AbsentInputs were not checked.
	Inputs                      int
	ChangedInputs, AbsentInputs []string
	// LedgerDiffers says that the same inputs give another ledger.
	LedgerDiffers bool
	// NotChecked says why the ledger was not folded again; empty if it was.
	NotChecked string
}

// OK reports whether nothing that was checked differs.
func (v Verified) OK() bool {
	return len(v.Changed)+len(v.Missing)+len(v.Extra)+len(v.ChangedInputs) == 0 && !v.LedgerDiffers
}

// Verify checks the site in dir against its manifest and, where the inputs are
// at hand, that they give its ledger. It trusts no cache.
func Verify(ctx context.Context, o settings.Options, dir string) (Verified, error) {
	dir = o.Resolve(dir)
	m, err := manifest.Read(dir)
	if err != nil {
		return Verified{}, fmt.Errorf("cannot verify %s: %w", dir, err)
	}
	v := Verified{Files: len(m.Outputs), Inputs: len(m.Inputs)}
	if err := v.checkOutputs(ctx, dir, m); err != nil {
		return v, err
	}
	built := m.Settings
	o.NoCache = true
	o.All, o.After = built.All, built.After
	o.Transcripts, o.Reasoning, o.SystemPrompts = built.Transcripts, built.Reasoning, built.SystemPrompts
	o.Lang = cmp.Or(built.Lang, "en")
	set, err := settings.Load(o)
	if err != nil {
		return v, err
	}
	if len(o.Paths) == 0 {
		for _, p := range built.Paths {
			if _, err := os.Lstat(set.Abs(p)); err == nil && filepath.IsLocal(p) {
				set.Paths = append(set.Paths, set.Abs(p))
			}
		}
	}
	return v, v.checkInputs(ctx, set, dir, m)
}

func (v *Verified) checkOutputs(ctx context.Context, dir string, m *manifest.Manifest) error {
	listed := map[string]string{}
	for _, o := range m.Outputs {
		listed[o.Path] = o.SHA256
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		want, ours := listed[name]
		switch {
		case err != nil || ctx.Err() != nil:
			return errors.Join(err, ctx.Err())
		case d.IsDir() && name == ".git":
			return fs.SkipDir
		case d.IsDir(), name == manifest.FileName:
			return nil
		case !ours:
			if !slices.Contains(hostingFiles, name) {
				v.Extra = append(v.Extra, name)
			}
			return nil
		}
		delete(listed, name)
		got := safefile.NewSum()
		if d.Type().IsRegular() {
			got, err = safefile.SumOf(filepath.Join(dir, name))
		}
		if got.Hex() != want {
			v.Changed = append(v.Changed, name)
		}
		return err
	})
	v.Missing = slices.DeleteFunc(slices.Sorted(maps.Keys(listed)), isForGit)
	return err
}

func (v *Verified) checkInputs(ctx context.Context, set *settings.Settings, dir string, m *manifest.Manifest) error {
	listed := map[string]bool{}
	for _, in := range m.Inputs {
		listed[in.Source] = true
	}
	published, _ := os.ReadFile(filepath.Join(dir, ledgerjson.FileName)) // checkOutputs reports a missing one
	if l, err := ledgerjson.Decode(ledgerjson.FileName, published); err == nil {
		for _, in := range l.Inputs {
			listed[in.Source] = true // the ledger accounts for skipped inputs too
		}
	}
	stages := pipeline.WorkingTree(set)
	stages.Select = func(set *settings.Settings, sources []*ingest.Source) ([]*input.Input, error) {
		all, err := input.Select(set, sources)
		return slices.DeleteFunc(all, func(in *input.Input) bool { return !listed[in.Name] }), err
	}
	p, err := stages.Run(ctx)
	if err != nil {
		return err
	}
	defer p.Close()
	for _, want := range m.Inputs {
		if in := p.Input(want.Source); in == nil || in.SHA256 == "" {
			v.AbsentInputs = append(v.AbsentInputs, want.Source)
		} else if in.SHA256 != want.SHA256 {
			v.ChangedInputs = append(v.ChangedInputs, want.Source)
		}
	}
	var folded bytes.Buffer
	switch err := site.WriteLedger(ctx, p, &folded); {
	case err != nil:
		return err
	case len(v.ChangedInputs) > 0:
		v.NotChecked = "inputs have changed since the build"
	case len(v.AbsentInputs) > 0:
		v.NotChecked = "not all inputs are at hand; run this in the project, or give the build's paths after DIR"
	case bytes.Equal(folded.Bytes(), published):
	case len(p.Inputs) < len(listed):
		v.NotChecked = "some files that the build skipped are not at hand"
	case m.Version != set.Version:
		v.NotChecked = fmt.Sprintf("the site was built by clearai %s, and this is %s", m.Version, set.Version)
	case m.Project != site.ProjectDigest(p):
		v.NotChecked = "the project's settings, files or history differ from those of the build"
	default:
		v.LedgerDiffers = true
	}
	return nil
}
