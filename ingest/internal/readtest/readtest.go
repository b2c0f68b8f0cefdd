// Package readtest holds what the tests of the line-based readers share.
package readtest

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/lines"
)

// Read returns the events of an input, and checks what every stream must keep to.
func Read(t testing.TB, f format.Format, in format.Input) []*event.Event {
	t.Helper()
	in.Want = format.Want{Reasoning: true, SystemPrompts: true, Images: true}
	var events []*event.Event
	if err := f.Read(in, func(e *event.Event) error { events = append(events, e); return nil }); err != nil {
		t.Fatal(err)
	}
	if sniffed, ok := f.Sniff(in); ok && *events[0].Header != sniffed {
		t.Fatalf("Read gave the header %+v, and Sniff %+v", *events[0].Header, sniffed)
	}
	for i, e := range events {
		if (e.Kind == event.KindHeader) != (i == 0) || e.Line < 1 || !utf8.ValidString(e.Text) ||
			(e.Kind == event.KindCall) != (e.Call != nil) || (e.Kind == event.KindResult) != (e.Result != nil) {
			t.Fatalf("event %d is malformed: %+v", i, e)
		}
	}
	return events
}

// File returns the events of a file in testdata.
func File(t testing.TB, f format.Format, name string) []*event.Event {
	t.Helper()
	return Read(t, f, lines.FromFS(os.DirFS("testdata"), name))
}

// Lines returns the events of a log that is given line by line.
func Lines(t testing.TB, f format.Format, records ...string) []*event.Event {
	t.Helper()
	return Read(t, f, lines.FromBytes("log.jsonl", []byte(strings.Join(records, "\n")+"\n")))
}

// Expect compares the events of some kinds, each as one line, with those wanted.
func Expect(t testing.TB, events []*event.Event, kinds string, want ...string) {
	t.Helper()
	var got []string
	for _, e := range events {
		if slices.Contains(strings.Fields(kinds), string(e.Kind)) {
			got = append(got, describe(e))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func describe(e *event.Event) string {
	mark := func(is bool, word string) string {
		if is {
			return word
		}
		return ""
	}
	words := []string{mark(e.Lane != "", "["+e.Lane+"]"), mark(e.Inherited, "inherited"), string(e.Kind), e.Name}
	if c := e.Call; c != nil {
		words = append(words, c.ID, mark(c.Parent != "", "in "+c.Parent), mark(c.Hosted, "hosted"), string(c.Action), c.Shell, c.Command)
		words = append(words, c.Paths...)
	}
	if r := e.Result; r != nil {
		words = append(words, r.Call, mark(r.Late, "late"), string(r.Outcome), mark(r.Exit.Set, strconv.FormatInt(r.Exit.N, 10)),
			r.Code, mark(r.IsError, "error"), r.Child)
	}
	if u := e.Usage; u != nil {
		for _, n := range []int64{u.Input, u.CacheRead, u.Output} {
			words = append(words, strconv.FormatInt(n, 10))
		}
	}
	if a := e.Approval; a != nil {
		words = append(words, a.Call, a.Outcome)
	}
	for _, todo := range e.Todos {
		words = append(words, todo.Text+"="+todo.Status)
	}
	if e.Result == nil || e.Result.Late {
		words = append(words, e.Text)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// Samples returns the content of each log in testdata, by name.
func Samples(t testing.TB) map[string][]byte {
	t.Helper()
	names, err := filepath.Glob("testdata/*.jsonl")
	if err != nil || len(names) == 0 {
		t.Fatal("no samples", err)
	}
	samples := map[string][]byte{}
	for _, name := range names {
		samples[filepath.Base(name)], err = os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
	}
	return samples
}

// Cuts cuts each sample at many offsets, and wants the events of the whole
// lines before the cut, and a report of the torn one.
func Cuts(t *testing.T, f format.Format) {
	t.Helper()
	for name, data := range Samples(t) {
		whole := Read(t, f, lines.FromBytes(name, data))
		random := rand.New(rand.NewPCG(8, uint64(len(data))))
		for range 200 {
			cut := data[:1+random.IntN(len(data)-1)]
			torn := cut[len(cut)-1] != '\n' && data[len(cut)] != '\n'
			sound := bytes.Count(cut, []byte("\n"))
			events := Read(t, f, lines.FromBytes(name, cut))
			if got, want := upTo(events, sound), upTo(whole, sound); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s cut at %d gives %d events of the first %d lines, want these %d", name, len(cut), len(got), sound, len(want))
			}
			reported := slices.ContainsFunc(events, func(e *event.Event) bool { return strings.HasPrefix(e.Text, "torn tail") && e.Line == sound+1 })
			if reported != torn {
				t.Fatalf("%s cut at %d: torn %v, reported %v", name, len(cut), torn, reported)
			}
		}
	}
}

// upTo returns the events of the first lines, but not those that are inferred
// from the log as a whole.
func upTo(events []*event.Event, line int) []event.Event {
	var kept []event.Event
	for _, e := range events[1:] {
		if e.Line <= line && e.Kind != event.KindTurnEnd && e.Kind != event.KindProblem {
			kept = append(kept, *e)
		}
	}
	return kept
}

// Fuzz reads whatever it is given, starting from the samples.
func Fuzz(f *testing.F, format format.Format) {
	f.Helper()
	for _, data := range Samples(f) {
		f.Add(data)
		for line := range bytes.Lines(data) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) { Read(t, format, lines.FromBytes("log.jsonl", data)) })
}
