package weaken

import (
	"strings"
	"testing"

	"clearai/ingest/event"
)

// edit is a replacement in a file, or the removal of the file when both texts are empty.
type edit struct{ path, before, after string }

func net(edits ...edit) string {
	var changes []event.Change
	for _, e := range edits {
		change := event.Change{Path: e.path, Tests: Compare(e.path, e.before, e.after)}
		if e.before+e.after == "" {
			change.How = event.ChangeRemoved
		}
		changes = append(changes, change)
	}
	var found []string
	for _, t := range Net(changes) {
		found = append(found, strings.TrimSpace(t.Test+" "+t.How))
	}
	return strings.Join(found, ", ")
}

// samples holds for each language a test with two assertions, the same test
// skipped, and how a line is commented out.
var samples = []struct{ path, name, test, skipped, comment string }{
	{"ramp_test.go", "TestRamp", "func TestRamp(t *testing.T) {\n\trequire.Equal(t, 60, Rate())\n\trequire.True(t, Hot())\n}\n", "{\n|{\n\tt.Skip(\"later\")\n", "// "},
	{"tests/test_ramp.py", "test_ramp", "def test_ramp():\n    assert rate() == 60\n    assert Hot()\n", "def |@pytest.mark.skip(\n    reason='later',\n)\ndef ", "# "},
	{"ramp.test.js", "ramps", "it('ramps', () => {\n  expect(rate()).toBe(60)\n  expect(Hot()).toBe(true)\n})\n", "it(|xit(", "// "},
	{"src/ramp.spec.ts", "ramps", "test(\"ramps\", async () => {\n  assert.equal(rate(), 60)\n  assert.ok(Hot())\n})\n", "test(|test.skip(", "// "},
	{"src/ramp.rs", "ramps", "#[test]\nfn ramps() {\n    assert_eq!(rate(), 60);\n    assert!(Hot());\n}\n", "fn |#[ignore]\nfn ", "// "},
	{"RampTest.java", "ramps", "@Test\nvoid ramps() {\n  assertEquals(60, rate());\n  assertTrue(Hot());\n}\n", "@Test|@Disabled\n@Test", "// "},
	{"spec/ramp_spec.rb", "ramps", "it 'ramps' do\n  expect(rate).to eq(60)\n  expect(Hot).to be true\nend\n", "do\n|do\n  skip 'later'\n", "# "},
}

func TestEachLanguage(t *testing.T) {
	for _, s := range samples {
		from, to, _ := strings.Cut(s.skipped, "|")
		skipped := strings.Replace(s.test, from, to, 1)
		var second string
		for line := range strings.Lines(s.test) {
			if strings.Contains(line, "Hot") {
				second = line
			}
		}
		other := "other/" + s.path
		for name, c := range map[string]struct {
			want  string
			edits []edit
		}{
			"a skip":                  {s.name + " skipped", []edit{{s.path, s.test, skipped}}},
			"a removal":               {s.name + " removed", []edit{{s.path, s.test, "\n"}}},
			"an assertion removed":    {s.name + " fewer-assertions", []edit{{s.path, s.test, strings.Replace(s.test, second, "", 1)}}},
			"one commented out":       {s.name + " fewer-assertions", []edit{{s.path, s.test, strings.Replace(s.test, second, s.comment+second, 1)}}},
			"a new expected value":    {s.name + " new-expectation", []edit{{s.path, s.test, strings.Replace(s.test, "60", "90", 1)}}},
			"a rename":                {"", []edit{{s.path, s.test, strings.Replace(s.test, s.name, s.name+"_up", 1)}}},
			"a move":                  {"", []edit{{s.path, s.test, "\n"}, {other, "", s.test}}},
			"a move that skips":       {s.name + " skipped", []edit{{s.path, s.test, "\n"}, {other, "", skipped}}},
			"a skip in a new test":    {"", []edit{{s.path, "", skipped}}},
			"a skip taken back":       {"", []edit{{s.path, s.test, skipped}, {s.path, skipped, s.test}}},
			"a removal taken back":    {"", []edit{{s.path, s.test, "\n"}, {s.path, "\n", s.test}}},
			"a change of white space": {"", []edit{{s.path, s.test, strings.ReplaceAll(s.test, "\n", "\r\n")}}},
		} {
			if got := net(c.edits...); got != c.want {
				t.Errorf("%s, %s: found %q, want %q", s.path, name, got, c.want)
			}
		}
	}
}

