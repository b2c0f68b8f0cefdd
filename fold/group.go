package fold

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

// group sorts the inputs into workspaces, the project's first. It notes in
// readFrom which input each log's source stands for.
func group(inputs []Input, readFrom map[string]string) []*producer.Workspace {
	logs := make([]*producer.Log, len(inputs))
	home := map[*producer.Log]string{}
	for i, in := range inputs {
		source := originalName(in)
		if _, taken := readFrom[source]; taken {
			source = in.Name
		}
		readFrom[source] = in.Name
		logs[i] = &producer.Log{Observation: in.Seen, Source: source, Repeated: in.repeated, SavedBy: in.savedBy, From: in.From}
		home[logs[i]] = in.Workspace
	}
	slices.SortFunc(logs, func(a, b *producer.Log) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Header.ID, b.Header.ID), cmp.Compare(a.Source, b.Source))
	})
	linkParents(logs)
	markRepeats(logs)

	spaces := map[string]*producer.Workspace{}
	for _, l := range logs {
		// A sub-agent works for its parent, even in a copy of the folder.
		key := home[l.Leader()]
		if spaces[key] == nil {
			spaces[key] = &producer.Workspace{Key: key}
		}
		l.Workspace = spaces[key]
		l.Workspace.Logs = append(l.Workspace.Logs, l)
	}
	return slices.SortedFunc(maps.Values(spaces), func(a, b *producer.Workspace) int {
		switch {
		case a.IsProject():
			return -1
		case b.IsProject():
			return 1
		}
		return cmp.Or(cmp.Compare(a.Logs[0].Start, b.Logs[0].Start), cmp.Compare(a.Key, b.Key))
	})
}

// linkParents links each session to its parent, unless that would close a cycle.
func linkParents(logs []*producer.Log) {
	byID := map[string]*producer.Log{}
	for _, l := range logs {
		if l.IsSession() {
			byID[l.Header.ID] = l
		}
	}
	for _, l := range logs {
		if parent := byID[l.Header.Parent]; parent != nil && l.Header.Parent != "" && !descends(parent, l) {
			l.Parent = parent
			parent.Children = append(parent.Children, l)
		}
	}
}

// descends reports whether l is ancestor or lies below it.
func descends(l, ancestor *producer.Log) bool {
	for ; l != nil; l = l.Parent {
		if l == ancestor {
			return true
		}
	}
	return false
}

// markRepeats gives each shared event one owner: an ancestor before its
// descendants, then the log that began first, then the one that ended first.
func markRepeats(logs []*producer.Log) {
	type record struct {
		family *producer.Log
		hash   uint64
	}
	depth, root := map[*producer.Log]int{}, map[*producer.Log]*producer.Log{}
	var sharing []*producer.Log
	for _, l := range logs {
		if len(l.Shared) == 0 {
			continue
		}
		sharing = append(sharing, l)
		for a := l; a != nil; a = a.Parent {
			depth[l]++
			if l.Header.Shares == event.SharesLineage {
				root[l] = a
			}
		}
	}
	slices.SortStableFunc(sharing, func(a, b *producer.Log) int {
		return cmp.Or(cmp.Compare(depth[a], depth[b]), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	owners := map[record]*producer.Log{}
	for _, l := range sharing {
		for _, s := range l.Shared {
			r := record{root[l], s.Hash}
			if owner := owners[r]; owner == nil {
				owners[r] = l
			} else if owner != l {
				if l.Repeated == nil {
					l.Repeated = map[int]bool{}
				}
				l.Repeated[s.N] = true
			}
		}
	}
}

// workspaceName is the last part of a recorded directory or, with none, the
// folder of the workspace's first input.
func workspaceName(w *producer.Workspace) string {
	shortest := ""
	for _, l := range w.Logs {
		if dir := l.Header.Dir; dir != "" && (shortest == "" || len(dir) < len(shortest)) {
			shortest = dir
		}
	}
	if shortest != "" {
		return path.Base(strings.ReplaceAll(shortest, `\`, "/"))
	}
	if w.IsProject() || path.Dir(w.Logs[0].Source) == "." {
		return w.Key
	}
	return path.Base(path.Dir(w.Logs[0].Source))
}
