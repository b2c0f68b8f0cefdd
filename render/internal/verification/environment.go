package verification

import (
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// maxValues bounds a row of the environment table; the latest values stay.
const maxValues = 6

func environment(v *view.View, session *ledger.Session, sc *scope) []Field {
	var fields []Field
	add := func(label string, code bool, values ...string) {
		seen := map[string]bool{"": true}
		values = slices.DeleteFunc(values, func(s string) bool {
			repeated := seen[s]
			seen[s] = true
			return repeated
		})
		label = v.T("record." + label)
		if len(values) > maxValues {
			label = v.T("record.latest-of", label, maxValues, len(values))
			values = values[len(values)-maxValues:]
		}
		for i, value := range values {
			values[i] = markdown.Cut(value, titleLength)
		}
		if len(values) > 0 {
			fields = append(fields, Field{label, values, code})
		}
	}
	each := func(values func(*ledger.Session) []string) (all []string) {
		for _, s := range sc.sessions {
			all = append(all, values(s)...)
		}
		return all
	}
	add("covers", false, coverage(v, sc))
	add("period", false, period(v, sc))
	add("agent", false, each(func(s *ledger.Session) []string {
		return []string{strings.TrimSpace(v.T("agent."+s.Agent) + " " + s.Version)}
	})...)
	add("models", true, each(func(s *ledger.Session) []string { return s.Models })...)
	if session == nil { // the rest differs from machine to machine, or from commit to commit
		return fields
	}
	add("session", true, session.ID)
	add("parent", true, session.Parent)
	add("format", false, each(func(s *ledger.Session) []string { return []string{s.Format} })...)
	add("directory", true, each(func(s *ledger.Session) []string { return []string{s.Dir} })...)
	add("branch", true, each(func(s *ledger.Session) []string { return []string{s.Branch} })...)
	named := each(func(s *ledger.Session) []string { return s.Commits })
	var guessed []string
	for _, c := range sc.commits {
		if c.Inferred {
			guessed = append(guessed, c.Hash)
		} else if c.Session != "" {
			named = append(named, c.Hash)
		}
	}
	add("commits", true, view.Map(named, view.ShortHash)...)
	add("commits-inferred", true, view.Map(guessed, view.ShortHash)...)
	if slices.ContainsFunc(sc.sessions, func(s *ledger.Session) bool { return s.Saved }) {
		add("hashes", false, v.T("record.checked-when-saved"))
	}
	return fields
}

func coverage(v *view.View, sc *scope) string {
	var sessions, subAgents, turns, calls int
	for _, s := range sc.sessions {
		if s.Origin == "subagent" && (sc.isProject || sessions > 0) {
			subAgents++
		} else {
			sessions++
		}
		turns, calls = turns+s.Turns, calls+s.ToolCalls
	}
	switch {
	case len(sc.sessions) == 0:
		return ""
	case subAgents == 0:
		return v.T("record.coverage", sessions, turns, calls)
	}
	return v.T("record.coverage-sub", sessions, turns, calls, subAgents)
}

func period(v *view.View, sc *scope) string {
	var start, end int64
	for _, s := range sc.sessions {
		if start == 0 || s.Start != 0 && s.Start < start {
			start = s.Start
		}
		end = max(end, s.End)
	}
	from, to := v.DateTime(start), v.DateTime(end)
	switch {
	case start == 0:
		return ""
	case from == to || end == 0:
		return from + " " + v.Zone.String()
	}
	return v.T("record.from-to", from, strings.TrimPrefix(to, v.Date(start)+" "), v.Zone.String())
}
