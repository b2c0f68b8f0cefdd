package ingest

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"clearai/ingest/event"
)

func piped(t testing.TB, content string) []*Source {
	t.Helper()
	return discover(t, Options{Project: os.DevNull, Paths: []string{"-"}, Stdin: strings.NewReader(content)}).Sources
}

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

// resavings are the ways in which people save a file again.
var resavings = map[string]func(string) string{
	"BOM":              func(s string) string { return "\ufeff" + s },
	"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"blank lines":      func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n \n") },
	"no last line end": func(s string) string { return strings.TrimRight(s, "\n") },
	"gzip":             gzipped,
	"zstd":             framed,
	"PowerShell redirect": func(s string) string {
		s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
		return s
	},
}

// sameWhenResaved compares the events of a log with those of each re-saving of
// it, under another name and on standard input.
func sameWhenResaved(t *testing.T, log string) {
	t.Helper()
	withoutLines := func(sources []*Source) []*event.Event {
		if len(sources) != 1 || sources[0].Skipped != "" {
			t.Fatalf("the log is not recognised: %v", sources)
		}
		events := readAll(t, sources[0])
		for _, e := range events {
			e.Line = 0
		}
		return events
	}
	want := withoutLines(piped(t, log))
	if len(want) < 2 {
		t.Fatal("the log has no events")
	}
	for way, resave := range resavings {
		renamed := discover(t, Options{Paths: []string{files{"COPY (2).TXT": resave(log)}.write(t)}}).Sources
		if !reflect.DeepEqual(withoutLines(renamed), want) || !reflect.DeepEqual(withoutLines(piped(t, resave(log))), want) {
			t.Errorf("%s changes the events", way)
		}
	}
}

func TestResaved(t *testing.T) {
	sameWhenResaved(t, dshLog("s", "/w", "", "修复 the cart 😀", "again"))
	sameWhenResaved(t, savedLog+`{"k":"prompt","l":9,"text":"修复"}`+"\n")
}

// TestCutAnywhere cuts a log at many offsets. It must give every event whose
// line is whole, and say that the tail is torn.
func TestCutAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 4))
	var texts []string
	for i := range 30 {
		texts = append(texts, fmt.Sprint(i, strings.Repeat("店x", random.IntN(60))))
	}
	log := dshLog("s", "/w", "", texts...)
	for name, store := range map[string]func(string) string{"plain": strings.Clone, "zstd": framed} {
		var stored string
		var ends []int // of the header and of each prompt
		for line := range strings.Lines(log) {
			stored += store(line)
			ends = append(ends, len(stored))
		}
		for range 500 {
			cut, whole := ends[0]+random.IntN(len(stored)-ends[0]), 0
			for ends[whole+1] <= cut {
				whole++
			}
			events := readAll(t, piped(t, stored[:cut])[0])
			got, torn := prompts(events), problems(events)
			if len(got) < whole || len(got) > whole+1 || !reflect.DeepEqual(append([]string{}, got...), texts[:len(got)]) {
				t.Fatalf("%s cut at %d: %d prompts, want %d", name, cut, len(got), whole)
			}
			if lost := cut > ends[whole] && len(got) == whole; lost && (len(torn) != 1 || !strings.HasPrefix(torn[0], "torn tail")) {
				t.Fatalf("%s cut at %d: %q", name, cut, torn)
			}
		}
	}
}

func TestFileThatGrows(t *testing.T) {
	long := dshLog("s", "/w", "", strings.Repeat("a", 1<<20), "b")
	short := long[:strings.LastIndex(long, `{"type":"user`)]
	dir := files{"log": short}.write(t)
	s := discover(t, Options{Paths: []string{dir}}).Sources[0]
	events := 0
	digest, err := s.Read(t.Context(), Want{}, func(e *event.Event) error {
		if events++; e.Kind != event.KindPrompt {
			return nil
		}
		file, err := os.OpenFile(filepath.Join(dir, "log"), os.O_APPEND|os.O_WRONLY, 0)
		if err == nil {
			_, err = file.WriteString(long[len(short):])
		}
		return errors.Join(err, file.Close())
	})
	if err != nil || events != 2 || digest != sum(short) {
		t.Errorf("%d events, digest %s, %v", events, digest, err)
	}
	if now, _ := s.Digest(); now != sum(long) {
		t.Error("Digest does not follow the file")
	}
	if again := discover(t, Options{Paths: []string{dir}}).Sources[0]; again.Stamp == s.Stamp || s.Stamp == "" {
		t.Error("the stamp does not follow the file")
	}
}

func TestReadStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	events := 0
	_, err := piped(t, dshLog("s", "/w", "", "a", "b", "c"))[0].Read(ctx, Want{}, func(*event.Event) error {
		if events++; events == 2 {
			cancel()
		}
		return nil
	})
	if cancel(); !errors.Is(err, context.Canceled) || events != 2 {
		t.Errorf("%d events, %v", events, err)
	}
}

func TestProblemsDoNotFlood(t *testing.T) {
	got := problems(readAll(t, piped(t, dshLog("s", "/w", "")+strings.Repeat("bad\n", maxProblems+50))[0]))
	if len(got) != maxProblems+1 || !strings.HasPrefix(got[maxProblems], "50 more") {
		t.Errorf("%d problems, the last %q", len(got), got[len(got)-1])
	}
}

func TestLargeStandardInput(t *testing.T) {
	log := dshLog("s", "/w", "", strings.Repeat("a", inMemory), "b")
	s := piped(t, log)[0]
	if digest, _ := s.Digest(); digest != sum(log) || len(prompts(readAll(t, s))) != 2 {
		t.Error("bytes are lost")
	}
}

// FuzzInput sends bytes through recognition, the containers and every reader.
func FuzzInput(f *testing.F) {
	log := dshLog("s", "/w", "", "a")
	for _, seed := range []string{log, framed(log), gzipped(log), savedLog, headerless, files{"a/session.jsonl": log}.zip(f)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, s := range piped(t, content) {
			if s.Skipped != "" {
				continue
			}
			if events := readAll(t, s); events[0].Kind != event.KindHeader || !reflect.DeepEqual(*events[0].Header, s.Header) {
				t.Fatalf("the stream starts with %+v, not %+v", events[0], s.Header)
			}
		}
	})
}
