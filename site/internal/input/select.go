package input

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/site/internal/redact"
	"clearai/site/internal/savedfolder"
	"clearai/site/settings"
)

// Excluded is why an excluded session is skipped.
const Excluded = "the session is excluded"

// Select leaves out forgotten sessions, and marks excluded ones as skipped.
func Select(set *settings.Settings, sources []*ingest.Source) ([]*Input, error) {
	withheld, err := savedfolder.ReadIDs(set.Project, savedfolder.WithheldFile)
	if err != nil {
		return nil, err
	}
	sessions := SessionsOf(sources)
	ids := set.Rules.NewGate()
	isExcluded := func(id string) bool { return AnyNames(set.ExcludeSessions, id) }
	names := map[string]int{}
	var inputs []*Input
	for _, source := range sources {
		lineage := sessions.WorkedFor(source.Header)
		if AnyListed(lineage, set.Forgotten.IDs, ids) {
			continue
		}
		in := New(set, source)
		in.Withheld = AnyListed(lineage, withheld, ids)
		in.NeedsNoSave = in.NeedsNoSave || in.Withheld
		if len(set.Forgotten.IDs) > 0 {
			in.ancestors = sessions.ancestorsOf(source.Header, ids)
		}
		// The gate learns from the recorded directory where an account's name ends.
		gate := set.Rules.NewGate()
		gate.Event(&event.Event{Kind: event.KindHeader, Header: &event.Header{Dir: source.Header.Dir}})
		in.Name, in.Skipped = gate.Text(in.Name), gate.Text(in.Skipped)
		names[in.Name]++
		if names[in.Name] > 1 { // redaction can give two inputs one name
			in.Name = fmt.Sprintf("%s (%d)", in.Name, names[in.Name])
		}
		if in.Skipped == "" && slices.ContainsFunc(lineage, isExcluded) {
			in.Skipped = Excluded
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

// SelectStrictly is Select, and refuses an --exclude-session that names no session.
// It is probably mistyped, and the session that was meant would be published.
func SelectStrictly(set *settings.Settings, sources []*ingest.Source) ([]*Input, error) {
	for _, typed := range set.Flags.ExcludeSessions {
		if len(SessionsOf(sources).Named(typed, set.Forgotten)) == 0 {
			return nil, fmt.Errorf("--exclude-session: no session has the id %q; give an id or its first %d characters or more, as `clearai save --dry-run` lists them", typed, minIDPrefix)
		}
	}
	return Select(set, sources)
}

// AnyListed reports whether a list has one of the ids, as it is or as a saved copy has it.
func AnyListed(ids []string, list map[string]bool, gate *redact.Gate) bool {
	return len(list) > 0 && slices.ContainsFunc(ids, func(id string) bool { return list[id] || list[gate.ID(id)] })
}

// Sessions holds the headers of sessions by their ids.
type Sessions map[string]event.Header

// SessionsOf returns the sessions among some sources.
func SessionsOf(sources []*ingest.Source) Sessions {
	sessions := Sessions{}
	for _, source := range sources {
		if source.Header.Content == event.ContentSession {
			sessions[source.Header.ID] = source.Header
		}
	}
	return sessions
}

// Named returns, in order, the ids that what a person typed names. Forgotten sessions count too.
func (s Sessions) Named(typed string, forgotten savedfolder.Forgotten) []string {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(s)), maps.Keys(forgotten.IDs))
	ids = slices.DeleteFunc(ids, func(id string) bool { return !namesSession(typed, id) })
	slices.Sort(ids)
	return slices.Compact(ids)
}

// WorkedFor lists a session's id and, for a sub-agent, the ids of the sessions
// above it: what is decided about a session holds for its sub-agents.
func (s Sessions) WorkedFor(h event.Header) []string {
	if h.Content != event.ContentSession {
		return nil
	}
	ids := []string{h.ID}
	for h.Origin == "subagent" && h.Parent != "" && !slices.Contains(ids, h.Parent) {
		ids = append(ids, h.Parent)
		h = s[h.Parent]
	}
	return ids
}

func (s Sessions) ancestorsOf(h event.Header, gate *redact.Gate) []string {
	var ids []string
	for ; h.Parent != "" && !slices.Contains(ids, gate.ID(h.Parent)); h = s[h.Parent] {
		ids = append(ids, gate.ID(h.Parent))
	}
	return ids
}

// minIDPrefix keeps a short pattern from naming sessions by accident.
const minIDPrefix = 6

// namesSession reports whether what a person typed names a session: its id, a
// pattern for it, or the start of it, with or without a leading "session-".
func namesSession(typed, id string) bool {
	if matched, _ := path.Match(typed, id); matched || typed == id {
		return true
	}
	return len(typed) >= minIDPrefix && strings.HasPrefix(strings.TrimPrefix(id, "session-"), typed) ||
		len(typed) >= len("session-")+minIDPrefix && strings.HasPrefix(id, typed)
}

// AnyNames reports whether any of the things that a person typed names a session.
func AnyNames(typed []string, id string) bool {
	return slices.ContainsFunc(typed, func(one string) bool { return namesSession(one, id) })
}

// SkipOld marks the sessions that ended before --after as skipped, unless they
// worked for one that is kept. The inputs must have been read.
func SkipOld(set *settings.Settings, inputs []*Input) {
	after, err := time.ParseInLocation(time.DateOnly, set.After, set.Zone)
	if err != nil {
		return // no date was given
	}
	headers := Sessions{}
	recent := map[string]bool{}
	var sessions []*Input
	for _, in := range inputs {
		if in.Skipped == "" && in.Seen.Header.Content == event.ContentSession {
			sessions = append(sessions, in)
			headers[in.Seen.Header.ID] = in.Seen.Header
			if end := max(in.Seen.End, in.Seen.Header.Created); end == 0 || end >= after.UnixMilli() {
				recent[in.Seen.Header.ID] = true
			}
		}
	}
	for _, in := range sessions {
		if !slices.ContainsFunc(headers.WorkedFor(in.Seen.Header), func(id string) bool { return recent[id] }) {
			in.Skipped = "the session ended before " + set.After
		}
	}
	for _, in := range inputs {
		if in.Skipped != "" { // or its checkpoints would draw their commits into the timeline
			in.Checkpoints = slices.DeleteFunc(slices.Clone(in.Checkpoints), func(c event.Checkpoint) bool { return c.Time < after.UnixMilli() })
		}
	}
}
