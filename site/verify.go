package site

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

	"clearai/site/internal/ledgerjson"
	"clearai/site/internal/manifest"
	"clearai/site/internal/safefile"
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
func Verify(ctx context.Context, o Options, dir string) (Verified, error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(o.Project, dir)
	}
	m, err := manifest.Read(dir)
	if err != nil {
		return Verified{}, fmt.Errorf("cannot verify %s: %w", dir, err)
	}
	v := Verified{Files: len(m.Outputs), Inputs: len(m.Inputs)}
	if err := v.checkOutputs(ctx, dir, m); err != nil {
		return v, err
	}
	settings := m.Settings
	o.NoCache, o.All, o.After = true, settings.All, settings.After
	o.Transcripts, o.Reasoning, o.SystemPrompts = settings.Transcripts, settings.Reasoning, settings.SystemPrompts
	o.Lang = cmp.Or(settings.Lang, "en")
	r, err := newRun(o)
	if err != nil {
		return v, err
	}
	if len(o.Paths) == 0 {
		for _, p := range settings.Paths {
			if _, err := os.Lstat(r.abs(p)); err == nil && filepath.IsLocal(p) {
				r.Paths = append(r.Paths, r.abs(p))
			}
		}
	}
	return v, v.checkInputs(ctx, r, dir, m)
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

func (v *Verified) checkInputs(ctx context.Context, r *run, dir string, m *manifest.Manifest) error {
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
	s, err := r.load(ctx, request{only: func(name string) bool { return listed[name] }})
	if err != nil {
		return err
	}
	defer s.close()
	for _, want := range m.Inputs {
		if in := s.byName[want.Source]; in == nil || in.SHA256 == "" {
			v.AbsentInputs = append(v.AbsentInputs, want.Source)
		} else if in.SHA256 != want.SHA256 {
			v.ChangedInputs = append(v.ChangedInputs, want.Source)
		}
	}
	var folded bytes.Buffer
	switch err := s.writeLedger(ctx, &folded); {
	case err != nil:
		return err
	case len(v.ChangedInputs) > 0:
		v.NotChecked = "inputs have changed since the build"
	case len(v.AbsentInputs) > 0:
		v.NotChecked = "not all inputs are at hand; run this in the project, or give the build's paths after DIR"
	case bytes.Equal(folded.Bytes(), published):
	case len(s.inputs) < len(listed):
		v.NotChecked = "some files that the build skipped are not at hand"
	case m.Version != r.Version:
		v.NotChecked = fmt.Sprintf("the site was built by clearai %s, and this is %s", m.Version, r.Version)
	case m.Project != s.projectDigest():
		v.NotChecked = "the project's settings, files or history differ from those of the build"
	default:
		v.LedgerDiffers = true
	}
	return nil
}
