package keptwiki

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path"
	"strings"
)

// The files at a wiki's root.
const (
	schemaFile = "SCHEMA.md"
	indexFile  = "index.md"
	logFile    = "log.md"
)

// folderTypes gives the type of the pages in each folder.
var folderTypes = map[string]string{"entities": "entity", "concepts": "concept", "comparisons": "comparison", "queries": "query"}

func folderOf(name string) string {
	folder, _, _ := strings.Cut(name, "/")
	return folder
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }
func isPage(name string) bool     { return isMarkdown(name) && folderTypes[folderOf(name)] != "" }

func isRaw(name string) bool {
	return isMarkdown(name) && folderOf(name) == "raw" && !strings.HasPrefix(name, "raw/assets/")
}

// slugOf returns the name by which a wikilink knows a page.
func slugOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// list returns the regular files of a wiki in order, without hidden ones.
func list(wiki fs.FS) (names []string, err error) {
	err = fs.WalkDir(wiki, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && strings.HasPrefix(d.Name(), ".") && d.IsDir():
			return fs.SkipDir
		case d.Type().IsRegular() && !strings.HasPrefix(d.Name(), "."):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// document is a Markdown file, split so that open+front+closing+body is the file.
type document struct {
	open, front, closing, body string
}

func (d document) String() string { return d.open + d.front + d.closing + d.body }

// split finds a file's frontmatter. A file with none is all body.
func split(text string) document {
	first, rest, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(strings.TrimPrefix(first, "\ufeff")) != "---" {
		return document{body: text}
	}
	end := 0
	for line := range strings.Lines(rest) {
		if strings.TrimRight(line, " \t\r\n") == "---" {
			return document{first + "\n", rest[:end], line, rest[end+len(line):]}
		}
		end += len(line)
	}
	return document{body: text}
}

// line returns the whole line of a top-level key, or "".
func (d document) line(key string) string {
	for line := range strings.Lines(d.front) {
		if strings.HasPrefix(line, key+":") {
			return line
		}
	}
	return ""
}

// field reads a key that is written on one line, as all of ours are.
func (d document) field(key string) string {
	return strings.Trim(strings.TrimPrefix(d.line(key), key+":"), " \t\r\n\"'")
}

// items reads a list of plain words that is written on one line.
func (d document) items(key string) []string {
	return strings.FieldsFunc(d.field(key), func(r rune) bool { return strings.ContainsRune(`[], "`, r) })
}

// with returns the document with a key's line replaced, added or, for an empty
// value, removed.
func (d document) with(key, value string) document {
	line := key + ": " + value + "\n"
	if value == "" {
		line = ""
	}
	if old := d.line(key); old != "" {
		d.front = strings.TrimPrefix(strings.Replace("\n"+d.front, "\n"+old, "\n"+line, 1), "\n")
	} else {
		d.front += line
	}
	return d
}

func hash(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}

// unix undoes what a checkout on Windows does to line ends.
func unix(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// taxonomy returns the tags that a schema lists as "- Group: tag, tag".
func taxonomy(schema string) map[string]bool {
	tags := map[string]bool{}
	level := 0 // of the taxonomy's heading, while inside it
	for line := range strings.Lines(schema) {
		line = strings.TrimSpace(line)
		if n := headingLevel(line); n > 0 && (level == 0 || n <= level) {
			level = 0
			if strings.Contains(strings.ToLower(line), "taxonomy") {
				level = n
			}
		}
		if level == 0 || !strings.HasPrefix(line, "- ") && !strings.HasPrefix(line, "* ") {
			continue
		}
		line = strings.ReplaceAll(line[2:], "：", ":")
		if _, after, grouped := strings.Cut(line, ":"); grouped {
			line = after
		}
		for _, item := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",，、", r) }) {
			if words := strings.Fields(strings.Trim(item, " *")); len(words) > 0 {
				tags[strings.ToLower(strings.Trim(words[0], "`#*."))] = true
			}
		}
	}
	return tags
}

func headingLevel(line string) int {
	title := strings.TrimLeft(line, "#")
	if !strings.HasPrefix(title, " ") {
		return 0
	}
	return len(line) - len(title)
}
