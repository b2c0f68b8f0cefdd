package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// row is a row with its table, and with the forms in which it is compared.
type row struct {
	*ledger.Row
	table *ledger.TruthTable
	// place is the table's source, or "" for a table that only one state has: it
	// was moved, or rewritten in another form.
	place string
	// section stands for its table and group. An old row has that of the new
	// state into which its own was carried over.
	section string
	// name is its folded title. full also has the cells that complete the title
	// of some other row, so it stays the same when a namesake is added.
	name, full string
	// described is full with every other cell that says what the row is about.
	described string
}

// rowsOf returns the rows of two states.
func rowsOf(before, after []ledger.TruthTable) (old, now []*row) {
	sides, qualifiers, describing := map[string]int{}, map[string]bool{}, map[string]bool{}
	for _, t := range slices.Concat(before, after) {
		sides[t.Source]++
		for _, r := range t.Rows {
			for _, f := range r.Fields {
				qualifiers[f.Name] = qualifiers[f.Name] || f.Role == event.FieldQualifier
				describing[f.Name] = describing[f.Name] || f.Role == event.FieldDescribing
			}
		}
	}
	list := func(tables []ledger.TruthTable) (rows []*row) {
		for i := range tables {
			t := &tables[i]
			for j := range t.Rows {
				r := &row{Row: &t.Rows[j], table: t, place: onlyIf(sides[t.Source] > 1, t.Source)}
				r.section = joined(t.Source, folded(r.Group))
				r.name = folded(r.Title)
				r.full = r.feature() + r.cells(func(name string) bool { return qualifiers[name] })
				r.described = r.feature() + r.cells(func(name string) bool { return qualifiers[name] || describing[name] })
				rows = append(rows, r)
			}
		}
		return rows
	}
	return list(before), list(after)
}

// cells joins the folded values of some fields.
func (r *row) cells(wanted func(name string) bool) (values string) {
	for _, f := range r.Fields {
		if wanted(f.Name) && strings.Trim(f.Value, "-—–/") != "" {
			values += folded(f.Value)
		}
	}
	return values
}

// feature is the name without the cells that complete it.
func (r *row) feature() string {
	if r.Feature == "" {
		return r.name
	}
	return folded(r.Feature)
}

// wording is the title without the grid's column that it ends in.
func (r *row) wording() string { return strings.TrimSuffix(r.Title, " ("+r.Column+")") }

func joined(parts ...string) string { return strings.Join(parts, "\x00") }

func onlyIf(condition bool, identity string) string {
	if condition {
		return identity
	}
	return ""
}

// A scope says where a row is looked for; an identity, what it is known by.
type identity = func(*row) string

func inSection(r *row) string { return r.section }
func inTable(r *row) string   { return r.place }
func anywhere(*row) string    { return "" }

func within(scope, id identity) identity {
	return func(r *row) string {
		known := id(r)
		return onlyIf(known != "", joined(scope(r), known))
	}
}

// rowMatching says what became of each row.
type rowMatching struct {
	*matching[*row]
	// reasons are those of the declared renames, by old id.
	reasons map[string]string
	// whole gives, for each of the finer rows that one was split into or merged
	// from, that one.
	whole map[*row]*row
}

// pairRows finds each row's earlier self, from the surest sign to the weakest.
// A row's position is none of them.
func pairRows(before, after []ledger.TruthTable, o *producer.Options) *rowMatching {
	m := &rowMatching{matching: newMatching(rowsOf(before, after)), whole: map[*row]*row{}}
	m.pairByID(o)
	m.carrySections()
	// A row that is still there in the same words was not renamed, wherever it stands.
	described := func(r *row) string { return onlyIf(r.Unnamed, r.described) }
	m.by(within(inSection, described))
	m.by(within(inTable, described))
	m.reasons = m.byDeclaration(o, func(r *row) string { return r.ID })
	m.pairByTitle(inSection)
	m.pairByTitle(inTable)
	m.pairByTitle(anywhere)

	// A heading became a column, or the other way round.
	name := func(r *row) string { return r.name }
	withGroup := func(r *row) string { return lastGroup(r) + r.name }
	m.byEach(within(inTable, name), within(inTable, withGroup))
	m.byEach(within(inTable, withGroup), within(inTable, name))

	// A grid's column was renamed, or is the only one left. A row of another status is more likely another column's.
	m.by(within(inSection, func(r *row) string { return onlyIf(r.Unnamed, joined(folded(r.wording()), r.Status)) }))

	m.pairSplits(inSection)
	m.pairSplits(inTable)
	m.by(codeOf)
	m.pairSimilar()
	return m
}

