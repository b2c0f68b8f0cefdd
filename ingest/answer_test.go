package ingest

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"clearai/ingest/projectinfo"
)

func TestAnswerFromTheWorkingTree(t *testing.T) {
	outer := t.TempDir()
	project := filepath.Join(outer, "kiln")
	for name, content := range map[string]string{
		"secret": "ramp", "kiln/src/ramp.go": "func rampUp() // 调用soak函数\n", "kiln/wide.ps1": "\xff\xfeG\x00o\x00", "kiln/abc": "abc",
		"kiln/.gitignore": "dist/\n", "kiln/dist/gone.go": "", "kiln/.gitmodules": "[submodule \"m\"]\n\tpath = module\n",
	} {
		name = filepath.Join(outer, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("../secret", filepath.Join(project, "link")); err != nil {
		t.Skip(err)
	}
	symbols := map[projectinfo.Symbol]bool{
		{Path: "src/ramp.go", Name: "rampUp"}: true, {Path: "src/ramp.go", Name: "ramp"}: false, {Path: "src/ramp.go", Name: "Up"}: false,
		{Path: "**/ramp.go", Name: "soak"}: true, {Path: "wide.ps1", Name: "Go"}: true,
	}
	q := projectinfo.Questions{
		Files:    []string{"src", "nope", "abc/below", "link", "../secret", filepath.Join(outer, "secret"), "module/a.go"},
		Digests:  []string{"abc", "link"},
		Patterns: []string{"**/ramp.go", "**/gone.go"},
		Symbols:  []projectinfo.Symbol{{Path: "link", Name: "ramp"}, {Path: "src", Name: "ramp"}},
	}
	for s := range symbols {
		q.Symbols = append(q.Symbols, s)
	}
	a, err := Answer(t.Context(), Options{Project: project}, q)
	want := map[string]projectinfo.File{
		"src": {Exists: true}, "nope": {}, "abc/below": {}, "**/ramp.go": {Exists: true}, "**/gone.go": {},
		"abc": {Exists: true, SHA256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
	}
	if err != nil || !maps.Equal(a.Files, want) || !maps.Equal(a.Symbols, symbols) {
		t.Errorf("files = %v\nsymbols = %v\nerror = %v", a.Files, a.Symbols, err)
	}
}

func TestLedgerSlug(t *testing.T) {
	if got := projectinfo.LedgerSlug("/home/ana/kiln"); got != "c1f57ae7c9ec" {
		t.Errorf("slug = %s", got)
	}
}
