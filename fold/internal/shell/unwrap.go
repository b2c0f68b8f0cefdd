package shell

import (
	"slices"
	"strings"
)

// nested is a script that a command hands to a shell.
type nested struct{ shell, script string }

// wrapper describes a program that runs the command in its arguments.
type wrapper struct {
	names  Words
	verbs  Words // one of these comes first, if there are any
	valued Words // its flags that take a value
	skip   int   // operands before the command, such as a duration or a host
}

var wrappers = []wrapper{
	{names: "time nohup exec builtin call stdbuf unbuffer winpty caffeinate rtk proxy setsid chronic corepack"},
	{names: "sudo doas", valued: "-u -g"},
	{names: "env cross-env", valued: "-u -C"},
	{names: "nice ionice", valued: "-n -c"},
	{names: "timeout gtimeout", valued: "-k -s", skip: 1},
	{names: "xvfb-run", valued: "-s -n"},
	{names: "xargs", valued: "-n -I -P -L -d"},
	{names: "dotenv", valued: "-e -f"},
	{names: "wsl", valued: "-d -u --cd"},
	{names: "npx bunx pnpx c8 nyc", valued: "-p --package --prefix -r --reporter"},
	{names: "npm pnpm yarn bun", verbs: "exec dlx x", valued: PackageFlags},
	{names: "uvx", valued: pythonFlags},
	{names: "uv poetry pipenv pdm hatch rye pixi pipx conda mamba micromamba coverage", verbs: "run", valued: pythonFlags},
	{names: "bundle opam asdf rbenv pyenv", verbs: "exec"},
	{names: "doppler op infisical dotenvx devbox", verbs: "run", valued: "-p --project -c --config -f --env-file --env"},
	{names: "fnm", verbs: "exec", valued: "--using"},
	{names: "devenv", verbs: "shell"},
	{names: "rustup", verbs: "run", skip: 1},
	{names: "direnv", verbs: "exec", skip: 1},
	{names: "fvm"},
	{names: "docker podman docker-compose kubectl", verbs: "exec run", valued: containerFlags, skip: 1},
}

// The flags that take a value, of package managers, of Python's project tools and of container tools.
const (
	PackageFlags   = Words("--prefix -C --dir --cwd --filter -F --workspace -w --package")
	pythonFlags    = Words("--with --from --python -p --project --directory --extra --group --package --env-file -n --name -e --source")
	containerFlags = Words("-f --file -p -v -w -e -u -n -c --name --env --env-file --user --workdir --volume --network --entrypoint --profile --platform")
)

// unwrap strips the wrappers from a command. When what remains is a script for
// a shell, it returns that.
func (c *Command) unwrap() (nested, bool) {
	const maxWrappers = 8
	for {
		for len(c.Argv) > 0 && (c.Argv[0] == "--" || isAssignment(c.Argv[0])) {
			c.Argv = c.Argv[1:]
		}
		if len(c.Argv) == 0 {
			c.Program = ""
			return nested{}, false
		}
		c.Program = Program(c.Argv[0])
		if n, ok := c.script(); ok {
			return n, true
		}
		inner := c.wrapped()
		if len(inner) == 0 || len(c.Wrapped) == maxWrappers {
			return nested{}, false
		}
		c.Wrapped = append(c.Wrapped, c.Argv)
		c.Argv = inner
	}
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !isAlphanumeric(r) })
}

// wrapped returns the command that this one only runs, if any.
func (c *Command) wrapped() []string {
	name, args := c.Program, c.Argv[1:]
	switch {
	case Words("python py pypy").Has(name):
		if i := slices.Index(args, "-m"); i >= 0 && len(Operands(args[:i], "-W -X")) == 0 && i+1 < len(args) {
			c.Module = true
			return args[i+1:]
		}
	case name == "find":
		if i := slices.Index(args, "-exec"); i >= 0 {
			return slices.DeleteFunc(slices.Clone(args[i+1:]), Words("+ ;").Has)
		}
	case name == "command" && !strings.HasPrefix(First(args), "-"):
		return args
	case name == "nix":
		if i := slices.IndexFunc(args, Words("-c --command").Has); i >= 0 {
			return args[i+1:]
		}
	case name == "mise" && Words("exec x").Has(First(args)):
		return args[max(slices.Index(args, "--"), 1):]
	case name == "rtk" && Words("test err summary").Has(First(args)):
		return args[1:]
	case name == "docker" && First(args) == "compose":
		args = args[1:]
	}
	for _, w := range wrappers {
		if !w.names.Has(name) {
			continue
		}
		rest := SkipFlags(args, w.valued)
		if w.verbs != "" {
			if !w.verbs.Has(First(rest)) {
				continue
			}
			rest = SkipFlags(rest[1:], w.valued)
		}
		c.remote, c.Module = c.remote || w.valued == containerFlags, w.valued == pythonFlags
		return rest[min(w.skip, len(rest)):]
	}
	return nil
}

// script returns the script of "bash -c", "pwsh -Command", "cmd /c" and the like.
func (c *Command) script() (nested, bool) {
	name, args := c.Program, c.Argv[1:]
	rest := func(flags Words) (string, bool) {
		i := slices.IndexFunc(args, func(a string) bool { return flags.Has(strings.ToLower(a)) })
		return strings.Join(args[i+1:], " "), i >= 0
	}
	switch name {
	case "bash", "sh", "zsh", "dash", "ksh":
		if script, ok := After(args, "-c -lc -ic -ec -lic -cl -euc -xc"); ok {
			return nested{"bash", script}, true
		}
		return nested{"bash", c.Input}, c.Input != "" && len(Operands(args, "")) == 0
	case "nix-shell":
		script, ok := After(args, "--run --command")
		return nested{"bash", script}, ok
	case "pwsh", "powershell":
		script, ok := rest(Words("-c -command"))
		return nested{"pwsh", script}, ok
	case "cmd":
		script, ok := rest(Words("/c //c /k"))
		return nested{"cmd", script}, ok
	case "ssh":
		args = SkipFlags(args, "-i -p -o -l -F -J -L -R")
		if len(args) > 1 {
			c.remote = true
			return nested{"bash", strings.Join(args[1:], " ")}, true
		}
	}
	return nested{}, false
}