func lastGroup(r *row) string {
	groups := strings.Split(r.Group, " › ")
	return folded(groups[len(groups)-1])
}

func (m *rowMatching) pairByID(o *producer.Options) {
	declared := map[string]bool{}
	for _, r := range o.Renamed {
		declared[r.From] = true
	}
	idAndName := func(r *row) string { return onlyIf(!r.Unnamed, joined(r.ID, r.name)) }
	m.by(within(inTable, idAndName))
	// Ids that are only numbers in a sequence shift when a row is put in.
	m.by(within(inTable, func(r *row) string {
		return onlyIf(!r.Unnamed && !declared[r.ID] && strings.TrimRight(r.ID, "0123456789") != r.ID, r.name)
	}))
	m.by(within(inTable, func(r *row) string { return onlyIf(!r.Unnamed, r.ID) }))
	m.by(idAndName)
}

// carrySections gives the rows of a section that is gone the section that took
// its place: the one that has most of its rows or, failing that, of the words
// that only its heading had.
func (m *rowMatching) carrySections() {
	votes, remains := map[[2]string]int{}, map[string]bool{}
	vote := func(ballot *matching[*row], weight int) {
		for now, old := range ballot.partner {
			if old >= 0 {
				votes[[2]string{ballot.before[old].section, ballot.after[now].section}] += weight
			}
		}
	}
	const rowWeight = 100
	byName := newMatching(m.before, m.after)
	byWord := newMatching(headingWords(m.before), headingWords(m.after))
	byName.by(func(r *row) string { return r.name })
	byWord.by(func(r *row) string { return r.name })
	vote(byName, rowWeight)
	vote(byWord, 1)

	heirs := map[string]string{}
	for _, pair := range slices.SortedFunc(maps.Keys(votes), func(a, b [2]string) int { return cmp.Or(votes[a]-votes[b], cmp.Compare(a[1], b[1])) }) {
		heirs[pair[0]] = pair[1]
	}
	for _, r := range m.after {
		remains[r.section] = true
	}
	for _, r := range m.before {
		if !remains[r.section] {
			r.section = cmp.Or(heirs[r.section], r.section)
		}
	}
}

// headingWords stands in a row for each word that names a section, with that
// word as its name, and one for the whole heading.
func headingWords(rows []*row) (words []*row) {
	seen := map[string]bool{}
	for _, r := range rows {
		if seen[r.section] {
			continue
		}
		seen[r.section] = true
		words = append(words, &row{section: r.section, name: joined("heading", folded(r.Group))})
		for _, word := range slices.Compact(slices.Sorted(slices.Values(wordsOf(r.table.Source + " " + r.Group)))) {
			words = append(words, &row{section: r.section, name: word})
		}
	}
	return words
}

// maxColumns bounds how many further cells are tried to tell namesakes apart.
const maxColumns = 8

// pairByTitle pairs the rows of one name. Namesakes are told apart by letter
// case (-a and -A), and then by their other cells.
func (m *rowMatching) pairByTitle(scope identity) {
	byNameAnd := func(more identity) {
		m.by(within(scope, within(more, func(r *row) string { return r.full })))
	}
	byNameAnd(anywhere)
	byNameAnd(func(r *row) string { return r.Title })
	byNameAnd(func(r *row) string { return joined(remarksOf(r)...) })
	for column := range maxColumns {
		m.by(within(scope, func(r *row) string {
			remarks := remarksOf(r)
			if column >= len(remarks) || remarks[column] == "" {
				return ""
			}
			return joined(r.full, remarks[column])
		}))
	}
	m.pairTwins(within(scope, func(r *row) string { return onlyIf(r.Unnamed, r.full) }))
	m.by(within(scope, func(r *row) string { return r.name }))
}

// remarksOf returns the cells that are no part of a row's name or group.
func remarksOf(r *row) (values []string) {
	for _, f := range r.Fields {
		if f.Role != event.FieldTitle && f.Role != event.FieldQualifier && f.Role != event.FieldGroup {
			values = append(values, f.Value)
		}
	}
	return values
}

