package setup

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var settingsFiles = []string{
	"", "{}", " {\n}\n", "null", `{"hooks":null}`, `{"hooks":{"Stop":[]}}`, `{"z":1.50,"a":"<\u00e9>"}`,
	"\uFEFF{\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": []\r\n\t}\r\n}\r\n",
	`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say done"}]}]},"model":"a"}`,
}

func TestSettingsKeepTheirBytes(t *testing.T) {
	for _, old := range settingsFiles {
		text, err := withStopHook(old)
		commands := gjson.Get(strings.TrimPrefix(text, "\uFEFF"), "hooks.Stop.#.hooks.0.command").Array()
		if err != nil || len(commands) == 0 || !strings.HasPrefix(commands[len(commands)-1].Str, "clearai hook") {
			t.Errorf("%q became %q: %v", old, text, err)
		}
		rest := text
		for _, word := range strings.FieldsFunc(strings.ReplaceAll(old, "null", ""), func(r rune) bool { return strings.ContainsRune("{}[]", r) }) {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.TrimSpace(word)); !found {
				t.Errorf("%q lost %q: %q", old, word, text)
			}
		}
		if strings.Contains(old, "\r\n") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
			t.Errorf("%q has mixed line ends", text)
		}
	}
}

func TestSettingsThatCannotBeReadAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// a comment\n}": "line 2 is not valid JSON", "{\n\n\"hooks\": []}": "line 3: ", `{"hooks":{"Stop":{}}}`: "Stop has a value of the wrong type", "[]": "the file has",
	} {
		if _, err := withStopHook(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzSettings(f *testing.F) {
	for _, text := range settingsFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, old string) {
		once, err := withStopHook(old)
		if err != nil {
			return
		}
		if twice, err := withStopHook(once); err != nil || twice != once {
			t.Errorf("%q became %q and then %q: %v", old, once, twice, err)
		}
	})
}
