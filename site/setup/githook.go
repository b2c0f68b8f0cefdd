package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"clearai/site/internal/safefile"
)

// outcome says what installing did to a file.
type outcome int

const (
	created outcome = iota
	extended
	unchanged
)

const (
	hookName = "pre-commit"
	// movedAside ends the name of a hook, or of its folder, that ours runs after itself.
	movedAside = ".before-clearai"
)

// saveAndStage is the git hook's part for one project. It runs in a subshell,
// so that nothing in it ends the hook or changes what follows.
//
// While git replays or merges commits, it does nothing: today's sessions do not
// belong in those. `git commit PATH` gives the hook a temporary index, and keeps
// the real one in index.lock. Without the logs there too, they would show as
// deleted after the commit.
const saveAndStage = `# clearai: saves and stages the sessions of {project}. It never stops a commit.
(
{guard}	git_dir=$(git rev-parse --absolute-git-dir) && [ -d {project} ] || exit
	for busy in rebase-merge rebase-apply MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD; do
		[ -e "$git_dir/$busy" ] && exit
	done
	command -v clearai >/dev/null || { echo "clearai is not on the PATH, so no session was saved" >&2; exit; }
	clearai -C {project} hook --pre-commit
	[ -d {project}/.clearai ] && git add -- {project}/.clearai || exit
	case "${GIT_INDEX_FILE-}" in
	*/next-index-*) GIT_INDEX_FILE="$git_dir/index.lock" git add -- {project}/.clearai ;;
	esac
) </dev/null || true
`

// gitHook describes where a project's git hook goes.
type gitHook struct {
	// Dir is the folder of hooks, and Project the project's path from the top of the work tree.
	Dir, Project string
	// OnlyFor, when set, is the common git directory of the one repository that the
	// hook is to act in, because other repositories share the folder.
	OnlyFor string
}

func (g gitHook) script() string {
	guard := ""
	if g.OnlyFor != "" {
		guard = "\t[ \"$(git rev-parse --git-common-dir)\" -ef " + quote(filepath.ToSlash(g.OnlyFor)) + " ] || exit\n"
	}
	return strings.NewReplacer("{guard}", guard, "{project}", quote(strings.TrimSuffix("./"+g.Project, "/."))).Replace(saveAndStage)
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// shellLine is the first line of a script that a POSIX shell runs.
var shellLine = regexp.MustCompile(`^#!.*[/ ](ba|da|k|z)?sh\b.*\n`)

// install adds the hook, and returns the file that holds it. It goes at the top
// of a shell script that is there, so that an exit or exec cannot skip it. Any
// other hook is moved aside and run after it.
func (g gitHook) install() (string, outcome, error) {
	// Husky writes its folder anew at each install, and runs the scripts one folder up.
	isHusky := strings.HasSuffix(filepath.ToSlash(g.Dir), "/.husky/_")
	if isHusky {
		g.Dir = filepath.Dir(g.Dir)
	}
	path := filepath.Join(g.Dir, hookName)
	script := g.script()
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, created, safefile.WriteBytes(path, 0o755, []byte("#!/bin/sh\n"+script))
	} else if err != nil {
		return path, unchanged, err
	}
	old, _ := os.ReadFile(path) // one that cannot be read is moved aside
	text := string(old)
	if strings.Contains(strings.ReplaceAll(text, "\r\n", "\n"), script) {
		return path, unchanged, nil
	}
	first := shellLine.FindString(text)
	isShell := first != "" || len(old) > 0 && !strings.HasPrefix(text, "#!") && !bytes.Contains(old, []byte{0})
	runs := isHusky || info.Mode()&0o100 != 0 || filepath.Separator == '\\'
	if isShell && runs && info.Mode().IsRegular() {
		return path, extended, safefile.WriteBytes(path, info.Mode().Perm(), []byte(first+script+text[len(first):]))
	}
	return path, extended, wrap(path, script, info.Mode()&fs.ModeSymlink != 0)
}

// wrap moves a hook aside, and puts one in its place that runs the script and
// then that hook. A link keeps its name, in a folder beside that of the hooks,
// because one program can serve several hooks and tell them apart by name.
func wrap(path, script string, isLink bool) error {
	aside := hookName + movedAside
	if isLink {
		aside = "../" + filepath.Base(filepath.Dir(path)) + movedAside + "/" + hookName
	}
	target := filepath.Join(filepath.Dir(path), aside)
	if _, err := os.Lstat(target); err == nil {
		return fmt.Errorf("it would have to move to %s, which exists; remove the one that you no longer need", target)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	if err := os.Rename(path, target); err != nil {
		return err
	}
	wrapper := "#!/bin/sh\n" + script + `earlier="$(dirname "$0")"/` + quote(aside) + "\n" + `[ ! -x "$earlier" ] || exec "$earlier" "$@"` + "\n"
	if err := safefile.WriteBytes(path, 0o755, []byte(wrapper)); err != nil {
		return errors.Join(err, os.Rename(target, path))
	}
	return nil
}
