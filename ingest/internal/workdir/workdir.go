// Package workdir compares working directories that any system may have
// recorded. It works on the text alone and opens nothing.
package workdir

import (
	"path"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Clean writes a directory with forward slashes and without redundant parts.
func Clean(dir string) string {
	if dir == "" {
		return ""
	}
	if IsWindows(dir) {
		dir = strings.TrimPrefix(strings.ReplaceAll(dir, `\`, "/"), "//?/")
		if share, ok := strings.CutPrefix(dir, "UNC/"); ok {
			dir = "//" + share
		}
		if strings.HasPrefix(dir, "//") {
			return "/" + path.Clean(dir)
		}
	}
	return path.Clean(dir)
}

// Resolve returns the clean form of a path as seen from dir.
func Resolve(dir, name string) string {
	if dir == "" || name == "" || name[0] == '/' || name[0] == '~' || IsWindows(name) {
		return Clean(name)
	}
	return Clean(dir + "/" + name)
}

// Key is equal for two spellings of one directory, on whatever system it runs.
func Key(dir string) string {
	key := norm.NFC.String(Clean(dir))
	if IsWindows(dir) {
		return strings.ToLower(key)
	}
	return key
}

// Within returns the path of dir from root, "." for root itself, and whether
// dir lies there.
func Within(root, dir string) (string, bool) {
	if root == "" || dir == "" {
		return "", false
	}
	rootKey, key := Key(root), Key(dir)
	if runtime.GOOS == "darwin" {
		rootKey, key = strings.ToLower(rootKey), strings.ToLower(key)
	}
	if key == rootKey {
		return ".", true
	}
	rootKey = strings.TrimSuffix(rootKey, "/") + "/"
	if !strings.HasPrefix(key, rootKey) {
		return "", false
	}
	levels := strings.Count(rootKey, "/")
	return strings.SplitN(Clean(dir), "/", levels+1)[levels], true
}

// IsWindows reports whether a directory is written as Windows writes it.
func IsWindows(dir string) bool {
	drive := len(dir) >= 2 && dir[1] == ':' && (dir[0]|0x20)-'a' < 26
	return drive || strings.HasPrefix(dir, `\\`) || strings.HasPrefix(dir, "//")
}
