package site

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"clearai/ingest"
	"clearai/render"
	"clearai/site/internal/cache"
	"clearai/site/internal/config"
	"clearai/site/internal/ledgerjson"
	"clearai/site/internal/manifest"
	"clearai/site/internal/safefile"
	"clearai/site/internal/stage"
)

// defaultOutput is the site's folder in the project.
const defaultOutput = "clearai-site"

// BuildOptions say what to build, and where.
type BuildOptions struct {
	Options
	// Output is the site's folder.
	Output string
	// Wiki, when set, is the folder of a wiki to bring up to date as well.
	Wiki string
}

// Built describes a finished build.
type Built struct {
	Summary
	// Dir is the site's folder, absolute.
	Dir string
	// Files counts the site's files, and Written those that changed.
	Files, Written int
	// Bytes is the size of those files together.
	Bytes int64
	Wiki  WikiChanges
	// Vanished are the ids of the sessions that the previous site had and that are
	// gone. It is set even when nothing is left to build from.
	Vanished []string
	Expiring []Expiring
}

// Build writes the whole output. Whatever happens, the folder holds either the
// previous site or the new one.
func Build(ctx context.Context, o BuildOptions) (Built, error) {
	r, err := newRun(o.Options)
	if err != nil {
		return Built{}, err
	}
	look, err := r.appearance()
	if err != nil {
		return Built{}, err
	}
	dir := r.abs(cmp.Or(r.typed(o.Output), r.config.Output, defaultOutput))
	if rel, err := filepath.Rel(dir, r.Project); err == nil && filepath.IsLocal(rel) {
		return Built{}, fmt.Errorf("refusing to write to %s: the project lies in it; choose a new or empty folder with -o", dir)
	}
	if err := r.checkWikiFolder(o.Wiki, dir); err != nil {
		return Built{}, err
	}
	r.look(ctx, dir, lookStamp(look))
	defer r.stopLooking()
	last, unchanged := recall[lastBuild](ctx, r, lastBuildName)
	if unchanged && stage.Intact(dir, last.Files) {
		last.Built.Wiki, err = r.updateWiki(ctx, o.Wiki, dir, last.WikiKeys)
		return last.Built, err
	}
	return r.build(ctx, dir, o.Wiki, look)
}

// lastBuildName is the cache's name for a lastBuild.
const lastBuildName = "last-build"

// lastBuild is all that a build needs when neither its inputs nor its files have changed.
type lastBuild struct {
	Built    Built
	Files    []stage.File
	WikiKeys map[string]bool
}

// lookStamp digests the settings that every page depends on.
func lookStamp(look render.Options) string {
	return digest(look.Title, look.URL, look.Lang, look.Transcripts, look.Logo, look.LogoExt, look.Stylesheet)
}

func (r *run) build(ctx context.Context, dir, wiki string, look render.Options) (Built, error) {
	out, err := stage.Open(ctx, dir, func() {
		r.Progress("waiting for another build", 0, 0)
		r.lookout.dropFound() // or this site could be older than the one that it replaces
	})
	if err != nil {
		return Built{}, err
	}
	defer out.Close()
	s, err := r.load(ctx, request{events: true, withCache: func(c *cache.Cache) {
		out.Reuse(lookStamp(look), c.Folder(spareName), func() stage.Memory { return recallSite(c, dir) })
	}})
	if err != nil {
		return Built{}, err
	}
	defer s.close()
	vanished := s.vanished(dir, out.Previous())
	if err := s.requireInput(ctx); err != nil {
		return Built{Vanished: vanished}, err
	}
	files, err := s.write(ctx, out, dir, look)
	if err != nil {
		return Built{}, fmt.Errorf("the site was not written: %w", err)
	}
	built := Built{Summary: s.summary(), Dir: dir, Vanished: vanished, Expiring: s.expiring()}
	built.Files, built.Written = out.Counts()
	for _, f := range files {
		built.Bytes += f.Size
	}
	last := lastBuild{Built: built, Files: files, WikiKeys: wikiKeys(s.ledger)}
	last.Built.Written, last.Built.Vanished = 0, nil
	remember(s, lastBuildName, last)
	built.Wiki, err = s.updateWiki(ctx, wiki, dir, last.WikiKeys)
	return built, err
}

// spareName is the cache's folder for the replaced site, which becomes the next stage.
// A search for inputs enters no folder with such a name.
const spareName = ".site.staging"

// memoryName is the cache's name for what it knows of the site in dir.
func memoryName(dir string) string { return "site-" + digest(dir) }

