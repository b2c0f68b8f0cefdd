// Package settings lays a command's flags over clearai.yaml, and derives from
// them the options of ingest, the fold and the renderers.
package settings

import (
	"cmp"
	"fmt"
	"io"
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
	"clearai/site/internal/savedfolder"
)

// Options select a project and its inputs. A field that is set overrides
// clearai.yaml.
type Options struct {
	// Project is the folder that the command runs in; the current one when empty.
	// The project is the nearest folder of the repository, from there up, that has
	// clearai.yaml or .clearai/, or else this one.
	Project string
	// Paths, when given, are the only inputs. "-" stands for Stdin.
	Paths []string
	Stdin io.Reader
	// Results are files of test results for the checked-out tree.
	Results []string
	// All takes every session in the agents' homes, not only the project's.
	All bool
	// After leaves out the sessions that ended before this date.
	After string
	// Exclude leaves out sessions, by id, and paths, by pattern.
	ExcludeSessions, ExcludePaths []string

	Transcripts   string
	Reasoning     bool
	SystemPrompts bool
	Images        bool
	Lang          string

	NoCache bool
	Jobs    int
	// Version is clearai's own, for the manifest and the cache.
	Version string
	// Progress, when set, is told how far a stage has come. The total is 0
	// where it is not known. It may be called from several goroutines.
	Progress func(stage string, done, total int64)
}

// Resolve returns a typed path as it is from the folder that the command runs in.
func (o Options) Resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(o.Project, path)
}

// Settings are all that one command was told. Its Options are complete: they
// have the values of clearai.yaml and the defaults, and their paths are absolute.
type Settings struct {
	Options
	// Flags are the Options as they were given, apart from Project.
	Flags Options
	// Start is the folder that the command runs in.
	Start     string
	Config    *config.Config
	Zone      *time.Location
	Rules     *redact.Rules
	Forgotten savedfolder.Forgotten
	// Base is the commit that the working tree is judged against, if any.
	Base string
}

// Load finds the project and reads its settings.
func Load(flags Options) (*Settings, error) {
	start, err := Folder(flags.Project)
	if err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir() // with none, no folder is the home folder
	flags.Project = ingest.ProjectOf(start, home)
	c, err := config.Load(flags.Project, RuleNames())
	if err != nil {
		return nil, err
	}
	given := Settings{Flags: flags, Start: start}
	return given.With(c)
}

// With returns the same flags laid over another clearai.yaml.
func (s *Settings) With(c *config.Config) (*Settings, error) {
	options, err := s.complete(c)
	if err != nil {
		return nil, err
	}
	zone, err := config.Zone(c.Timezone)
	if err != nil {
		return nil, err
	}
	rules, err := redact.Compile(c.Redact.Patterns, c.Redact.Allow)
	if err != nil {
		return nil, err
	}
	forgotten, err := savedfolder.ReadForgotten(options.Project, rules.NewGate())
	return &Settings{Options: options, Flags: s.Flags, Start: s.Start, Config: c, Zone: zone, Rules: rules, Forgotten: forgotten}, err
}

// complete checks the flags and fills in those that were not given.
func (s *Settings) complete(c *config.Config) (o Options, err error) {
	o = s.Flags
	o.Transcripts, err = config.Word(cmp.Or(o.Transcripts, c.Transcripts, "full"), config.Transcripts...)
	if err != nil {
		return o, fmt.Errorf("--transcripts: %w", err)
	}
	o.Lang, err = config.Language(cmp.Or(o.Lang, c.Lang, "en"))
	if err != nil {
		return o, fmt.Errorf("--lang: %w", err)
	}
	o.After, err = config.Date(cmp.Or(o.After, c.After))
	if err != nil {
		return o, fmt.Errorf("--after: %w", err)
	}
	if o.Jobs < 0 {
		return o, fmt.Errorf("--jobs: %d is negative", o.Jobs)
	}
	o.Jobs = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))
	o.Reasoning = o.Reasoning || c.Reasoning
	o.Images = o.Images || c.Images
	o.SystemPrompts = o.SystemPrompts || c.SystemPrompts
	o.ExcludeSessions = slices.Concat(o.ExcludeSessions, c.Exclude.Sessions)
	o.ExcludePaths = slices.Concat(o.ExcludePaths, c.Exclude.Paths)
	o.Paths = s.typedInputs(o.Paths)
	o.Results = s.typedInputs(o.Results)
	if o.Progress == nil {
		o.Progress = NoProgress
	}
	return o, nil
}

// NoProgress is the Progress of work that reports none.
func NoProgress(string, int64, int64) {}

// RuleNames lists the rules that clearai.yaml may name.
func RuleNames() []string {
	var names []string
	for _, rule := range fold.Rules() {
		names = append(names, rule.Name)
	}
	return names
}

// SavedTranscripts returns how much of a log is stored in .clearai/.
func (s *Settings) SavedTranscripts() string {
	if s.Flags.Transcripts != "" {
		return s.Transcripts
	}
	return cmp.Or(s.Config.Save.Transcripts, "evidence")
}

// Today returns the date of a time in the project's zone.
func (s *Settings) Today(now time.Time) string { return now.In(s.Zone).Format(time.DateOnly) }

// IngestOptions say where the inputs are: at a revision, or in the working
// tree and the agents' homes when it is empty.
func (s *Settings) IngestOptions(revision string) ingest.Options {
	o := ingest.Options{
		Project:  s.Project,
		Revision: revision,
		Base:     s.Base,
		Extra:    s.Config.Inputs,
		Tables:   s.Config.TruthTables,
		Folders:  s.Config.Folders,
		Exclude:  s.ExcludePaths,
		Getenv:   os.Getenv,
	}
	if revision == "" {
		o.Paths, o.Results, o.Stdin, o.All = s.Paths, s.Results, s.Stdin, s.All
		o.AssumeNoMoves = !slices.ContainsFunc(s.Results, IsReadableOnce) // a wrong guess means a second search
	}
	return o
}

// Want names the parts of a log that are read only when the user asks for them.
func (s *Settings) Want() ingest.Want {
	return ingest.Want{Reasoning: s.Reasoning, SystemPrompts: s.SystemPrompts, Images: s.Images}
}

// ObserveOptions are the only settings that an observation may depend on.
func (s *Settings) ObserveOptions() *fold.Options {
	o := &fold.Options{Zone: s.Zone}
	for _, c := range s.Config.Checks {
		o.Checks = append(o.Checks, fold.Check(c))
	}
	return o
}

// FoldOptions are the settings of the join, with the reasons that people gave redacted.
func (s *Settings) FoldOptions() *fold.Options {
	c := s.Config
	o := s.ObserveOptions()
	o.Transcripts = s.Transcripts
	o.Lang = fold.Lang(s.Lang)
	o.Tolerance, o.NotSource = c.Tolerance, c.NotSource
	o.SameEntities = c.SameEntities
	o.Severities = c.Rules
	o.Waivers, o.Removed = map[string]ledger.Waiver{}, map[string]string{}
	gate := s.Rules.NewGate()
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

// RenderOptions lack the logo and the stylesheet, which only a site needs.
func (s *Settings) RenderOptions() render.Options {
	return render.Options{
		Title:       s.Rules.NewGate().Text(s.Config.Title),
		URL:         s.Rules.NewGate().Text(s.Config.URL),
		Lang:        s.Lang,
		Zone:        s.Zone,
		Transcripts: s.Transcripts,
		Rules:       fold.Rules(),
		Jobs:        s.Jobs,
	}
}
