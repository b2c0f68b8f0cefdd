package shell

import (
	"path"
	"slices"
	"strings"

	"clearai/ingest/plaintext"
)

// Interpreters are the programs that run a script.
const Interpreters Words = "python py pypy node nodejs tsx ts-node ruby perl php lua rscript julia java bash sh zsh dash pwsh powershell bun deno"

// InlineCode returns the program that an interpreter is given as an argument
// or on its standard input.
func (c *Command) InlineCode() (string, bool) {
	name, args := c.Program, c.Argv[1:]
	if !Interpreters.Has(name) || strings.HasSuffix(name, "sh") || name == "powershell" {
		return "", false
	}
	flags := Words("-e --eval -p --print eval")
	switch name {
	case "python", "py", "pypy":
		flags = Words("-c")
	case "php":
		flags = Words("-r")
	}
	for i, arg := range args {
		if flags.Has(arg) && i+1 < len(args) {
			return args[i+1], true
		}
		if !strings.HasPrefix(arg, "-") {
			return c.Input, c.Input != "" && slices.Contains(args[:i], "-")
		}
	}
	return c.Input, c.Input != ""
}

// WritesFiles reports whether code has one of the usual ways to write a file.
func WritesFiles(code string) bool {
	return plaintext.ContainsAny(code, ".write_text(", ".write_bytes(", "writeFile", "appendFile", "file_put_contents(", "File.write") ||
		strings.Contains(code, "open(") && plaintext.ContainsAny(code, `,"w`, `,'w`, `, "w"`, `, 'w'`, `, "wb"`, `, 'wb'`, `, "a"`, `, 'a'`, `,'a'`)
}

// writtenBy returns the file that code writes, when it names only one.
func writtenBy(code string) string {
	file := ""
	for line := range strings.Lines(code) {
		for _, p := range pathsIn(line) {
			if file != "" && file != p {
				return ""
			}
			file = p
		}
	}
	return file
}

// pathsIn returns the file names that a line of code opens or assigns.
func pathsIn(line string) []string {
	var paths []string
	for _, lead := range []string{"Path(", "open(", "FileSync(", "path = ", "path=", "file = ", "p = ", "p=", "f = "} {
		_, rest, _ := strings.Cut(line, lead)
		rest = strings.TrimPrefix(rest, "r")
		if rest == "" || rest[0] != '"' && rest[0] != '\'' {
			continue
		}
		if p, _, ok := strings.Cut(rest[1:], rest[:1]); ok && len(path.Ext(p)) > 1 && !strings.Contains(p, " ") {
			paths = append(paths, p)
		}
	}
	return paths
}
