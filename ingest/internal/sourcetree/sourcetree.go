// Package sourcetree answers questions about the files of a source tree.
package sourcetree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"clearai/ingest/internal/ignore"
	"clearai/ingest/plaintext"
	"clearai/ingest/projectinfo"
)

const (
	maxSource  = 32 << 20 // bytes of a file that is searched for a symbol
	maxPaths   = 500_000  // in a tree that patterns are matched against
	maxMatches = 2000     // files of one pattern that are searched for a symbol
)

// Tree is a source tree that follows no link out of itself.
type Tree struct {
	fs.FS
	// Versioned says that it is a revision or a checkout. An ignored file that
	// it lacks may still exist where the work was done.
	Versioned bool
	// Former, if set, lists the files that it has had at any time.
	Former func() []string
}

type inspector struct {
	Tree
	ignored    ignore.Rules
	submodules []string
	paths      *projectinfo.PathIndex
	complete   bool // paths holds the whole tree
}

// Answer fills in a.Files and a.Symbols. What cannot be told gets no entry.
func Answer(ctx context.Context, tree Tree, q projectinfo.Questions, a *projectinfo.Answers) {
	p := newInspector(tree)
	a.Files, a.Symbols = map[string]projectinfo.File{}, map[projectinfo.Symbol]bool{}
	for _, name := range distinct(q.Files, q.Digests) {
		if exists, ok := p.exists(name); ok {
			a.Files[name] = projectinfo.File{Exists: exists}
		}
	}
	for _, name := range distinct(q.Digests) {
		if a.Files[name].Exists && ctx.Err() == nil {
			a.Files[name] = projectinfo.File{Exists: true, SHA256: p.digest(path.Clean(name)), OtherEnds: p.otherEnds(path.Clean(name))}
		}
	}
	matches := map[string][]string{}
	for _, pattern := range distinct(q.Patterns) {
		matches[pattern] = p.match(ctx, pattern)
		if found := len(matches[pattern]) > 0; found || p.complete && doublestar.ValidatePattern(pattern) {
			a.Files[pattern] = projectinfo.File{Exists: found}
		}
	}
	answerFormer(tree, q.Former, a.Files)
	a.Past.Texts = map[string]string{}
	for _, name := range distinct(q.Watch.Places) {
		if text, ok := p.source(name); ok {
			a.Past.Texts[name] = string(text)
		}
	}
	names := map[string][]string{}
	for _, s := range q.Symbols {
		names[s.Path] = append(names[s.Path], s.Name)
	}
	for where, list := range names {
		files, isPattern := matches[where]
		if !isPattern {
			files = []string{path.Clean(where)}
		}
		if len(files) <= maxMatches && ctx.Err() == nil {
			p.search(where, files, distinct(list), a.Symbols)
		}
	}
}

// answerFormer says which of the absent paths and patterns were once there.
func answerFormer(tree Tree, asked []string, files map[string]projectinfo.File) {
	absent := slices.DeleteFunc(distinct(asked), func(name string) bool {
		file, known := files[name]
		return file.Exists || !known
	})
	if len(absent) == 0 || tree.Former == nil {
		return
	}
	var past projectinfo.PathIndex
	for _, file := range tree.Former() {
		past.Add(file)
	}
	for _, name := range absent {
		files[name] = projectinfo.File{Existed: len(past.Files(name)) > 0}
	}
}

func distinct(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func newInspector(tree Tree) *inspector {
	p := &inspector{Tree: tree}
	p.ignored.Read = func(name string) []byte {
		text, _ := p.source(name) // most folders have none
		return text
	}
	modules, _ := p.source(".gitmodules")
	for line := range strings.Lines(string(modules)) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" {
			p.submodules = append(p.submodules, strings.TrimSpace(value))
		}
	}
	return p
}

// exists says whether a path exists, and whether that could be told.
func (p *inspector) exists(name string) (exists, known bool) {
	name = path.Clean(name)
	if !fs.ValidPath(name) {
		return false, false
	}
	_, err := fs.Stat(p.FS, name)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return err == nil, err == nil
	}
	for _, dir := range p.submodules {
		if strings.HasPrefix(name, dir+"/") {
			entries, _ := fs.ReadDir(p.FS, dir) // none, when it is not checked out
			return false, len(entries) > 0
		}
	}
	return false, !p.Versioned || !p.ignored.Cover(name)
}

