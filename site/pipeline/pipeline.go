// Package pipeline turns a project's inputs into its ledger. Every command that
// needs a ledger runs these stages:
//
//	discover → select → read → arrange → ask → answer → compare → join
package pipeline

import (
	"context"
	"errors"
	"reflect"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/projectinfo"
	"clearai/site/internal/cache"
	"clearai/site/internal/history"
	"clearai/site/internal/input"
	"clearai/site/internal/redact"
	"clearai/site/settings"
)

// Pipeline holds the stages for one state of a project. A command that needs
// more or less than the usual replaces a stage before it calls Run.
type Pipeline struct {
	Settings *settings.Settings
	// Where says where ingest looks, for inputs and for answers.
	Where  ingest.Options
	Cache  *cache.Cache
	Reader input.Reader

	// Discover finds the logs, ledgers and tables.
	Discover func(context.Context, ingest.Options) (*ingest.Inputs, error)
	// Select decides which of them are read.
	Select func(*settings.Settings, []*ingest.Source) ([]*input.Input, error)
	// Read decodes, redacts and observes each input alone.
	Read input.ReadFunc
	// Ask lists what the fold needs to know about files and history, if anything.
	Ask func(*fold.Project) (projectinfo.Questions, bool)
	// Answer looks that up.
	Answer func(context.Context, ingest.Options, projectinfo.Questions) (projectinfo.Answers, error)
	// Compare gives their files and diffs to the commits among the answers.
	Compare func(context.Context, history.Comparer, projectinfo.Questions, []projectinfo.Commit) (history.History, error)
}

// WorkingTree returns the pipeline for the project as it is now, with the
// sessions in the agents' homes.
func WorkingTree(set *settings.Settings) *Pipeline {
	p := newPipeline(set, "", input.WorkingShelf)
	p.Select = input.SelectStrictly // only here is every session at hand
	p.Discover = func(ctx context.Context, where ingest.Options) (*ingest.Inputs, error) {
		return Rediscover(ctx, p.Cache, where)
	}
	return p
}

// At returns the pipeline for what the project had at a git revision, or for
// the working tree when that is empty.
func At(set *settings.Settings, revision string) *Pipeline {
	if revision == "" {
		return WorkingTree(set)
	}
	return newPipeline(set, revision, input.RevisionShelf)
}

// OwnFiles returns the pipeline for the working tree as a revision would have
// it: without the agents' homes and git's history.
func OwnFiles(set *settings.Settings) *Pipeline {
	p := newPipeline(set, "", input.OwnShelf)
	p.Discover = func(ctx context.Context, where ingest.Options) (*ingest.Inputs, error) {
		where.NoCheckpoints = true
		where.Getenv = func(string) string { return "" }
		return ingest.Discover(ctx, where)
	}
	p.Ask = func(arranged *fold.Project) (projectinfo.Questions, bool) {
		questions, ok := arranged.Questions()
		questions.History, questions.Commits = false, nil
		return questions, ok
	}
	return p
}

func newPipeline(set *settings.Settings, revision string, shelf input.Shelf) *Pipeline {
	c := set.OpenCache()
	reader := input.NewReader(set, c, shelf)
	return &Pipeline{
		Settings: set, Where: set.IngestOptions(revision), Cache: c, Reader: reader,
		Discover: ingest.Discover,
		Select:   input.Select,
		Read:     reader.Read,
		Ask:      (*fold.Project).Questions,
		Answer:   ingest.Answer,
		Compare:  history.CompareAll,
	}
}

// Run runs the stages. The caller must close the project. One with no input has
// an empty ledger; see RunWithInput.
func (p *Pipeline) Run(ctx context.Context) (*Project, error) {
	project, err := p.runStages(ctx)
	if errors.Is(err, ingest.ErrMoved) { // a session was wrongly assumed to stay in one directory
		p.Where.AssumeNoMoves = false
		project, err = p.runStages(ctx)
	}
	if err != nil {
		p.Cache.Close()
	}
	return project, err
}

