package git

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// Ignores tells which of a project's paths git ignores, whether or not they
// exist. It is safe for concurrent use.
type Ignores struct {
	// Versioned says that the project is in a repository which does not ignore all of it.
	Versioned bool

	project string
	repo    *Repo
	mu      sync.Mutex
	tree    workTree
	// folders holds the patterns that apply in each folder that was asked about.
	folders map[string][]gitignore.Pattern
}

// NewIgnores reads the rules that hold for the whole project. Outside a
// repository, only the project's own .gitignore files apply.
func NewIgnores(project string) *Ignores {
	ig := &Ignores{project: project, folders: map[string][]gitignore.Pattern{}}
	repo, err := Open(project)
	if err != nil {
		return ig
	}
	var inherited workTree
	inherited.inheritPatterns(repo, project)
	if len(inherited.folder) == 0 || !gitignore.NewMatcher(inherited.patterns).Match(inherited.folder, true) {
		ig.Versioned, ig.repo, ig.tree = true, repo, inherited
	}
	return ig
}

// Has reports whether git would leave a file out of a commit. The path is from the project.
func (ig *Ignores) Has(name string) bool {
	ig.mu.Lock()
	defer ig.mu.Unlock()
	parts := strings.Split(name, "/")
	for i := range parts {
		// No rule brings back what lies in an ignored folder, so the folders are asked first.
		isFolder := i < len(parts)-1
		if gitignore.NewMatcher(ig.patternsIn(parts[:i])).Match(slices.Concat(ig.tree.folder, parts[:i+1]), isFolder) {
			return !ig.isTracked(name)
		}
	}
	return false
}

func (ig *Ignores) patternsIn(folder []string) []gitignore.Pattern {
	name := path.Join(folder...)
	if patterns, known := ig.folders[name]; known {
		return patterns
	}
	inherited := ig.tree.patterns
	if len(folder) > 0 {
		inherited = ig.patternsIn(folder[:len(folder)-1])
	}
	own, _ := os.ReadFile(filepath.Join(ig.project, name, ".gitignore")) // most folders have none
	ig.folders[name] = slices.Concat(inherited, ignorePatterns(own, slices.Concat(ig.tree.folder, folder)))
	return ig.folders[name]
}

func (ig *Ignores) isTracked(name string) bool {
	if ig.tree.entries == nil && ig.repo != nil {
		ig.tree.entries = map[string]*index.Entry{}
		_ = ig.tree.readIndex(ig.repo) // with no index to read, the rules alone decide
	}
	return ig.tree.entries[name] != nil
}

// UserName returns the name under which this person's commits to the project
// are published, or "".
func UserName(project string) string {
	var local, global string
	if repo, err := Open(project); err == nil {
		if settings, err := repo.own.Config(); err == nil {
			local = settings.User.Name
		}
	}
	if settings, err := config.LoadConfig(config.GlobalScope); err == nil {
		global = settings.User.Name
	}
	return strings.TrimSpace(cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), local, global))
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
