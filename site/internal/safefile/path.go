package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Exists reports whether anything, even a broken link, may be at a path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Inside returns a path from dir, and reports whether it lies in dir.
func Inside(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}
