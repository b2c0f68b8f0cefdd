package cache

import (
	"os"
	"path/filepath"
)

// FirstTime reports whether this is the first call with a key, by any process.
// Where it cannot keep a record, it never is.
func FirstTime(root, key string) bool {
	dir := filepath.Join(root, "once")
	if root == "" || os.MkdirAll(dir, 0o700) != nil {
		return false
	}
	removeEntries(dir, idle)
	f, err := os.OpenFile(filepath.Join(dir, key), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && f.Close() == nil
}
