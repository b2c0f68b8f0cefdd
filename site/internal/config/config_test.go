package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var rules = []string{"failed-check", "open-conflict"}

const clean = `title: 灌溉 loop
lang: zh
reasoning: true
truthTables:
  - docs/status.md
exclude:
  sessions: [007123]
tolerance: 0.01
rules:
  failed-check: error
waivers:
  - finding: finding-0a1b2c
    reason: The supplier has been asked.
    expires: 2027-01-05
`

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	want := &Config{
		Title: "灌溉 loop", Lang: "zh", Reasoning: true, TruthTables: []string{"docs/status.md"},
		Exclude: Exclude{Sessions: []string{"007123"}}, Tolerance: 0.01, Rules: map[string]string{"failed-check": "error"},
		Waivers: []Waiver{{Finding: "finding-0a1b2c", Reason: "The supplier has been asked.", Expires: "2027-01-05"}},
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":          clean,
		"CRLF":           replace("\n", "\r\n"),
		"CR":             replace("\n", "\r"),
		"BOM":            "\ufeff" + clean,
		"UTF-16":         utf16,
		"no last line":   strings.TrimSpace(clean),
		"comment above":  "# Settings\n---\n\n" + clean,
		"spacing":        replace("\n", "  \n\n", ": ", ":   "),
		"letter case":    replace("title", "Title", "truthTables", "truth_tables", "zh", "zh-CN", "true", "Yes", "failed-check: error", "Failed-Check: ERROR"),
		"one for a list": replace("\n  - docs/status.md", ` docs\status.md`),
		"empty rows":     replace("  - docs/status.md", "  -\n  - docs/status.md\nchecks:"),
		"other forms":    replace("0.01", "1%", "2027-01-05", "2027/1/5"),
	} {
		got, err := Parse(FileName, []byte(text), rules)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"title: a\ntitel: b":                          `2: the file has no key "titel"`,
		"title: a\nTitle: b":                          "2: Title is set twice",
		"My settings":                                 "1: the file must be lines of `key: value`",
		"lang: fr":                                    `1: lang: "fr" is not one of en, zh`,
		"\nafter: 01/02/2026":                         "2: after: \"01/02/2026\" is not a date",
		"tolerance: 0,5":                              "1: tolerance is \"0,5\"; write a number",
		"tolerance: 5":                                "1: tolerance: 5 is not a share",
		"timezone: Local":                             "1: timezone:",
		"rules:\n  faild-check: note":                 `2: rules.faild-check: "faild-check" is not one of`,
		"waivers:\n  - finding: f":                    "2: waivers[0]: reason is missing",
		"redact:\n  patterns:\n    - ok\n    - '(a'":  "4: redact.patterns[1]:",
		"checks:\n  - command: x\n    grade: perhaps": "3: checks[0].grade:",
		"sameEntities: [a, b]":                        "1: sameEntities[0]: a group needs two ids",
		"title: [a":                                   "1: not valid YAML",
		"title: a\nlogo: caf\xe9":                     "2: the text is not UTF-8",
	} {
		_, err := Parse(FileName, []byte(text), rules)
		if err == nil || !strings.Contains(err.Error(), FileName+":"+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestLoadFindsTheFileByAnySpelling(t *testing.T) {
	dir := t.TempDir()
	if c, err := Load(dir, rules); err != nil || !reflect.DeepEqual(c, &Config{}) {
		t.Fatalf("with no file: %+v, %v", c, err)
	}
	for _, name := range []string{"ClearAI.yml", FileName} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("title: x"), 0o666); err != nil {
			t.Fatal(err)
		}
		c, err := Load(dir, rules)
		if second := name == FileName; second != (err != nil) || !second && c.Title != "x" {
			t.Errorf("after adding %s: %+v, %v", name, c, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte("inputs: &a [x]\nfolders: *a\ntitle: !!str |\n  x\n? a\n: b"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse(FileName, data, rules); err != nil && !strings.HasPrefix(err.Error(), FileName+":") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
