package governor

import (
	"path"
	"slices"
	"sort"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// callsAfter returns the calls of other tools that follow an entry in its log.
func (s *session) callsAfter(e *entry) []call {
	return s.calls[sort.Search(len(s.calls), func(i int) bool { return s.calls[i].Pos.N > e.Pos.N }):]
}

// changeAfter returns the first later call that could change the workspace, or nil.
func (s *session) changeAfter(e *entry) *call {
	later := s.callsAfter(e)
	if i := slices.IndexFunc(later, func(c call) bool { return c.Changes }); i >= 0 {
		return &later[i]
	}
	return nil
}

func (c *call) describe(lang producer.Lang) string {
	if c.Path != "" {
		return lang.Say("{0} on {1}", c.Tool, c.Path)
	}
	return lang.Say("a call of {0}", c.Tool)
}

// changeSince says what outdated a check's pass in the last attempt: any later
// work in the session, or a change to the check's file in another one.
func (c *contract) changeSince(check *check) string {
	last := c.last()
	if change := c.changeAfter(last); change != nil {
		return c.b.Say("work went on afterwards, starting with {0}", change.describe(c.b.Lang))
	}
	edit, ok := c.edits[cleanPath(check.Path)]
	if ok && check.Path != "" && edit.Session != c.log.Header.ID && last.Pos.Time != 0 && edit.Time > last.Pos.Time {
		return c.b.Say("{0} was changed afterwards, in session {1}", check.Path, edit.Session)
	}
	return ""
}

// latestEdits finds, by workspace and path, the last change that a request made.
func latestEdits(tasks []ledger.Task) map[string]map[string]ledger.Ref {
	edits := map[string]map[string]ledger.Ref{}
	for i := range tasks {
		t := &tasks[i]
		if edits[t.Workspace] == nil {
			edits[t.Workspace] = map[string]ledger.Ref{}
		}
		for _, f := range t.Files {
			if name := cleanPath(f.Path); f.At.Time > edits[t.Workspace][name].Time {
				edits[t.Workspace][name] = f.At
			}
		}
	}
	return edits
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
