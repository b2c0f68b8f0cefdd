// Package shell parses a command line, without running it, into the commands
// that it runs and the files that it plainly writes. For each command it says
// what the line's exit status and output can tell of it.
package shell

import (
	"path"
	"strings"
)

// Line is what one command line does.
type Line struct {
	Commands []Command
	Writes   []Write
	// Commits says that it makes a git commit.
	Commits bool
	// Opaque says that a loop, a condition or a script that could not be read
	// may have set the exit status.
	Opaque bool
	// Echoes are the texts that it prints by itself.
	Echoes []string
	// Shown is the command line without the contents of the files that it writes.
	Shown string
}

// Command is one program that a Line runs.
type Command struct {
	// Argv is the command without its wrappers, and Program the name of its first word.
	Argv    []string
	Program string
	// Wrapped holds the command as it stood before each wrapper was taken off.
	Wrapped [][]string
	// Input is the literal text on its standard input.
	Input string
	// Module says that Argv[0] is a module or a script of a Python project.
	Module bool
	// Step orders the commands and writes of a line.
	Step int
	Visibility

	remote bool // it runs elsewhere, so its files are not the project's
}

// Visibility is what a line's ending tells of one of its commands.
type Visibility struct {
	// Proves says that exit status 0 means that it succeeded, and Decides that
	// its failure would be the line's.
	Proves, Decides bool
	// Witness is text that the line prints when it succeeded or, with Numbered,
	// just before its exit status.
	Witness  string
	Numbered bool
	// Filtered says that a filter may have dropped the failures from its output.
	Filtered bool
	// Head is the number of lines at which its output is cut off, or 0.
	Head int
	// Heard says that it ran into a pipe, and that some of whatever it printed
	// reached the log if the line succeeded.
	Heard bool
}

// Witnessing is the text by which a line tells of a command's exit status.
type Witnessing struct {
	// Text and Numbered are the command's Witness and Numbered.
	Text     string
	Numbered bool
	// Echoes counts the places in the line that print this text, and Commands
	// the commands whose failure it may tell of.
	Echoes, Commands int
}

// WitnessOf returns how the line tells of the exit status of one of its commands.
func (l *Line) WitnessOf(c *Command) Witnessing {
	w := Witnessing{Text: c.Witness, Numbered: c.Numbered}
	if w == (Witnessing{}) {
		return w
	}
	for _, echo := range l.Echoes {
		if label, numbered := statusLabel(echo); numbered == w.Numbered && (numbered && label == w.Text || echo == w.Text) {
			w.Echoes++
		}
	}
	for i := range l.Commands {
		if other := &l.Commands[i]; other.Witness == w.Text && other.Numbered == w.Numbered && !benign.Has(other.Program) {
			w.Commands++
		}
	}
	return w
}

// Write is a change to a file that the command line plainly makes.
type Write struct {
	// Path is as written, after any cd of the same line.
	Path string
	Step int
	// How is a value of event.Change.How.
	How string
	// Stash is as in event.Change.
	Stash string
	// Folder marks the removal of a folder with all that is in it.
	Folder bool
	// Text is what it writes, and Patch the lines of its patch, where the line shows them.
	Text, Patch string

	inPlace bool // it edits files that exist
}

// Unnamed stands in a Write's path for files that only running the line would name.
const Unnamed = "<unnamed files>"

// Limits past which a command line is not read, or not read further.
const (
	maxLength   = 256 << 10
	maxDepth    = 64
	maxCommands = 200
	maxWrites   = 200
)

// Parse reads a command line of the named shell: bash, pwsh or cmd.
func Parse(shell, command string) Line {
	w := &walker{source: strings.ReplaceAll(command, "\r\n", "\n"), muffled: muffles(command)}
	w.script(shell, w.source, context{Visibility: Visibility{Proves: true, Decides: true}})
	w.line.Shown = w.elide(command)
	return w.line
}

// parse returns the tree of a script, or nil when it cannot be read.
func parse(shell, script string) *node {
	switch {
	case len(script) > maxLength:
		return nil
	case shell == "pwsh" || shell == "powershell":
		return parsePowerShell(script)
	case shell == "cmd":
		return parseCmd(script)
	}
	return parseBash(script)
}

// Program returns the name by which a command is known: no folder, no
// extension of an executable, no version, lower case.
func Program(word string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	for _, ext := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ext)
	}
	if i := strings.IndexByte(name, '@'); i > 0 {
		name = name[:i]
	}
	if bare := strings.TrimRight(name, "0123456789.-"); bare != name && versioned.Has(bare) {
		return bare
	}
	return name
}

const versioned Words = "python pypy pip ruby php perl lua gcc g++ clang clang++ pytest"

// benign commands do not fail in practice, or say so plainly when they do.
const benign Words = "cd pushd popd chdir set-location push-location pop-location sl export set unset source . echo printf " +
	"write-host write-output true : sleep start-sleep mkdir pwd tail tee cat clear chcp exit nvm ulimit"

// MayFailTheLine reports whether a failing exit status could be this command's.
func (c *Command) MayFailTheLine() bool { return c.Decides && !benign.Has(c.Program) }
