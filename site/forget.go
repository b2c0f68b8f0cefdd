package site

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"clearai/site/internal/cache"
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
func Forget(ctx context.Context, o SaveOptions, typed string) (Forgotten, error) {
	o.Paths, o.Transcripts = nil, ""
	r, err := newSaveRun(o.Options)
	if err != nil {
		return Forgotten{}, err
	}
	f, records, err := r.planForgetting(ctx, typed)
	if err != nil || o.DryRun {
		return f, err
	}
	if err := r.prepareSavedDir(); err != nil {
		return f, err
	}
	// The lists come first. Whatever a kill leaves undone, the next save completes.
	for id, digests := range records {
		if err := r.writeForgottenRecords(id, digests); err != nil {
			return f, err
		}
	}
	if err := r.addIDs(forgottenFile, slices.Collect(maps.Keys(records))); err != nil {
		return f, err
	}
	cache.Forget(r.cacheRoot(), digest(r.Project))
	if r, err = newSaveRun(o.Options); err != nil {
		return f, err
	}
	f.Cleaned, err = r.removeForgotten(ctx)
	return f, err
}

// planForgetting finds the session that a person named, and returns the digests
// of its records and those of its sub-agents, by id.
func (r *run) planForgetting(ctx context.Context, typed string) (Forgotten, map[string][]uint64, error) {
	// The session must be read, even if it is excluded, old or already forgotten.
	all := *r
	all.forgotten, all.ExcludeSessions, all.After = forgotten{}, nil, ""
	all.NoCache = r.NoCache || len(r.forgotten.ids) > 0 // what is forgotten must not return to the cache
	s, err := all.load(ctx, request{withoutDiffs: true})
	if err != nil {
		return Forgotten{}, nil, err
	}
	defer s.close()
	headers := sessionHeaders(s.found.Sources)
	id, err := pickSession(typed, slices.AppendSeq(slices.Collect(maps.Keys(headers)), maps.Keys(r.forgotten.ids)))
	if err != nil {
		return Forgotten{}, nil, err
	}
	f, gate := Forgotten{ID: id}, r.rules.NewGate()
	isIt := func(other string) bool { return gate.ID(other) == gate.ID(id) } // a saved copy's id is redacted
	ids := []string{id}
	for _, source := range s.found.Sources {
		if !slices.ContainsFunc(workedFor(source.Header, headers), isIt) {
			continue
		}
		ids = append(ids, source.Header.ID)
		if isSavedFile(source) {
			f.Removed = append(f.Removed, source.Name)
		}
	}
	records := map[string][]uint64{}
	for _, each := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		var kept []string
		records[each], kept = s.project.OwnRecords(gate.ID(each))
		if each == id {
			f.Kept = kept
		}
	}
	return f, records, nil
}

// removeForgotten takes what is forgotten out of the saved logs, and adds
// nothing to them. It returns the ids of the sessions that it changed.
func (r *run) removeForgotten(ctx context.Context) ([]string, error) {
	s, err := r.load(ctx, request{own: true})
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := s.prepareForSave(nil); err != nil {
		return nil, err
	}
	logs, err := s.savedLogs()
	if err != nil {
		return nil, err
	}
	for _, l := range logs {
		l.originals = nil
	}
	reports, err := s.newSaver(false).saveAll(ctx, logs)
	var cleaned []string
	for _, report := range reports {
		if report.Change != "" && report.Session != "" {
			cleaned = append(cleaned, report.Session)
		}
	}
	return cleaned, err
}

// forgottenFiles lists the saved files of the sessions that are forgotten.
func (s *state) forgottenFiles() []string {
	var names []string
	if len(s.forgotten.ids) == 0 {
		return nil
	}
	headers, gate := sessionHeaders(s.found.Sources), s.rules.NewGate()
	for _, source := range s.found.Sources {
		if isSavedFile(source) && anyListed(workedFor(source.Header, headers), s.forgotten.ids, gate) {
			names = append(names, source.Name)
		}
	}
	return names
}

// pickSession returns the one id that what a person typed names.
func pickSession(typed string, ids []string) (string, error) {
	if slices.Contains(ids, typed) {
		return typed, nil
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !namesSession(typed, id) })
	slices.Sort(ids)
	ids = slices.Compact(ids)
	switch {
	case len(ids) == 0:
		return "", fmt.Errorf("no session of this project has the id %q; `clearai save --dry-run` lists them", typed)
	// A sub-agent's id may begin with its parent's.
	case strings.HasPrefix(ids[len(ids)-1], ids[0]):
		return ids[0], nil
	}
	return "", fmt.Errorf("%q names %d sessions; give one of %s", typed, len(ids), strings.Join(ids, ", "))
}