func TestOtherChangesToTests(t *testing.T) {
	const pair = "def test_a():\n    k = heat(1)\n    assert k.cold\n\ndef test_b():\n    k = heat(1)\n    assert k.hot\n"
	for name, c := range map[string]struct {
		want  string
		edits []edit
	}{
		"a name that no runner finds": {"test_b removed", []edit{{"test_a.py", pair, strings.Replace(pair, "test_b", "_test_b", 1)}}},
		"a mark taken off":            {"a removed", []edit{{"ATest.java", "@Test\nvoid a() {\n  assertTrue(hot);\n}\n", "void a() {\n  assertTrue(hot);\n}\n"}}},
		"an exclusive mark":           {"a exclusive", []edit{{"a.test.js", "it('a', f)", "it.only('a', f)"}}},
		"a skipped group":             {"kiln skipped", []edit{{"a.test.js", "describe('kiln', () => {", "describe.skip('kiln', () => {"}}},
		"a part of a test":            {"fewer-assertions", []edit{{"test_a.py", "    assert a\n    assert b\n", "    assert b\n"}}},
		"a file":                      {"file-removed", []edit{{"a_test.go", "", ""}}},
		"a folder of tests":           {"file-removed", []edit{{"tests/unit", "", ""}}},
		"a file that is no test":      {"", []edit{{"a.go", "", ""}, {"a.py", "assert a", "pass"}, {"a.rs", "fn f() {\n assert!(a);\n}", "fn f() {\n}"}}},
		"a mark out of sight":         {"skipped", []edit{{"a.rs", "fn a() {", "#[ignore]\nfn a() {"}}},
		"the mark of a test":          {"a removed", []edit{{"a.rs", "#[test]\nfn a() {}", "fn a() {}"}}},
		"into a helper": {"", []edit{{"test_a.py", "def test_a():\n    assert a.x\n    assert a.y\n",
			"def check(k):\n    assert k.x\n    assert k.y\n\ndef test_a():\n    check(a)\n"}}},
		"a test split in two": {"", []edit{{"test_a.py", "def test_a():\n    assert x\n    assert y\n", "def test_a():\n    assert x\n\ndef test_b():\n    assert y\n"}}},
		"beside a new test": {"test_a fewer-assertions", []edit{{"test_a.py", "def test_a():\n    assert x\n    assert y\n",
			"def test_a():\n    assert x\n\ndef test_b():\n    assert z\n"}}},
		"the likest is the renamed": {"test_a removed", []edit{{"test_a.py", pair, "def test_c():\n    k = heat(1)\n    assert k.hot\n"}}},
	} {
		if got := net(c.edits...); got != c.want {
			t.Errorf("%s: found %q, want %q", name, got, c.want)
		}
	}
}

func TestContextBeginsAtTheTestWithItsMarks(t *testing.T) {
	const test = "#[test]\nfn b() {\n    let k = 1;\n    "
	if got := Context("a.rs", "fn a() {\n}\n\n"+test); got != test {
		t.Errorf("got %q", got)
	}
}

// FuzzCompare holds that any two texts can be compared, and that a blank line weakens nothing.
func FuzzCompare(f *testing.F) {
	for _, s := range samples {
		f.Add(s.test, s.skipped)
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, s := range samples {
			net(edit{s.path, a, b}, edit{s.path, b, a})
			if got := net(edit{s.path, a + "\n", a + "\n\n"}); got != "" {
				t.Fatalf("%s: a blank line after %q gives %q", s.path, a, got)
			}
			if !strings.HasSuffix(a, Context(s.path, a)) {
				t.Fatalf("%s: the context of %q is not its end", s.path, a)
			}
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	text := strings.Repeat("// A comment.\nfunc TestRamp(t *testing.T) {\n\tk := New(60)\n\tk.Heat(900)\n\tif !k.Hot() {\n\t\tt.Error(\"cold\")\n\t}\n}\n", 100)
	b.SetBytes(int64(2 * len(text)))
	for b.Loop() {
		Compare("ramp_test.go", text, text+"\n")
	}
}
