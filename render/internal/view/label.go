package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/plaintext"
	"clearai/templates/labels"
)

// T returns the label with a key, such as "standing.stale", in the site's
// language; see package labels. Numbers get commas between their thousands.
//
// A key of the form group.word that has no label falls back to the label
// word.<word>, and then to the word itself made readable: "kind.dry-run" gives
// "Dry run". So a producer's own words can be passed as they are. The result
// is plain text, and needs escaping like any other.
func (v *View) T(key string, args ...any) string {
	lang := labels.Lang(v.Lang)
	text := lang.Text(key)
	if text == "" {
		return fallback(lang, key)
	}
	return lang.Fill(text, withCommas(args)...)
}

func withCommas(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		switch n := arg.(type) {
		case int:
			args[i] = Number(int64(n))
		case int64:
			args[i] = Number(n)
		}
	}
	return args
}

// ValueOf returns a detail's value, in the site's language if it is one of the
// few words that the detail can take.
func (v *View) ValueOf(d ledger.Detail) string {
	return cmp.Or(labels.Lang(v.Lang).Text("value."+d.Name+"."+d.Value), d.Value)
}

// translated returns the rules with their summaries and advice in a language.
// A rule states its own English.
func translated(rules []ledger.Rule, lang string) []ledger.Rule {
	if lang != "zh" {
		return rules
	}
	rules = slices.Clone(rules)
	for i := range rules {
		r := &rules[i]
		r.Summary = cmp.Or(labels.Chinese.Text("summary."+r.Name), r.Summary)
		r.Advice = cmp.Or(labels.Chinese.Text("advice."+r.Name), r.Advice)
	}
	return rules
}

func fallback(lang labels.Lang, key string) string {
	word := strings.ReplaceAll(key[strings.IndexByte(key, '.')+1:], "_", "-")
	return cmp.Or(lang.Text("word."+word), plaintext.Capital(strings.ReplaceAll(word, "-", " ")))
}

// Number writes n with commas between its thousands.
func Number(n int64) string {
	s := strconv.FormatInt(n, 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}
