// Package checks reads the runs of tests, builds and other checks from a
// command line and its output. One table, runners, holds what it knows of tools.
package checks

import (
	"slices"
	"strings"
	"sync"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/shell"
	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// maxChecks is the most checks that are read from one command line.
const maxChecks = 16

// Line is the checks of one command line.
type Line struct {
	checks []check
	// shared says that a command which is no check could have set a failing exit status.
	shared bool
	echoes []string
}

// check is a run whose outcome is yet to be read.
type check struct {
	event.Run
	shell.Visibility
	witnessing shell.Witnessing
	// open marks a task or a script, which may run more than its name tells.
	open bool
	// declared marks one of the project's own.
	declared bool
	isHTTP   bool
}

// Find picks the checks from a parsed command line. The project's own come
// before the known ones.
func Find(parsed shell.Line, own []producer.Check) Line {
	line := Line{shared: parsed.Opaque, echoes: parsed.Echoes}
	for i := range parsed.Commands {
		cmd := &parsed.Commands[i]
		found := classify(cmd, own)
		if len(found) == 0 && cmd.MayFailTheLine() {
			line.shared = true
		}
		for _, c := range found[:min(len(found), maxChecks-len(line.checks))] {
			if c.Check == "" {
				c.Check = textOf(cmd.Argv)
			}
			if c.Kind == event.CheckProbe { // one probe says nothing of another
				c.Selection, c.Selects = c.Check, nil
			}
			c.Step, c.Visibility = cmd.Step, cmd.Visibility
			c.witnessing = parsed.WitnessOf(cmd)
			line.checks = append(line.checks, c)
		}
	}
	return line
}

// Named returns the checks of a command line that has not been run, with no outcomes.
func Named(command string, own []producer.Check) []event.Run {
	var runs []event.Run
	for _, c := range Find(shell.Parse("bash", command), own).checks {
		runs = append(runs, c.Run)
	}
	return runs
}

// Empty reports whether the line has no check.
func (l Line) Empty() bool { return len(l.checks) == 0 }

func textOf(argv []string) string { return producer.Excerpt(strings.Join(argv, " "), 200) }

func ofKind(kind event.CheckKind) check { return check{Run: event.Run{Kind: kind}} }

// classify returns the checks that one command is.
func classify(cmd *shell.Command, own []producer.Check) []check {
	for _, row := range own {
		for _, argv := range append(slices.Clip(cmd.Wrapped), cmd.Argv) {
			if rest, ok := cutCommand(argv, strings.Fields(row.Command)); ok {
				c := narrowed(ofKind(event.CheckKind(row.Grade)), &runner{byName: taskFilters}, rest)
				c.Check = textOf(argv)
				c.declared = true
				return []check{c}
			}
		}
	}
	if found, known := classifyTool(cmd.Program, cmd.Argv[1:]); known {
		return found
	}
	return classifyProgram(cmd)
}

// form is one of a row's commands, after its program.
type form struct {
	row          *runner
	words, flags []string
}

var formsByProgram = sync.OnceValue(func() map[string][]form {
	forms := map[string][]form{}
	for i := range runners {
		for command := range strings.SplitSeq(runners[i].commands, ",") {
			fields := strings.Fields(command)
			if len(fields) == 0 {
				continue
			}
			f := form{row: &runners[i]}
			for _, word := range fields[1:] {
				if word[0] == '-' {
					f.flags = append(f.flags, word)
				} else {
					f.words = append(f.words, word)
				}
			}
			forms[fields[0]] = append(forms[fields[0]], f)
		}
	}
	return forms
})

// classifyTool looks a command up in the table, and reports whether it is there.
func classifyTool(program string, args []string) ([]check, bool) {
	for _, f := range formsByProgram()[program] {
		rest, ok := f.match(program, args)
		switch {
		case !ok:
		case describesItself(program, rest):
			return nil, true
		case f.row.kind == "":
			return classifyTasks(program, f.row, rest)
		case program == "go" && f.row.kind == event.CheckProbe && strings.Contains(shell.First(rest), "@"): // someone else's program
			return nil, true
		default:
			return []check{narrowed(ofKind(f.row.kind), f.row, rest)}, true
		}
	}
	return nil, false
}

// match returns the arguments that are left when a command has the form's words and flags.
func (f form) match(program string, args []string) ([]string, bool) {
	own := args
	if shell.Interpreters.Has(program) { // later flags are the script's
		own = args[:len(args)-len(shell.SkipFlags(args, interpreterFlags))]
	}
	if slices.ContainsFunc(f.flags, func(flag string) bool { return !slices.Contains(own, flag) }) {
		return nil, false
	}
	rest := slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		return slices.Contains(f.flags, arg) || program == "cargo" && strings.HasPrefix(arg, "+")
	})
	for _, word := range f.words {
		i := len(rest) - len(shell.SkipFlags(rest, valued))
		if i == len(rest) || rest[i] != word {
			return nil, false
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return rest, true
}

// describesItself reports whether a tool is only asked about itself.
func describesItself(program string, args []string) bool {
	asksVersion := len(args) == 1 && (args[0] == "version" || args[0] == "-v" && shell.Words("tsc eslint jest vitest gcc make npm").Has(program))
	return asksVersion || inert.Any(args) || shell.Words("list init").Has(shell.First(args))
}

// wholeProject are the operands that select everything.
const wholeProject shell.Words = ". ./ ./... ... //... run discover all src src/ test test/ tests tests/ spec spec/"

// narrowed adds to a check what its arguments select.
func narrowed(c check, row *runner, args []string) check {
	var selection, names, paths []string
	for i := 0; i < len(args); i++ {
		flag, value, hasValue := strings.Cut(args[i], "=")
		selects := row.byName.Has(flag) || row.narrow.Has(flag)
		if !hasValue && i+1 < len(args) && (selects || valued.Has(flag) && !row.switches.Has(flag) && !strings.HasPrefix(args[i+1], "-")) {
			i++
			value = args[i]
		}
		switch {
		case selects:
			selection = append(selection, flag, value)
			if row.byName.Has(flag) {
				names = append(names, namesIn(value)...)
			}
		case row.switches.Has(flag):
			selection = append(selection, flag)
		case !hasValue && !strings.HasPrefix(flag, "-") && !wholeProject.Has(flag) && strings.Trim(flag, "0123456789") != "":
			selection = append(selection, flag)
			paths = append(paths, strings.Clone(strings.TrimPrefix(flag, "./")))
		}
	}
	if len(names) == 0 {
		names = paths
	}
	c.Selection = textOf(selection)
	c.Selects = names[:min(len(names), maxFailedTests)]
	return c
}

// namesIn returns the alternatives of a filter such as "^(TestA|TestB)$" or "a or b".
func namesIn(filter string) []string {
	if plaintext.ContainsAny(filter, "not ", " and ") {
		return []string{strings.Clone(filter)}
	}
	var names []string
	for name := range strings.FieldsFuncSeq(strings.ReplaceAll(filter, " or ", "|"), func(r rune) bool { return r == '|' || r == ',' }) {
		name = strings.Trim(name, "^$() ")
		if name != "" {
			names = append(names, strings.Clone(name))
		}
	}
	return names
}

// cutCommand returns what follows the words of prefix in a command, however
// either spells the path of a script.
func cutCommand(argv, prefix []string) ([]string, bool) {
	plain := func(word string) string { return strings.TrimPrefix(strings.ReplaceAll(word, `\`, "/"), "./") }
	if len(argv) > 1 && len(prefix) > 0 && shell.Interpreters.Has(shell.Program(argv[0])) && plain(argv[1]) == plain(prefix[0]) {
		argv = argv[1:]
	}
	if len(prefix) == 0 || len(argv) < len(prefix) {
		return nil, false
	}
	sameProgram := plain(argv[0]) == plain(prefix[0]) || !strings.Contains(plain(prefix[0]), "/") && shell.Program(argv[0]) == shell.Program(prefix[0])
	sameWords := slices.EqualFunc(argv[1:len(prefix)], prefix[1:], func(a, b string) bool { return plain(a) == plain(b) })
	return argv[len(prefix):], sameProgram && sameWords
}

// RunsOf returns a test for whether the Check of a run is the wanted command,
// wrappers and flags that only change the output aside. One with further
// arguments, which may select less, is another command.
func RunsOf(wanted string) func(check string) bool {
	const harmless shell.Words = "-v -vv -q -s --verbose --quiet --silent -- --run -race -count=1"
	wordsOf := func(command string) []string { return slices.DeleteFunc(strings.Fields(command), harmless.Has) }
	forms := [][]string{wordsOf(wanted)}
	if runs := Named(wanted, nil); len(runs) == 1 {
		forms = append(forms, wordsOf(runs[0].Check))
	}
	return func(check string) bool {
		return slices.ContainsFunc(forms, func(form []string) bool {
			rest, ok := cutCommand(wordsOf(check), form)
			return ok && len(rest) == 0
		})
	}
}
