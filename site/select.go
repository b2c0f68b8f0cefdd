package site

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/site/internal/redact"
)

// input is one source on its way through the pipeline.
type input struct {
	// Input has the source's name and the reason for skipping it, redacted.
	event.Input
	source *ingest.Source
	entry
	// known holds the secrets that were recognised in its family.
	known knowledge
	// withheld says that an earlier save was told to leave it out.
	withheld bool
	// ancestors are the redacted ids of the sessions that it descends from.
	ancestors []string
}

// excluded is why an excluded session is skipped.
const excluded = "the session is excluded"

// selectInputs leaves out forgotten sessions, and marks excluded ones as skipped.
func (r *run) selectInputs(sources []*ingest.Source) ([]*input, error) {
	withheld, err := readIDs(r.Project, withheldFile)
	if err != nil {
		return nil, err
	}
	headers, ids := sessionHeaders(sources), r.rules.NewGate()
	names := map[string]int{}
	var inputs []*input
	for _, source := range sources {
		lineage := workedFor(source.Header, headers)
		if anyListed(lineage, r.forgotten.ids, ids) {
			continue
		}
		in := &input{Input: source.Input, source: source, withheld: anyListed(lineage, withheld, ids)}
		in.NeedsNoSave = in.NeedsNoSave || in.withheld
		if len(r.forgotten.ids) > 0 {
			in.ancestors = ancestorsOf(source.Header, headers, ids)
		}
		// The gate learns from the recorded directory where an account's name ends.
		gate := r.rules.NewGate()
		gate.Event(&event.Event{Kind: event.KindHeader, Header: &event.Header{Dir: source.Header.Dir}})
		in.Name, in.Skipped = gate.Text(in.Name), gate.Text(in.Skipped)
		// Redaction can give two inputs one name.
		if names[in.Name]++; names[in.Name] > 1 {
			in.Name = fmt.Sprintf("%s (%d)", in.Name, names[in.Name])
		}
		if in.Skipped == "" && slices.ContainsFunc(lineage, r.excludesSession) {
			in.Skipped = excluded
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

// anyListed reports whether a list has one of the ids, as it is or as a saved copy has it.
func anyListed(ids []string, list map[string]bool, gate *redact.Gate) bool {
	return len(list) > 0 && slices.ContainsFunc(ids, func(id string) bool { return list[id] || list[gate.ID(id)] })
}

func ancestorsOf(h event.Header, headers map[string]event.Header, gate *redact.Gate) []string {
	var ids []string
	for ; h.Parent != "" && !slices.Contains(ids, gate.ID(h.Parent)); h = headers[h.Parent] {
		ids = append(ids, gate.ID(h.Parent))
	}
	return ids
}

// checkExclusions refuses an --exclude-session that names no session. It is
// probably mistyped, and the session that was meant would be published.
func (r *run) checkExclusions(sources []*ingest.Source) error {
	if len(r.flags.ExcludeSessions) == 0 {
		return nil
	}
	ids := slices.AppendSeq(slices.Collect(maps.Keys(sessionHeaders(sources))), maps.Keys(r.forgotten.ids))
	for _, typed := range r.flags.ExcludeSessions {
		if !slices.ContainsFunc(ids, func(id string) bool { return namesSession(typed, id) }) {
			return fmt.Errorf("--exclude-session: no session has the id %q; give an id or its first %d characters or more, as `clearai save --dry-run` lists them", typed, minIDPrefix)
		}
	}
	return nil
}

func sessionHeaders(sources []*ingest.Source) map[string]event.Header {
	headers := map[string]event.Header{}
	for _, source := range sources {
		if source.Header.Content == event.ContentSession {
			headers[source.Header.ID] = source.Header
		}
	}
	return headers
}

// workedFor lists a session's id and, for a sub-agent, the ids of the sessions
// above it: what is decided about a session holds for its sub-agents.
func workedFor(h event.Header, headers map[string]event.Header) []string {
	if h.Content != event.ContentSession {
		return nil
	}
	ids := []string{h.ID}
	for h.Origin == "subagent" && h.Parent != "" && !slices.Contains(ids, h.Parent) {
		ids = append(ids, h.Parent)
		h = headers[h.Parent]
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

func (r *run) excludesSession(id string) bool {
	return slices.ContainsFunc(r.ExcludeSessions, func(typed string) bool { return namesSession(typed, id) })
}

// excludesPath reports whether a pattern matches the file or a folder above
// it. Patterns match from any folder down, since logs write one file's path in
// many ways.
func (r *run) excludesPath(file string) bool {
	file = strings.TrimLeft(strings.ReplaceAll(file, `\`, "/"), "/")
	return slices.ContainsFunc(r.ExcludePaths, func(pattern string) bool {
		pattern = "**/" + strings.Trim(path.Clean(pattern), "/")
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}

// dropOld marks the sessions that ended before --after as skipped, unless they
// worked for one that is kept.
func (r *run) dropOld(inputs []*input) {
	after, err := time.ParseInLocation(time.DateOnly, r.After, r.zone)
	if err != nil {
		return // no date was given
	}
	headers, recent := map[string]event.Header{}, map[string]bool{}
	var sessions []*input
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
		if !slices.ContainsFunc(workedFor(in.Seen.Header, headers), func(id string) bool { return recent[id] }) {
			in.Skipped = "the session ended before " + r.After
		}
	}
	for _, in := range inputs {
		if in.Skipped != "" { // or its checkpoints would draw their commits into the timeline
			in.Checkpoints = slices.DeleteFunc(slices.Clone(in.Checkpoints), func(c event.Checkpoint) bool { return c.Time < after.UnixMilli() })
		}
	}
}
