package keptwiki

import (
	"slices"
	"strings"
)

// unmerged is a file in which git left conflict markers, read three ways.
type unmerged struct {
	ours, theirs, both string
	conflicts          int
}

// unmerge reads a file's conflicts. It drops the common ancestor's lines, which
// git shows in its diff3 style.
func unmerge(text string) unmerged {
	const (
		outside = iota
		inOurs
		inBase
		inTheirs
	)
	var ours, theirs, both strings.Builder
	state, conflicts := outside, 0
	for line := range strings.Lines(text) {
		marker, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		switch {
		case marker == "<<<<<<<" && state == outside:
			state = inOurs
		case marker == "|||||||" && state == inOurs:
			state = inBase
		case marker == "=======" && (state == inOurs || state == inBase):
			state = inTheirs
		case marker == ">>>>>>>" && state == inTheirs:
			state = outside
			conflicts++
		case state != inBase:
			both.WriteString(line)
			if state != inTheirs {
				ours.WriteString(line)
			}
			if state != inOurs {
				theirs.WriteString(line)
			}
		}
	}
	if state != outside { // an unfinished conflict is somebody's text
		return unmerged{text, text, text, 0}
	}
	return unmerged{ours.String(), theirs.String(), both.String(), conflicts}
}

// mendPage replaces a generated page that holds a conflict. Unless both sides are
// provably as they were generated, it keeps their text in the archive.
func (u *updater) mendPage(name string, m unmerged, mended string) error {
	if !isUnedited(split(m.ours)) || !isUnedited(split(m.theirs)) {
		kept := "_archive/merged/" + slugOf(name) + "-" + hash(m.both)[:6] + ".md"
		if err := u.write(kept, u.Redact(split(m.both).body), &u.Rescued); err != nil {
			return err
		}
	}
	return u.write(name, mended, &u.Mended)
}

// hasConflictingStamps reports whether two builds generated the sides of a page.
func hasConflictingStamps(m unmerged) bool {
	return split(m.ours).field(stampKey) != split(m.theirs).field(stampKey)
}

// mendLog keeps both sides' entries.
func (u *updater) mendLog() error {
	_, old, _, err := u.both(logFile)
	if m := unmerge(old); err == nil && m.conflicts > 0 {
		return u.write(logFile, m.both, &u.Mended)
	}
	return err
}

// mendIndex keeps both sides' entries, but one header, one entry for a page in
// each section, and none for a page that is gone. Where the sides word an entry
// differently, today's wording wins.
func (u *updater) mendIndex(m unmerged, present []string) string {
	files := newResolver(present)
	var lines []string
	places, section := map[string]int{}, ""
	for line := range strings.SplitSeq(unix(m.both), "\n") {
		slug := entrySlug(line)
		identity := section + "\n" + slug
		switch {
		case headingLevel(line) == 2:
			section, identity = line, line
		case indexHeader().MatchString(line):
			identity = "header"
		case slug == "":
			lines = append(lines, line)
			continue
		case files.find("", slug) == "" && u.fresh[slug].line == "":
			continue
		}
		if i, seen := places[identity]; !seen {
			places[identity] = len(lines)
			lines = append(lines, line)
		} else if fresh := u.fresh[slug].line; fresh != "" {
			lines[i] = fresh
		}
	}
	return lineEndsOf(m.both, strings.Join(slices.Compact(lines), "\n"))
}
