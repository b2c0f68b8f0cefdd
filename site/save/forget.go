package save

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"clearai/site/internal/history"
	"clearai/site/internal/input"
	"clearai/site/internal/savedfolder"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// Forgotten describes a session that was forgotten.
type Forgotten struct {
	ID string
	// Removed are the saved files of the session and its sub-agents.
	Removed []string
	// Cleaned are the ids of the saved sessions that lost their copy of its records.
	Cleaned []string
	// Kept are the ids of the sessions that it resumed or was forked from.
	Kept []string
}

// Forget removes a session's saved copy and the copies of its records in other
// sessions, and keeps them and its sub-agents out of later saves and builds.
// It never touches an original.
func Forget(ctx context.Context, o Options, typed string) (Forgotten, error) {
	o.Paths, o.Transcripts = nil, ""
	set, err := loadSettings(o.Options)
	if err != nil {
		return Forgotten{}, err
	}
	f, records, err := planForgetting(ctx, set, typed)
	if err != nil || o.DryRun {
		return f, err
	}
	if err := savedfolder.Prepare(set.Project); err != nil {
		return f, err
	}
	// The lists come first. Whatever a kill leaves undone, the next save completes.
	for id, digests := range records {
		if err := savedfolder.WriteForgottenRecords(set.Project, id, digests); err != nil {
			return f, err
		}
	}
	if err := savedfolder.AddIDs(set.Project, savedfolder.ForgottenFile, slices.Collect(maps.Keys(records))); err != nil {
		return f, err
	}
	set.DiscardCache()
	set, err = loadSettings(o.Options) // now with the new lists
	if err != nil {
		return f, err
	}
	f.Cleaned, err = removeForgotten(ctx, set)
	return f, err
}

// planForgetting finds the session that a person named, and returns the digests
// of its records and those of its sub-agents, by id.
func planForgetting(ctx context.Context, set *settings.Settings, typed string) (Forgotten, map[string][]uint64, error) {
	// The session must be read, even if it is excluded, old or already forgotten.
	all := *set
	all.Forgotten, all.ExcludeSessions, all.After = savedfolder.Forgotten{}, nil, ""
	all.NoCache = set.NoCache || len(set.Forgotten.IDs) > 0 // what is forgotten must not return to the cache
	stages := pipeline.WorkingTree(&all)
	stages.Compare = history.CompareNeeded
	p, err := stages.Run(ctx)
	if err != nil {
		return Forgotten{}, nil, err
	}
	defer p.Close()
	sessions := input.SessionsOf(p.Found.Sources)
	id, err := pickSession(typed, sessions.Named(typed, set.Forgotten))
	if err != nil {
		return Forgotten{}, nil, err
	}
	f := Forgotten{ID: id}
	gate := set.Rules.NewGate()
	isIt := func(other string) bool { return gate.ID(other) == gate.ID(id) } // a saved copy's id is redacted
	ids := []string{id}
	for _, source := range p.Found.Sources {
		if !slices.ContainsFunc(sessions.WorkedFor(source.Header), isIt) {
			continue
		}
		ids = append(ids, source.Header.ID)
		if savedfolder.Holds(source) {
			f.Removed = append(f.Removed, source.Name)
		}
	}
	records := map[string][]uint64{}
	for _, each := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		var kept []string
		records[each], kept = p.Arranged.OwnRecords(gate.ID(each))
		if each == id {
			f.Kept = kept
		}
	}
	return f, records, nil
}

// removeForgotten takes what is forgotten out of the saved logs, and adds
// nothing to them. It returns the ids of the sessions that it changed.
func removeForgotten(ctx context.Context, set *settings.Settings) ([]string, error) {
	p, err := pipeline.OwnFiles(set).Run(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if err := prepareFolder(p, nil); err != nil {
		return nil, err
	}
	logs, err := savedLogs(p)
	if err != nil {
		return nil, err
	}
	for _, l := range logs {
		l.originals = nil
	}
	reports, err := newSaver(p, false).saveAll(ctx, logs)
	var cleaned []string
	for _, report := range reports {
		if report.Change != "" && report.Session != "" {
			cleaned = append(cleaned, report.Session)
		}
	}
	return cleaned, err
}

// pickSession returns the one id that a person meant, of the sorted ids that they named.
func pickSession(typed string, ids []string) (string, error) {
	switch {
	case slices.Contains(ids, typed):
		return typed, nil
	case len(ids) == 0:
		return "", fmt.Errorf("no session of this project has the id %q; `clearai save --dry-run` lists them", typed)
	// A sub-agent's id may begin with its parent's.
	case strings.HasPrefix(ids[len(ids)-1], ids[0]):
		return ids[0], nil
	}
	return "", fmt.Errorf("%q names %d sessions; give one of %s", typed, len(ids), strings.Join(ids, ", "))
}
