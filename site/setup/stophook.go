package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/site/internal/safefile"
)

// stopHook is an entry of hooks.Stop, which Claude Code and Codex write alike.
// Exit code 2 would hold the agent back, and a clearai from before this command
// gives it.
const stopHook = `{"hooks":[{"type":"command","command":"clearai hook || exit 0","timeout":30}]}`

// installStopHook adds the Stop hook to a settings file of the project, and leaves
// every other byte of it as it is.
func installStopHook(project, name string) (outcome, error) {
	old, err := safefile.ReadInside(project, name)
	path := filepath.Join(project, name)
	done := extended
	perm := fs.FileMode(0o644)
	if errors.Is(err, fs.ErrNotExist) {
		done = created
	} else if err != nil {
		return unchanged, err
	}
	text, err := withStopHook(string(old))
	if err != nil || text == string(old) {
		return unchanged, err
	}
	if info, err := os.Stat(path); err == nil {
		perm = info.Mode().Perm()
		path, _ = filepath.EvalSymlinks(path) // it was just read
	}
	return done, safefile.WriteBytes(path, perm, []byte(text))
}

// withStopHook returns JSON settings that have the hook.
func withStopHook(text string) (string, error) {
	body, hasMark := strings.CutPrefix(text, "\uFEFF")
	if hasMark {
		body, err := withStopHook(body)
		return "\uFEFF" + body, err
	}
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	var settings struct {
		Hooks struct {
			Stop []struct{ Hooks []struct{ Command string } }
		}
	}
	if err := json.Unmarshal([]byte(text), &settings); err != nil {
		return "", describe(text, err)
	}
	for _, entry := range settings.Hooks.Stop {
		for _, hook := range entry.Hooks {
			if strings.Contains(hook.Command, "clearai hook") {
				return text, nil
			}
		}
	}
	stop, hooks := gjson.Get(text, "hooks.Stop"), gjson.Get(text, "hooks")
	switch {
	case stop.Exists():
		return appendMember(text, stop.Index, stop.Raw, 3, "["+stopHook+"]"), nil
	case hooks.Exists():
		return appendMember(text, hooks.Index, hooks.Raw, 2, `{"Stop":[`+stopHook+"]}"), nil
	}
	whole := strings.TrimSpace(text)
	return appendMember(text, strings.Index(text, whole), whole, 1, `{"hooks":{"Stop":[`+stopHook+"]}}"), nil
}

// appendMember adds the one member of addition to the object, list or null that
// stands at start, indented to its depth as the text is.
func appendMember(text string, start int, container string, depth int, addition string) string {
	_, second, _ := strings.Cut(text, "\n")
	step := cmp.Or(second[:len(second)-len(strings.TrimLeft(second, " \t"))], "  ")
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(addition), strings.Repeat(step, depth-1), step) // it is valid
	added := indented.String()
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	members := strings.TrimRight(container[:len(container)-1], " \t\r\n")
	if container != "null" && len(members) > 1 {
		added = members + "," + added[1:]
	}
	return text[:start] + added + text[start+len(container):]
}

// describe words why settings cannot be read, with the line.
func describe(text string, err error) error {
	line := func(offset int64) int { return 1 + strings.Count(text[:offset], "\n") }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON in UTF-8: %w", line(e.Offset), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s has a value of the wrong type (%s)", line(e.Offset), cmp.Or(e.Field, "the file"), e.Value)
	}
	return err
}