func (p *Pipeline) runStages(ctx context.Context) (_ *Project, err error) {
	found, err := p.Discover(ctx, p.Where)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			found.Close()
		}
	}()
	selected, err := p.Select(p.Settings, found.Sources)
	if err != nil {
		return nil, err
	}
	read, err := p.Read(ctx, selected)
	if err != nil {
		return nil, err
	}
	input.SkipOld(p.Settings, read.List)
	arranged := arrange(p.Settings, read.List)

	var answers projectinfo.Answers
	questions, hasQuestions := p.Ask(arranged)
	if hasQuestions {
		answers, err = p.Answer(ctx, p.Where, questions)
	}
	if err != nil {
		return nil, err
	}
	answers, redacted := redactAnswers(answers, read.Secrets)
	comparer := history.Comparer{Settings: p.Settings, Secrets: read.Secrets, Cache: p.Cache, Where: p.Where}
	compared, err := p.Compare(ctx, comparer, questions, answers.History)
	if err != nil {
		return nil, err
	}
	answers.History = compared.Commits
	named := byName(read.List)
	joined := join(arranged, answers, named)

	return &Project{
		Settings: p.Settings, Cache: p.Cache, Found: found, Inputs: read.List, byName: named,
		Arranged: arranged, Answers: answers, Comparer: comparer, Compared: compared.Compared, Ledger: joined,
		Redacted: countRedacted(read.List, redacted, compared.Redacted),
	}, ctx.Err()
}

// RunWithInput is Run for a command that needs something to read.
func (p *Pipeline) RunWithInput(ctx context.Context) (*Project, error) {
	project, err := p.Run(ctx)
	if err != nil {
		return nil, err
	}
	if err := project.RequireInput(ctx); err != nil {
		project.Close()
		return nil, err
	}
	return project, nil
}

// LedgerAt folds what the project had at a git revision.
func LedgerAt(ctx context.Context, set *settings.Settings, revision string) (*ledger.Ledger, error) {
	project, err := At(set, revision).Run(ctx)
	if err != nil {
		return nil, err
	}
	defer project.Close()
	return project.Ledger, nil
}

// searchName is the cache's name for what the last search for inputs learnt.
const searchName = "search"

// Rediscover finds the inputs, without opening again what the last search opened.
func Rediscover(ctx context.Context, c *cache.Cache, where ingest.Options) (*ingest.Inputs, error) {
	where.Memory = cache.LoadOne[ingest.Memory](c, searchName)
	found, err := ingest.Discover(ctx, where)
	if err == nil && !reflect.DeepEqual(found.Memory, where.Memory) {
		cache.StoreOne(c, searchName, found.Memory)
	}
	return found, err
}

// arrange hands the observations to the fold, which settles what crosses files.
func arrange(set *settings.Settings, inputs []*input.Input) *fold.Project {
	observed := make([]fold.Input, len(inputs))
	for i, in := range inputs {
		observed[i] = fold.Input{Input: in.Input, Content: in.Source.Header.Content}
		if in.IsSession() && (in.Faulty || len(in.Checkpoints) > 0) {
			observed[i].Session = set.Rules.NewGate().ID(in.Source.Header.ID)
		}
		if in.Skipped == "" {
			observed[i].Seen = in.Seen
		}
	}
	return fold.Arrange(observed, set.FoldOptions())
}

// redactAnswers also returns how many values it removed, by kind.
func redactAnswers(answers projectinfo.Answers, secrets input.Secrets) (projectinfo.Answers, map[string]int) {
	gate := secrets.Rules.NewGate()
	gate.Value(&answers.Problems)
	gate.Value(&answers.History)
	return answers, gate.Counts
}

// join makes the ledger. It also marks the sessions that it found to belong to
// no commit of this worktree, which a save leaves alone.
func join(arranged *fold.Project, answers projectinfo.Answers, inputs map[string]*input.Input) *ledger.Ledger {
	l := arranged.Join(answers)
	for i := range l.Sessions {
		if l.Sessions[i].Unrelated {
			inputs[arranged.ReadFrom(&l.Sessions[i])].NeedsNoSave = true
		}
	}
	return l
}

// countRedacted adds up what was removed from the inputs that are folded, and from elsewhere.
func countRedacted(inputs []*input.Input, elsewhere ...map[string]int) map[string]int {
	total := map[string]int{}
	for _, counts := range elsewhere {
		redact.AddCounts(total, counts)
	}
	for _, in := range inputs {
		if in.Skipped == "" {
			redact.AddCounts(total, in.Redacted)
		}
	}
	return total
}

func byName(inputs []*input.Input) map[string]*input.Input {
	named := make(map[string]*input.Input, len(inputs))
	for _, in := range inputs {
		named[in.Name] = in
	}
	return named
}
