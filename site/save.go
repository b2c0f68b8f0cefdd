package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/site/internal/safefile"
)

// savedDir is where a project keeps its saved logs.
const savedDir = ".clearai"

// savedAttributes keeps line ends as they are, and lets two people forget
// sessions without a merge conflict.
const savedAttributes = "* -text\n*.jsonl linguist-generated\nforgotten merge=union\n"

// SaveOptions say what to save.
type SaveOptions struct {
	Options
	// DryRun changes nothing.
	DryRun bool
}

// Saved describes what was stored, or would be.
type Saved struct {
	Result
	Transcripts string
	Files       []SavedFile
}

// SavedFile is one file of .clearai/.
type SavedFile struct {
	Path    string // from the project
	Session string // its id; empty for a ledger
	Title   string
	Size    int64
	// Change is "added", "updated", or empty when the file stays as it is.
	Change string
	// Excluded says that the session was saved before it was excluded.
	Excluded bool
}

// Save stores redacted copies of the project's logs in .clearai/. It never
// removes one.
func Save(ctx context.Context, o SaveOptions) (Saved, error) {
	r, err := newRun(o.Options)
	if err != nil {
		return Saved{}, err
	}
	if o.Transcripts == "" {
		r.Transcripts = cmp.Or(r.config.Save.Transcripts, "evidence")
	}
	// What is saved already must be seen, or an older log could replace it.
	if _, err := os.Stat(r.abs(savedDir)); err == nil && len(r.Paths) > 0 && !slices.Contains(r.Paths, r.abs(savedDir)) {
		r.Paths = append(r.Paths, r.abs(savedDir))
	}
	s, err := r.open(ctx, request{events: true})
	if err != nil {
		return Saved{}, err
	}
	defer s.close()
	copies := s.copies(ctx)
	if len(copies) == 0 {
		return Saved{}, fmt.Errorf("%w: there is no session to save\n  looked in %s", ErrNoInput, strings.Join(s.found.Searched, "\n  looked in "))
	}
	if err := s.checkReplaceable(copies); err != nil {
		return Saved{}, err
	}
	if !o.DryRun {
		if err := r.prepareSavedDir(); err != nil {
			return Saved{}, err
		}
	}
	saved := Saved{Result: s.result(), Transcripts: r.Transcripts, Files: make([]SavedFile, len(copies))}
	var g errgroup.Group
	g.SetLimit(r.Jobs)
	for i, c := range copies {
		g.Go(func() (err error) {
			saved.Files[i], err = c.store(r.abs(c.Path), o.DryRun)
			return err
		})
	}
	return saved, g.Wait()
}

// checkReplaceable refuses to write over a file that a later clearai saved. It
// may hold more than the log at hand, and this one cannot tell.
func (s *state) checkReplaceable(copies []savedCopy) error {
	for _, c := range copies {
		if in := s.byName[c.Path]; in != nil && in.source.Header.Unsupported != "" {
			return fmt.Errorf("refusing to replace %s: %s", c.Path, in.source.Header.Unsupported)
		}
	}
	return nil
}

// prepareSavedDir makes .clearai/ and its .gitattributes.
func (r *run) prepareSavedDir() error {
	for _, dir := range []string{savedDir, savedDir + "/sessions", savedDir + "/ledgers"} {
		if info, err := os.Lstat(r.abs(dir)); err == nil && !info.IsDir() {
			return fmt.Errorf("refusing to write to %s: it is a link or a file, not a folder", r.abs(dir))
		}
	}
	path := r.abs(savedDir + "/.gitattributes")
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return safefile.WriteBytes(path, 0o644, []byte(savedAttributes))
}

func isSavedFile(source *ingest.Source) bool {
	return source.Header.Saved != nil && strings.HasPrefix(source.Name, savedDir+"/")
}

// savedPath depends only on what is saved, so that teammates who save the same
// session write the same file, and others never do.
func savedPath(h event.Header) string {
	if h.Content == event.ContentSession {
		return savedDir + "/sessions/" + slug(h.Agent) + "-" + digest(h.Agent, h.ID)[:16] + ".jsonl"
	}
	return savedDir + "/ledgers/" + slug(h.Content) + "-" + digest(h.Content, h.ID)[:16] + ".jsonl"
}

// slug keeps of a word what is safe in a file name.
func slug(word string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r == '-' {
			return r
		}
		return -1
	}, word)
}

// savedCopy is a file of .clearai/ and the events that it should hold; none
// when it is to stay as it is.
type savedCopy struct {
	SavedFile
	events iter.Seq2[*event.Event, error]
}

