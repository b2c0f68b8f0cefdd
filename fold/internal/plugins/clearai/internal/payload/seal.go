package payload

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"clearai/ingest/event"
)

// Seal adds to a ClearAI record what must be computed before redaction: the
// fingerprints of definitions and the identities of what facts assert. A seal
// is named by the position of its mutation and of its synced file.
func Seal(e *event.Event) {
	if !isOurs(e) {
		return
	}
	add := func(mutation, change int, value string) {
		if value != "" {
			e.Seals = append(e.Seals, event.Seal{Name: sealName(mutation, change), Got: value})
		}
	}
	data := gjson.ParseBytes(e.Record.Data)
	if e.Record.Type == typeFile {
		add(0, 0, sealFile(e.Record.Path, data))
		return
	}
	for i, v := range data.Array() {
		switch m := ObjectOf(v); kindOf(e.Record.Type, m) {
		case "fact/promoted":
			add(i, 0, sealAssertions(m))
		case "ontology/term_added":
			add(i, 0, ConceptPrint(m.Text("gloss"), m.Text("parent"), m.Text("unit")))
		case "ontology/predicate_added":
			add(i, 0, PredicatePrints(m))
		case KindSynced:
			for j, change := range m.Objects("changes") {
				add(i, j, sealFile(change.Text("path"), change.Get("data")))
			}
		}
	}
}

func sealName(mutation, change int) string {
	return "clearai/" + strconv.Itoa(mutation) + "/" + strconv.Itoa(change)
}

func sealFile(file string, data gjson.Result) string {
	if !data.IsObject() {
		return ""
	}
	switch place := Classify(Clean(file)); place.Kind {
	case FileFact:
		return sealAssertions(ObjectOf(data))
	case FileConcept:
		o := ObjectOf(data)
		return ConceptPrint(o.Text("gloss"), place.Parent, o.Text("unit"))
	case FileRelation:
		return PredicatePrints(ObjectOf(data))
	}
	return ""
}

func sealAssertions(fact Object) string {
	var ids []string
	for _, a := range Assertions(fact, "") {
		ids = append(ids, a.SubjectID, a.ObjectID)
	}
	return strings.Join(ids, " ")
}

// ConceptPrint is ClearAI's fingerprint of what a concept means.
func ConceptPrint(gloss, parent, unit string) string {
	return fingerprint(`{"gloss":` + quote(gloss) + `,"parent":` + quote(parent) + optional("unit", unit) + "}")
}

// PredicatePrints returns the fingerprints of what a predicate means, with a
// space between them. Later versions of ClearAI also cover its gloss and its
// check, and a fact does not say which version promoted it.
func PredicatePrints(o Object) string {
	term, form, unit := ParseRange(o)
	start := fmt.Sprintf(`{"domain":%s,"range":{"term":%s,"form":%s,"unit":%s},"functional":%t`,
		quote(o.Text("domain")), quote(term), quote(form), quote(unit), o.Bool("functional"))
	wording := `,"gloss":` + quote(o.Text("gloss")) + `,"check":` + quote(o.Text("check"))
	end := optional("shape", o.Text("shape")) + "}"
	return fingerprint(start+end) + " " + fingerprint(start+wording+end)
}

// ParseRange returns the concept, or the form and unit, of a predicate's objects.
func ParseRange(predicate Object) (term, form, unit string) {
	r := predicate.Nested("range")
	term = cmp.Or(predicate.Text("range"), r.Text("term"))
	if term != "" {
		return term, "", ""
	}
	return "", r.Text("form"), r.Text("unit")
}

func optional(key, value string) string {
	if value == "" {
		return ""
	}
	return `,"` + key + `":` + quote(value)
}

// quote writes a string as JSON.stringify does. Go's encoder also escapes
// U+2028 and U+2029.
func quote(s string) string {
	out := []byte{'"'}
	for i := range len(s) {
		c := s[i]
		switch short := strings.IndexByte("\"\\\b\f\n\r\t", c); {
		case short >= 0:
			out = append(out, '\\', `"\bfnrt`[short])
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

// fingerprint is 32-bit FNV-1a over UTF-16 code units.
func fingerprint(s string) string {
	h := uint32(0x811c9dc5)
	for _, unit := range utf16.Encode([]rune(s)) {
		h = (h ^ uint32(unit)) * 0x01000193
	}
	return fmt.Sprintf("fnv:%08x", h)
}
