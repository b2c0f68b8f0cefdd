package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// authors are the commands whose output is text that the agent chose, so that
// sending it to a file is an edit and not the keeping of a log.
var authors = Words("cat echo printf sed awk perl jq tee write-output set-content add-content out-file sc ac new-item")

// cmdletValues are the parameters of the file cmdlets that take a value.
var cmdletValues = Words("-value -encoding -itemtype -type -erroraction -ea -destination -newname -filter -include -exclude -width -inputobject -name")

// What the writes of several commands have in common.
var (
	removal = Write{How: event.ChangeRemoved}
	restore = Write{How: event.ChangeRestored}
	inPlace = Write{inPlace: true}
)

// redirected returns the write by which a command's output goes to a file.
func (c *Command) redirected(file string, appends bool) Write {
	write := Write{Path: file, How: event.ChangeWritten}
	switch {
	case c.Program != "" && !authors.Has(c.Program):
		write.How = event.ChangeCaptured
	case appends:
		write.How = ""
	}
	if c.Program == "cat" && len(c.Argv) == 1 {
		write.Text = c.Input
	} else if c.Program == "echo" {
		write.Text = strings.Join(SkipFlags(c.Argv[1:], ""), " ")
	}
	return write
}

// piped returns the write by which a command such as tee stores its input.
func (c *Command) piped(appends bool) Write {
	switch {
	case c.Input == "":
		return Write{How: event.ChangeCaptured}
	case appends:
		return Write{Text: c.Input}
	}
	return Write{How: event.ChangeWritten, Text: c.Input}
}

// writes returns the files that the command plainly changes.
func (c *Command) writes() []Write {
	name, args := c.Program, c.Argv[1:]
	switch name {
	case "tee":
		return writesOf(Operands(args, ""), c.piped(slices.Contains(args, "-a")))
	case "sed", "gsed", "perl":
		return writesOf(editedInPlace(args), inPlace)
	case "rm", "unlink", "del", "erase":
		return removals(slices.DeleteFunc(Operands(args, ""), isSwitch), args)
	case "cp", "mv", "copy", "move":
		return moves(slices.DeleteFunc(Operands(args, ""), isSwitch), name[0] == 'm')
	case "patch", "apply_patch":
		return patched(c.Input+strings.Join(args, "\n"), args)
	case "git":
		return gitWrites(SkipFlags(args, "-C -c"), c.Input)
	case "out-file", "tee-object":
		return writesOf([]string{First(cmdletPaths(args))}, c.piped(slices.Contains(args, "-Append")))
	case "set-content", "add-content", "clear-content", "new-item":
		if text, given := After(args, "-value"); given || name != "new-item" {
			return writesOf([]string{First(cmdletPaths(args))}, Write{Text: cmp.Or(text, c.Input)})
		}
	case "remove-item", "ri":
		return removals(cmdletPaths(args), args)
	case "copy-item", "move-item":
		files := cmdletPaths(args)
		if to, ok := After(args, "-destination"); ok {
			files = append(files, to)
		}
		return moves(files, name[0] == 'm')
	}
	if plaintext.ContainsAny(name, "file]::writeall", "file]::appendall") {
		return writesOf([]string{First(args)}, Write{})
	}
	if code, ok := c.InlineCode(); ok && WritesFiles(code) {
		return writesOf([]string{writtenBy(code)}, Write{inPlace: strings.Contains(code, ".replace(")})
	}
	return nil
}

func removals(paths, args []string) []Write {
	like := removal
	like.Folder = Words("-r -R -rf -fr -Rf --recursive -Recurse").Any(args)
	return writesOf(paths, like)
}

func writesOf(paths []string, like Write) []Write {
	var writes []Write
	for _, like.Path = range paths {
		writes = append(writes, like)
	}
	return writes
}

// isSwitch recognises the switches of cmd, such as /q.
func isSwitch(arg string) bool { return len(arg) == 2 && arg[0] == '/' }

// cmdletPaths returns the paths among a cmdlet's arguments, a named one first.
func cmdletPaths(args []string) []string {
	var paths []string
	for i := 0; i < len(args); i++ {
		switch flag := strings.ToLower(args[i]); {
		case Words("-path -literalpath -filepath").Has(flag) && i+1 < len(args):
			i++
			paths = slices.Insert(paths, 0, args[i])
		case cmdletValues.Has(flag):
			i++
		case !strings.HasPrefix(flag, "-"):
			paths = append(paths, args[i])
		}
	}
	return paths
}