// open opens a regular file; a pipe or a device could block for ever.
func (p *inspector) open(name string, limit int64) fs.File {
	info, err := fs.Stat(p.FS, name)
	if err != nil || !info.Mode().IsRegular() || limit > 0 && info.Size() > limit {
		return nil
	}
	f, err := p.Open(name)
	if err != nil {
		return nil
	}
	return f
}

// digest returns a file's SHA-256, or "" for a folder or a file that cannot be read.
func (p *inspector) digest(name string) string {
	f := p.open(name, 0)
	if f == nil {
		return ""
	}
	defer f.Close()
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return ""
	}
	return hex.EncodeToString(h.Sum(nil))
}

// otherEnds returns the SHA-256 that a text file has with the other system's
// line ends, or "" for one that has none, or is binary or very large.
func (p *inspector) otherEnds(name string) string {
	f := p.open(name, maxSource)
	if f == nil {
		return ""
	}
	defer f.Close()
	data, err := io.ReadAll(f)
	if err != nil || bytes.IndexByte(data, 0) >= 0 || bytes.IndexByte(data, '\n') < 0 {
		return ""
	}
	from, to := []byte("\n"), []byte("\r\n")
	if bytes.Contains(data, to) {
		from, to = to, from
	}
	return plaintext.SHA256(bytes.ReplaceAll(data, from, to))
}

// source returns a file's text, decoded if a byte order mark says how.
func (p *inspector) source(name string) ([]byte, bool) {
	f := p.open(name, maxSource)
	if f == nil {
		return nil, false
	}
	defer f.Close()
	data, err := io.ReadAll(f)
	return plaintext.Decode(data), err == nil
}

// search reads each file once. A name is absent only if every file was read.
func (p *inspector) search(where string, files, names []string, found map[projectinfo.Symbol]bool) {
	readAll := len(files) > 0
	for _, file := range files {
		text, ok := p.source(file)
		readAll = readAll && ok
		words := identifiersIn(text, len(names))
		names = slices.DeleteFunc(names, func(name string) bool {
			if !words[name] && (words != nil && isIdentifier(name) || !hasWord(text, name)) {
				return false
			}
			found[projectinfo.Symbol{Path: where, Name: name}] = true
			return true
		})
		if len(names) == 0 {
			return
		}
	}
	for _, name := range names {
		if readAll {
			found[projectinfo.Symbol{Path: where, Name: name}] = false
		}
	}
}

// identifiersIn indexes a text, if so many names are sought that this is
// quicker than a search for each. Otherwise it returns nil.
func identifiersIn(text []byte, sought int) map[string]bool {
	const many = 64
	if sought < many {
		return nil
	}
	words := map[string]bool{}
	for word := range bytes.FieldsFuncSeq(text, isOutsideWord) {
		words[string(word)] = true
	}
	return words
}

func isOutsideWord(r rune) bool { return r > 'z' || !plaintext.IsWordByte(byte(r)) }

func isIdentifier(name string) bool { return !strings.ContainsFunc(name, isOutsideWord) }

// hasWord reports whether name occurs in text other than as a part of a longer identifier.
func hasWord(text []byte, name string) bool {
	for from := 0; name != ""; {
		i := bytes.Index(text[from:], []byte(name))
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(name)
		joinsBefore := start > 0 && plaintext.IsWordByte(text[start-1]) && plaintext.IsWordByte(name[0])
		joinsAfter := end < len(text) && plaintext.IsWordByte(text[end]) && plaintext.IsWordByte(name[len(name)-1])
		if !joinsBefore && !joinsAfter {
			return true
		}
		from = start + 1
	}
	return false
}

// match returns the paths that a pattern matches.
func (p *inspector) match(ctx context.Context, pattern string) []string {
	if p.paths == nil {
		p.index(ctx)
	}
	return p.paths.Match(pattern)
}

// index lists the tree once. It leaves out ignored folders, so that a working
// tree and its commit give the same answers.
func (p *inspector) index(ctx context.Context) {
	p.paths = &projectinfo.PathIndex{}
	seen := 0
	err := fs.WalkDir(p.FS, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil || seen >= maxPaths:
			return errors.New("stopped")
		case err != nil || name == ".":
			return nil //nolint:nilerr // a folder that cannot be read holds no match
		case d.IsDir() && (d.Name() == ".git" || d.Name() == "node_modules" || p.ignored.Match(name, true)):
			return fs.SkipDir
		}
		seen++
		if !d.IsDir() {
			p.paths.Add(name)
		}
		return nil
	})
	p.complete = err == nil
}
