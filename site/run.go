package site

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/render"
	"clearai/site/internal/config"
	"clearai/site/internal/redact"
)

// run is one command's settings: the flags laid over clearai.yaml.
type run struct {
	Options
	// flags are the Options as they were given, without the settings.
	flags     Options
	config    *config.Config
	zone      *time.Location
	rules     *redact.Rules
	forgotten forgotten
	// base is the commit that the working tree is judged against, if any.
	base string
	// sawMove says that a session was wrongly assumed to stay in one directory.
	sawMove bool
	// lookout is set for a command whose result is kept while its inputs stay the same.
	lookout *lookout
}

func newRun(o Options) (*run, error) {
	var err error
	if o.start, err = filepath.Abs(o.Project); err != nil {
		return nil, err
	}
	if info, err := os.Stat(o.start); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the project %s is not a folder", o.start)
	}
	home, _ := os.UserHomeDir() // with none, no folder is the home folder
	o.Project = ingest.ProjectOf(o.start, home)
	c, err := config.Load(o.Project, ruleNames())
	if err != nil {
		return nil, err
	}
	return newRunWith(o, c)
}

func ruleNames() []string {
	var names []string
	for _, rule := range fold.Rules() {
		names = append(names, rule.Name)
	}
	return names
}

// newRunWith lays the flags over the given settings.
func newRunWith(o Options, c *config.Config) (_ *run, err error) {
	r := &run{Options: o, flags: o, config: c}
	if err := r.applyConfig(); err != nil {
		return nil, err
	}
	if r.zone, err = config.Zone(c.Timezone); err != nil {
		return nil, err
	}
	if r.rules, err = redact.Compile(c.Redact.Patterns, c.Redact.Allow); err != nil {
		return nil, err
	}
	r.forgotten, err = readForgotten(r.Project, r.rules.NewGate())
	return r, err
}

// applyConfig checks the flags and fills in those that were not given.
func (r *run) applyConfig() (err error) {
	c := r.config
	if r.Transcripts, err = config.Word(cmp.Or(r.Transcripts, c.Transcripts, "full"), config.Transcripts...); err != nil {
		return fmt.Errorf("--transcripts: %w", err)
	}
	if r.Lang, err = config.Language(cmp.Or(r.Lang, c.Lang, "en")); err != nil {
		return fmt.Errorf("--lang: %w", err)
	}
	if r.After, err = config.Date(cmp.Or(r.After, c.After)); err != nil {
		return fmt.Errorf("--after: %w", err)
	}
	if r.Jobs < 0 {
		return fmt.Errorf("--jobs: %d is negative", r.Jobs)
	}
	r.Jobs = cmp.Or(r.Jobs, runtime.GOMAXPROCS(0))
	r.Reasoning = r.Reasoning || c.Reasoning
	r.Images = r.Images || c.Images
	r.SystemPrompts = r.SystemPrompts || c.SystemPrompts
	r.ExcludeSessions = slices.Concat(r.ExcludeSessions, c.Exclude.Sessions)
	r.ExcludePaths = slices.Concat(r.ExcludePaths, c.Exclude.Paths)
	r.Paths, r.Results = r.absAll(r.Paths), r.absAll(r.Results)
	if r.Progress == nil {
		r.Progress = func(string, int64, int64) {}
	}
	return nil
}

// abs resolves a path against the project.
func (r *run) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.Project, path)
}

// typed resolves a path from the command line, unless it is empty.
func (r *run) typed(path string) string {
	switch {
	case path == "":
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(r.start, path)
}

// absAll resolves typed paths, and leaves "-" for standard input as it is.
func (r *run) absAll(paths []string) []string {
	paths = slices.Clone(paths)
	for i, p := range paths {
		if p != "-" {
			paths[i] = r.typed(p)
		}
	}
	return paths
}

// ingestOptions say where the inputs are: at a revision, or in the working
// tree and the agents' homes when it is empty.
func (r *run) ingestOptions(revision string) ingest.Options {
	o := ingest.Options{
		Project:  r.Project,
		Revision: revision,
		Base:     r.base,
		Extra:    r.config.Inputs,
		Tables:   r.config.TruthTables,
		Folders:  r.config.Folders,
		Exclude:  r.ExcludePaths,
		Getenv:   os.Getenv,
	}
	if revision == "" {
		o.Paths, o.Results, o.Stdin, o.All = r.Paths, r.Results, r.Stdin, r.All
		o.AssumeNoMoves = !r.sawMove && !slices.ContainsFunc(r.Results, readableOnce) // a wrong guess means a second search
	}
	return o
}

// want names the parts of a log that are read only when the user asks for them.
func (r *run) want() ingest.Want {
	return ingest.Want{Reasoning: r.Reasoning, SystemPrompts: r.SystemPrompts, Images: r.Images}
}

// observeOptions are the only settings that an observation may depend on.
func (r *run) observeOptions() *fold.Options {
	o := &fold.Options{Zone: r.zone}
	for _, c := range r.config.Checks {
		o.Checks = append(o.Checks, fold.Check(c))
	}
	return o
}

func (r *run) foldOptions() *fold.Options {
	c, o := r.config, r.observeOptions()
	o.Transcripts, o.Lang = r.Transcripts, fold.Lang(r.Lang)
	o.Tolerance, o.NotSource = c.Tolerance, c.NotSource
	o.SameEntities = c.SameEntities
	o.Severities = c.Rules
	o.Waivers, o.Removed = map[string]ledger.Waiver{}, map[string]string{}
	gate := r.rules.NewGate()
	for _, w := range c.Waivers {
		o.Waivers[w.Finding] = ledger.Waiver{Reason: gate.Text(w.Reason), Expires: w.Expires}
	}
	for _, removal := range c.Removed {
		o.Removed[removal.ID] = gate.Text(removal.Reason)
	}
	for _, rename := range c.Renamed {
		o.Renamed = append(o.Renamed, fold.Rename{From: rename.From, To: rename.To, Reason: gate.Text(rename.Reason)})
	}
	return o
}

// renderOptions lack the logo and the stylesheet, which only a site needs.
func (r *run) renderOptions() render.Options {
	return render.Options{
		Title:       r.rules.NewGate().Text(r.config.Title),
		URL:         r.rules.NewGate().Text(r.config.URL),
		Lang:        r.Lang,
		Zone:        r.zone,
		Transcripts: r.Transcripts,
		Rules:       fold.Rules(),
		Jobs:        r.Jobs,
	}
}

// digest returns a short digest of values that JSON can express.
func digest(values ...any) string {
	h := sha256.New()
	if err := json.NewEncoder(h).Encode(values); err != nil {
		panic(err) // only for a type that JSON cannot express
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}
