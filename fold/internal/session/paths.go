package session

import (
	"path"
	"strings"
)

// slashed returns a recorded path with forward slashes, whichever system wrote it.
func slashed(p string) string {
	p = strings.TrimPrefix(p, "file://")
	if p == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(p, `\`, "/"))
}

func hasDrive(p string) bool { return len(p) >= 2 && p[1] == ':' }

// isRooted reports whether a slashed path does not depend on the working directory.
func isRooted(p string) bool {
	return p != "" && (strings.ContainsRune("/~$%", rune(p[0])) || hasDrive(p))
}

// resolve returns p as seen from the slashed directory dir.
func resolve(dir, p string) string {
	p = slashed(p)
	if isRooted(p) || dir == "" {
		return p
	}
	return path.Join(dir, p)
}

// relative returns a resolved path from root when it lies inside it. Windows
// paths match in any letter case, and in the /c/ form of Git Bash.
func relative(root, p string) string {
	if root == "" {
		return strings.Clone(p)
	}
	q := p
	if hasDrive(root) && len(p) > 2 && p[0] == '/' && p[2] == '/' {
		q = p[1:2] + ":" + p[2:]
	}
	prefix := strings.TrimSuffix(root, "/") + "/"
	q += "/"
	if len(q) < len(prefix) {
		return strings.Clone(p)
	}
	if head := q[:len(prefix)]; head == prefix || hasDrive(root) && strings.EqualFold(head, prefix) {
		return path.Clean(q[len(prefix):])
	}
	return strings.Clone(p)
}
