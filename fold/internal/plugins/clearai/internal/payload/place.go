package payload

import (
	"path"
	"strings"

	"clearai/fold/internal/producer"
)

// Kinds of file under clear/.
const (
	FileConcept     = "concept"
	FileRelation    = "relation"
	FileEntity      = "entity"
	FileFact        = "fact"
	FileFactSheet   = "fact-sheet"
	FileLesson      = "lesson"
	FileNegative    = "negative"
	FileGoalSheet   = "goal-sheet"
	FileAuditCard   = "audit-card"
	FileCalculation = "calculation"
	FileWorldline   = "worldline"
)

// Place is what a file's path says about it.
type Place struct {
	Kind string // empty for a file that the fold has no use for
	ID   string // the name without its extension
	// Parent is the folder that a nested file sits in.
	Parent string
}

var places = []struct {
	dir, ext, kind string
	nested         bool
}{
	{"clear/ontology/concepts/", ".json", FileConcept, true},
	{"clear/ontology/relations/", ".json", FileRelation, true},
	{"clear/ontology/entities/", ".json", FileEntity, true},
	{"clear/knowledge/facts/", ".json", FileFact, false},
	{"clear/knowledge/facts/", ".md", FileFactSheet, false},
	{"clear/knowledge/lessons/", ".json", FileLesson, false},
	{"clear/knowledge/negatives/", ".json", FileNegative, false},
	{"clear/goals/", ".md", FileGoalSheet, false},
	{"clear/evidence/audits/", ".json", FileAuditCard, true},
	{"clear/models/", ".json", FileCalculation, false},
	{"clear/worldlines/", "", FileWorldline, false},
}

// Classify takes a clean path from the workspace's root.
func Classify(file string) Place {
	for _, p := range places {
		rest, inside := strings.CutPrefix(file, p.dir)
		rest, named := strings.CutSuffix(rest, p.ext)
		dir, id := path.Split(rest)
		if !inside || !named || dir != "" && !p.nested {
			continue
		}
		place := Place{Kind: p.kind, ID: id}
		if dir != "" {
			place.Parent = path.Base(dir)
		}
		return place
	}
	return Place{}
}

// IsOntology reports whether the file is a part of the ontology tree.
func (p Place) IsOntology() bool {
	return p.Kind == FileConcept || p.Kind == FileRelation || p.Kind == FileEntity
}

// InCopy reports whether a log is a sub-agent's that ran in a working copy,
// whose files are not the workspace's.
func InCopy(l *producer.Log) bool {
	return l.Header.Origin == "subagent" && l.Parent != nil && l.Header.Dir != l.Parent.Header.Dir
}

// Clean returns a path with forward slashes and no dots.
func Clean(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

// Relative returns a path as seen from a session's recorded directory. It
// returns "" for a path outside it, an address, or a pattern.
func Relative(dir, file string) string {
	if file == "" {
		return ""
	}
	file = Clean(file)
	if dir != "" {
		file = strings.TrimPrefix(file, strings.TrimSuffix(Clean(dir), "/")+"/")
	}
	first, _, _ := strings.Cut(file, "/")
	if first == "" || first == "." || first == ".." || first == "~" || strings.Contains(first, ":") || strings.Contains(file, "*") {
		return ""
	}
	return file
}

// Rerooted cuts an absolute path of the recording machine down to its part under clear/.
func Rerooted(file string) string {
	file = strings.ReplaceAll(file, `\`, "/")
	if i := strings.LastIndex(file, "/clear/"); i >= 0 {
		return file[i+1:]
	}
	return file
}
