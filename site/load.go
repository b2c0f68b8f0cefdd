package site

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/ingest/world"
	"clearai/site/internal/cache"
)

// state is the project as it was read and folded. The caller must close it.
type state struct {
	*reader
	found   *ingest.Inputs
	inputs  []*input
	byName  map[string]*input
	project *fold.Project
	answers world.Answers
	ledger  *ledger.Ledger
	// compared holds the comparisons of the history's commits, by hash.
	compared map[string]comparison
	// redacted counts the removed values by kind.
	redacted map[string]int
}

// request says what to load.
type request struct {
	// revision is a git revision; empty for the working tree and live sessions.
	revision string
	// events keeps the inputs' events at hand, for transcripts or saving.
	events bool
	// withCache, when set, is given the cache before anything is read.
	withCache func(*cache.Cache)
	// only, when set, says which inputs to take, by name.
	only func(name string) bool
	// own leaves out the agents' homes and git history, as a revision does.
	own bool
	// tablesOnly leaves out the project's saved sessions and clear/ folder.
	tablesOnly bool
	// seen, when set, keeps sessions by content from one revision to the next.
	seen map[string]entry
	// withoutDiffs leaves the commits' files unread, for a command that shows no commit.
	withoutDiffs bool
	// tip is the commit at which the history ends, when that is not HEAD.
	tip string
}

// load reads and folds the project. A project with no input gives an empty
// ledger; see requireInput.
func (r *run) load(ctx context.Context, req request) (*state, error) {
	reader := r.newReader(req)
	if req.withCache != nil {
		req.withCache(reader.cache)
	}
	s, err := reader.findAndFold(ctx, req)
	if errors.Is(err, ingest.ErrMoved) {
		r.sawMove = true
		s, err = reader.findAndFold(ctx, req)
	}
	if err != nil {
		reader.cache.Close()
	}
	return s, err
}

func (r *reader) findAndFold(ctx context.Context, req request) (*state, error) {
	o := r.ingestOptions(req.revision)
	o.TablesOnly, o.NoCheckpoints = req.tablesOnly, req.own
	if req.own {
		o.Getenv = func(string) string { return "" }
	}
	found, err := r.find(ctx, req, o)
	if err != nil {
		return nil, err
	}
	s := &state{reader: r, found: found, byName: map[string]*input{}, redacted: map[string]int{}}
	if err := s.fold(ctx, req); err != nil {
		found.Close()
		return nil, err
	}
	return s, nil
}

// find returns the inputs. The working tree's are not searched for twice.
func (r *reader) find(ctx context.Context, req request, o ingest.Options) (*ingest.Inputs, error) {
	if req.revision == "" && !req.own {
		if found := r.lookout.takeFound(); found != nil {
			return found, nil
		}
	}
	return discover(ctx, r.cache, o)
}

func (s *state) fold(ctx context.Context, req request) (err error) {
	// A revision, or the project's own files alone, need not have the session.
	if req.revision == "" && !req.own {
		if err := s.checkExclusions(s.found.Sources); err != nil {
			return err
		}
	}
	if s.inputs, err = s.selectInputs(s.found.Sources); err != nil {
		return err
	}
	if req.only != nil {
		s.inputs = slices.DeleteFunc(s.inputs, func(in *input) bool { return !req.only(in.Name) })
	}
	if err := s.readUnseen(ctx, req.seen); err != nil {
		return err
	}
	s.dropOld(s.inputs)
	observed := make([]fold.Input, len(s.inputs))
	for i, in := range s.inputs {
		s.byName[in.Name] = in
		observed[i] = fold.Input{Input: in.Input, Content: in.source.Header.Content}
		if (in.Faulty || len(in.Checkpoints) > 0) && in.source.Header.Content == event.ContentSession {
			observed[i].Session = s.rules.NewGate().ID(in.source.Header.ID)
		}
		if in.Skipped == "" {
			observed[i].Seen = in.Seen
			s.count(in.Redacted)
		}
	}
	s.project = fold.Arrange(observed, s.foldOptions())
	if questions, ok := s.project.Questions(); ok {
		if req.own {
			questions.History, questions.Commits = false, nil
		}
		if err := s.ask(ctx, req, questions); err != nil {
			return err
		}
	}
	s.ledger = s.project.Join(s.answers)
	for i := range s.ledger.Sessions {
		if session := &s.ledger.Sessions[i]; session.Unrelated {
			s.byName[s.project.ReadFrom(session)].NeedsNoSave = true
		}
	}
	return ctx.Err()
}

func (s *state) count(redacted map[string]int) {
	for kind, n := range redacted {
		s.redacted[kind] += n
	}
}

func (s *state) close() {
	s.cache.Close()
	s.found.Close()
}

// requireInput fails, saying where it looked and what to try, when no input
// could be read.
func (s *state) requireInput(ctx context.Context) error {
	if slices.ContainsFunc(s.inputs, func(in *input) bool { return in.Skipped == "" }) {
		return nil
	}
	const listed = 10
	var b strings.Builder
	for _, place := range s.found.Searched {
		fmt.Fprintf(&b, "\n  looked in %s", place)
	}
	for _, in := range s.inputs[:min(listed, len(s.inputs))] {
		fmt.Fprintf(&b, "\n  skipped %s: %s", in.Name, in.Skipped)
	}
	if len(s.inputs) > listed {
		fmt.Fprintf(&b, "\n  skipped %d more", len(s.inputs)-listed)
	}
	if len(s.Paths) == 0 {
		b.WriteString("\nRun clearai in the folder where the agent worked, or name that folder with -C DIR." +
			"\nYou can also give a log or a folder of logs as PATH, or take every session with --all." +
			"\nIn CI, run `clearai save` on your own machine first and commit .clearai/.\n" + s.tableAdvice(ctx))
	}
	return fmt.Errorf("%w%s", ErrNoInput, b.String())
}

// open loads the working tree for a command that needs something to read.
func (r *run) open(ctx context.Context, req request) (*state, error) {
	s, err := r.load(ctx, req)
	if err != nil {
		return nil, err
	}
	if err := s.requireInput(ctx); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// ledgerAt folds what the project had at a git revision.
func (r *run) ledgerAt(ctx context.Context, revision string) (*ledger.Ledger, error) {
	s, err := r.load(ctx, request{revision: revision})
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.ledger, nil
}
