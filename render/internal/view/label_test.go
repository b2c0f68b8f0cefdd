package view

import (
	"testing"

	"clearai/fold/ledger"
	"clearai/templates/labels"
)

func TestLabels(t *testing.T) {
	for _, c := range []struct{ lang, key, want string }{
		{"en", "standing.stale", "Stale"},
		{"zh", "standing.stale", "已过时"},
		{"", "standing.stale", "Stale"},
		{"zh", "kind.moon-phase", "Moon phase"},
		{"en", "status.half_done", "Half done"},
		{"en", "status.v1.2", "V1.2"},
		{"en", "status.", ""},
	} {
		v := View{Options: Options{Lang: c.lang}}
		if got := v.T(c.key); got != c.want {
			t.Errorf("T(%q) in %q = %q, want %q", c.key, c.lang, got, c.want)
		}
	}
}

func TestOnlyADetailsOwnWordsAreTranslated(t *testing.T) {
	for _, c := range []struct{ lang, name, value, want string }{
		{"zh", "trust", "credible", "可信"},
		{"en", "trust", "credible", "credible"},
		{"zh", "trust", "a new word", "a new word"},
		{"zh", "note", "credible", "credible"},
	} {
		v := View{Options: Options{Lang: c.lang}}
		if got := v.ValueOf(ledger.Detail{Name: c.name, Value: c.value}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestArguments(t *testing.T) {
	const text = "{0} {0?claim:claims} in {1}{2}"
	for want, args := range map[string][]any{
		"1 claim in {0}{2}":         {1, "{0}"},
		"1,234,567 claims in a{2}":  {int64(1234567), "a"},
		"-123,456 claims in {1}{2}": {-123456},
	} {
		if got := labels.Lang("en").Fill(text, withCommas(args)...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
