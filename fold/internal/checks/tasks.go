package checks

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"clearai/fold/internal/shell"
	"clearai/ingest/event"
	"clearai/ingest/filetype"
	"clearai/ingest/plaintext"
)

// taskWords tell the kind of a task or a script from the words of its name. The
// first row with one of the words decides.
var taskWords = []struct {
	words shell.Words
	kind  event.CheckKind
	open  bool
}{
	{words: "lint clippy vet eslint", kind: event.CheckLint},
	{words: "watch install clean help list"},
	{words: "typecheck typechecks types type tsc mypy", kind: event.CheckTypes},
	{words: testWords + " e2e unit", kind: event.CheckTest},
	{words: choreWords},
	{words: "build compile assemble bundle package", kind: event.CheckBuild, open: true},
	{words: "check checks verify validate ci all precommit qa", kind: event.CheckBuild, open: true},
	{words: "start dev serve preview smoke demo example bench", kind: event.CheckProbe, open: true},
}

const (
	testWords shell.Words = "test tests spec specs unittest unittests runtests selftest coverage cov pytest jest vitest"
	// choreWords name the tasks and scripts that do work instead of trying it.
	choreWords shell.Words = "install uninstall setup bootstrap init clean cleanup deploy publish format fmt migrate seed create update " +
		"generate gen patch fix apply sync backup restore commit push download fetch convert rename remove delete add stop kill watch " +
		"activate configure prepare bump dump list help show write edit replace extract export import"
	// wholeTask are the words that leave a task of tests unfiltered. Any other, as in test:unit, makes it a selection.
	wholeTask = testWords + " ci all run full once race verbose check verify"
)

// nameParts splits the name of a task or a script into its lower-case words.
func nameParts(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// task classifies a task by its name. One that is no check has no kind.
func task(name string) check {
	parts := nameParts(name)
	if len(parts) > 1 && shell.Words("build compile assemble").Has(parts[0]) { // "build:test" builds
		parts = parts[:1]
	}
	for _, row := range taskWords {
		if !row.words.Any(parts) {
			continue
		}
		c := ofKind(row.kind)
		c.open = row.open
		if c.Kind == event.CheckTest && slices.ContainsFunc(parts, func(part string) bool { return !wholeTask.Has(part) }) {
			c.Selection = strings.Clone(name)
		}
		return c
	}
	return check{}
}

// OfTask returns the run that a task of some name is, or one with no kind.
func OfTask(name string) event.Run {
	if c := task(name); !c.open || slices.Contains(nameParts(name), "build") {
		return c.Run
	}
	return event.Run{}
}

// classifyTasks returns a check for each task that a task runner is given.
func classifyTasks(program string, row *runner, args []string) ([]check, bool) {
	flags := valued + " -x -P " + row.narrow + " " + row.byName
	isPackager := row.name == "npm"
	if program == "npm" {
		flags += " -w"
	}
	names := shell.Operands(args, flags)
	if shell.First(names) == "workspace" && len(names) > 2 {
		names = names[2:]
	}
	isExplicit := shell.Words("run run-script r").Has(shell.First(names))
	if isExplicit {
		names = names[1:]
	}
	name := shell.First(names)
	switch {
	case program == "bun" && (strings.Contains(name, ".") || slices.Contains(args, "-e")):
		return nil, false // it runs a script
	case strings.HasSuffix(program, "make") && slices.Contains(args, "-n"):
		return nil, true
	case !isExplicit && (isPackager || program == "mise") && shell.Words("ci i install add remove rm update why view info ls audit outdated create which where use tasks").Has(name):
		return nil, true
	case name == "" && (strings.HasSuffix(program, "make") || program == "rake"):
		names = []string{"build"}
	case isPackager && len(names) > 0:
		if found, known := classifyTool(name, args[slices.Index(args, name)+1:]); known && name != "build" {
			return found, true
		}
		names = names[:1] // the rest are its arguments
	case program == "mise":
		names = names[:min(len(names), 1)]
	}
	return checksOfTasks(program, row, names, args), true
}

func checksOfTasks(program string, row *runner, names, args []string) []check {
	isTask := func(name string) bool { return !strings.ContainsAny(name, "=/$") }
	rest := slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		return isTask(arg) && slices.Contains(names, arg) || shell.Words("run run-script r").Has(arg)
	})
	var found []check
	for _, name := range names {
		c := task(aliasOf(program, name, args))
		if c.Kind == "" || !isTask(name) {
			continue
		}
		variant := c.Selection
		c = narrowed(c, row, rest)
		c.Selection = strings.TrimSpace(variant + " " + c.Selection)
		found = append(found, c)
	}
	return found
}

