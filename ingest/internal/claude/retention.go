package claude

import (
	"os"
	"path/filepath"

	"clearai/ingest/internal/jsonl"
	"clearai/ingest/plaintext"
)

// keptDays returns for how many days Claude Code keeps an idle log. Each of its
// files of settings overrides those before it; no other setting is looked at.
func keptDays(home, project string) int {
	days := 30
	for _, file := range []string{
		filepath.Join(home, "settings.json"),
		filepath.Join(project, ".claude", "settings.json"),
		filepath.Join(project, ".claude", "settings.local.json"),
	} {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxSidecar {
			continue
		}
		data, _ := os.ReadFile(file) // the default holds for one that cannot be read
		settings, _ := jsonl.Parse(plaintext.Decode(data))
		if set := settings.Get("cleanupPeriodDays").Number(); set.Set {
			days = int(set.N)
		}
	}
	return days
}
