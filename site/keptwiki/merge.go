package keptwiki

import (
	"path"
	"slices"
	"strings"
)

// stampKey holds a digest of a generated page and one of its entry in the index.
// They tell later updates, on any machine, whether someone has edited either.
const stampKey = "clearai_stamp"

// placeholder begins what stands in for a secret.
const placeholder = "REDACTED_"

func stamp(d document, indexLine string) string {
	d = d.with(stampKey, "")
	return d.with(stampKey, `"`+hash(d.String())[:16]+"-"+hash(indexLine)[:8]+`"`).String()
}

func isUnedited(d document) bool {
	return strings.HasPrefix(d.field(stampKey), hash(d.with(stampKey, "").String())[:16])
}

// ownsEntry reports whether the page's entry in the index is as we wrote it.
func (u *updater) ownsEntry(name string, d document) bool {
	line := u.old[slugOf(name)].line
	return line != "" && strings.HasSuffix(d.field(stampKey), "-"+hash(line)[:8])
}

func (u *updater) mergePage(name string) error {
	text, oldText, exists, err := u.both(name)
	if err != nil {
		return err
	}
	fresh := u.withKnownTags(split(text))
	old := split(unix(oldText))
	u.paths[fresh.field("clearai_key")] = name
	listing := u.fresh[slugOf(name)]
	listed := u.old[slugOf(name)]
	if listed.line == "" {
		u.index.add[listing.section] = append(u.index.add[listing.section], listing.line)
	}
	if exists && !isUnedited(old) && old.String() != text {
		// A page may quote conflict markers, as an agent's answer about a merge does.
		if m := unmerge(old.String()); m.conflicts > unmerge(text).conflicts {
			u.relist(listed.line, listing.line)
			return u.mendPage(name, m, stamp(fresh, listing.line))
		}
		u.Kept = append(u.Kept, name)
		return nil
	}
	if u.ownsEntry(name, old) && listed.line != listing.line {
		u.index.replace[listed.line] = listing.line
	}
	text = stamp(fresh, listing.line)
	switch {
	case !exists:
		return u.write(name, text, &u.Created)
	case text != old.String():
		return u.write(name, text, &u.Updated)
	}
	return nil
}

// withKnownTags leaves out the tags that the wiki's own schema does not list.
func (u *updater) withKnownTags(d document) document {
	if u.tags == nil {
		return d
	}
	tags := slices.DeleteFunc(d.items("tags"), func(tag string) bool {
		if !u.tags[tag] && !slices.Contains(u.Tags, tag) {
			u.Tags = append(u.Tags, tag)
		}
		return !u.tags[tag]
	})
	return d.with("tags", "["+strings.Join(tags, ", ")+"]")
}

// mergeRaw adds a raw file. One that is there changes only to lose a secret.
func (u *updater) mergeRaw(name string) error {
	text, oldText, exists, err := u.both(name)
	if err != nil {
		return err
	}
	if !exists {
		return u.write(name, u.redactRaw(split(text)).String(), &u.Created)
	}
	old := split(oldText)
	// Two teammates can capture one turn differently, and either capture will do.
	if ours := split(unmerge(oldText).ours); !isIntact(old) && isIntact(ours) {
		return u.write(name, u.redactRaw(ours).String(), &u.Mended)
	}
	clean := u.redactRaw(old)
	if !isIntact(old) {
		u.Kept = append(u.Kept, name)
	} else if strings.Count(text, placeholder) > strings.Count(clean.String(), placeholder) && strings.Count(text, "\n") <= strings.Count(oldText, "\n") {
		// Markdown's escapes hid a value from a new rule, which did find it in the log.
		clean = u.redactRaw(split(text))
	}
	if clean == old {
		return nil
	}
	return u.write(name, clean.String(), &u.Redacted)
}

// isIntact reports whether a raw file's body has its hash.
func isIntact(d document) bool { return d.field("sha256") == hash(unix(d.body)) }

// redactRaw keeps a sound hash sound, and one that has drifted as it is.
func (u *updater) redactRaw(d document) document {
	if d.field("generator") != "clearai" {
		return d
	}
	clean := u.redact(d, "sha256", "ingested", "generator")
	if clean.body != d.body && isIntact(d) {
		clean.body = unix(clean.body)
		return clean.with("sha256", hash(clean.body))
	}
	return clean
}

// redact redacts a document, but for the keys that hold values of our own.
func (u *updater) redact(d document, own ...string) document {
	var front strings.Builder
	for line := range strings.Lines(d.front) {
		if key, value, _ := strings.Cut(line, ": "); value != "" && !slices.Contains(own, key) {
			line = key + ": " + u.Redact(value)
		}
		front.WriteString(line)
	}
	d.front = front.String()
	d.body = u.Redact(d.body)
	return d
}

// leftover looks at a file that this build does not generate. One of ours stays,
// since its logs may be on another machine, unless the build shows that it is
// out of date.
func (u *updater) leftover(name string) error {
	data, err := u.root.ReadFile(name)
	if err != nil {
		return err
	}
	if m := unmerge(unix(string(data))); isPage(name) && hasConflictingStamps(m) {
		// With no logs to make it from, it can only be one side's.
		ours := split(m.ours)
		data = []byte(stamp(ours, u.old[slugOf(name)].line))
		if err := u.mendPage(name, m, string(data)); err != nil {
			return err
		}
	}
	if isRaw(name) {
		d := split(string(data))
		if clean := u.redactRaw(d); clean != d {
			return u.write(name, clean.String(), &u.Redacted)
		}
		return nil
	}
	d := split(unix(string(data)))
	renamed := isPage(name) && u.paths[d.field("clearai_key")] != ""
	if !isUnedited(d) {
		if renamed {
			u.Kept = append(u.Kept, name)
		}
		return nil
	}
	line := ""
	if isPage(name) && u.ownsEntry(name, d) {
		line = u.old[slugOf(name)].line
	}
	clean := u.redact(d, stampKey, "clearai_key", "clearai_claims", "created", "updated", "sources")
	// A page has ended if the build knew its subject, or all that it was made for.
	subjects := d.items("clearai_claims")
	if len(subjects) == 0 {
		subjects = []string{d.field("clearai_key")}
	}
	switch {
	case renamed:
		u.relist(line, "")
		return u.removeRenamed(name, clean)
	case isPage(name) && !slices.ContainsFunc(subjects, func(key string) bool { return !u.Knows(key) && u.paths[key] == "" }):
		u.relist(line, "")
		return u.archive(name, clean)
	case clean != d:
		u.relist(line, u.Redact(line))
		return u.write(name, stamp(clean, u.Redact(line)), &u.Redacted)
	}
	return nil
}

func (u *updater) relist(line, fresh string) {
	if line != "" {
		u.index.replace[line] = fresh
	}
}

// archive moves a page to _archive/, where links by its name still find it.
func (u *updater) archive(name string, d document) error {
	target := path.Join("_archive", name)
	if earlier, err := u.root.ReadFile(target); err != nil || isUnedited(split(unix(string(earlier)))) {
		if err := u.write(target, stamp(d, ""), nil); err != nil {
			return err
		}
	}
	u.Archived = append(u.Archived, name)
	return u.root.Remove(name)
}
