package truth

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/sourcepath"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// bases are the folders that a table's paths may start from: the project's
// top, or any folder on the way to the table, as in a repository of packages.
func (t *table) bases() []string {
	bases := []string{"."}
	for dir := path.Dir(t.source); fs.ValidPath(dir) && dir != "."; dir = path.Dir(dir) {
		bases = append(bases, dir)
	}
	return bases
}

// literal escapes all that is special in a glob but the star.
var literal = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "?", `\?`)

// places returns what to ask about an anchor: its path, and a pattern for
// where else it may be. Either may be empty.
func (t *table) places(a event.Anchor, base string) (file, pattern string) {
	if a.Link {
		base = path.Dir(t.source)
	}
	file = path.Join(base, a.Path)
	switch {
	case a.Path == "" || !fs.ValidPath(file) || path.IsAbs(a.Path) || strings.HasPrefix(a.Path, "~"):
		return "", ""
	case a.Short:
		pattern = "**/" + literal.Replace(a.Path)
	case strings.Contains(a.Path, "*"):
		pattern = literal.Replace(file)
	}
	if strings.Contains(a.Path, "*") {
		file = ""
	}
	return file, pattern
}

// firstFolder is what must exist for an unsure path to count as one.
func firstFolder(a event.Anchor, base string) string {
	first, _, _ := strings.Cut(a.Path, "/")
	return path.Join(base, first)
}

func ask(w *producer.Workspace, q *projectinfo.Questions) {
	// A run in a log saw what git had by then, so history matters from the first log on.
	for _, l := range w.Logs {
		if l.Start > 0 && (q.Watch.Since == 0 || l.Start < q.Watch.Since) {
			q.Watch.Since = l.Start
		}
	}
	for _, t := range tablesOf(w) {
		for _, base := range t.bases() {
			for _, row := range t.Rows {
				watched := q.Watch.Since > 0 && slices.ContainsFunc(row.Cites, isCheck)
				for _, a := range row.Anchors {
					t.askAnchor(a, base, watched, q)
				}
			}
		}
	}
	slices.Sort(q.Watch.Places)
	q.Watch.Places = slices.Compact(q.Watch.Places)
}

func (t *table) askAnchor(a event.Anchor, base string, watched bool, q *projectinfo.Questions) {
	file, pattern := t.places(a, base)
	if a.Passing && file+pattern != "" {
		q.Former = append(q.Former, cmp.Or(pattern, file))
	}
	if file != "" {
		q.Files = append(q.Files, file, firstFolder(a, base))
	}
	if pattern != "" {
		q.Patterns = append(q.Patterns, pattern)
	}
	for _, where := range []string{file, pattern} {
		if where == "" {
			continue
		}
		if watched {
			q.Watch.Places = append(q.Watch.Places, where)
		}
		for _, symbol := range a.Symbols {
			q.Symbols = append(q.Symbols, projectinfo.Symbol{Path: where, Name: symbol})
		}
	}
}

// tree is the source tree as one table sees it.
type tree struct {
	projectinfo.Answers
	*table
	base string
}

// newTree picks the base from which most of the table's paths exist.
func newTree(w *producer.Workspace, t *table) tree {
	best := tree{w.Answers, t, "."}
	most := 0
	for _, base := range t.bases() {
		found := 0
		for _, row := range t.Rows {
			for _, a := range row.Anchors {
				if file, _ := t.places(a, base); !a.Link && w.Answers.Files[file].Exists {
					found++
				}
			}
		}
		if found > most {
			best.base = base
			most = found
		}
	}
	return best
}

// fewestStrangers is how many absent paths it takes to doubt the folder, not the table.
const fewestStrangers = 3

// isElsewhere reports whether the table describes a tree that is not at hand,
// as a downloaded one does: the folder is in no repository, and has none of the
// table's paths, nor the folders that they start with.
func (t tree) isElsewhere() bool {
	if !t.Unversioned {
		return false
	}
	paths := map[string]bool{}
	bases := t.bases()
	for _, row := range t.Rows {
		for _, a := range row.Anchors {
			file, pattern := t.places(a, t.base)
			if file == "" && pattern == "" {
				continue
			}
			first := firstFolder(a, t.base)
			if t.Files[file].Exists || t.Files[pattern].Exists || t.Files[first].Exists && !slices.Contains(bases, first) {
				return false
			}
			paths[a.Path] = true
		}
	}
	return len(paths) >= fewestStrangers
}

