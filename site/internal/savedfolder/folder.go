// Package savedfolder reads and writes the files of .clearai/: the parts of
// saved logs, and the lists of the sessions that are kept out.
package savedfolder

import (
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/ingest/plaintext"
	"clearai/site/internal/digest"
	"clearai/site/internal/safefile"
)

const (
	// Name is the folder's name in a project.
	Name = ".clearai"
	// WithheldFile lists the sessions that a save was told to leave out on its
	// command line. Without it the next save, which may be a hook's, would store them.
	WithheldFile = Name + "/withheld"
)

// subfolders gives the folder for each kind of log that is saved.
var subfolders = map[string]string{event.ContentSession: "sessions", event.ContentJudge: "ledgers", event.ContentRun: "runs"}

// Takes reports whether logs with this kind of content are saved.
func Takes(content string) bool { return subfolders[content] != "" }

// Holds reports whether a source is a file in the project's own folder.
func Holds(source *ingest.Source) bool {
	return strings.HasPrefix(source.Name, Name+"/") && source.File != ""
}

// gitFiles are written into the folder. The attributes keep line ends as they
// are, and let two people add to a list without a merge conflict. The ignore
// file outranks the project's rules, which often name *.jsonl or sessions/.
var gitFiles = map[string][]string{
	".gitattributes": {"* -text", "*.jsonl linguist-generated", "forgotten merge=union", "withheld merge=union"},
	".gitignore":     {"!/*/", "!*.jsonl", "!/forgotten", "!/forgotten-records/*", "!/withheld", "!/.git*", "*.tmp"},
}

// Prepare makes .clearai/, and adds the lines that git's files lack.
func Prepare(project string) error {
	for _, folder := range slices.AppendSeq([]string{".", path.Base(forgottenRecordsDir)}, maps.Values(subfolders)) {
		dir := filepath.Join(project, Name, folder)
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return fmt.Errorf("refusing to write to %s: it is a link or a file, not a folder", dir)
		}
		removeLeftovers(dir)
	}
	for name, wanted := range gitFiles {
		name = path.Join(Name, name)
		present, err := readLines(project, name)
		if err != nil {
			return err
		}
		missing := slices.DeleteFunc(slices.Clone(wanted), func(line string) bool { return slices.Contains(present, line) })
		if len(missing) == 0 {
			continue
		}
		// Ours go first, so that a person's own lines keep the last word.
		if err := writeLines(filepath.Join(project, name), slices.Concat(missing, present)); err != nil {
			return err
		}
	}
	return nil
}

// removeLeftovers removes the temporary files of saves that were killed. A
// young one may belong to a save that still runs.
func removeLeftovers(dir string) {
	names, _ := fs.Glob(os.DirFS(dir), safefile.TempPattern) // the pattern is valid
	for _, name := range names {
		name = filepath.Join(dir, name)
		if info, err := os.Lstat(name); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(name) // git ignores one that stays
		}
	}
}

// IsIgnored reports whether a rule still keeps new logs out of git,
// as one does that names .clearai itself.
func IsIgnored(project string) bool {
	ignores := ingest.NewIgnores(project)
	return ignores.Versioned && ignores.Has(Name+"/sessions/new.jsonl")
}

// Stem is how the names of a log's files begin. It depends only on what
// is saved, so that the files of one log lie together whoever saved them.
func Stem(h event.Header) string {
	word := h.Content
	if h.Content == event.ContentSession {
		word = h.Agent
	}
	slug := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r == '-' {
			return r
		}
		return -1
	}, word)
	return path.Join(Name, subfolders[h.Content], slug+"-"+digest.Of(word, h.ID)[:16])
}

// WritePart stores events in a new file that is named by its content, so that
// two branches never hold different files of one name. It returns the file's
// name and size.
func WritePart(project, stem string, events iter.Seq2[*event.Event, error], dryRun bool) (name string, size int64, err error) {
	write := func(w io.Writer) (string, error) {
		counted := &countingWriter{Writer: w}
		sum, err := ingest.WriteSaved(counted, events)
		if err != nil {
			return "", err
		}
		name, size = stem+"-"+sum[:12]+".jsonl", counted.written
		return path.Base(name), nil
	}
	if dryRun {
		_, err = write(io.Discard)
	} else {
		err = safefile.WriteNamed(filepath.Join(project, path.Dir(stem)), 0o644, write)
	}
	return name, size, err
}

type countingWriter struct {
	io.Writer
	written int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	c.written += int64(len(p))
	return c.Writer.Write(p)
}

// readLines returns the lines of a file of the project that are not blank,
// trimmed. A file that does not exist has none.
func readLines(project, name string) ([]string, error) {
	if !safefile.Exists(filepath.Join(project, name)) {
		return nil, nil
	}
	data, err := safefile.ReadInside(project, name)
	if err != nil {
		return nil, fmt.Errorf("%s must be a file inside the project: %w", name, err)
	}
	var lines []string
	for _, line := range strings.FieldsFunc(string(plaintext.Decode(data)), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func writeLines(name string, lines []string) error {
	return safefile.WriteBytes(name, 0o644, []byte(strings.Join(lines, "\n")+"\n"))
}

// ReadIDs reads a list with one session id a line. An odd id is in quotes.
func ReadIDs(project, name string) (map[string]bool, error) {
	lines, err := readLines(project, name)
	ids := map[string]bool{}
	for _, id := range lines {
		if unquoted, err := strconv.Unquote(id); err == nil {
			id = unquoted
		}
		ids[id] = true
	}
	return ids, err
}

// AddIDs adds session ids to a list in the project.
func AddIDs(project, name string, more []string) error {
	ids, err := ReadIDs(project, name)
	if err != nil || !slices.ContainsFunc(more, func(id string) bool { return !ids[id] }) {
		return err
	}
	lines := slices.AppendSeq(slices.Clone(more), maps.Keys(ids))
	slices.Sort(lines)
	lines = slices.Compact(lines)
	for i, id := range lines {
		if quoted := strconv.Quote(id); quoted != `"`+strings.TrimSpace(id)+`"` {
			lines[i] = quoted
		}
	}
	return writeLines(filepath.Join(project, name), lines)
}
