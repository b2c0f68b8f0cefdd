package releases

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"clearai/ingest/projectinfo"
)

// sortTags puts the versions of the main product in their order, so that a late
// fix to an old release stays with it. Other tags keep their place in time.
func sortTags(tags []projectinfo.Tag) {
	byVersion := func(a, b projectinfo.Tag) int {
		return cmp.Or(cmp.Compare(versionKey(a.Name), versionKey(b.Name)), len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
	}
	slices.SortFunc(tags, func(a, b projectinfo.Tag) int { return cmp.Or(cmp.Compare(a.Time, b.Time), byVersion(a, b)) })
	isMain := mainVersions(tags)
	versions := slices.DeleteFunc(slices.Clone(tags), func(t projectinfo.Tag) bool { return !isMain(t) })
	slices.SortFunc(versions, byVersion)
	for i, t := range tags {
		if isMain(t) {
			tags[i] = versions[0]
			versions = versions[1:]
		}
	}
}

// mainVersions returns the test for the versions under the prefix that most tags
// have. A second name for one of them, such as sdk/v1.2 on the day of v1.2, passes too.
func mainVersions(tags []projectinfo.Tag) func(projectinfo.Tag) bool {
	times := map[string]map[string]int64{} // by prefix and version
	for _, t := range tags {
		if start := strings.IndexAny(t.Name, digits); start >= 0 {
			prefix := strings.TrimRight(t.Name[:start], "vV")
			if times[prefix] == nil {
				times[prefix] = map[string]int64{}
			}
			times[prefix][versionKey(t.Name)] = t.Time
		}
	}
	var most map[string]int64
	for _, prefix := range slices.Sorted(maps.Keys(times)) {
		if len(times[prefix]) > len(most) {
			most = times[prefix]
		}
	}
	return func(t projectinfo.Tag) bool {
		const day = 24 * 60 * 60 * 1000
		released, found := most[versionKey(t.Name)]
		return found && max(released-t.Time, t.Time-released) < day
	}
}

const digits = "0123456789"

// versionKey sorts numbers by value, and 1.0-rc1 before 1.0 before 1.0.1.
func versionKey(name string) string {
	var key strings.Builder
	for name = name[max(0, strings.IndexAny(name, digits)):]; name != ""; {
		rest := strings.TrimLeft(name, digits)
		switch number := strings.TrimLeft(name[:len(name)-len(rest)], "0"); {
		case rest != name:
			key.WriteString("3" + string(rune('a'+len(number))) + number)
		case name[0] == '.':
			rest = name[1:]
		default:
			key.WriteString("1" + name[:1])
			rest = name[1:]
		}
		name = rest
	}
	return key.String() + "2"
}
