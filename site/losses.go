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
	"clearai/site/pipeline"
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
func expiring(p *pipeline.Project) []Expiring {
	var list []Expiring
	for i := range p.Ledger.Sessions {
		session := &p.Ledger.Sessions[i]
		in := p.InputOf(session)
		isSaved := p.Ledger.Saved != nil && !slices.Contains(p.Ledger.Saved.Unsaved, session.ID)
		if in.Source.KeptDays <= 0 || in.NeedsNoSave || isSaved || session.Origin == "subagent" {
			continue
		}
		active := in.Source.Modified
		if end := time.UnixMilli(session.End); session.End > 0 && end.Before(active) {
			active = end
		}
		list = append(list, Expiring{session.ID, active.In(p.Settings.Zone), in.Source.KeptDays})
	}
	return list
}

// vanished returns the ids of the sessions that the site in dir shows and that
// are nowhere to be found now, unless they were left out on purpose. The
// manifest is that site's, or nil.
func vanished(p *pipeline.Project, dir string, before *manifest.Manifest) []string {
	if before == nil || len(p.Settings.Paths) > 0 || before.Settings.All && !p.Settings.All {
		return nil
	}
	isFound := func(name string) bool { return p.Input(name) != nil && p.Input(name).Source.Skipped == "" }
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
	ids := p.Settings.Rules.NewGate()
	present := map[string]bool{}
	for _, source := range p.Found.Sources {
		if source.Skipped == "" {
			present[ids.ID(source.Header.ID)] = true
		}
	}
	for _, session := range p.Ledger.Sessions {
		present[session.ID] = true
	}
	for id := range p.Settings.Forgotten.IDs {
		present[ids.ID(id)] = true
	}
	var gone []string
	for _, session := range shown.Sessions {
		wasOurs := session.Workspace == event.ProjectWorkspace || p.Settings.All
		isPresent := present[session.ID] || p.Settings.Forgotten.IDs[fold.WithoutWay(session.ID)]
		if wasOurs && !isPresent && session.Origin != "subagent" && !p.Settings.ExcludesPath(session.Source) {
			gone = append(gone, session.ID)
		}
	}
	return gone
}
