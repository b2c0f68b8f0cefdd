package ingest

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"clearai/ingest/event"
)

// discover searches with an empty project and no agent's home, unless o has them.
func discover(t testing.TB, o Options) *Inputs {
	t.Helper()
	if o.Project == "" {
		o.Project = t.TempDir()
	}
	if o.Getenv == nil {
		o.Getenv = func(string) string { return "" }
	}
	in, err := Discover(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := in.Close(); err != nil {
			t.Error(err)
		}
	})
	return in
}

func byNames(in *Inputs) map[string]*Source {
	sources := map[string]*Source{}
	for _, s := range in.Sources {
		sources[s.Name] = s
	}
	return sources
}

func readAll(t testing.TB, s *Source) []*event.Event {
	t.Helper()
	var events []*event.Event
	_, err := s.Read(t.Context(), Want{Reasoning: true, SystemPrompts: true, Images: true}, func(e *event.Event) error {
		events = append(events, e)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return events
}

func problems(events []*event.Event) []string {
	var texts []string
	for _, e := range events {
		if e.Kind == event.KindProblem {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

// files maps slash-separated paths to their content.
type files map[string]string

// write puts the files in a new folder and returns it.
func (f files) write(t testing.TB) string {
	t.Helper()
	dir := resolve(t.TempDir())
	f.writeTo(t, dir)
	return dir
}

func (f files) writeTo(t testing.TB, dir string) {
	t.Helper()
	for name, content := range f {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func (f files) zip(t testing.TB) string {
	t.Helper()
	var out strings.Builder
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		member, err := w.Create(name)
		if err == nil {
			_, err = io.WriteString(member, f[name])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// dshLog is a session with the given prompts. More may add fields to its header.
func dshLog(id, dir, more string, prompts ...string) string {
	log := fmt.Sprintf(`{"type":"session","version":0,"id":%q,"createdAt":1,"cwd":%q%s}`+"\n", id, dir, more)
	for i, text := range prompts {
		log += fmt.Sprintf(`{"type":"user/message","seq":%d,"time":2,"data":%s}`+"\n", i, promptData(text))
	}
	return log
}

func promptData(text string) string {
	return fmt.Sprintf(`{"content":[{"type":"text","text":%q}],"source":{"kind":"user"}}`, text)
}

func prompts(events []*event.Event) []string {
	var texts []string
	for _, e := range events {
		if e.Kind == event.KindPrompt && !e.Inherited {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

var encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderCRC(true), zstd.WithEncoderConcurrency(1))

// framed compresses each line on its own, as DSH does with a batch.
func framed(text string) string {
	var out []byte
	for line := range strings.Lines(text) {
		out = encoder.EncodeAll([]byte(line), out)
	}
	return string(out)
}

// listing gives each source's name, with a mark if it is skipped.
func listing(in *Inputs) []string {
	var names []string
	for _, s := range in.Sources {
		switch {
		case s.Superseded:
			names = append(names, s.Name+" superseded")
		case s.Faulty:
			names = append(names, s.Name+" faulty")
		default:
			names = append(names, s.Name)
		}
	}
	return names
}

func expect(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func under(dir string, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}
