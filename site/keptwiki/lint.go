package keptwiki

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"clearai/fold/ledger"
)

// Issue is a breach of one of the format's rules.
type Issue struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
}

type rule struct{ name, severity string }

// rules are in the order of the report.
var rules = []rule{
	{"broken-link", ledger.Error}, {"missing-file", ledger.Error}, {"bad-frontmatter", ledger.Error},
	{"missing-key", ledger.Error}, {"wrong-type", ledger.Error}, {"missing-source", ledger.Error},
	{"orphan", ledger.Warning}, {"unindexed", ledger.Warning}, {"drift", ledger.Warning}, {"unknown-tag", ledger.Warning},
	{"contested", ledger.Note}, {"stale", ledger.Note}, {"weak", ledger.Note}, {"long-page", ledger.Note}, {"long-log", ledger.Note},
}

func ruleIndex(name string) int {
	return slices.IndexFunc(rules, func(r rule) bool { return r.name == name })
}

// The format's bounds.
const (
	maxLines   = 200
	maxEntries = 500
	staleAfter = 90 * 24 * time.Hour
)

// ErrNoWiki says that a folder has none of a wiki's files.
var ErrNoWiki = errors.New("it has no SCHEMA.md, index.md, log.md, raw/ or folder of pages")

// Report is what Lint found.
type Report struct {
	Pages  int     `json:"pages"`
	Raw    int     `json:"raw"`
	Issues []Issue `json:"issues"`
}

type linter struct {
	Report
	files    resolver
	tags     map[string]bool
	pages    []*page
	ingested map[string]time.Time // by raw file
	linkers  map[string][]*page   // by the file that they link to
	indexed  map[string]bool
}

func (l *linter) report(rule, file string, line int, format string, args ...any) {
	l.Issues = append(l.Issues, Issue{rule, rules[ruleIndex(rule)].severity, file, line, fmt.Sprintf(format, args...)})
}

// Lint checks a wiki against the rules of the llm-wiki format. It changes nothing.
func Lint(wiki fs.FS) (Report, error) {
	names, err := list(wiki)
	if err != nil {
		return Report{}, err
	}
	l := &linter{
		Report: Report{Issues: []Issue{}}, files: newResolver(names),
		ingested: map[string]time.Time{}, linkers: map[string][]*page{}, indexed: map[string]bool{},
	}
	checks := map[string]func(name, text string){}
	for name, check := range map[string]func(name, text string){
		schemaFile: func(_, text string) { l.tags = taxonomy(text) }, indexFile: l.index, logFile: l.log,
	} {
		if found := l.files["/"+fold(name)]; found != "" {
			checks[found] = check
		} else {
			l.report("missing-file", name, 0, "the wiki has no %s", name)
		}
	}
	for _, name := range names {
		switch {
		case isPage(name):
			checks[name] = l.page
		case isRaw(name):
			checks[name] = l.raw
		case checks[name] == nil:
			continue
		}
		data, err := fs.ReadFile(wiki, name)
		if err != nil {
			return Report{}, err
		}
		checks[name](name, string(data))
	}
	if len(checks) == 0 {
		return Report{}, ErrNoWiki
	}
	for _, p := range l.pages {
		l.relations(p)
	}
	slices.SortStableFunc(l.Issues, func(a, b Issue) int {
		return cmp.Or(cmp.Compare(ruleIndex(a.Rule), ruleIndex(b.Rule)), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return l.Report, nil
}

// follow reports a file's broken wikilinks, and returns the other files that it links to.
func (l *linter) follow(name, text string) (targets []string) {
	for _, link := range links(text) {
		target := l.files.find(name, link.target)
		if target == "" && link.wiki {
			l.report("broken-link", name, link.line, "[[%s]] leads to no file", link.target)
		} else if target != "" && target != name {
			targets = append(targets, target)
		}
	}
	return targets
}

func (l *linter) index(name, text string) {
	for _, target := range l.follow(name, text) {
		l.indexed[target] = true
	}
}

func (l *linter) log(name, text string) {
	if n := strings.Count("\n"+text, "\n## ["); n > maxEntries {
		l.report("long-log", name, 0, "%d entries; over %d, rename it to log-YYYY.md and start a new one", n, maxEntries)
	}
}

func (l *linter) raw(name, text string) {
	l.Raw++
	d := split(text)
	if d.open == "" {
		l.report("missing-key", name, 1, "no frontmatter, so no sha256")
		return
	}
	if front, ok := l.parse(name, d); ok {
		l.ingested[name], _ = front.date("ingested")
	}
	// Some writers hash the line end of the closing --- too.
	lineEnd := strings.TrimLeft(d.closing, "- \t")
	switch want := strings.TrimPrefix(strings.ToLower(d.field("sha256")), "sha256:"); {
	case want == "":
		l.report("missing-key", name, 1, "the frontmatter has no sha256")
	case want == hash(d.body), want == hash(lineEnd+d.body):
	case want == hash(unix(d.body)):
		l.report("drift", name, d.lineNumber("sha256"), "its line ends were converted to CRLF; put `raw/** -text` in .gitattributes and check it out again")
	default:
		l.report("drift", name, d.lineNumber("sha256"), "its body no longer has the recorded sha256")
	}
}

// relations applies the rules that need all files to be read.
func (l *linter) relations(p *page) {
	if len(l.linkers[p.name]) == 0 {
		l.report("orphan", p.name, 0, "no other page links to it")
	}
	if !l.indexed[p.name] && l.files["/index"] != "" {
		l.report("unindexed", p.name, 0, "it is not listed in %s", indexFile)
	}
	for _, tag := range p.tags {
		if l.tags != nil && !l.tags[strings.ToLower(strings.TrimPrefix(tag, "#"))] {
			l.report("unknown-tag", p.name, p.tagLine, "the tag %q is not in the taxonomy of %s", tag, schemaFile)
		}
	}
	// The sources on an entity or a concept include those of the answers and
	// comparisons that link to it.
	sources := slices.Clone(p.sources)
	for _, other := range l.linkers[p.name] {
		if isSubject(p.name) && !isSubject(other.name) {
			sources = append(sources, other.sources...)
		}
	}
	if len(sources) == 0 || p.updated.IsZero() {
		return
	}
	newest := slices.MaxFunc(sources, func(a, b string) int { return l.ingested[a].Compare(l.ingested[b]) })
	if date := l.ingested[newest]; date.Sub(p.updated) > staleAfter {
		l.report("stale", p.name, 0, "updated on %s, more than 90 days before %s was ingested on %s",
			p.updated.Format(time.DateOnly), newest, date.Format(time.DateOnly))
	}
}

func isSubject(name string) bool { return folderOf(name) == "entities" || folderOf(name) == "concepts" }
