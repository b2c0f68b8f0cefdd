package weaken

import (
	"path"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
)

// language says how tests look in one language. Each pattern matches within a
// trimmed line, and the group that matched is a name.
type language struct {
	// test begins a test, group a class or a block of tests, and function any
	// other function. A function is a test too when mark stands before it.
	test, group, function, mark producer.Pattern
	assertion, skip, exclusive  producer.Pattern
	// long matches the comments and strings of several lines in a whole text.
	long producer.Pattern
	// comment begins a line of comment, and annotation one that belongs to the definition after it.
	comment, annotation string
}

var pattern = producer.NewPattern

const quotedName = "(?:'([^']*)'|\"([^\"]*)\"|`([^`]*)`)"

var blockComment = pattern("/*", `(?ms)^[ \t]*/\*.*?\*/`)

var golang = language{
	test:      pattern("Test|Fuzz|It(", `^(?:func (?:\([^)]*\) )?((?:Test|Fuzz)(?:[^a-z(]\w*)?)\(|[XFP]?It\(`+quotedName+`)`),
	group:     pattern("Describe(|Context(", `^[XFP]?(?:Describe|Context)\(`+quotedName),
	function:  pattern("func ", `^func (?:\([^)]*\) )?(\w+)`),
	assertion: pattern(".Error|.Fa|ssert|require|qt.|xpect|check|verify", `\b(?:t|tb|tt)\.(?:Errorf?|Fatalf?|Fail|FailNow)\(|\b(?:assert|require|qt)\.[A-Z]\w*\(|\b(?:assert|require|expect|check|verify)[A-Z]\w*\(t\b|\.Assert\w*\(|\bExpect\(`),
	skip:      pattern("Skip|It(|Describe(|Context(|go:build", `\b(?:t|tb|tt|T\(\))\.Skip(?:f|Now)?\(|^[XP](?:It|Describe|Context)\(|^//go:build ignore`),
	exclusive: pattern("FIt|FDescribe|FContext", `^F(?:It|Describe|Context)\(`),
	long:      blockComment,
	comment:   "//",
}

var python = language{
	test:       pattern("def test", `^(?:async )?def (test\w*)`),
	group:      pattern("class ", `^class (\w+)`),
	function:   pattern("def ", `^(?:async )?def (\w+)`),
	assertion:  pattern("assert|pytest.|.fail", `(?:^|[.:;] ?)_?assert(?:\b|_|[A-Z])|\bpytest\.(?:raises|warns|fail)\(|\bself\.fail\(`),
	skip:       pattern("kip|xfail|expectedFailure", `\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(|^@(?:unittest\.)?(?:skip|expectedFailure)|\.skipTest\(|^raise (?:unittest\.)?SkipTest`),
	exclusive:  pattern(".only", `\bmark\.only\b`),
	long:       pattern(`"""|'''`, `(?s)""".*?"""|'''.*?'''`),
	comment:    "#",
	annotation: "@",
}

// modifiers may stand between a JavaScript test's function and its name.
const modifiers = `(?:\.(?:skip|only|todo|fixme|failing|fails|concurrent|serial|(?:skipIf|runIf|each)\(.*\)))*\(\s*`

var javascript = language{
	test:      pattern("it|test|specify", `^(?:await |t\.|Deno\.)?[xf]?(?:it|test|specify)`+modifiers+quotedName),
	group:     pattern("describe|suite|context", `^(?:test\.)?[xf]?(?:describe|suite|context)`+modifiers+quotedName),
	function:  pattern("function ", `^(?:export )?(?:async )?function (\w+)`),
	assertion: pattern("expect|assert|should|t.", `\b(?:expect|assert)(?:[A-Z]\w*|\.(?:soft|poll))?\(|\bassert\.\w+\(|\.should\b|\bt\.(?:is|not|ok|true|false|truthy|equal|deepEqual|throws|throwsAsync)\(`),
	skip: pattern("skip|todo|fixme|.fail|xit|xtest|xdescribe|xcontext",
		`\b(?:it|test|describe|suite|context|specify|this|t|ctx)(?:\.\w+)?\.(?:skip|skipIf|todo|fixme|failing|fails)\b|^x(?:it|test|describe|context)\b|['"\x60], *\{ *(?:skip|todo): *[^f ]`),
	exclusive: pattern("only|fit|fdescribe", `\b(?:it|test|describe|suite|context|specify)(?:\.\w+)?\.only\b|^f(?:it|describe)\(|['"\x60], *\{ *only: *true`),
	long:      blockComment,
	comment:   "//",
}

var rust = language{
	group:      pattern("mod ", `^(?:pub )?mod (\w+) *\{`),
	function:   pattern("fn ", `^(?:#\[.*\] *)?(?:pub(?:\(\w+\))? )?(?:async )?fn (\w+)`),
	mark:       pattern("test", `#\[(?:\w+::)?(?:test|rstest|test_case)\b`),
	assertion:  pattern("assert|should_panic", `\b(?:prop_)?assert\w*!|#\[should_panic`),
	skip:       pattern("ignore", `#\[(?:ignore\b|cfg_attr\(.*\bignore\b)`),
	long:       blockComment,
	comment:    "//",
	annotation: "#[",
}

