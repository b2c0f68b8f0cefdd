package keptwiki

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
)

// page is what the linter keeps of a page.
type page struct {
	name    string
	updated time.Time
	tags    []string
	tagLine int
	sources []string // the files that exist
}

// frontmatter holds each key's values as text; a scalar is a list of one. People
// write any type anywhere, so nothing stricter would read real wikis.
type frontmatter map[string][]string

func (f frontmatter) text(key string) string { return strings.Join(f[key], ", ") }

func (f frontmatter) date(key string) (time.Time, error) {
	s := f.text(key)
	return time.Parse(time.DateOnly, s[:min(len(s), len(time.DateOnly))])
}

// Bounds on frontmatter, far above real use, that keep the YAML parser quick.
const (
	maxFrontmatter = 4 << 20
	maxNesting     = 200
)

func parseFrontmatter(text string) (f frontmatter, err error) {
	defer func() {
		if recover() != nil { // one odd page must not end the whole check
			err = errors.New("it is not valid YAML")
		}
	}()
	opened := strings.Count(text, "[") + strings.Count(text, "{")
	if len(text) > maxFrontmatter || opened > 50*maxNesting || strings.Contains(text, strings.Repeat("[", maxNesting)) {
		return nil, errors.New("it is too large or too deeply nested")
	}
	var raw map[string]any
	if err := yaml.Unmarshal([]byte(unix(text)), &raw); err != nil {
		return nil, err
	}
	f = frontmatter{}
	for key, value := range raw {
		items, isList := value.([]any)
		if !isList && value != nil {
			items = []any{value}
		}
		f[key] = nil
		for _, item := range items {
			switch item.(type) {
			case []any, map[string]any: // aliases could make these enormous
				f[key] = append(f[key], "…")
			default:
				f[key] = append(f[key], fmt.Sprint(item))
			}
		}
	}
	return f, nil
}

func (l *linter) parse(name string, d document) (frontmatter, bool) {
	front, err := parseFrontmatter(d.front)
	if err == nil {
		return front, true
	}
	line := 1
	cause := err.Error()
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		line = located.GetToken().Position.Line + 1
		cause = located.GetMessage()
	}
	l.report("bad-frontmatter", name, line, "the frontmatter cannot be read: %s", cause)
	return nil, false
}

// lineNumber returns the number of a key's line in the file.
func (d document) lineNumber(key string) int {
	before, _, found := strings.Cut("\n"+d.front, "\n"+key+":")
	if !found {
		return 1
	}
	return strings.Count(before, "\n") + 2
}

func (l *linter) page(name, text string) {
	p := &page{name: name}
	l.pages = append(l.pages, p)
	l.Pages++
	for _, target := range l.follow(name, text) {
		if others := l.linkers[target]; len(others) == 0 || others[len(others)-1] != p {
			l.linkers[target] = append(others, p)
		}
	}
	if n := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; n > maxLines {
		l.report("long-page", name, 0, "%d lines; over %d, split it", n, maxLines)
	}
	d := split(text)
	if d.open == "" {
		l.report("missing-key", name, 1, "no frontmatter: a page starts with title, created, updated, type, tags and sources between two --- lines")
		return
	}
	if front, ok := l.parse(name, d); ok {
		p.updated, _ = front.date("updated")
		p.tags = front["tags"]
		p.tagLine = d.lineNumber("tags")
		l.keys(name, d, front)
		l.sources(p, d, front["sources"])
		l.review(p, d, front)
	}
}

func (l *linter) keys(name string, d document, front frontmatter) {
	for _, key := range []string{"title", "created", "updated", "type", "tags", "sources"} {
		_, present := front[key]
		if !present || front.text(key) == "" && key != "tags" && key != "sources" {
			l.report("missing-key", name, 1, "the frontmatter has no %s", key)
		} else if _, err := front.date(key); err != nil && (key == "created" || key == "updated") {
			l.report("bad-frontmatter", name, d.lineNumber(key), "%s is %q, not a date as YYYY-MM-DD", key, front.text(key))
		}
	}
	if got, want := front.text("type"), folderTypes[folderOf(name)]; got != "" && got != want && got != "summary" {
		l.report("wrong-type", name, d.lineNumber("type"), "the type is %q, but a page in %s/ has the type %s", got, folderOf(name), want)
	}
}

// sources checks a page's sources. An unquoted comma in a file's name splits it
// into items, as in Raven's first exports; those are joined again.
func (l *linter) sources(p *page, d document, items []string) {
	find := func(item string) string { return l.files.find("", strings.Trim(item, "[]")) }
	for i := 0; i < len(items); i++ {
		file := find(items[i])
		for end := i + 2; file == "" && end <= min(len(items), i+8); end++ {
			file = find(strings.Join(items[i:end], ","))
			if file != "" {
				i = end - 1
			}
		}
		if file != "" || strings.Contains(items[i], "://") {
			p.sources = append(p.sources, file)
		} else {
			l.report("missing-source", p.name, d.lineNumber("sources"), "the source %s does not exist", items[i])
		}
	}
}

// review reports what a person should look at, though it breaks no rule.
func (l *linter) review(p *page, d document, front frontmatter) {
	switch against := front.text("contradictions"); {
	case against != "":
		l.report("contested", p.name, d.lineNumber("contradictions"), "it conflicts with %s", against)
	case strings.EqualFold(front.text("contested"), "true"):
		l.report("contested", p.name, d.lineNumber("contested"), "it is contested, and does not name the pages that it conflicts with")
	}
	switch confidence := strings.ToLower(front.text("confidence")); {
	case confidence == "low":
		l.report("weak", p.name, d.lineNumber("confidence"), "its confidence is low")
	case confidence == "" && len(p.sources) == 1:
		l.report("weak", p.name, 0, "it has one source and states no confidence")
	case !slices.Contains([]string{"", "medium", "high"}, confidence):
		l.report("weak", p.name, d.lineNumber("confidence"), "its confidence is %q, not high, medium or low", confidence)
	}
}
