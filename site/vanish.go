package site

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"clearai/fold"
	"clearai/ingest/event"
	"clearai/site/internal/ledgerjson"
	"clearai/site/internal/manifest"
)

// Expiring is an unsaved session whose agent deletes idle logs.
type Expiring struct {
	Session string
	// Active is when it was last worked in, and KeptDays how long its log stays after that.
	Active   time.Time
	KeptDays int
}

// DueSoon reports whether the log may go within a week, or within the second
// half of a period that is shorter than two.
func (e Expiring) DueSoon(now time.Time) bool {
	return now.After(e.Active.AddDate(0, 0, e.KeptDays-min(7, e.KeptDays/2)))
}

// expiring lists the sessions that only a log which the agent will delete has.
func (s *state) expiring() []Expiring {
	var list []Expiring
	for i := range s.ledger.Sessions {
		session := &s.ledger.Sessions[i]
		in := s.byName[s.project.ReadFrom(session)]
		isSaved := s.ledger.Saved != nil && !slices.Contains(s.ledger.Saved.Unsaved, session.ID)
		if in.source.KeptDays <= 0 || in.NeedsNoSave || isSaved || session.Origin == "subagent" {
			continue
		}
		active := in.source.Modified
		if end := time.UnixMilli(session.End); session.End > 0 && end.Before(active) {
			active = end
		}
		list = append(list, Expiring{session.ID, active.In(s.zone), in.source.KeptDays})
	}
	return list
}

// vanished returns the ids of the sessions that the site in dir shows and that
// are nowhere to be found now, unless they were left out on purpose. The
// manifest is that site's, or nil.
func (s *state) vanished(dir string, before *manifest.Manifest) []string {
	if before == nil || len(s.Paths) > 0 || before.Settings.All && !s.All {
		return nil
	}
	isFound := func(name string) bool { return s.byName[name] != nil && s.byName[name].source.Skipped == "" }
	// The ledger is large, so it is read only when an input is missing.
	if !slices.ContainsFunc(before.Inputs, func(in manifest.Input) bool { return !isFound(in.Source) }) {
		return nil
	}
	var shown struct {
		Sessions []struct{ ID, Origin, Source, Workspace string }
	}
	data, err := os.ReadFile(filepath.Join(dir, ledgerjson.FileName))
	if err != nil || json.Unmarshal(data, &shown) != nil {
		return nil
	}
	ids, present := s.rules.NewGate(), map[string]bool{}
	for _, source := range s.found.Sources {
		if source.Skipped == "" {
			present[ids.ID(source.Header.ID)] = true
		}
	}
	for _, session := range s.ledger.Sessions {
		present[session.ID] = true
	}
	for id := range s.forgotten.ids {
		present[ids.ID(id)] = true
	}
	var gone []string
	for _, session := range shown.Sessions {
		wasOurs := session.Workspace == event.ProjectWorkspace || s.All
		isPresent := present[session.ID] || s.forgotten.ids[fold.WithoutWay(session.ID)]
		if wasOurs && !isPresent && session.Origin != "subagent" && !s.excludesPath(session.Source) {
			gone = append(gone, session.ID)
		}
	}
	return gone
}
