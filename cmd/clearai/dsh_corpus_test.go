package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"clearai/fold/ledger"
)

func TestCorpusOfDSH(t *testing.T) {
	var expected []struct {
		Path, Error string
		Session     string `json:"session_id"`
		Parent      string `json:"parent_id"`
		Turns       int
		Prompts     int   `json:"user_prompts"`
		Calls       int   `json:"tool_calls"`
		Results     int   `json:"tool_results"`
		Errors      int   `json:"failed_tool_results"`
		Nested      int   `json:"nested_calls"`
		NestedError int   `json:"failed_nested_calls"`
		Failed      int   `json:"failed_shell_commands"`
		Input       int64 `json:"input_tokens"`
		Output      int64 `json:"output_tokens"`
		CacheRead   int64 `json:"cache_read_tokens"`
		CacheWrite  int64 `json:"cache_write_tokens"`
		Compactions int
		Manual      int `json:"manual_compactions"`
		Retries     int
		Torn        bool `json:"torn_tail"`
		Superseded  bool
	}
	dir := expectedOf(t, "dsh", &expected)
	p := newProject(t)
	matched := 0
	for _, want := range expected {
		if want.Superseded {
			continue
		}
		o := p.try("fold", "--no-cache", filepath.Join(dir, want.Path))
		if damaged := want.Error != "" || want.Torn; damaged != (o.stderr != "") {
			t.Errorf("%s: standard error has %q", want.Path, o.stderr)
		}
		if want.Error != "" {
			continue
		}
		var l ledger.Ledger
		p.check(json.Unmarshal([]byte(o.stdout), &l))
		i := slices.IndexFunc(l.Sessions, func(s ledger.Session) bool { return s.ID == want.Session })
		if i < 0 {
			t.Errorf("%s: there is no session %s", want.Path, want.Session)
			continue
		}
		expectPrinted(t, want.Path+": parent", l.Sessions[i].Parent, want.Parent)
		expectPrinted(t, want.Path, l.Sessions[i].Counts, ledger.Counts{
			Turns: want.Turns, Prompts: want.Prompts, ToolCalls: want.Calls, ToolResults: want.Results, ToolErrors: want.Errors,
			NestedCalls: want.Nested, NestedErrors: want.NestedError, FailedCommands: want.Failed,
			InputTokens: want.Input, OutputTokens: want.Output, CacheReadTokens: want.CacheRead, CacheWriteTokens: want.CacheWrite,
			Compactions: want.Compactions, ManualCompactions: want.Manual, Retries: want.Retries,
		})
		matched++
	}
	t.Logf("%d sessions compared", matched)
}
