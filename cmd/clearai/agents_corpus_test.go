package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

// expectedOf decodes the expected.json of a part of the corpus, and returns its folder.
func expectedOf(t *testing.T, part string, expected any) string {
	t.Helper()
	root := os.Getenv("CLEARAI_CORPUS")
	if root == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	dir, err := filepath.Abs(filepath.Join(root, part))
	must(err)
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil || json.Unmarshal(data, expected) != nil {
		t.Fatalf("%s has no expected.json of this shape: %v", part, cmp.Or(err, json.Unmarshal(data, expected)))
	}
	return dir
}

// expectPrinted compares two values as they print.
func expectPrinted(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestCorpusOfClaudeCodeAndCodex(t *testing.T) {
	for _, agent := range []string{"claude-code", "codex"} {
		var expected struct {
			Files []struct {
				File, Version string
				Session       string `json:"session_id"`
				Agent         string `json:"agent_id"`
				Fork          string `json:"forked_from_id"`
				Turns         int    `json:"user_turns"`
				Calls         int    `json:"tool_calls"`
				Failed        int    `json:"failed_tool_results"`
				Unanswered    int    `json:"calls_without_result"`
				Compactions   int
				Tokens        map[string]int64
			}
		}
		dir := expectedOf(t, agent, &expected)
		l := newProject(t).ledger("--strict " + dir)
		for _, want := range expected.Files {
			i := slices.IndexFunc(l.Sessions, func(s ledger.Session) bool { return strings.HasSuffix(s.Source, want.File) })
			if i < 0 {
				t.Fatalf("%s was not read", want.File)
			}
			s, id, parent := l.Sessions[i], want.Session, want.Fork
			if want.Agent != "" {
				id, parent = "agent-"+want.Agent+"@"+want.Session, want.Session
			}
			expectPrinted(t, want.File,
				[]any{s.Agent, s.ID, s.Parent, s.Version, s.Turns, s.ToolCalls, s.ToolErrors, s.ToolCalls - s.ToolResults, s.Compactions, len(s.Unknown)},
				[]any{agent, id, parent, want.Version, want.Turns, want.Calls, want.Failed, want.Unanswered, want.Compactions, 0})
			expectPrinted(t, want.File+": tokens",
				[]int64{s.InputTokens, s.OutputTokens, s.CacheReadTokens, s.CacheWriteTokens},
				[]int64{want.Tokens["input"], want.Tokens["output"], want.Tokens["cache_read"], want.Tokens["cache_write"]})
		}
	}
}