func recallSite(c *cache.Cache, dir string) stage.Memory {
	if remembered := cache.Load[stage.Memory](c, memoryName(dir)); len(remembered) > 0 {
		return remembered[0]
	}
	return stage.Memory{}
}

// write renders the site into the stage and swaps it in. It returns its files.
func (s *state) write(ctx context.Context, out *stage.Stage, dir string, look render.Options) ([]stage.File, error) {
	err := out.Stream(ledgerjson.FileName, func(w io.Writer) error { return s.writeLedger(ctx, w) })
	if err != nil {
		return nil, err
	}
	if err := out.Write(".gitignore", []byte("*\n")); err != nil {
		return nil, err
	}
	counted := &countedOutput{Output: out, progress: s.Progress}
	if err := render.Site(ctx, s.ledger, look, s.logs(ctx), counted); err != nil {
		return nil, err
	}
	memory, err := out.Commit(s.manifest())
	if err == nil {
		cache.Store(s.cache, memoryName(dir), []stage.Memory{memory})
	}
	return memory.Files, err
}

// manifest lists the inputs and the settings; the stage adds the outputs.
func (s *state) manifest() manifest.Manifest {
	m := manifest.Manifest{
		Version: s.Version,
		Commit:  ingest.Head(s.Project),
		Project: s.projectDigest(),
		Settings: manifest.Settings{
			All: s.All, After: s.After, Transcripts: s.Transcripts, Reasoning: s.Reasoning, SystemPrompts: s.SystemPrompts,
		},
	}
	if s.Lang != "en" {
		m.Settings.Lang = s.Lang
	}
	gate := s.rules.NewGate()
	for _, p := range s.Paths {
		if rel, err := filepath.Rel(s.Project, p); err == nil && filepath.IsLocal(rel) {
			m.Settings.Paths = append(m.Settings.Paths, gate.Text(filepath.ToSlash(rel)))
		}
	}
	for _, in := range s.inputs {
		if in.SHA256 != "" {
			m.Inputs = append(m.Inputs, manifest.Input{Source: in.Name, SHA256: in.SHA256})
		}
	}
	return m
}

// projectDigest covers what the ledger depends on besides the inputs.
func (s *state) projectDigest() string {
	o := s.foldOptions()
	answers := s.answers
	answers.History = slices.Clone(answers.History)
	for i := range answers.History {
		answers.History[i].Files = nil // the commit's hash stands for them
	}
	// fmt prints maps in key order, and JSON has no form for the symbols' keys.
	return digest(o, s.zone.String(), s.config.Redact, s.ExcludePaths, s.ledger.Releases, fmt.Sprint(answers))
}

// appearance returns the render options with the project's logo and stylesheet.
// A site with no title takes the repository's name.
func (r *run) appearance() (look render.Options, err error) {
	look = r.renderOptions()
	if look.Title == "" {
		look.Title = r.rules.NewGate().Text(ingest.RepositoryName(r.Project))
	}
	if look.Stylesheet, err = r.projectFile("stylesheet", r.config.Stylesheet); err != nil {
		return look, err
	}
	if look.Logo, err = r.projectFile("logo", r.config.Logo); err != nil {
		return look, err
	}
	look.LogoExt, err = config.Word(filepath.Ext(r.config.Logo), ".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif")
	if err != nil || look.Logo != nil && look.LogoExt == "" {
		return look, fmt.Errorf("%s: logo: %s is not an SVG, PNG, JPEG, WebP or GIF file", config.FileName, r.config.Logo)
	}
	return look, nil
}

// projectFile reads a file that clearai.yaml names. It must lie in the project,
// or a pull request could publish any file of the machine that builds it.
func (r *run) projectFile(key, name string) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	data, err := safefile.ReadInside(r.Project, strings.ReplaceAll(name, `\`, "/"))
	if err != nil {
		return nil, fmt.Errorf("%s: %s must be a file inside the project: %w", config.FileName, key, err)
	}
	return data, nil
}

// countedOutput reports progress as pages are written.
type countedOutput struct {
	render.Output
	progress func(stage string, done, total int64)
	done     atomic.Int64
}

func (c *countedOutput) Write(path string, data []byte) error {
	c.progress("writing", c.done.Add(1), 0)
	return c.Output.Write(path, data)
}

func (c *countedOutput) Unit(name, stamp string, produce func(render.Output) ([]byte, error)) ([]byte, error) {
	c.progress("writing", c.done.Add(1), 0)
	return c.Output.Unit(name, stamp, produce)
}