// aliasOf returns the plain name of a task that a tool gives a meaning of its own.
func aliasOf(program, name string, args []string) string {
	isMaven := strings.HasPrefix(program, "mvn")
	skipsTests := slices.ContainsFunc(args, func(arg string) bool {
		return plaintext.HasAnyPrefix(arg, "-DskipTests", "-Dmaven.test.skip") || arg == "-x"
	})
	switch {
	case name == "t":
		return "test"
	case isMaven && name == "install", skipsTests && (name == "verify" || name == "check"):
		return "build"
	case isMaven && name == "verify", name == "check" && (strings.HasSuffix(program, "make") || strings.HasPrefix(program, "gradle")):
		return "test"
	}
	return name
}

// interpreterFlags are the flags of interpreters that take a value.
const interpreterFlags shell.Words = "-r --require --import --loader -W -X -I -cp -ExecutionPolicy -executionpolicy -ep --env-file"

// classifyProgram classifies a command that is not in the table: a script or a
// program of the project, inline code, or a request to a local server.
func classifyProgram(cmd *shell.Command) []check {
	args := cmd.Argv[1:]
	if code, ok := cmd.InlineCode(); ok {
		return classifyInline(cmd.Program, code)
	}
	switch {
	case shell.Interpreters.Has(cmd.Program):
		rest := shell.SkipFlags(args, interpreterFlags)
		if cmd.Program == "bun" && shell.First(rest) == "run" {
			rest = rest[1:]
		}
		if len(rest) > 0 && (cmd.Program != "perl" || len(rest) == len(args)) {
			return classifyScript(rest[0], rest[1:])
		}
	case shell.Words("curl wget http httpie xh invoke-webrequest invoke-restmethod iwr irm grpcurl").Has(cmd.Program):
		if asksLocalServer(args) {
			return []check{{Run: event.Run{Kind: event.CheckProbe}, isHTTP: true}}
		}
	case isLocal(cmd.Argv[0]), cmd.Module && !shell.Words("pip venv ensurepip http.server black isort ruff").Has(cmd.Program):
		return classifyScript(cmd.Argv[0], args)
	}
	return nil
}

