package checkpointbranch

import (
	"reflect"
	"strings"
	"testing"
)

// join joins logs, and returns those that had to be loaded too.
func join(t testing.TB, logs ...string) (joined string, loaded []string) {
	t.Helper()
	stored := map[string]string{}
	var copies []Copy
	for _, log := range logs {
		name := objectName([]byte(log))
		stored[name] = log
		copies = append(copies, Copy{name, int64(len(log))})
	}
	data, err := Join(copies, func(object string) ([]byte, error) {
		loaded = append(loaded, stored[object])
		return []byte(stored[object]), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(data), loaded
}

func TestJoin(t *testing.T) {
	const a, b, c, note = `{"uuid":"a"}` + "\n", `{"uuid":"b"}` + "\n", `{"uuid":"c"}` + "\n", `{"type":"note"}` + "\n"
	for name, test := range map[string]struct {
		copies []string
		want   string
		loads  int
	}{
		"prefixes":                     {[]string{a, a + b, a + b + c}, a + b + c, 1},
		"the longest lacks a record":   {[]string{a + b, a + note + c}, a + b + note + c, 2},
		"a record written differently": {[]string{a, `{"x":1,"uuid":"a"}` + "\n" + b}, a + b, 2},
		"repeats within one copy":      {[]string{note + note + a, note + b}, note + note + a + b, 2},
		"chunks with no line end":      {[]string{strings.TrimSpace(a), b}, a + b, 2},
		"a line that was half written": {[]string{c + `{"uuid":"b`, a + b}, c + a + b, 2},
	} {
		if got, loaded := join(t, test.copies...); got != test.want || len(loaded) != test.loads {
			t.Errorf("%s: got %q from %d copies", name, got, len(loaded))
		}
	}
}

func TestFolders(t *testing.T) {
	got := Folders(map[string]string{
		"ab/0123456789/metadata.json": "old", "ab/0123456789/full.jsonl": "log",
		"cd/0123456789/3/metadata.json": "new", "cd/0123456789/3/full.jsonl": "one", "cd/0123456789/3/full.jsonl.001": "two",
		"notes/metadata.json": "other",
	})
	if want := []Folder{{"ab0123456789", "old", []string{"log"}}, {"cd0123456789", "new", []string{"one", "two"}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func FuzzJoin(f *testing.F) {
	f.Add(`{"uuid":"a"}`+"\n", `{"uuid":"b"}{"session_id":"2026-01-02-x"}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		_, _ = ReadMetadata([]byte(second)) // it must only not panic
		if joined, _ := join(t, first, first+second); joined != first+second {
			t.Errorf("a prefix changed the log to %q", joined)
		}
		if joined, _ := join(t, first+"\n", second); !strings.HasPrefix(joined, first+"\n") {
			t.Errorf("the first copy is not whole in %q", joined)
		}
	})
}
