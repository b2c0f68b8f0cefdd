package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"clearai/fold/ledger"
	"clearai/templates"
)

// T returns the label with a key, such as "standing.stale", in the site's
// language. In a label, {0} stands for the first argument, and {0?one:many}
// for one of two words, by whether that argument is 1.
//
// A key of the form group.word that has no label falls back to the label
// word.<word>, and then to the word itself made readable: "kind.dry-run" gives
// "Dry run". So a producer's own words can be passed as they are. The result
// is plain text, and needs escaping like any other.
func (v *View) T(key string, args ...any) string {
	labels := templates.Labels(v.Lang)
	text, ok := labels[key]
	if !ok {
		return fallback(labels, key)
	}
	if len(args) == 0 {
		return text
	}
	return fill(text, args)
}

// ValueOf returns a detail's value, in the site's language if it is one of the
// few words that the detail can take.
func (v *View) ValueOf(d ledger.Detail) string {
	return cmp.Or(templates.Labels(v.Lang)["value."+d.Name+"."+d.Value], d.Value)
}

// translated returns the rules with their summaries and advice in a language.
// A rule states its own English.
func translated(rules []ledger.Rule, lang string) []ledger.Rule {
	if lang != "zh" {
		return rules
	}
	labels, rules := templates.Labels(lang), slices.Clone(rules)
	for i := range rules {
		r := &rules[i]
		r.Summary, r.Advice = cmp.Or(labels["summary."+r.Name], r.Summary), cmp.Or(labels["advice."+r.Name], r.Advice)
	}
	return rules
}

func fallback(labels map[string]string, key string) string {
	word := key[strings.IndexByte(key, '.')+1:]
	if text, ok := labels["word."+strings.ReplaceAll(word, "_", "-")]; ok {
		return text
	}
	if word == "" {
		return ""
	}
	word = strings.ReplaceAll(strings.ReplaceAll(word, "-", " "), "_", " ")
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

func fill(text string, args []any) string {
	var b strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "{")
		slot, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return b.String() + text
		}
		b.WriteString(before)
		b.WriteString(fillSlot(slot, args))
		text = after
	}
}

func fillSlot(slot string, args []any) string {
	index, forms, plural := strings.Cut(slot, "?")
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(args) {
		return "{" + slot + "}"
	}
	var value string
	switch arg := args[i].(type) {
	case int:
		value = Number(int64(arg))
	case int64:
		value = Number(arg)
	default:
		value = fmt.Sprint(arg)
	}
	if !plural {
		return value
	}
	one, many, _ := strings.Cut(forms, ":")
	if value == "1" {
		return one
	}
	return many
}

// Number writes n with commas between its thousands.
func Number(n int64) string {
	s := strconv.FormatInt(n, 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}
