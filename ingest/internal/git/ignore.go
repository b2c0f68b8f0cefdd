package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"clearai/ingest/internal/ignore"
)

// Ignores tells which of a project's paths git ignores, whether or not they
// exist. It is safe for concurrent use.
type Ignores struct {
	// Versioned says that the project is in a repository which does not ignore all of it.
	Versioned bool

	repo  *Repo
	mu    sync.Mutex
	rules *ignore.Rules
	tree  workTree
}

// NewIgnores reads the rules that hold for the whole project. Outside a
// repository, only the project's own .gitignore files apply.
func NewIgnores(project string) *Ignores {
	if repo, err := Open(project); err == nil {
		rules := ignoreRules(repo, project)
		if len(rules.Folder) == 0 || !gitignore.NewMatcher(rules.Inherited).Match(rules.Folder, true) {
			return &Ignores{Versioned: true, repo: repo, rules: rules}
		}
	}
	return &Ignores{rules: ignoreRules(nil, project)}
}

// ignoreRules returns the project's own rules. In a repository, those of the
// person, of the repository and of the folders above the project come first.
func ignoreRules(r *Repo, project string) *ignore.Rules {
	read := func(name string) []byte {
		data, _ := os.ReadFile(absolute(project, name)) // most of these files do not exist
		return data
	}
	rules := &ignore.Rules{Read: read}
	if r == nil {
		return rules
	}
	personal := cmp.Or(expandHome(setting(r, "core", "excludesFile")), personalFile("ignore"))
	rules.Inherited = append(ignore.Parse(read(personal), nil), ignore.Parse(read(filepath.Join(r.common, "info", "exclude")), nil)...)
	if r.folder != "" {
		rules.Folder = strings.Split(r.folder, "/")
	}
	for i := range rules.Folder {
		above := strings.Repeat("../", len(rules.Folder)-i)
		rules.Inherited = append(rules.Inherited, ignore.Parse(read(above+".gitignore"), rules.Folder[:i])...)
	}
	return rules
}

// Has reports whether git would leave a file out of a commit. The path is from the project.
func (ig *Ignores) Has(name string) bool {
	ig.mu.Lock()
	defer ig.mu.Unlock()
	return ig.rules.Cover(name) && !ig.isTracked(name)
}

func (ig *Ignores) isTracked(name string) bool {
	if ig.tree.entries == nil && ig.repo != nil {
		ig.tree.entries = map[string]*index.Entry{}
		_ = ig.tree.readIndex(ig.repo) // with no index to read, the rules alone decide
	}
	return ig.tree.entries[name] != nil
}

// CurrentBranch returns the name of the branch that is checked out, or "".
func CurrentBranch(project string) string {
	repo, err := Open(project)
	if err != nil {
		return ""
	}
	defer repo.lock()()
	head, err := repo.own.Reference(plumbing.HEAD)
	if err != nil {
		return ""
	}
	return head.Target().Short()
}
