package git

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
)

// packFile matches a pack or its index. Git takes any prefix: `git maintenance`
// writes loose-*.pack.
var packFile = regexp.MustCompile(`^[^.]*-([0-9a-f]{40}\.(?:pack|idx))$`)

// packFolder is where a git directory keeps its packs.
var packFolder = filepath.Join("objects", "pack")

// packNames is a git directory in which every pack is named pack-HASH.pack, the
// only name that go-git looks for.
type packNames struct {
	billy.Filesystem
	// actual maps a path as go-git knows it to the path on disk.
	actual map[string]string
	listed []fs.FileInfo
}

// openGitDir opens a git directory for go-git. A pack without an index is left
// out, as git leaves it out: a fetch is still writing it.
func openGitDir(dir string) billy.Filesystem {
	p := &packNames{Filesystem: osfs.New(dir), actual: map[string]string{}}
	files, _ := p.Filesystem.ReadDir(packFolder) // a repository may have none
	for _, file := range files {
		if match := packFile.FindStringSubmatch(file.Name()); match != nil {
			p.actual[filepath.Join(packFolder, "pack-"+match[1])] = filepath.Join(packFolder, file.Name())
		}
	}
	for _, file := range files {
		match := packFile.FindStringSubmatch(file.Name())
		if match != nil && p.actual[filepath.Join(packFolder, "pack-"+match[1][:hashLength]+".idx")] != "" {
			p.listed = append(p.listed, renamed{file, "pack-" + match[1]})
		}
	}
	return p
}

func (p *packNames) onDisk(name string) string {
	if actual, ok := p.actual[name]; ok {
		return actual
	}
	return name
}

func (p *packNames) Open(name string) (billy.File, error) { return p.Filesystem.Open(p.onDisk(name)) }

func (p *packNames) Stat(name string) (fs.FileInfo, error) { return p.Filesystem.Stat(p.onDisk(name)) }

func (p *packNames) ReadDir(name string) ([]fs.FileInfo, error) {
	if name == packFolder {
		return p.listed, nil
	}
	return p.Filesystem.ReadDir(name)
}

type renamed struct {
	fs.FileInfo
	name string
}

func (r renamed) Name() string { return r.name }

// listPacks returns a text that changes whenever the packs of a git directory do.
func listPacks(dir string) string {
	entries, _ := os.ReadDir(filepath.Join(dir, packFolder)) // a repository may have none
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return fmt.Sprint(names)
}
