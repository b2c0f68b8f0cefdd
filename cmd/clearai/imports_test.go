package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

// mayImport lists what each stage may use beyond itself and ingest/plaintext.
var mayImport = map[string][]string{
	"ingest":    {},
	"templates": {},
	"fold":      {"ingest/event", "ingest/filetype", "ingest/projectinfo", "templates/labels"},
	"render":    {"ingest/event", "fold/ledger", "templates", "templates/labels"},
	"site":      {"ingest", "ingest/event", "ingest/projectinfo", "fold", "fold/ledger", "render", "templates"},
	"cmd": {"fold/ledger", "site", "site/diff", "site/gate", "site/hook", "site/keptwiki", "site/manualrun", "site/pipeline",
		"site/query", "site/review", "site/save", "site/settings", "site/setup", "site/verify"},
	"fixtures": {},
}

// impure are the packages through which the fold or a renderer could reach a
// file, git or the network.
var impure = []string{"os", "os/exec", "io/ioutil", "net", "net/http", "github.com/go-git/go-git/v5"}

func TestImportsGoOneWay(t *testing.T) {
	repo := os.DirFS("../..")
	for stage, allowed := range mayImport {
		err := fs.WalkDir(repo, stage, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				path := strings.Trim(spec.Path.Value, `"`)
				ours, isOurs := strings.CutPrefix(path, "clearai/")
				crosses := isOurs && ours != stage && !strings.HasPrefix(ours, stage+"/") && !slices.Contains(allowed, ours) && ours != "ingest/plaintext"
				if crosses || (stage == "fold" || stage == "render") && slices.Contains(impure, path) {
					t.Errorf("%s imports %s", name, path)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
