package truth

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// result is one test of a results file.
type result struct {
	*ledger.Test
	source string
}

// results finds the tests that rows name, in the files given with --results.
type results struct {
	byName map[string][]result // by each name that a test goes by
	byFile map[string][]result // by the stem of its file's name
}

func indexResults(files []ledger.Results) results {
	x := results{map[string][]result{}, map[string][]result{}}
	for _, file := range files {
		for i := range file.Tests {
			r := result{&file.Tests[i], file.Source}
			for _, name := range r.names() {
				x.byName[name] = append(x.byName[name], r)
			}
			for _, name := range r.stems() {
				x.byFile[name] = append(x.byFile[name], r)
			}
		}
	}
	return x
}

// names returns what a row may call a test: its name, with or without its
// parameters, its parents' and its class's names, or the end of a long title.
func (r result) names() []string {
	bare := r.Name
	if i := strings.IndexAny(bare, "[("); i > 0 {
		bare = strings.TrimSpace(bare[:i])
	}
	names := slices.Concat([]string{r.Name}, partsOf(bare))
	// A Go package's folders are no tests, and nor are a Python module and its folders.
	if !strings.Contains(r.Suite, "/") {
		names = append(names, partsOf(r.Suite)[len(r.module()):]...)
	}
	// Some runners put the titles of the enclosing groups before a test's own.
	for _, title, found := strings.Cut(r.Name, " "); found && len(names) < maxNames; _, title, found = strings.Cut(title, " ") {
		names = append(names, title)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

const maxNames = 40

// module returns the parts of a suite's name up to the Python file that holds
// its tests, as in tests.test_door.TestLock, or nil if it names none.
func (r result) module() []string {
	parts := partsOf(r.Suite)
	for i, part := range slices.Backward(parts) {
		if strings.HasPrefix(part, "test_") || strings.HasSuffix(part, "_test") {
			return parts[:i+1]
		}
	}
	return nil
}

func partsOf(name string) []string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("/:.>#›", r) })
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts
}

// stems returns the names that its file may have, without folder and extension.
func (r result) stems() []string {
	if r.File != "" {
		return []string{stemOf(r.File)}
	}
	return slices.Compact(append([]string{stemOf(r.Suite)}, partsOf(path.Base(r.Suite))...))
}

func stemOf(file string) string {
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	return strings.TrimSuffix(base, path.Ext(base))
}

// find returns the results of a test that an anchor names or, with no name,
// those of the anchor's whole file. Of namesakes it takes the nearest to that file.
func (x results) find(a event.Anchor, name string) (found []result) {
	parts := strings.Split(name, "::")
	candidates := x.byName[parts[len(parts)-1]]
	if name == "" {
		candidates = x.byFile[stemOf(a.Path)]
	}
	best := 0
	for _, r := range candidates {
		if len(parts) > 1 && !containsAll(r.names(), parts) {
			continue
		}
		switch near := r.nearness(a.Path); {
		case near > best:
			best = near
			found = []result{r}
		case near == best && near > 0:
			found = append(found, r)
		}
	}
	return found
}

func containsAll(names, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) })
}

// nearness is 0 for a test that is plainly not in a file, and otherwise grows
// with the parts of the path that its file or its suite has too.
func (r result) nearness(file string) int {
	const perPart = 100
	switch {
	case path.Ext(file) == "" || strings.Contains(file, "*"):
		return 1
	case r.File != "":
		return sharedEnd(strings.Split(strings.ReplaceAll(r.File, `\`, "/"), "/"), strings.Split(file, "/")) * perPart
	case path.Ext(file) == ".go" && path.Dir(file) == ".":
		return perPart - strings.Count(r.Suite, "/") // the module's top has the shortest import path
	case path.Ext(file) == ".go" && strings.Contains(r.Suite, "/"):
		return sharedEnd(strings.Split(r.Suite, "/"), strings.Split(path.Dir(file), "/")) * perPart
	}
	suite := partsOf(r.Suite)
	if i := slices.Index(suite, stemOf(file)); i >= 0 {
		return sharedEnd(suite[:i+1], append(strings.Split(path.Dir(file), "/"), stemOf(file))) * perPart
	}
	if path.Ext(file) == ".py" && r.module() != nil {
		return 0 // it is in another module
	}
	return 1
}

// sharedEnd counts the last elements that two lists have in common.
func sharedEnd(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// cite returns what the results say of each test that the anchors name. An
// anchor that names only a file counts if the results say which file a test is in.
func (x results) cite(lang producer.Lang, anchors []event.Anchor) (cites []ledger.Citation) {
	for _, a := range anchors {
		for _, name := range a.Tests {
			cites = append(cites, citeTest(lang, name, x.find(a, name)))
		}
		if a.Kind != "test" || a.Path == "" || len(a.Tests) > 0 {
			continue
		}
		if found := x.find(a, ""); len(found) > 0 {
			cites = append(cites, citeTest(lang, a.Path, found))
		}
	}
	return cites
}

// citeTest goes by the first test that failed, or else by one that passed.
func citeTest(lang producer.Lang, name string, found []result) ledger.Citation {
	c := ledger.Citation{Kind: citeOfTest, Text: producer.Excerpt(name, 200), LastCheck: ledger.CheckUnknown}
	if len(found) == 0 {
		c.Reason = lang.Say("`{0}` is not in the results.", c.Text)
		return c
	}
	order := []string{event.TestFailed, event.TestPassed, event.TestSkipped}
	r := slices.MinFunc(found, func(a, b result) int {
		return cmp.Compare(slices.Index(order, a.Outcome), slices.Index(order, b.Outcome))
	})
	c.At = ledger.Ref{Source: r.source, Line: r.Line}
	switch r.Outcome {
	case event.TestFailed:
		c.LastCheck, c.Reason = ledger.CheckFailed, lang.Say("`{0}` failed in {1}.", producer.Excerpt(r.Name, 200), r.source)
	case event.TestPassed:
		c.LastCheck = ledger.CheckPassed
		c.Reason = lang.Say("`{0}` passed in {1}.", c.Text, r.source)
	default:
		c.Reason = lang.Say("`{0}` was skipped in {1}.", c.Text, r.source)
	}
	return c
}