func editedInPlace(args []string) []string {
	edits := slices.ContainsFunc(args, func(a string) bool {
		flags, _, _ := strings.Cut(a, ".")
		return strings.HasPrefix(a, "--in-place") || len(flags) <= 6 && plaintext.HasAnyPrefix(flags, "-") && !plaintext.HasAnyPrefix(flags, "--", "-M") && strings.Contains(flags, "i")
	})
	if !edits {
		return nil
	}
	scripts := Words("-e -f --expression -pe -ne -pie")
	files := slices.DeleteFunc(Operands(args, scripts), func(a string) bool { return a == "" })
	if !scripts.Any(args) && len(files) > 0 {
		files = files[1:]
	}
	if len(files) == 0 { // xargs adds them
		return []string{""}
	}
	return files
}

// moves returns what copying or moving files to the last of them changes.
func moves(files []string, removes bool) []Write {
	if len(files) < 2 {
		return nil
	}
	var writes []Write
	to := files[len(files)-1]
	for _, from := range files[:len(files)-1] {
		from = strings.ReplaceAll(from, `\`, "/")
		target := to
		if intoFolder := len(files) > 2 || to == "." || to == ".." || path.Ext(to) == "" && path.Ext(from) != ""; intoFolder {
			target = strings.TrimRight(to, `/\`) + "/" + path.Base(from)
		}
		writes = append(writes, Write{Path: target, How: event.ChangeWritten})
		if removes {
			writes = append(writes, Write{Path: from, How: event.ChangeMoved})
		}
	}
	return writes
}

// patched returns the files that a patch names.
func patched(patch string, args []string) []Write {
	if Words("--check --dry-run --stat --numstat --cached --help --version").Any(args) {
		return nil
	}
	var writes []Write
	var bodies [][]string
	for line := range strings.Lines(patch) {
		if write, ok := patchHeader(line); ok {
			writes, bodies = append(writes, write), append(bodies, nil)
		} else if len(writes) > 0 && !strings.HasPrefix(line, "--- ") {
			bodies[len(bodies)-1] = append(bodies[len(bodies)-1], line)
		}
	}
	for i, body := range bodies {
		writes[i].Patch = strings.Join(body, "")
	}
	if len(writes) == 0 {
		return []Write{inPlace}
	}
	return writes
}

// patchHeader reads the line of a patch that names a file.
func patchHeader(line string) (Write, bool) {
	for _, header := range []struct{ prefix, how string }{
		{"*** Update File: ", ""}, {"+++ b/", ""}, {"*** Add File: ", event.ChangeWritten}, {"*** Delete File: ", event.ChangeRemoved},
	} {
		if file, ok := strings.CutPrefix(line, header.prefix); ok {
			return Write{Path: strings.TrimSpace(file), How: header.how}, true
		}
	}
	return Write{}, false
}

func gitWrites(args []string, input string) []Write {
	if len(args) == 0 || Words("--cached --staged -S").Any(args) {
		return nil
	}
	files := Operands(args[1:], "-s --source")
	dashes := slices.Index(args, "--")
	switch verb := args[0]; {
	case verb == "apply":
		return patched(input, args)
	case verb == "mv":
		return moves(files, true)
	case verb == "rm":
		return writesOf(files, Write{How: event.ChangeRemoved, Folder: true})
	case verb == "restore", verb == "checkout" && dashes < 0 && path.Ext(First(files)) != "" && len(files) == len(args)-1:
		return writesOf(files, restore)
	case verb == "checkout" && dashes >= 0:
		return writesOf(args[dashes+1:], restore)
	case verb == "reset" && slices.Contains(args, "--hard"):
		return writesOf([]string{"."}, restore)
	case verb == "stash" && !Words("list show drop clear").Any(args):
		return writesOf([]string{Unnamed}, Write{How: event.ChangeRestored, Stash: stashOf(args)})
	}
	return nil
}

// stashOf says what `git stash` does with the work. It is empty when some of that stays in the tree.
func stashOf(args []string) string {
	switch {
	case Words("pop apply").Any(args):
		return event.StashPopped
	case Words("-- -k --keep-index -p --patch").Any(args):
		return ""
	}
	return event.StashPushed
}
