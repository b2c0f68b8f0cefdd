package work

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

// formatsInUse returns every format that the fold passes to Sayf or Count,
// with the place of one use.
func formatsInUse(t *testing.T) map[string]token.Position {
	t.Helper()
	files, used := token.NewFileSet(), map[string]token.Position{}
	visit := func(call *ast.CallExpr) {
		at := files.Position(call.Pos())
		switch name := methodName(call); {
		case filepath.Base(at.Filename) == "lang.go" && name == "Sayf" && literal(call.Args[0]) == "": // Count's own call
		case name == "Sayf":
			format := literal(call.Args[0])
			if used[format] = at; format == "" || len(verbs(format)) != len(call.Args)-1 {
				t.Errorf("%s: want a literal format, with one argument for each verb", at)
			}
		case name == "Count":
			used["%d "+literal(call.Args[1])] = at
		}
	}
	err := filepath.WalkDir("../..", func(name string, _ fs.DirEntry, err error) error {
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
	if pkg, ok := selector.X.(*ast.Ident); ok && (pkg.Name == "strings" || pkg.Name == "bytes") {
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

// verbs returns the verbs that a format applies to each argument, by its number.
func verbs(format string) map[int]string {
	all, n := map[int]string{}, 0
	for _, m := range verbPattern().FindAllStringSubmatch(format, -1) {
		if n++; m[1] != "" {
			n, _ = strconv.Atoi(m[1])
		}
		if all[n] != m[2] {
			all[n] += m[2]
		}
	}
	return all
}

func TestTheCatalogueMatchesTheSource(t *testing.T) {
	used, seen := formatsInUse(t), map[string]bool{}
	names, err := fs.Glob(catalogueFiles, "zh/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		for _, e := range entries(name) {
			_, isUsed := used[e.english]
			switch {
			case seen[e.english]:
				t.Errorf("%s: %q is translated twice", name, e.english)
			case !isUsed && name != "zh/words.txt":
				t.Errorf("%s: %q is not used", name, e.english)
			case e.chinese == "":
				t.Errorf("%s: want %q | Chinese", name, e.english)
			case !maps.Equal(verbs(e.english), verbs(e.chinese)):
				t.Errorf("%s: %q and %q have different verbs", name, e.english, e.chinese)
			case strings.Contains(verbPattern().ReplaceAllString(e.english+e.chinese, ""), "%"):
				t.Errorf("%s: %q or its translation has a verb other than s, d and q", name, e.english)
			}
			seen[e.english] = true
		}
	}
	for format, at := range used {
		if !seen[format] {
			t.Errorf("%s: a file in fold/internal/work/zh needs the line: %s | <Chinese>", at, format)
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
		{zh.Sayf("no translation for %s", "this"), "no translation for this"},
		{zh.Word(string(ledger.Stale)), "已过时"},
		{zh.Word("%s and %s"), "%s and %s"},
		{en.Word("stale"), "stale"},
		{fill("%[2]s在第%[1]d行：%[3]s", []any{7, "`a`", "100%s 中a"}), "`a` 在第 7 行：100%s 中a"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