// copies plans the files of .clearai/: a copy of each input that the ledger was
// folded from, and each other saved file again with today's redaction.
func (s *state) copies(ctx context.Context) []savedCopy {
	titles := map[string]string{}
	for _, session := range s.ledger.Sessions {
		titles[session.ID] = session.Title
	}
	byPath := map[string]savedCopy{}
	plan := func(path string, in *input, events iter.Seq2[*event.Event, error]) {
		c := savedCopy{SavedFile{Path: path}, events}
		if h := in.Seen.Header; h.Content == event.ContentSession {
			c.Session, c.Title = h.ID, titles[h.ID]
		}
		byPath[path] = c
	}
	for _, in := range s.inputs {
		if in.Seen != nil && isSavedFile(in.source) {
			plan(in.source.Name, in, s.redactedAgain(ctx, in))
		} else if in.Skipped == excluded && isSavedFile(in.source) {
			file := SavedFile{Path: in.source.Name, Session: in.source.Header.ID, Excluded: true}
			byPath[file.Path] = savedCopy{file, s.rereadAll(ctx, in)}
		}
	}
	trimmer := fold.NewTrimmer(s.ledger, s.foldOptions())
	for _, account := range s.ledger.Inputs {
		in := s.byName[account.Source]
		if account.State != ledger.InputRead && account.State != ledger.InputPartial || isSavedFile(in.source) {
			continue
		}
		if h := in.Seen.Header; h.Content == event.ContentSession || h.Content == event.ContentJudge {
			plan(savedPath(h), in, s.asSaved(in, titles, trimmer.Trim(in.Name, s.events(ctx, in))))
		}
	}
	copies := make([]savedCopy, 0, len(byPath))
	for _, c := range byPath {
		copies = append(copies, c)
	}
	slices.SortFunc(copies, func(a, b savedCopy) int { return cmp.Compare(a.Path, b.Path) })
	return copies
}

// redactedAgain returns all the events of a saved file if today's rules may
// remove something from it, and otherwise nil.
func (s *state) redactedAgain(ctx context.Context, in *input) iter.Seq2[*event.Event, error] {
	unread := in.Seen.Header.Saved.Transcripts == "full" // it may hold reasoning, which was not looked at
	if len(in.Redacted) == 0 && len(s.ExcludePaths) == 0 && (!unread || len(in.Seen.Problems) > 0) {
		return nil
	}
	return s.rereadAll(ctx, in)
}

func (s *state) rereadAll(ctx context.Context, in *input) iter.Seq2[*event.Event, error] {
	return s.reread(ctx, in, ingest.Want{Reasoning: true, SystemPrompts: true, Images: true}, math.MaxInt)
}

// asSaved stamps the header with the original's identity. A ledger that all
// projects share loses the records about sessions that are not this one's.
func (s *state) asSaved(in *input, sessions map[string]string, events iter.Seq2[*event.Event, error]) iter.Seq2[*event.Event, error] {
	shared := in.Seen.Header.Content == event.ContentJudge && strings.HasPrefix(in.Name, "$")
	return func(yield func(*event.Event, error) bool) {
		for e, err := range events {
			if err == nil && e.Header != nil && e.Header.Saved == nil {
				e.Time = 0 // a saved header has its times inside
				e.Header.Saved = &event.Saved{
					Source: in.Name, SHA256: in.SHA256, Transcripts: s.Transcripts,
					Lines: in.Seen.LastLine, Events: in.Seen.Events, Start: in.Seen.Start, End: in.Seen.End,
				}
			}
			if err == nil && shared && e.Record != nil {
				if _, ours := sessions[e.Name]; !ours {
					continue
				}
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

// errUnchanged abandons a write that would change nothing.
var errUnchanged = errors.New("unchanged")

// store writes the copy to path, unless the file already holds it.
func (c savedCopy) store(path string, dryRun bool) (SavedFile, error) {
	old, err := safefile.SumOf(path)
	if errors.Is(err, fs.ErrNotExist) {
		c.Change = "added"
	} else if err != nil || c.events == nil {
		c.Size = old.Written
		return c.SavedFile, err
	}
	write := func(w io.Writer) error {
		sum := safefile.NewSum()
		if _, err := ingest.WriteSaved(io.MultiWriter(w, sum), c.events); err != nil {
			return err
		}
		c.Size = sum.Written
		if c.Change == "" && sum.Hex() == old.Hex() {
			return errUnchanged
		}
		c.Change = cmp.Or(c.Change, "updated")
		return nil
	}
	if dryRun {
		err = write(io.Discard)
	} else {
		err = safefile.Write(path, 0o644, write)
	}
	if errors.Is(err, errUnchanged) {
		err = nil
	}
	return c.SavedFile, err
}
