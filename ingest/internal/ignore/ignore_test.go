package ignore

import "testing"

func TestEachFolderAddsItsOwnRules(t *testing.T) {
	files := map[string]string{".gitignore": "\uFEFF# note\r\nout/\r\n!out/kept.go\r\n", "web/.gitignore": "/built.js\n!trace.log\n"}
	rules := Rules{Read: func(name string) []byte { return []byte(files[name]) }, Folder: []string{"shop"}, Inherited: Parse([]byte("*.log"), nil)}
	for file, want := range map[string]bool{
		"out/kept.go": true, "web/built.js": true, "run.log": true,
		"built.js": false, "web/src/built.js": false, "web/trace.log": false,
	} {
		if rules.Cover(file) != want {
			t.Errorf("%s: want ignored to be %v", file, want)
		}
	}
}
