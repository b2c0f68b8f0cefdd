// Package site builds the site: it runs the pipeline, renders the ledger and
// swaps the result in. Each other job of clearai has a package below this one.
package site

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"clearai/ingest"
	"clearai/render"
	"clearai/site/internal/cache"
	"clearai/site/internal/config"
	"clearai/site/internal/digest"
	"clearai/site/internal/lastrun"
	"clearai/site/internal/ledgerjson"
	"clearai/site/internal/safefile"
	"clearai/site/internal/stage"
	"clearai/site/keptwiki"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// defaultOutput is the site's folder in the project.
const defaultOutput = "clearai-site"

// BuildOptions say what to build, and where.
type BuildOptions struct {
	settings.Options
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
	Wiki  keptwiki.Changes
	// Vanished are the ids of the sessions that the previous site had and that are
	// gone. It is set even when nothing is left to build from.
	Vanished []string
	Expiring []Expiring
}

// Build writes the whole output. Whatever happens, the folder holds either the
// previous site or the new one.
func Build(ctx context.Context, o BuildOptions) (Built, error) {
	set, err := settings.Load(o.Options)
	if err != nil {
		return Built{}, err
	}
	look, err := appearance(set)
	if err != nil {
		return Built{}, err
	}
	dir := set.Abs(cmp.Or(set.Typed(o.Output), set.Config.Output, defaultOutput))
	wiki := set.Typed(o.Wiki)
	if err := checkFolders(set.Project, dir, wiki); err != nil {
		return Built{}, err
	}
	watch := lastrun.Look(ctx, set, dir, lookStamp(look))
	defer watch.Close()
	last, unchanged := lastrun.Recall[lastBuild](ctx, watch, lastBuildName)
	if !unchanged || !stage.Intact(dir, last.Files) {
		last, err = build(ctx, set, watch, dir, look)
	}
	if err != nil || wiki == "" {
		return last.Built, err
	}
	last.Built.Wiki, err = keptwiki.Update(ctx, wiki, keptwiki.Source{
		Files:  os.DirFS(filepath.Join(dir, "wiki")),
		Redact: set.Rules.NewGate().Text,
		Knows:  func(key string) bool { return last.WikiKeys[key] },
	})
	if err != nil {
		return last.Built, fmt.Errorf("the site was written, but the wiki in %s was not fully updated: %w", wiki, err)
	}
	return last.Built, nil
}

// checkFolders refuses the folders of -o and --wiki before anything is written.
func checkFolders(project, dir, wiki string) error {
	if _, inside := safefile.Inside(dir, project); inside {
		return fmt.Errorf("refusing to write to %s: the project lies in it; choose a new or empty folder with -o", dir)
	}
	if _, inside := safefile.Inside(dir, wiki); inside {
		return fmt.Errorf("--wiki: %s lies in the site's folder, which every build replaces; choose a folder outside it", wiki)
	}
	if info, err := os.Stat(wiki); err == nil && !info.IsDir() {
		return fmt.Errorf("--wiki: %s is not a folder", wiki)
	}
	return nil
}

// lastBuildName is the cache's name for a lastBuild.
const lastBuildName = "last-build"

// lastBuild is all that a build needs when neither its inputs nor its files have changed.
type lastBuild struct {
	Built    Built
	Files    []stage.File
	WikiKeys map[string]bool
}

// spareName is the cache's folder for the replaced site, which becomes the next stage.
// A search for inputs enters no folder with such a name.
const spareName = ".site.staging"

func build(ctx context.Context, set *settings.Settings, watch *lastrun.Watch, dir string, look render.Options) (lastBuild, error) {
	out, err := stage.Open(ctx, dir, func() {
		set.Progress("waiting for another build", 0, 0)
		watch.DropFound() // or this site could be older than the one that it replaces
	})
	if err != nil {
		return lastBuild{}, err
	}
	defer out.Close()
	memoryName := "site-" + digest.Of(dir) // the cache's name for what it knows of this site
	out.Reuse(lookStamp(look), watch.Cache.Folder(spareName), func() stage.Memory { return cache.LoadOne[stage.Memory](watch.Cache, memoryName) })

	stages := watch.WorkingTree(set)
	stages.Read = stages.Reader.ReadAndKeepEvents
	p, err := stages.Run(ctx)
	if err != nil {
		return lastBuild{}, err
	}
	defer p.Close()
	gone := vanished(p, dir, out.Previous())
	if err := p.RequireInput(ctx); err != nil {
		return lastBuild{Built: Built{Vanished: gone}}, err
	}
	memory, err := write(ctx, p, out, look)
	if err != nil {
		return lastBuild{}, fmt.Errorf("the site was not written: %w", err)
	}
	cache.StoreOne(watch.Cache, memoryName, memory)

	files, written := out.Counts()
	built := Built{Summary: summarize(p), Dir: dir, Files: files, Expiring: expiring(p)}
	for _, f := range memory.Files {
		built.Bytes += f.Size
	}
	last := lastBuild{Built: built, Files: memory.Files, WikiKeys: keptwiki.Keys(p.Ledger)}
	lastrun.Remember(watch, p, lastBuildName, last)
	last.Built.Written, last.Built.Vanished = written, gone // these hold for this build alone
	return last, nil
}

// write renders the site into the stage and swaps it in.
func write(ctx context.Context, p *pipeline.Project, out *stage.Stage, look render.Options) (stage.Memory, error) {
	err := out.Stream(ledgerjson.FileName, func(w io.Writer) error { return WriteLedger(ctx, p, w) })
	if err != nil {
		return stage.Memory{}, err
	}
	if err := out.Write(".gitignore", []byte("*\n")); err != nil {
		return stage.Memory{}, err
	}
	counted := &countedOutput{Output: out, progress: p.Settings.Progress}
	if err := render.Site(ctx, p.Ledger, look, p.Logs(ctx), counted); err != nil {
		return stage.Memory{}, err
	}
	return out.Commit(manifestOf(p))
}

// appearance returns the render options with the project's logo and stylesheet.
// A site with no title takes the repository's name.
func appearance(set *settings.Settings) (look render.Options, err error) {
	look = set.RenderOptions()
	if look.Title == "" {
		look.Title = set.Rules.NewGate().Text(ingest.RepositoryName(set.Project))
	}
	look.Stylesheet, err = projectFile(set, "stylesheet", set.Config.Stylesheet)
	if err != nil {
		return look, err
	}
	look.Logo, err = projectFile(set, "logo", set.Config.Logo)
	if err != nil {
		return look, err
	}
	look.LogoExt, err = config.Word(filepath.Ext(set.Config.Logo), ".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif")
	if err != nil || look.Logo != nil && look.LogoExt == "" {
		return look, fmt.Errorf("%s: logo: %s is not an SVG, PNG, JPEG, WebP or GIF file", config.FileName, set.Config.Logo)
	}
	return look, nil
}

// lookStamp digests the settings that every page depends on.
func lookStamp(look render.Options) string {
	return digest.Of(look.Title, look.URL, look.Lang, look.Transcripts, look.Logo, look.LogoExt, look.Stylesheet)
}

// projectFile reads a file that clearai.yaml names. It must lie in the project,
// or a pull request could publish any file of the machine that builds it.
func projectFile(set *settings.Settings, key, name string) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	data, err := safefile.ReadInside(set.Project, strings.ReplaceAll(name, `\`, "/"))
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
