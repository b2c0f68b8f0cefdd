// Package save stores redacted copies of a project's logs in .clearai/, and
// takes forgotten sessions out of them.
package save

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/site/internal/digest"
	"clearai/site/internal/history"
	"clearai/site/internal/input"
	"clearai/site/internal/lastrun"
	"clearai/site/internal/safefile"
	"clearai/site/internal/savedfolder"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// Options say what to save.
type Options struct {
	settings.Options
	// DryRun changes nothing.
	DryRun bool
}

// Saved describes what was stored, or would be.
type Saved struct {
	// Diagnostics are about the inputs as they were before the save.
	Diagnostics []ledger.Diagnostic
	// Redacted counts the values that were removed, by kind.
	Redacted    map[string]int
	Transcripts string
	Logs        []Log
	// Withheld counts the sessions that an earlier or this save was told to leave out.
	Withheld int
	// Ignored says that a rule of git's keeps the saved logs out of commits.
	Ignored bool
}

// Log is one session, ledger or run in .clearai/.
type Log struct {
	Path    string // of its latest file, from the project
	Session string // its id; empty for a ledger or a run
	Title   string
	Size    int64 // of all its files
	// Change is "added", "updated", or empty when it stays as it is.
	Change string
	// Excluded says that the session was saved before it was excluded.
	Excluded bool
	// Stricter names the setting that it keeps from an earlier save, if that
	// is stricter than this one's.
	Stricter string
}

// lastSaveName is the cache's name for what a save reports for as long as nothing changes.
const lastSaveName = "last-save"

// Save stores redacted copies of the project's logs in .clearai/. It adds
// what they lack, and removes from them only what must not be published.
func Save(ctx context.Context, o Options) (Saved, error) {
	set, err := loadSettings(o.Options)
	if err != nil {
		return Saved{}, err
	}
	// The originals are looked at first: one that grows from here on is saved next time.
	originals := originalsStamp(set)
	watch := lastrun.New(set)
	defer watch.Close()
	watch.Inputs = withCopies(set, originals)
	saved, unchanged := lastrun.Recall[Saved](ctx, watch, lastSaveName)
	if !unchanged {
		saved, err = saveProject(ctx, set, watch, originals, o.DryRun)
	}
	if err != nil {
		return Saved{}, err
	}
	saved.Ignored = !o.DryRun && savedfolder.IsIgnored(set.Project)
	return saved, nil
}

// loadSettings returns the settings of saving.
func loadSettings(o settings.Options) (*settings.Settings, error) {
	set, err := settings.Load(o)
	if err != nil {
		return nil, err
	}
	set.Transcripts = set.SavedTranscripts()
	// What is saved already must be seen, or it would be saved again.
	dir := set.Abs(savedfolder.Name)
	if len(set.Paths) > 0 && safefile.Exists(dir) && !slices.Contains(set.Paths, dir) {
		set.Paths = append(set.Paths, dir)
	}
	return set, nil
}

func saveProject(ctx context.Context, set *settings.Settings, watch *lastrun.Watch, originals string, dryRun bool) (Saved, error) {
	stages := watch.WorkingTree(set)
	stages.Read = stages.Reader.ReadAndKeepEvents
	stages.Compare = history.CompareNeeded
	p, err := stages.RunWithInput(ctx)
	if err != nil {
		return Saved{}, err
	}
	defer p.Close()
	logs, err := savedLogs(p)
	if err != nil {
		return Saved{}, err
	}
	withheld := withheldSessions(p)
	if len(logs) == 0 && len(p.Ledger.Sessions) == 0 && len(withheld) == 0 {
		return Saved{}, fmt.Errorf("%w: there is no session to save\n  looked in %s", pipeline.ErrNoInput, strings.Join(p.Found.Searched, "\n  looked in "))
	}
	if !dryRun {
		if err := prepareFolder(p, withheld); err != nil {
			return Saved{}, err
		}
	}
	reports, err := newSaver(p, dryRun).saveAll(ctx, logs)
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{Diagnostics: p.Ledger.Diagnostics, Redacted: p.Redacted, Transcripts: set.Transcripts, Logs: reports, Withheld: len(withheld)}
	if !dryRun && !slices.ContainsFunc(p.Inputs, isDamaged) {
		watch.Inputs = withCopies(set, originals)
		lastrun.Remember(watch, p, lastSaveName, withoutChanges(saved))
	}
	return saved, nil
}

// isDamaged reports whether a save may have repaired an input, so that the next one reports less.
func isDamaged(in *input.Input) bool {
	return in.Faulty && savedfolder.Holds(in.Source) || in.Seen != nil && in.Seen.Damaged()
}

// withoutChanges returns what the same save reports when it is run again.
func withoutChanges(saved Saved) Saved {
	saved.Logs = slices.Clone(saved.Logs)
	for i := range saved.Logs {
		saved.Logs[i].Change = ""
	}
	return saved
}

// originalsStamp covers all that a save depends on, apart from .clearai/. It is
// empty when only reading can tell. Unlike a search for inputs it opens no log,
// which would cost a good part of a first save.
func originalsStamp(set *settings.Settings) string {
	o := set.IngestOptions("")
	o.Paths = set.OriginalPaths()
	logs := ingest.LogsStamp(o)
	if logs == "" || set.NoCache {
		return ""
	}
	return digest.Of(logs, set.Config, set.Flags.Transcripts, set.After, set.ExcludeSessions, ingest.RepositoryStamp(set.Project))
}

// withCopies completes the stamp of the originals with the saved logs as they are now.
func withCopies(set *settings.Settings, originals string) string {
	if originals == "" {
		return ""
	}
	return digest.Of(originals, ingest.Stamp(set.Abs(savedfolder.Name)))
}

// withheldSessions returns the ids of the live sessions that this save or an
// earlier one was told to leave out.
func withheldSessions(p *pipeline.Project) []string {
	var ids []string
	gate := p.Settings.Rules.NewGate()
	for _, in := range p.Inputs {
		h := in.Source.Header
		named := input.AnyNames(p.Settings.Flags.ExcludeSessions, h.ID)
		if in.IsSession() && h.Saved == nil && (named || in.Withheld) {
			ids = append(ids, gate.ID(h.ID))
		}
	}
	return ids
}

// prepareFolder makes the folder, notes what is withheld, and removes the
// files of forgotten sessions, which a merge can bring back.
func prepareFolder(p *pipeline.Project, withheld []string) (err error) {
	set := p.Settings
	if err := savedfolder.Prepare(set.Project); err != nil {
		return err
	}
	if err := savedfolder.AddIDs(set.Project, savedfolder.WithheldFile, withheld); err != nil {
		return err
	}
	sessions := input.SessionsOf(p.Found.Sources)
	gate := set.Rules.NewGate()
	for _, source := range p.Found.Sources {
		if savedfolder.Holds(source) && input.AnyListed(sessions.WorkedFor(source.Header), set.Forgotten.IDs, gate) {
			err = errors.Join(err, os.Remove(set.Abs(source.Name)))
		}
	}
	return err
}