var java = language{
	test:       pattern("void test", `^public void (test\w+)\(`),
	group:      pattern("class ", `^(?:\w+ )*class (\w+)`),
	function:   pattern("void |public |private |protected ", `^(?:@\w+(?:\(.*\))? )*(?:(?:public|private|protected|static|final) )*void (\w+) *\(|^(?:public|private|protected) [^=(]*?(\w+)\(`),
	mark:       pattern("Test", `@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b`),
	assertion:  pattern("assert|verify|fail|andExpect", `\b(?:assert\w*|verify|fail|andExpect)\(|^assert `),
	skip:       pattern("Disabled|Ignore|assume|enabled", `@(?:[\w.]+\.)?(?:Disabled\w*|Ignore)\b|\bassume(?:True|False|That)\(|@Test\(.*enabled *= *false`),
	long:       blockComment,
	comment:    "//",
	annotation: "@",
}

var ruby = language{
	test:      pattern("it|test|specify|scenario|example", `^(?:def (test_\w+)|[xf]?(?:it|test|specify|scenario|example)[ (]+`+quotedName+`)`),
	group:     pattern("describe|context|feature|class ", `^(?:(?:RSpec\.)?[xf]?(?:describe|context|feature)[ (]+(?:`+quotedName+`|([\w:]+))|class (\w+))`),
	function:  pattern("def ", `^def (\w+)`),
	assertion: pattern("assert|refute|expect|should|must_|wont_", `\b(?:assert|refute)(?:_\w+)?[ (]|\bexpect *[({]|\bis_expected\b|\.(?:should|must_\w+|wont_\w+)\b`),
	skip:      pattern("skip|pending|xit|xdescribe|xcontext|xs", `^(?:skip|pending)\b(?: *$|[ (][^=])|^x(?:it|describe|context|specify|scenario)\b|, *(?::skip\b|(?:skip|pending):).* do$`),
	exclusive: pattern("fit|fdescribe|fcontext|focus", `^f(?:it|describe|context)\b|, *(?::focus\b|focus: *true)`),
	long:      pattern("=begin", `(?ms)^=begin.*?^=end`),
	comment:   "#",
}

// languageOf returns the language of a file that can hold tests, or nil.
func languageOf(file string) *language {
	ext := path.Ext(file)
	if ext == ".rs" { // Rust keeps tests beside the code
		return &rust
	}
	if !IsTestFile(file) {
		return nil
	}
	switch ext {
	case ".go":
		return &golang
	case ".py":
		return &python
	case ".java":
		return &java
	case ".rb":
		return &ruby
	}
	return &javascript
}

// MayHoldTests reports whether Compare looks into a file.
func MayHoldTests(file string) bool { return path.Ext(file) == ".rs" || IsTestFile(file) }

// IsTestFile reports whether a file is one of tests, going by its name and its
// folder, in one of the languages that are read.
func IsTestFile(file string) bool {
	file = "/" + strings.ReplaceAll(file, `\`, "/")
	ext := path.Ext(file)
	stem := strings.TrimSuffix(path.Base(file), ext)
	endsIn := func(suffix string) bool { return strings.HasSuffix(stem, suffix) }
	parent := path.Base(path.Dir(file))
	switch ext {
	case ".go":
		return endsIn("_test")
	case ".py":
		return strings.HasPrefix(stem, "test_") || endsIn("_test") || endsIn("_tests") || stem == "tests" || stem == "test"
	case ".rb":
		return strings.HasPrefix(stem, "test_") && stem != "test_helper" || endsIn("_test") || endsIn("_spec")
	case ".java":
		return strings.HasPrefix(stem, "Test") || endsIn("Test") || endsIn("Tests") || endsIn("IT")
	case ".rs":
		return parent == "tests" || stem == "tests" || endsIn("_test") || endsIn("_tests")
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		isNamed := endsIn(".test") || endsIn(".spec") || endsIn("_test") || endsIn("-test") || endsIn(".cy") || stem == "test"
		return isNamed || parent == "test" || parent == "tests" || strings.Contains(file, "/__tests__/")
	}
	return false
}

// isTestFolder reports whether a path is a folder of tests, or one directly within it.
func isTestFolder(p string) bool {
	isNamed := func(folder string) bool {
		return slices.Contains([]string{"test", "tests", "__tests__", "spec"}, path.Base(folder))
	}
	holdsData := slices.Contains([]string{"fixtures", "data", "testdata", "output", "snapshots", "__snapshots__"}, path.Base(p))
	return path.Ext(p) == "" && (isNamed(p) || isNamed(path.Dir(p)) && !holdsData)
}
