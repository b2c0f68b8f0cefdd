package ingest

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/workdir"
)

// ErrMoved says that a session changed its directory, though Options.AssumeNoMoves
// was set. The inputs must be discovered again without it.
var ErrMoved = errors.New("the session has changed its directory")

// stay is how a session's directories lie to the project.
type stay struct {
	// first is the first of them in the project; empty when there is none.
	first string
	// here says that one is in this worktree, and strays that one is outside the project.
	here, strays bool
}

func (s *scope) stayOf(dirs []string) stay {
	var st stay
	for _, dir := range dirs {
		at, ok := s.locate(dir)
		if ok {
			st.first = cmp.Or(st.first, dir)
			st.here = st.here || !at.other
		} else if dir != "" {
			st.strays = true
		}
	}
	return st
}

// claim marks the sessions of an agent's home that worked in the project, given
// the directory that each started in. A sub-agent follows its parent, unless
// that worked both here and elsewhere.
func (d *discovery) claim(sources []*Source, starts map[*Source]string) {
	assumed := map[*Source]bool{}
	for _, s := range sources {
		assumed[s] = d.assumesNoMoves(s, starts[s])
	}
	moves := d.movesOf(sources, assumed)
	leader := leaders(sources)
	roots := d.scope.digest()
	stays := make(map[*Source]stay, len(sources))
	for i, s := range sources {
		stays[s] = d.scope.stayOf(append([]string{starts[s]}, moves[i]...))
	}
	for i, s := range sources {
		st := stays[leader[s]]
		if st.strays && st.first != "" {
			st.first = stays[s].first
		}
		if st.first == "" {
			continue
		}
		s.Workspace = event.ProjectWorkspace
		if !st.here {
			s.From = event.FromWorktree
		}
		if s.content == nil || s.Header.Content != event.ContentSession {
			continue
		}
		placed := located{content: s.content, scope: d.scope, assumed: assumed[s]}
		s.Scope += roots
		if st.strays && stays[s].strays && !d.All {
			placed.entry = st.first
			inside := slices.DeleteFunc(append(moves[i], starts[s]), func(dir string) bool { return !d.scope.has(dir) })
			s.Scope += strings.Join(inside, "\x00")
		}
		s.content = placed
		if s.Stamp != "" {
			s.Stamp += s.Scope
		}
	}
}

func (s *scope) has(dir string) bool {
	_, ok := s.locate(dir)
	return ok
}

// assumesNoMoves reports whether a log is taken to stay where it starts. One that
// starts in this worktree will be read anyway, and that tests the assumption for
// far less than a search, which would decompress it all.
func (d *discovery) assumesNoMoves(s *Source, start string) bool {
	log, ok := s.content.(*stream)
	if !ok || !d.AssumeNoMoves || s.Skipped != "" || !log.format.SeldomMoves {
		return false
	}
	_, searched := d.Memory.Moves[s.Stamp]
	return !searched && d.scope.stayOf([]string{start}).here
}