func (t tree) check(anchors []event.Anchor) []ledger.Anchor {
	checked := make([]ledger.Anchor, len(anchors))
	for i, a := range anchors {
		checked[i] = ledger.Anchor{Kind: a.Kind, Text: producer.Excerpt(a.Text, 500), Path: a.Path, Symbols: a.Symbols}
		if file, _ := t.places(a, t.base); a.Link && file != "" {
			checked[i].Path = file
		}
		checked[i].State, checked[i].Missing = t.state(a)
	}
	return checked
}

// locate returns the path that an anchor has if it is written in full, and the
// path or pattern that it stands for.
func (t tree) locate(a event.Anchor) (file, where string) {
	file, pattern := t.places(a, t.base)
	if t.Files[file].Exists {
		return file, file
	}
	return file, cmp.Or(pattern, file)
}

// sourcePlaces returns where a change bears on a row's check: at its anchors or,
// if none of them is source, everywhere.
func (t tree) sourcePlaces(anchors []event.Anchor, notSource []string) (places []string) {
	for _, a := range anchors {
		_, where := t.locate(a)
		isProse := (a.Unsure || a.Passing) && !t.Files[where].Exists && !t.Files[where].Existed
		if where != "" && !isProse && sourcepath.Is(where, notSource) {
			places = append(places, where)
		}
	}
	if len(places) == 0 {
		return []string{everywhere}
	}
	return places
}

func (t tree) state(a event.Anchor) (state string, missing []string) {
	file, where := t.locate(a)
	answer, asked := t.Files[where]
	_, fileKnown := t.Files[file]
	switch {
	case answer.Exists:
	case !asked, file != "" && !fileKnown, a.Passing && !answer.Existed, a.Unsure && !t.Files[firstFolder(a, t.base)].Exists:
		return ledger.AnchorUnchecked, nil
	default:
		return ledger.AnchorMissingFile, nil
	}
	state = ledger.AnchorOK
	for _, symbol := range a.Symbols {
		if found, known := t.Symbols[projectinfo.Symbol{Path: where, Name: symbol}]; !known {
			state = ledger.AnchorUnchecked
		} else if !found && !slices.Contains(missing, symbol) {
			missing = append(missing, symbol)
		}
	}
	if len(missing) > 0 {
		state = ledger.AnchorMissingSymbol
	}
	return state, missing
}

// Faults says what is wrong with each broken anchor of a row, one fault at a time.
func Faults(lang producer.Lang, row *ledger.Row) []string {
	var faults []string
	for _, a := range row.Anchors {
		where := producer.Excerpt(cmp.Or(a.Path, a.Text), 200)
		if a.State == ledger.AnchorMissingFile {
			faults = append(faults, lang.Say("{0} does not exist", where))
		}
		if a.State == ledger.AnchorMissingSymbol && len(a.Missing) == 0 { // a ledger that another program wrote
			faults = append(faults, lang.Say("{0} is not found", producer.Excerpt(a.Text, 200)))
		}
		for _, symbol := range a.Missing {
			faults = append(faults, lang.Say("{0} does not occur in {1}", producer.Excerpt(symbol, 100), where))
		}
	}
	slices.Sort(faults)
	return slices.Compact(faults)
}

// reportAnchors raises one finding for a row's broken anchors. A row that
// promises nothing may point to what is not there.
func reportAnchors(b *producer.Builder, w *producer.Workspace, row *ledger.Row) {
	rule := map[string]string{ledger.RowImplemented: ruleBrokenAnchor, ledger.RowPartial: ruleOutdatedAnchor}[row.Status]
	if faults := Faults(b.Lang, row); rule != "" && len(faults) > 0 {
		message := producer.Excerpt(b.Say("Row {0} is declared {1}, but {2}.", name(b.Lang, row), b.Word(row.Status), strings.Join(faults, b.Mark(", and "))), 600)
		for range faults { // each counts, so that a gate on new findings sees one more
			find(b, w, row, rule, message)
		}
	}
}
