package shell

import (
	"path"
	"slices"
	"strings"

	"clearai/fold/internal/work"
)

// inlineCode returns the program that an interpreter is given as an argument
// or on its standard input.
func (c *command) inlineCode() (string, bool) {
	name, args := c.name(), c.argv[1:]
	if !interpreters.has(name) || strings.HasSuffix(name, "sh") || name == "powershell" {
		return "", false
	}
	flags := words("-e --eval -p --print eval")
	switch name {
	case "python", "py", "pypy":
		flags = words("-c")
	case "php":
		flags = words("-r")
	}
	for i, arg := range args {
		if flags.has(arg) && i+1 < len(args) {
			return args[i+1], true
		}
		if !strings.HasPrefix(arg, "-") {
			return c.input, c.input != "" && slices.Contains(args[:i], "-")
		}
	}
	return c.input, c.input != ""
}

// writesFiles reports whether code has one of the usual ways to write a file.
func writesFiles(code string) bool {
	return work.ContainsAny(code, ".write_text(", ".write_bytes(", "writeFile", "appendFile", "file_put_contents(", "File.write") ||
		strings.Contains(code, "open(") && work.ContainsAny(code, `,"w`, `,'w`, `, "w"`, `, 'w'`, `, "wb"`, `, 'wb'`, `, "a"`, `, 'a'`, `,'a'`)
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
		if rest = strings.TrimPrefix(rest, "r"); rest == "" || rest[0] != '"' && rest[0] != '\'' {
			continue
		}
		if p, _, ok := strings.Cut(rest[1:], rest[:1]); ok && len(path.Ext(p)) > 1 && !strings.Contains(p, " ") {
			paths = append(paths, p)
		}
	}
	return paths
}

// commonModules are Python's own modules and the libraries that people use to
// look at data. Code that imports nothing else does not run the project.
var commonModules = words("__future__ argparse ast asyncio base64 binascii collections configparser contextlib copy csv ctypes dataclasses " +
	"datetime decimal difflib email enum fnmatch fractions functools glob gzip hashlib html http importlib inspect io itertools json " +
	"logging math operator os pathlib pickle pkgutil platform pprint random re secrets shlex shutil site socket sqlite3 statistics " +
	"string struct subprocess sys sysconfig tarfile tempfile textwrap threading time tomllib traceback types typing unicodedata " +
	"urllib uuid warnings xml zipfile zlib yaml toml tomli numpy pandas scipy torch matplotlib PIL cv2 openpyxl docx pptx fitz pypdf " +
	"soundfile librosa torchaudio torchvision sklearn PyPDF2 pdfplumber requests httpx bs4 lxml psycopg2 pymysql zstandard pytest")

// classifyInline tells code that tries the project from code that edits files
// or looks at data.
func classifyInline(code string) Check {
	switch {
	case writesFiles(code):
		return Check{}
	case work.ContainsAny(code, "py_compile", "ast.parse(", "new Function(", "vm.Script("):
		return Check{Grade: Syntax, Aspect: Inline}
	case work.ContainsAny(code, "__version__", "__file__)", "package.json") && !strings.Contains(code, "assert"):
		return Check{}
	}
	for line := range strings.Lines(code) {
		if triesProject(line) {
			return Check{Grade: Probe, Aspect: Inline}
		}
	}
	return Check{}
}

func triesProject(line string) bool {
	if work.ContainsAny(line, "assert ", "assert(", "assert.", "://localhost", "://127.0.0.1", "spec_from_file_location",
		`require("./`, `require('./`, `import("./`, `import('./`, `from "./`, `from './`, "require_relative") {
		return true
	}
	for statement := range strings.SplitSeq(line, ";") {
		fields := strings.FieldsFunc(statement, func(r rune) bool { return strings.ContainsRune(" \t\r\n.,", r) })
		isImport := len(fields) > 1 && (fields[0] == "import" || fields[0] == "from" && slices.Contains(fields, "import"))
		if isImport && !strings.ContainsAny(statement, `"'{`) && !commonModules.has(fields[1]) {
			return true
		}
	}
	return false
}
