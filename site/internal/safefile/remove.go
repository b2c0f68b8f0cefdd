package safefile

import (
	"os"
	"path/filepath"
)

// RemoveAll is os.RemoveAll, which it follows with plain removals where that
// fails: on Windows it relies on a call that Wine and some file systems lack.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(path) // what is left makes the last removal fail
		for _, e := range entries {
			if err := RemoveAll(filepath.Join(path, e.Name())); err != nil {
				return err
			}
		}
	}
	return os.Remove(path)
}
