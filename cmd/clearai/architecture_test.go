package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheArchitecturePageNamesWhatExists(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	must(err)
	isPath := regexp.MustCompile(`^[\w.]+(/[\w.-]+)+$`).MatchString
	isGoName := regexp.MustCompile(`^[a-z]+(\.\w+){1,2}$`).MatchString
	declared := declaredNames()
	checked := 0
	for _, match := range regexp.MustCompile("(?s)```.*?```|`([^`]+)`").FindAllStringSubmatch(string(page), -1) {
		switch name := match[1]; {
		case isPath(name):
			if _, err := os.Stat("../../" + name); err != nil {
				t.Error(err)
			}
		case isGoName(name):
			checked++
			if !declared[name] {
				t.Errorf("no package declares %s", name)
			}
		}
	}
	if checked == 0 {
		t.Error("found no Go name on the page")
	}
}

// declaredNames returns what the repository declares, as package.Name and, for
// methods and fields, as package.Type.Name.
func declaredNames() map[string]bool {
	declared := map[string]bool{}
	must(filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "node_modules") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		ast.Inspect(file, func(n ast.Node) bool {
			names := namesDeclaredBy(n)
			for _, name := range names {
				declared[file.Name.Name+"."+name] = true
			}
			return len(names) == 0 // what lies inside a declaration is local to it
		})
		return nil
	}))
	return declared
}

func namesDeclaredBy(n ast.Node) []string {
	var names []string
	switch n := n.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil {
			return []string{n.Name.Name}
		}
		for part := range ast.Preorder(n.Recv.List[0].Type) {
			if receiver, ok := part.(*ast.Ident); ok {
				return []string{receiver.Name + "." + n.Name.Name}
			}
		}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			names = append(names, name.Name)
		}
	case *ast.TypeSpec:
		names = append(names, n.Name.Name)
		for part := range ast.Preorder(n.Type) {
			if field, ok := part.(*ast.Field); ok {
				for _, name := range field.Names {
					names = append(names, n.Name.Name+"."+name.Name)
				}
			}
		}
	}
	return names
}
