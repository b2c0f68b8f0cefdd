package extract

import (
	"path"
	"slices"
	"strings"

	"clearai/fold/internal/shell"
	"clearai/fold/internal/sourcepath"
	"clearai/ingest/event"
)

// edited returns the changes of an edit tool's call, one for each of its edits.
func (r *Reader) edited(c *event.Call) []event.Change {
	var changes []event.Change
	for _, edit := range c.Edits {
		if edit.Path != "" {
			changes = append(changes, r.change(c, edit))
		}
	}
	// A saved log of format 1 has only the paths, and so has a withheld edit.
	for _, p := range c.Paths {
		if p != "" && !slices.ContainsFunc(changes, func(change event.Change) bool { return change.Path == p }) {
			changes = append(changes, event.Change{Path: p})
			r.tests.forget(p)
		}
	}
	return changes
}

// written returns the changes that a command line plainly makes. In one that
// was trimmed, what it seems to write is only a mark of omission.
func (r *Reader) written(c *event.Call, writes []shell.Write, trimmed bool) []event.Change {
	var changes []event.Change
	for _, w := range writes {
		isProduct := w.How == event.ChangeCaptured && sourcepath.IsReport(w.Path) || w.How == event.ChangeRemoved && sourcepath.IsBuilt(w.Path, w.Folder)
		if isProduct {
			continue
		}
		change := event.Change{Path: w.Path}
		switch {
		case w.How == event.ChangeRemoved: // its tests may have moved
			change = r.change(c, event.Edit{Path: w.Path, How: w.How})
		case trimmed || w.Text == "" && w.Patch == "":
			r.tests.forget(w.Path)
		case w.How == "" && w.Patch == "": // it is added to the file's end
			change = r.change(c, event.Edit{Path: w.Path, Patch: "+" + strings.ReplaceAll(w.Text, "\n", "\n+")})
		default:
			change = r.change(c, event.Edit{Path: w.Path, New: w.Text, Patch: w.Patch})
		}
		change.How, change.Stash, change.Step = w.How, w.Stash, w.Step
		changes = append(changes, change)
	}
	return changes
}

// change reads one edit.
func (r *Reader) change(c *event.Call, edit event.Edit) event.Change {
	change := event.Change{Path: edit.Path, How: edit.How}
	before, after := edit.Old, edit.New
	if edit.Patch != "" {
		before, after = sidesOf(edit.Patch)
	} else if before == "" && after != "" && !strings.Contains(c.Args, `"insert_line"`) {
		change.How = event.ChangeWritten
	}
	change.Added = addedLines(before, after)
	change.Removed = len(addedLines(after, before))
	change.Tests = r.tests.compare(c.ID, change, before, after)
	return change
}

// sidesOf returns the text before a patch and after it.
func sidesOf(patch string) (before, after string) {
	var was, is strings.Builder
	for line := range strings.Lines(patch) {
		text := line[1:]
		if _, heading, ok := strings.Cut(line, "@@ "); ok && strings.HasPrefix(strings.TrimSpace(line), "@@") {
			// A hunk's heading names the function that it lies in.
			line = " "
			text = heading[strings.LastIndex(heading, "@@")+1:]
			text = strings.TrimLeft(text, "@ ")
		}
		if line[0] == ' ' || line[0] == '-' {
			was.WriteString(text)
		}
		if line[0] == ' ' || line[0] == '+' {
			is.WriteString(text)
		}
	}
	return was.String(), is.String()
}

// addedLines returns the digests of the lines that the new text has and the old
// one lacks. As in git, a line that is only indented anew is added.
func addedLines(before, after string) []event.LineDigest {
	old := map[string]int{}
	for line := range strings.Lines(before) {
		old[strings.TrimRight(line, "\r\n")]++
	}
	var added []event.LineDigest
	for line := range strings.Lines(after) {
		line = strings.TrimRight(line, "\r\n")
		if old[line] > 0 {
			old[line]--
		} else if digest := event.DigestLine(line); digest != 0 {
			added = append(added, digest)
		}
	}
	return added
}

// baseOf returns a file's name, whichever system wrote its path.
func baseOf(p string) string { return path.Base(strings.ReplaceAll(p, `\`, "/")) }
