package site

import (
	"errors"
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
	"clearai/site/internal/safefile"
)

// savedDir is where a project keeps its saved logs.
const savedDir = ".clearai"

// savedFolders gives the folder in savedDir for each kind of log that is saved.
var savedFolders = map[string]string{event.ContentSession: "sessions", event.ContentJudge: "ledgers", event.ContentRun: "runs"}

// gitFiles are written into savedDir. The attributes keep line ends as they
// are, and let two people add to a list without a merge conflict. The ignore
// file outranks the project's rules, which often name *.jsonl or sessions/.
var gitFiles = map[string][]string{
	".gitattributes": {"* -text", "*.jsonl linguist-generated", "forgotten merge=union", "withheld merge=union"},
	".gitignore":     {"!/*/", "!*.jsonl", "!/forgotten", "!/forgotten-records/*", "!/withheld", "!/.git*", "*.tmp"},
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// prepareSavedDir makes .clearai/, and adds the lines that git's files lack.
func (r *run) prepareSavedDir() error {
	for _, folder := range slices.AppendSeq([]string{".", path.Base(forgottenRecordsDir)}, maps.Values(savedFolders)) {
		dir := r.abs(path.Join(savedDir, folder))
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return fmt.Errorf("refusing to write to %s: it is a link or a file, not a folder", dir)
		}
		removeLeftovers(dir)
	}
	for name, wanted := range gitFiles {
		name = path.Join(savedDir, name)
		present, err := readLines(r.Project, name)
		if err != nil {
			return err
		}
		missing := slices.DeleteFunc(slices.Clone(wanted), func(line string) bool { return slices.Contains(present, line) })
		if len(missing) == 0 {
			continue
		}
		// Ours go first, so that a person's own lines keep the last word.
		if err := writeLines(r.abs(name), slices.Concat(missing, present)); err != nil {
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

// gitIgnoresSavedLogs reports whether a rule still keeps new logs out of git,
// as one does that names .clearai itself.
func (r *run) gitIgnoresSavedLogs() bool {
	ignores := ingest.NewIgnores(r.Project)
	return ignores.Versioned && ignores.Has(savedDir+"/sessions/new.jsonl")
}

func isSavedFile(source *ingest.Source) bool {
	return strings.HasPrefix(source.Name, savedDir+"/") && source.File != ""
}

// savedStem is how the names of a log's files begin. It depends only on what
// is saved, so that the files of one log lie together whoever saved them.
func savedStem(h event.Header) string {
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
	return path.Join(savedDir, savedFolders[h.Content], slug+"-"+digest(word, h.ID)[:16])
}

// writePart stores events in a new file that is named by its content, so that
// two branches never hold different files of one name. It returns the file's
// name and size.
func (r *run) writePart(stem string, events iter.Seq2[*event.Event, error], dryRun bool) (name string, size int64, err error) {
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
		err = safefile.WriteNamed(r.abs(path.Dir(stem)), 0o644, write)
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
	if !exists(filepath.Join(project, name)) {
		return nil, nil
	}
	data, err := safefile.ReadInside(project, name)
	if err != nil {
		return nil, fmt.Errorf("%s must be a file inside the project: %w", name, err)
	}
	text := plaintext.Decode(data)
	var lines []string
	for _, line := range strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func writeLines(name string, lines []string) error {
	return safefile.WriteBytes(name, 0o644, []byte(strings.Join(lines, "\n")+"\n"))
}

// readIDs reads a list with one session id a line. An odd id is in quotes.
func readIDs(project, name string) (map[string]bool, error) {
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

// addIDs adds session ids to a list in the project.
func (r *run) addIDs(name string, more []string) error {
	ids, err := readIDs(r.Project, name)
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
	return writeLines(r.abs(name), lines)
}

// withheldFile lists the sessions that a save was told to leave out on its
// command line. Without it the next save, which may be a hook's, would store them.
const withheldFile = savedDir + "/withheld"

// withheldSessions returns the ids of the live sessions that this save or an
// earlier one was told to leave out.
func (s *state) withheldSessions() []string {
	var ids []string
	gate := s.rules.NewGate()
	for _, in := range s.inputs {
		h := in.source.Header
		named := slices.ContainsFunc(s.flags.ExcludeSessions, func(typed string) bool { return namesSession(typed, h.ID) })
		if h.Content == event.ContentSession && h.Saved == nil && (named || in.withheld) {
			ids = append(ids, gate.ID(h.ID))
		}
	}
	return ids
}

// prepareForSave makes the folder, notes what is withheld, and removes the
// files of forgotten sessions, which a merge can bring back.
func (s *state) prepareForSave(withheld []string) error {
	if err := s.prepareSavedDir(); err != nil {
		return err
	}
	if err := s.addIDs(withheldFile, withheld); err != nil {
		return err
	}
	var errs []error
	for _, name := range s.forgottenFiles() {
		errs = append(errs, os.Remove(s.abs(name)))
	}
	return errors.Join(errs...)
}
