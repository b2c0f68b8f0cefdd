package saved

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/lines"
)

func sample() []*event.Event {
	return []*event.Event{
		{Kind: event.KindHeader, Line: 1, Time: 5, Header: &event.Header{Content: event.ContentSession, ID: "s", Saved: &event.Saved{SHA256: "ab"}}},
		{Kind: event.KindPrompt, Line: 7, Seq: event.Some(0), Text: "<b> & 店铺\u2028"},
		{Kind: event.KindResult, Line: 8, Result: &event.Result{Call: "c", Outcome: event.Succeeded, Exit: event.Some(0)}},
		{
			Kind: event.KindRecord, Line: 9, Seals: []event.Seal{{Name: "receipt"}},
			Record: &event.Record{Producer: "governor", Data: json.RawMessage(`{"z": 1.50, "a": "<\u00e9\ud800>"}`)},
		},
	}
}

func write(events []*event.Event) (string, error) {
	var out bytes.Buffer
	_, err := Write(&out, func(yield func(*event.Event, error) bool) {
		for _, e := range events {
			if !yield(e, nil) {
				return
			}
		}
	})
	return out.String(), err
}

func readBack(t *testing.T, text string) (events []*event.Event) {
	t.Helper()
	in := lines.FromBytes("s.jsonl", []byte(text))
	in.Want = format.Want{Reasoning: true, SystemPrompts: true, Images: true}
	if err := read(in, func(e *event.Event) error { events = append(events, e); return nil }); err != nil {
		t.Fatal(err)
	}
	return events
}

func TestRoundTrip(t *testing.T) {
	text, err := write(sample())
	if err != nil || !strings.HasPrefix(text, `{"clearai":2,"k":"header"`) || !strings.Contains(text, "<b> & 店铺") {
		t.Fatalf("%s%v", text, err)
	}
	if got := readBack(t, text); !reflect.DeepEqual(got, sample()) {
		again, _ := write(got)
		t.Errorf("read back as\n%s", again)
	}
}

func TestWriteNeedsAHeader(t *testing.T) {
	for _, events := range [][]*event.Event{nil, sample()[1:]} {
		if _, err := write(events); err == nil {
			t.Error("a log without a header is written")
		}
	}
}

func TestNewerVersion(t *testing.T) {
	header, ok := sniff(lines.FromBytes("s.jsonl", []byte(`{"clearai":3,"header":[]}`)))
	if !ok || !strings.Contains(header.Unsupported, "format 3") {
		t.Errorf("%v, %q", ok, header.Unsupported)
	}
}

// formatOne returns events as the first format stored them, with no proof.
func formatOne(events []*event.Event) string {
	text, _ := write(events)
	text, _, _ = strings.Cut(text, `{"k":"end"`)
	return strings.Replace(text, `"clearai":2`, `"clearai":1`, 1)
}

func isDamaged(events []*event.Event) bool {
	return slices.ContainsFunc(events, func(e *event.Event) bool { return e.Name == event.InCopy })
}

func TestEveryLossIsNoticed(t *testing.T) {
	text, _ := write(sample())
	l := slices.Collect(strings.Lines(text))
	damaged := []string{
		strings.Replace(text, "succeeded", "failed", 1), l[0] + l[2] + l[1] + l[3] + l[4], text + l[1], text + text,
		strings.Replace(text, `"clearai":2`, `"clearai":1`, 1),
	}
	for i := range l {
		damaged = append(damaged, strings.Join(slices.Delete(slices.Clone(l), i, i+1), ""))
	}
	for cut := range len(text) - 1 {
		damaged = append(damaged, text[:cut])
	}
	for _, text := range damaged {
		if !isDamaged(readBack(t, text)) {
			t.Errorf("this passes as sound:\n%s", text)
		}
	}
	for _, same := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), text + "\n\n", strings.TrimSpace(text), formatOne(sample())} {
		if !reflect.DeepEqual(readBack(t, same), sample()) {
			t.Errorf("this is misread:\n%s", same)
		}
	}
}

func TestAFileWithoutItsFirstLineNamesItsSession(t *testing.T) {
	text, _ := write(sample())
	_, rest, _ := strings.Cut(text, "\n")
	if header, ok := sniff(lines.FromBytes("s.jsonl", []byte(rest))); !ok || header.ID != "s" || !strings.Contains(header.Unsupported, "damaged") {
		t.Errorf("%v, %+v", ok, header)
	}
}

func TestConflictLosesNothing(t *testing.T) {
	text := formatOne(sample())
	l := slices.Collect(strings.Lines(text))
	got := readBack(t, "<<<<<<< HEAD\n"+l[0]+"=======\n"+strings.Replace(l[0], "ab", "cd", 1)+">>>>>>> b\n"+
		l[1]+"<<<<<<< HEAD\n"+l[2]+"||||||| base\n=======\n"+l[2]+l[3]+">>>>>>> b\n")
	if len(got) != 5 || !strings.Contains(got[1].Text, "git conflict markers") {
		t.Fatalf("%d events, the second %+v", len(got), got[1])
	}
	if !reflect.DeepEqual(slices.Delete(got, 1, 2), sample()) {
		t.Error("the events differ")
	}
}

func TestIncompleteEvent(t *testing.T) {
	text := formatOne(sample()[:1])
	if got := readBack(t, text+`{"k":"call"}`+"\n"); len(got) != 2 || got[1].Kind != event.KindProblem || got[1].Line != 2 {
		t.Errorf("%+v", got[len(got)-1])
	}
}

func FuzzRead(f *testing.F) {
	text, _ := write(sample())
	f.Add(text)
	f.Add("<<<<<<< a\n" + text + "=======\n" + text + ">>>>>>> b\n")
	f.Fuzz(func(t *testing.T, text string) {
		events := readBack(t, text)
		if events[0].Header.Unsupported != "" {
			return
		}
		first, err := write(events)
		if err != nil {
			t.Fatal(err)
		}
		if second, err := write(readBack(t, first)); err != nil || first != second {
			t.Fatalf("saving again gives\n%s\nnot\n%s%v", second, first, err)
		}
	})
}
