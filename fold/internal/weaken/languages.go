package weaken

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// language says how tests look in one language. Each pattern matches within a
// trimmed line, and the last group that matched is a name.
type language struct {
	// test begins a test, group a class or a block of tests, and function any
	// other function. A function is a test too when mark stands before it.
	test, group, function, mark *regexp.Regexp
	assertion, skip, exclusive  *regexp.Regexp
	// inert matches the comments and long strings of a whole text.
	inert *regexp.Regexp
	// annotation begins the lines that belong to the definition after them.
	annotation string
}

// pattern compiles an expression. The empty one matches nothing.
func pattern(expression string) *regexp.Regexp {
	if expression == "" {
		expression = `^\b$`
	}
	return regexp.MustCompile(expression)
}

const (
	slashComments = `(?m:^[ \t]*//.*$)|(?ms:^[ \t]*/\*.*?\*/)`
	hashComments  = `(?m:^[ \t]*#.*$)`
	quotedName    = "(?:'([^']*)'|\"([^\"]*)\"|`([^`]*)`)"
)

var golang = sync.OnceValue(func() *language {
	return &language{
		test:      pattern(`^func (?:\([^)]*\) )?((?:Test|Fuzz)(?:[^a-z(]\w*)?)\(|^[XFP]?It\(` + quotedName),
		group:     pattern(`^[XFP]?(?:Describe|Context)\(` + quotedName),
		function:  pattern(`^func (?:\([^)]*\) )?(\w+)`),
		mark:      pattern(""),
		assertion: pattern(`\b(?:t|tb|tt)\.(?:Errorf?|Fatalf?|Fail|FailNow)\(|\b(?:assert|require|qt)\.[A-Z]\w*\(|\b(?:assert|require|expect|check|verify)[A-Z]\w*\(t\b|\.Assert\w*\(|\bExpect\(`),
		skip:      pattern(`\b(?:t|tb|tt|T\(\))\.Skip(?:f|Now)?\(|^[XP](?:It|Describe|Context)\(|^//go:build ignore`),
		exclusive: pattern(`^F(?:It|Describe|Context)\(`),
		inert:     pattern(`(?m:^[ \t]*//(?:[^g].*)?$)|(?ms:^[ \t]*/\*.*?\*/)`),
	}
})

var python = sync.OnceValue(func() *language {
	return &language{
		test:       pattern(`^(?:async )?def (test\w*)`),
		group:      pattern(`^class (\w+)`),
		function:   pattern(`^(?:async )?def (\w+)`),
		mark:       pattern(""),
		assertion:  pattern(`(?:^|[.:;] ?)_?assert(?:\b|_|[A-Z])|\bpytest\.(?:raises|warns|fail)\(|\bself\.fail\(`),
		skip:       pattern(`\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(|^@(?:unittest\.)?(?:skip|expectedFailure)|\.skipTest\(|^raise (?:unittest\.)?SkipTest`),
		exclusive:  pattern(`\bmark\.only\b`),
		inert:      pattern(hashComments + `|(?s:""".*?""")|(?s:'''.*?''')`),
		annotation: "@",
	}
})

var javascript = sync.OnceValue(func() *language {
	const modifiers = `(?:\.(?:skip|only|todo|fixme|failing|fails|concurrent|serial|(?:skipIf|runIf|each)\(.*\)))*\(\s*`
	return &language{
		test:      pattern(`^(?:await |t\.|Deno\.)?[xf]?(?:it|test|specify)` + modifiers + quotedName),
		group:     pattern(`^(?:test\.)?[xf]?(?:describe|suite|context)` + modifiers + quotedName),
		function:  pattern(`^(?:export )?(?:async )?function (\w+)`),
		mark:      pattern(""),
		assertion: pattern(`\b(?:expect|assert)(?:[A-Z]\w*|\.(?:soft|poll))?\(|\bassert\.\w+\(|\.should\b|\bt\.(?:is|not|ok|true|false|truthy|equal|deepEqual|throws|throwsAsync)\(`),
		skip:      pattern(`\b(?:it|test|describe|suite|context|specify|this|t|ctx)(?:\.\w+)?\.(?:skip|skipIf|todo|fixme|failing|fails)\b|^x(?:it|test|describe|context)\b|['"` + "`" + `], *\{ *(?:skip|todo): *[^f ]`),
		exclusive: pattern(`\b(?:it|test|describe|suite|context|specify)(?:\.\w+)?\.only\b|^f(?:it|describe)\(|['"` + "`" + `], *\{ *only: *true`),
		inert:     pattern(slashComments),
	}
})

var rust = sync.OnceValue(func() *language {
	return &language{
		test:       pattern(""),
		group:      pattern(`^(?:pub )?mod (\w+) *\{`),
		function:   pattern(`^(?:#\[.*\] *)?(?:pub(?:\(\w+\))? )?(?:async )?fn (\w+)`),
		mark:       pattern(`#\[(?:\w+::)?(?:test|rstest|test_case)\b`),
		assertion:  pattern(`\b(?:prop_)?assert\w*!|#\[should_panic`),
		skip:       pattern(`#\[(?:ignore\b|cfg_attr\(.*\bignore\b)`),
		exclusive:  pattern(""),
		inert:      pattern(slashComments),
		annotation: "#[",
	}
})

var java = sync.OnceValue(func() *language {
	return &language{
		test:       pattern(`^public void (test\w+)\(`),
		group:      pattern(`^(?:\w+ )*class (\w+)`),
		function:   pattern(`^(?:@\w+(?:\(.*\))? )*(?:(?:public|private|protected|static|final) )*void (\w+) *\(|^(?:public|private|protected) [^=(]*?(\w+)\(`),
		mark:       pattern(`@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b`),
		assertion:  pattern(`\b(?:assert\w*|verify|fail|andExpect)\(|^assert `),
		skip:       pattern(`@(?:[\w.]+\.)?(?:Disabled\w*|Ignore)\b|\bassume(?:True|False|That)\(|@Test\(.*enabled *= *false`),
		exclusive:  pattern(""),
		inert:      pattern(slashComments),
		annotation: "@",
	}
})

var ruby = sync.OnceValue(func() *language {
	return &language{
		test:      pattern(`^def (test_\w+)|^[xf]?(?:it|test|specify|scenario|example)[ (]+` + quotedName),
		group:     pattern(`^(?:RSpec\.)?[xf]?(?:describe|context|feature)[ (]+(?:` + quotedName + `|([\w:]+))|^class (\w+)`),
		function:  pattern(`^def (\w+)`),
		mark:      pattern(""),
		assertion: pattern(`\b(?:assert|refute)(?:_\w+)?[ (]|\bexpect *[({]|\bis_expected\b|\.(?:should|must_\w+|wont_\w+)\b`),
		skip:      pattern(`^(?:skip|pending)\b(?: *$|[ (][^=])|^x(?:it|describe|context|specify|scenario)\b|, *(?::skip\b|(?:skip|pending):).* do$`),
		exclusive: pattern(`^f(?:it|describe|context)\b|, *(?::focus\b|focus: *true)`),
		inert:     pattern(hashComments + `|(?ms:^=begin.*?^=end)`),
	}
})

// languageOf returns the language of a file that can hold tests, or nil.
func languageOf(file string) *language {
	ext := path.Ext(file)
	if ext == ".rs" { // Rust keeps tests beside the code
		return rust()
	}
	if !IsTestFile(file) {
		return nil
	}
	switch ext {
	case ".go":
		return golang()
	case ".py":
		return python()
	case ".java":
		return java()
	case ".rb":
		return ruby()
	}
	return javascript()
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
