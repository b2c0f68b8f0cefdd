package labels

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

// sentencesInUse returns every sentence or key that is passed to Say, T or Count,
// with the place of one use.
func sentencesInUse(t *testing.T) map[string]token.Position {
	t.Helper()
	files, used := token.NewFileSet(), map[string]token.Position{}
	visit := func(call *ast.CallExpr) {
		at := files.Position(call.Pos())
		switch name := methodName(call); {
		case (name == "Say" || name == "T") && literal(call.Args[0]) != "":
			key := literal(call.Args[0])
			used[key] = at
			if len(arguments(Lang("en").Text(key))) > len(call.Args)-1 || strings.Contains(key, " ") && len(arguments(key)) != len(call.Args)-1 {
				t.Errorf("%s: %q takes another number of arguments", at, key)
			}
		case name == "Say" && strings.HasPrefix(at.Filename, "../../fold"):
			t.Errorf("%s: want a literal sentence", at)
		case name == "Count" && len(call.Args) == 2:
			used["{0} "+literal(call.Args[1])] = at
		}
	}
	err := filepath.WalkDir("../..", func(name string, _ fs.DirEntry, err error) error {
		if name == "../../fixtures" || filepath.Base(name) == "foldtest" { // there an agent says things
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, 0)
		if err != nil {
			return err
		}
		for n := range ast.Preorder(file) {
			if call, ok := n.(*ast.CallExpr); ok {
				visit(call)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return used
}

// methodName is empty for a call of a function, such as strings.Count.
func methodName(call *ast.CallExpr) string {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	if pkg, ok := selector.X.(*ast.Ident); ok && (pkg.Name == "strings" || pkg.Name == "bytes" || pkg.Name == "plaintext") {
		return ""
	}
	return selector.Sel.Name
}

func literal(e ast.Expr) (s string) {
	if lit, ok := e.(*ast.BasicLit); ok {
		s, _ = strconv.Unquote(lit.Value)
	}
	return s
}

var argument = regexp.MustCompile(`\{\d\}`)

func arguments(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(argument.FindAllString(text, -1))))
}

func TestTheFilesMatchTheSource(t *testing.T) {
	used := sentencesInUse(t)
	for key, l := range catalogue() {
		if _, isUsed := used[key]; key == l.english && !isUsed {
			t.Errorf("%q is not used", key)
		}
		if l.chinese == "" || !slices.Equal(arguments(l.english), arguments(l.chinese)) {
			t.Errorf("%s: %q and %q take different arguments", key, l.english, l.chinese)
		}
	}
	for sentence, at := range used {
		if Chinese.Text(sentence) == "" {
			t.Errorf("%s: a file in templates/labels needs the line: %s | <Chinese>", at, sentence)
		}
	}
}

func TestFaultyLabelsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"# note\n\nA":          "x.txt:3: want English | Chinese, or key | English | Chinese",
		"a | A | 甲\na | B | 乙": `x.txt:2: the label "a" is defined twice`,
	} {
		_, err := read(fstest.MapFS{"x.txt": {Data: []byte(text)}})
		if err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestEachLanguageWordsItsOwnWay(t *testing.T) {
	zh, en := Lang("zh"), Lang("")
	for _, c := range [][2]string{
		{en.List([]string{"a", "b", "c"}), "a, b and c"},
		{zh.List([]string{"a", "b", "甲"}), "a、b 和甲"},
		{zh.List([]string{"stale"}), "stale"},
		{en.Count(1, "claim") + ", " + en.Count(2, "claim"), "1 claim, 2 claims"},
		{zh.Say("no translation for {0}", "this"), "no translation for this"},
		{zh.Word("stale"), "已过时"},
		{zh.Word("{0} and {1}"), "{0} and {1}"},
		{en.Word("stale"), "stale"},
		{zh.Fill("{1}在第{0}行：{2}", 7, "`a`", "{0} 中a"), "`a` 在第 7 行：{0} 中a"},
		{en.Fill("{0} {0?is:are}, {1} {1?is:are}", 1, 2), "1 is, 2 are"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