// pairTwins pairs rows that nothing tells apart: those of one status first, and
// then the best with the best. So their order changes nothing, and one that
// falls or goes is one regression.
func (m *rowMatching) pairTwins(id identity) {
	for _, key := range []identity{within(func(r *row) string { return r.Status }, id), id} {
		olds := groupSingles(m.before, m.removed(), key)
		for twin, nows := range groupSingles(m.after, m.added(), key) {
			for i := range min(len(nows), len(olds[twin])) {
				m.pair(olds[twin][i], nows[i])
			}
		}
	}
}

// groupSingles groups the indexes of rows by an identity, the best status first.
func groupSingles(rows []*row, single []int, id identity) map[string][]int {
	slices.SortStableFunc(single, func(a, b int) int { return statusRanks[rows[b].Status] - statusRanks[rows[a].Status] })
	groups := map[string][]int{}
	for _, i := range single {
		if key := id(rows[i]); key != "" {
			groups[key] = append(groups[key], i)
		}
	}
	return groups
}

// codeOf identifies a row by where its code is. Many rows share a file, so
// with no symbol it takes the same long explanation too.
func codeOf(r *row) string {
	var code []string
	precise := false
	for _, a := range r.Anchors {
		if a.Kind == "code" && a.Path != "" {
			code = append(code, joined(a.Path, joined(a.Symbols...)))
			precise = precise || len(a.Symbols) > 0
		}
	}
	if precise || len(code) == 0 {
		return joined(code...)
	}
	const long = 30
	longest := ""
	for _, f := range r.Fields {
		if f.Role != event.FieldAnchor && len(f.Value) > max(long, len(longest)) {
			longest = f.Value
		}
	}
	return onlyIf(longest != "", joined(append(code, longest)...))
}

// maxCompared bounds how many rows one row's words are compared with.
const maxCompared = 50

// wordIndex finds the rows whose titles share words with another's.
type wordIndex struct {
	scope identity
	words map[int][]string
	rows  map[string][]int // by scope, column and word
}

// indexWords indexes the rows among single that have no id.
func indexWords(rows []*row, single []int, scope identity) wordIndex {
	x := wordIndex{scope, map[int][]string{}, map[string][]int{}}
	for _, i := range single {
		if !rows[i].Unnamed {
			continue
		}
		x.words[i] = distinctWords(rows[i].wording())
		for _, word := range x.words[i] {
			key := joined(scope(rows[i]), strings.ToLower(rows[i].Column), word)
			x.rows[key] = append(x.rows[key], i)
		}
	}
	return x
}

func distinctWords(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(wordsOf(text))))
}

// near returns the rows that share one of r's less common words.
func (x wordIndex) near(r *row, words []string) (found []int) {
	for _, word := range words {
		if rows := x.rows[joined(x.scope(r), strings.ToLower(r.Column), word)]; len(rows) <= maxCompared && r.Unnamed {
			found = append(found, rows...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// pairSimilar pairs the unnamed rows of a section whose titles were reworded.
func (m *rowMatching) pairSimilar() {
	added := indexWords(m.after, m.added(), inSection)
	likeOld, likeNew := map[int][]int{}, map[int][]int{}
	for _, old := range m.removed() {
		r := m.before[old]
		words := distinctWords(r.wording())
		for _, now := range added.near(r, words) {
			// Sub-features are listed, not phrased: with one fewer, one was lost.
			if isRewording(words, added.words[now]) && (r.Feature == "" || shared(words, added.words[now]) == len(words)) {
				likeOld[old] = append(likeOld[old], now)
				likeNew[now] = append(likeNew[now], old)
			}
		}
	}
	for old, like := range likeOld {
		if len(like) == 1 && len(likeNew[like[0]]) == 1 {
			m.pair(old, like[0])
		}
	}
}

// shared counts the words that two sorted lists have in common.
func shared(a, b []string) (n int) {
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			n++
		}
	}
	return n
}

// isRewording reports whether one title is the other with a few words added,
// or a long one with hardly any changed. A wrong guess would hide a removal,
// so "Export to CSV" is no rewording of "Export to PDF".
func isRewording(a, b []string) bool {
	n := shared(a, b)
	shorter := min(len(a), len(b))
	longer := max(len(a), len(b))
	return n >= 2 && (n == shorter && n*10 >= longer*6 || n*100 >= longer*85)
}
