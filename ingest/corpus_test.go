package ingest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"clearai/ingest/event"
)

// counts are the keys of the corpus's expected.json that events can show.
type counts struct {
	ID                string   `json:"session_id"`
	Parent            string   `json:"parent_id"`
	Turns             int      `json:"turns"`
	Prompts           int      `json:"user_prompts"`
	Calls             int      `json:"tool_calls"`
	Results           int      `json:"tool_results"`
	FailedResults     int      `json:"failed_tool_results"`
	Nested            int      `json:"nested_calls"`
	FailedNested      int      `json:"failed_nested_calls"`
	FailedCommands    int      `json:"failed_shell_commands"`
	Compactions       int      `json:"compactions"`
	ManualCompactions int      `json:"manual_compactions"`
	Retries           int      `json:"retries"`
	Input             int64    `json:"input_tokens"`
	Output            int64    `json:"output_tokens"`
	CacheRead         int64    `json:"cache_read_tokens"`
	CacheWrite        int64    `json:"cache_write_tokens"`
	TurnEnds          []string `json:"turn_ends"`
	Torn              bool     `json:"torn_tail"`
}

func tally(t *testing.T, events []*event.Event) counts {
	t.Helper()
	c := counts{ID: events[0].Header.ID, Parent: events[0].Header.Parent, TurnEnds: []string{}}
	usage := map[string]*event.Usage{}
	for _, e := range events {
		if e.Inherited {
			continue
		}
		switch e.Kind {
		case event.KindTurnStart:
			c.Turns++
		case event.KindTurnEnd:
			c.TurnEnds = append(c.TurnEnds, e.Name)
		case event.KindPrompt:
			c.Prompts++
		case event.KindCall:
			c.Calls += one(e.Call.Parent == "")
		case event.KindResult:
			c.result(e)
		case event.KindCompaction:
			c.Compactions++
			c.ManualCompactions += one(e.Name == event.Manual)
		case event.KindRetry:
			c.Retries++
		case event.KindUsage:
			usage[e.ID] = e.Usage
		case event.KindProblem, event.KindUnknown:
			if c.Torn = strings.HasPrefix(e.Text, "torn tail"); !c.Torn {
				t.Errorf("line %d: %s %.200s", e.Line, e.Kind, e.Text)
			}
		}
	}
	for _, u := range usage {
		c.Input, c.Output, c.CacheRead, c.CacheWrite = c.Input+u.Input, c.Output+u.Output, c.CacheRead+u.CacheRead, c.CacheWrite+u.CacheWrite
	}
	return c
}

func (c *counts) result(e *event.Event) {
	r := e.Result
	switch {
	case r.Late:
		return
	case r.Nested:
		c.Nested++
		c.FailedNested += one(r.IsError)
	default:
		c.Results++
		c.FailedResults += one(r.IsError)
	}
	killed := strings.HasPrefix(r.Code, "SIG") || r.Code == "timeout" && strings.Contains(e.Text, "[killed by signal")
	c.FailedCommands += one(r.Exit.N != 0 || killed)
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

func corpus(t *testing.T, name string) string {
	t.Helper()
	dir := os.Getenv("CLEARAI_CORPUS")
	if dir == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	return filepath.Join(dir, name)
}

func TestCorpusDSH(t *testing.T) {
	dir := corpus(t, "dsh")
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var expected []struct {
		counts
		Path, Error string
		Superseded  bool
	}
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	whole := byNames(discover(t, Options{Paths: []string{dir}}))
	for _, want := range expected {
		t.Run(want.Path, func(t *testing.T) {
			if s, listed := whole["dsh/"+want.Path]; want.Superseded != (listed && s.Superseded) {
				t.Errorf("superseded should be %v", want.Superseded)
			}
			for _, s := range discover(t, Options{Paths: []string{filepath.Join(dir, want.Path)}}).Sources {
				if want.Error != "" {
					if !s.Faulty && len(problems(readAll(t, s))) != 1 {
						t.Errorf("want one diagnostic for %q, got %q", want.Error, problems(readAll(t, s)))
					}
					return
				}
				if s.Header.ID == want.ID {
					if got := tally(t, readAll(t, s)); !reflect.DeepEqual(got, want.counts) {
						t.Errorf("\n got %+v\nwant %+v", got, want.counts)
					}
					return
				}
			}
			t.Errorf("session %s is not found", want.ID)
		})
	}
}

func TestCorpusResaved(t *testing.T) {
	for _, name := range []string{
		"dsh/upstream/format-v4/compaction-recovery/session.v4.jsonl",
		"dsh/upstream/0.1.0-rc.8/acp-packed-chunks/session.jsonl",
		"clearai/logs/factory-retest/events.jsonl",
		"raven/code-mode/session.jsonl",
		"claude-code/projects/-path-to-Demo/5c0375b4-57a5-4f26-b12d-d022ee4e51b7.jsonl",
		"codex/archived_sessions/parent.jsonl",
		"judge/judge-ledger.ndjson",
	} {
		t.Run(name, func(t *testing.T) {
			log, err := os.ReadFile(corpus(t, name))
			if err != nil {
				t.Fatal(err)
			}
			sameWhenResaved(t, string(log))
		})
	}
}
