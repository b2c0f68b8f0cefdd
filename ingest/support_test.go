package ingest

import (
	"testing"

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