// movesOf returns the directories that each session moved to. Every other log is
// searched for them, since an agent may file one under any of its directories.
func (d *discovery) movesOf(sources []*Source, assumed map[*Source]bool) [][]string {
	moves := make([][]string, len(sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range sources {
		log, ok := s.content.(*stream)
		if !ok || s.Skipped != "" || s.Stamp == "" || assumed[s] {
			continue
		}
		group.Go(func() error {
			// The memory is stored, so it has ~ in place of the account's folder.
			short, err := recall(&d.mu, d.Memory.Moves, &d.found.Memory.Moves, s.Stamp, func() ([]string, error) {
				return replaceStart(log.moves(d.ctx, s.Header.Dir), workdir.Clean(d.userHome), "~"), d.ctx.Err()
			})
			moves[i] = replaceStart(short, "~", workdir.Clean(d.userHome))
			return err
		})
	}
	_ = group.Wait() // only cancelling fails, which Discover reports
	return moves
}

// moves lists the directories of a log other than the one that it starts in.
func (s *stream) moves(ctx context.Context, start string) []string {
	if s.format.Moves == nil {
		return nil
	}
	var dirs []string
	dir := start
	for _, recorded := range s.format.Moves(format.Input{Open: s.open.lines(ctx)}) {
		dir = workdir.Resolve(dir, recorded)
		if dir != workdir.Clean(start) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func replaceStart(dirs []string, old, replacement string) []string {
	dirs = slices.Clone(dirs)
	for i, dir := range dirs {
		if rest, ok := strings.CutPrefix(dir, old); ok && old != "" && replacement != "" {
			dirs[i] = replacement + rest
		}
	}
	return dirs
}

// located is a session as the project sees it.
type located struct {
	content
	scope *scope
	// entry is set for a session that also worked elsewhere, to its first
	// directory in the project.
	entry string
	// assumed says that the session is only assumed to stay where it starts.
	assumed bool
}

func (l located) read(ctx context.Context, want Want, emit format.Emit) (string, error) {
	tops := &topMarker{scope: l.scope, emit: emit}
	if l.entry == "" {
		return l.content.read(ctx, want, func(e *event.Event) error {
			if l.assumed && e.Kind == event.KindSetting && e.Name == event.SettingDir {
				return ErrMoved
			}
			return tops.mark(e)
		})
	}
	turns := &turnFilter{scope: l.scope, entry: l.entry, emit: tops.mark}
	digest, err := l.content.read(ctx, want, turns.take)
	if err != nil {
		return "", err
	}
	return digest, turns.finish()
}

// topMarker adds the settings that say which folders stand for the project's
// top, each before the first event that needs it. A session that stays under
// the top that it started in needs none.
type topMarker struct {
	scope *scope
	// fallback is the top of a session that starts outside the scope.
	fallback string
	emit     format.Emit

	start  string // the top of the session's directory
	marked []string
}

func (m *topMarker) mark(e *event.Event) error {
	if h := e.Header; h != nil {
		m.start = cmp.Or(m.topOf(h.Dir), m.fallback, workdir.Clean(h.Dir))
		isTop := m.start == workdir.Clean(h.Dir)
		at := event.Event{Line: e.Line}
		if err := m.emit(e); err != nil || isTop {
			return err
		}
		return m.announce(m.start, &at)
	}
	for _, name := range m.pathsIn(e) {
		top := m.topOf(name)
		if top == "" || top == m.start {
			continue
		}
		if err := cmp.Or(m.announce(m.start, e), m.announce(top, e)); err != nil {
			return err
		}
	}
	return m.emit(e)
}

func (m *topMarker) topOf(name string) string {
	at, _ := m.scope.find(name)
	if strings.HasPrefix(at.rel, worldlines) {
		return ""
	}
	return at.top
}

// pathsIn lists the paths by which an event may reach another worktree.
func (m *topMarker) pathsIn(e *event.Event) []string {
	if e.Kind == event.KindSetting && e.Name == event.SettingDir {
		return []string{e.Text}
	}
	if e.Call == nil {
		return nil
	}
	names := append([]string{e.Call.Dir}, e.Call.Paths...)
	for word := range strings.FieldsSeq(e.Call.Command) {
		word = strings.Trim(word, `"';`)
		if strings.HasPrefix(word, "../") || len(word) > 2 && word[0] == '/' && word[1] != '/' {
			names = append(names, word)
		}
	}
	for i, name := range names {
		names[i] = workdir.Resolve(m.start, name)
	}
	return names
}

func (m *topMarker) announce(top string, at *event.Event) error {
	if top == "" || slices.Contains(m.marked, top) {
		return nil
	}
	m.marked = append(m.marked, top)
	return m.emit(settingAt(at, event.SettingTop, top))
}

// settingAt makes a setting at the place of another event.
func settingAt(at *event.Event, name, value string) *event.Event {
	return &event.Event{Kind: event.KindSetting, Name: name, Text: value, Line: at.Line, Seq: at.Seq, Time: at.Time, Turn: at.Turn, Inherited: at.Inherited}
}