// isLocal reports whether a program is named by a path, other than the system's.
func isLocal(word string) bool {
	word = strings.ToLower(strings.ReplaceAll(word, `\`, "/"))
	isScript := filetype.Script.Has(word)
	return (isScript || strings.Contains(word, "/")) && !strings.ContainsAny(word, "\n=[") &&
		!plaintext.HasAnyPrefix(word, "/usr/", "/bin/", "/sbin/", "/opt/", "c:/windows", "c:/program files")
}

// classifyScript goes by a script's name. One that is named neither as a check
// nor as a chore is a probe.
func classifyScript(file string, args []string) []check {
	file = strings.ReplaceAll(file, `\`, "/")
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if _, inside, ok := strings.Cut(file, "node_modules/"); ok {
		owner, _, _ := strings.Cut(inside, "/")
		found, known := classifyTool(stem, args)
		if !known {
			found, _ = classifyTool(owner, args)
		}
		return found
	}
	isTooling := shell.Words(".specify .claude .codex .agents .git skills site-packages .venv venv").Any(strings.Split(path.Dir(file), "/"))
	if isTooling || inert.Any(args) && !slices.Contains(args, "--list") {
		return nil
	}
	if shell.Words("manage artisan").Has(stem) && len(args) > 0 {
		stem, args = args[0], args[1:]
	}
	c := task(stem)
	parts := nameParts(stem)
	// A program is often built under a name such as shop-test, to be tried out.
	isTrialBuild := path.Ext(file) == "" && len(parts) > 1 && !shell.Words("test run").Has(parts[0]) && len(shell.Operands(args, "")) > 0
	switch {
	case c.Kind == "" && choreWords.Any(parts):
		return nil
	case c.Kind == "", isTrialBuild, c.open && !shell.Words("build compile").Any(parts):
		c = ofKind(event.CheckProbe)
	default:
		variant := c.Selection
		c = narrowed(c, &runner{byName: taskFilters}, args)
		c.Selection = strings.TrimSpace(variant + " " + c.Selection)
	}
	c.open = true
	return []check{c}
}

// commonModules are Python's own modules and the libraries that people use to
// look at data. Code that imports nothing else does not run the project.
const commonModules shell.Words = "__future__ argparse ast asyncio base64 binascii collections configparser contextlib copy csv ctypes dataclasses " +
	"datetime decimal difflib email enum fnmatch fractions functools glob gzip hashlib html http importlib inspect io itertools json " +
	"logging math operator os pathlib pickle pkgutil platform pprint random re secrets shlex shutil site socket sqlite3 statistics " +
	"string struct subprocess sys sysconfig tarfile tempfile textwrap threading time tomllib traceback types typing unicodedata " +
	"urllib uuid warnings xml zipfile zlib yaml toml tomli numpy pandas scipy torch matplotlib PIL cv2 openpyxl docx pptx fitz pypdf " +
	"soundfile librosa torchaudio torchvision sklearn PyPDF2 pdfplumber requests httpx bs4 lxml psycopg2 pymysql zstandard pytest"

// classifyInline tells code that tries the project from code that edits files
// or looks at data. The code itself stays out of the run.
func classifyInline(program, code string) []check {
	run := event.Run{Check: program + " …"}
	switch {
	case shell.WritesFiles(code), plaintext.ContainsAny(code, "__version__", "__file__)", "package.json") && !strings.Contains(code, "assert"):
		return nil
	case plaintext.ContainsAny(code, "devtools::test(", "testthat::test_"):
		run.Kind = event.CheckTest
	case plaintext.ContainsAny(code, "py_compile", "ast.parse(", "new Function(", "vm.Script("):
		run.Kind = event.CheckSyntax
	case triesProject(code):
		run.Kind = event.CheckProbe
	default:
		return nil
	}
	return []check{{Run: run}}
}

func triesProject(code string) bool {
	if plaintext.ContainsAny(code, "assert ", "assert(", "assert.", "://localhost", "://127.0.0.1", "spec_from_file_location",
		`require("./`, `require('./`, `import("./`, `import('./`, `from "./`, `from './`, "require_relative") {
		return true
	}
	for statement := range strings.FieldsFuncSeq(code, func(r rune) bool { return r == ';' || r == '\n' }) {
		fields := strings.FieldsFunc(statement, func(r rune) bool { return strings.ContainsRune(" \t\r.,", r) })
		isImport := len(fields) > 1 && (fields[0] == "import" || fields[0] == "from" && slices.Contains(fields, "import"))
		if isImport && !strings.ContainsAny(statement, `"'{`) && !commonModules.Has(fields[1]) {
			return true
		}
	}
	return false
}

// asksLocalServer tells a request to the project's own server from reading the web.
func asksLocalServer(args []string) bool {
	text := strings.ToLower(strings.Join(args, " "))
	if proxy, ok := shell.After(args, "-x --proxy -proxy --socks5"); ok && strings.Contains(proxy, ":") {
		text = strings.Replace(text, strings.ToLower(proxy), "", 1)
	}
	return plaintext.ContainsAny(text, "localhost", "127.0.0.1", "0.0.0.0", "[::1]", "://192.168.", "://10.", "host.docker.internal", "/health", "%{http_code}")
}
