package git

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheUsersNameMayStandInAnIncludedFile(t *testing.T) {
	home := t.TempDir()
	for name, text := range map[string]string{
		"main":     "\uFEFF[user]\n\tname = First\n[include]\n\tpath = personal\n",
		"personal": "[User]\r\n\tName = Second\r\n",
	} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "main"))
	t.Setenv("GIT_AUTHOR_NAME", "")
	if got := UserName(home); got != "Second" {
		t.Errorf("got %q", got)
	}
}
