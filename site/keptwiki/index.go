package keptwiki

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// entry is a line of the index that lists a page.
type entry struct {
	line    string
	section string // the heading that it stands under
}

// entrySlug returns the slug of the page that a line of the index lists, or "".
func entrySlug(line string) string {
	if found := appendLinks(nil, line, 0); len(found) > 0 && strings.ContainsAny(strings.TrimSpace(line)[:1], "-*+|[123456789") {
		return slugOf(fold(found[0].target) + ".md")
	}
	return ""
}

// entries returns the first entry for each page of an index.
func entries(index string) map[string]entry {
	all, section := map[string]entry{}, ""
	for line := range strings.SplitSeq(unix(index), "\n") {
		if headingLevel(line) == 2 {
			section = line
		} else if slug := entrySlug(line); slug != "" && all[slug].line == "" {
			all[slug] = entry{line, section}
		}
	}
	return all
}

// indexEdit is a set of changes to an index. Every other line stays as it is.
type indexEdit struct {
	replace map[string]string   // by the old line; "" removes it
	add     map[string][]string // by the heading of their section, in order
}

func (e indexEdit) apply(index string) string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSuffix(unix(index), "\n"), "\n") {
		if fresh, ok := e.replace[line]; !ok {
			lines = append(lines, line)
		} else if fresh != "" {
			lines = append(lines, fresh)
		}
	}
	for _, section := range []string{"## Entities", "## Concepts", "## Comparisons", "## Queries"} {
		if len(e.add[section]) > 0 {
			lines = insertEntries(lines, section, e.add[section])
		}
	}
	return lineEndsOf(index, strings.Join(lines, "\n")+"\n")
}

// lineEndsOf gives text the line ends that a file already has.
func lineEndsOf(file, text string) string {
	if strings.Contains(file, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// insertEntries merges entries into a section by the order of their slugs, and
// makes the section if there is none.
func insertEntries(lines []string, section string, added []string) []string {
	start := slices.IndexFunc(lines, func(line string) bool { return hasHeading(line, section) })
	if start < 0 {
		return slices.Concat(lines, []string{"", section, ""}, added)
	}
	end := start + 1
	for end < len(lines) && (headingLevel(lines[end]) == 0 || headingLevel(lines[end]) > 2) {
		end++
	}
	for strings.TrimSpace(lines[end-1]) == "" {
		end--
	}
	slices.SortFunc(added, func(a, b string) int { return strings.Compare(entrySlug(a), entrySlug(b)) })
	merged := slices.Clone(lines[:start+1])
	for _, line := range lines[start+1 : end] {
		for slug := entrySlug(line); strings.HasPrefix(line, "- ") && len(added) > 0 && entrySlug(added[0]) < slug; {
			merged = append(merged, added[0])
			added = added[1:]
		}
		merged = append(merged, line)
	}
	if len(added) > 0 && !strings.HasPrefix(strings.TrimSpace(merged[len(merged)-1]), "- ") {
		merged = append(merged, "")
	}
	return slices.Concat(merged, added, lines[end:])
}

func hasHeading(line, heading string) bool {
	return strings.HasPrefix(strings.ToLower(line), strings.ToLower(heading))
}

var indexHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`Last updated: (\d{4}-\d\d-\d\d|YYYY-MM-DD) \| Total pages: (\d+|N)\b`)
})

// lastUpdated returns the date in an index's header, or "".
func lastUpdated(index string) string {
	if m := indexHeader().FindStringSubmatch(index); m != nil && m[1][0] != 'Y' {
		return m[1]
	}
	return ""
}

// withHeader brings the date and the count in an index's header up to date.
func withHeader(index, date string, pages int) string {
	header := "Last updated: " + max(date, lastUpdated(index)) + " | Total pages: " + strconv.Itoa(pages)
	return indexHeader().ReplaceAllLiteralString(index, header)
}
