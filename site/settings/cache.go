package settings

import (
	"fmt"
	"os"
	"slices"

	"clearai/site/internal/cache"
	"clearai/site/internal/digest"
	"clearai/site/internal/savedfolder"
)

// OpenCache opens the cache for the settings and the choice of inputs. With
// NoCache it is a temporary folder. The caller must close it.
func (s *Settings) OpenCache() *cache.Cache {
	root := cache.Root()
	if s.NoCache {
		root = ""
	}
	c := s.Config
	reading := digest.Of(toolIdentity(s.Version), c.Redact, c.Checks, c.Timezone, c.Exclude.Sessions, s.ExcludePaths, s.Reasoning, s.SystemPrompts, s.Images, s.Forgotten.Stamp())
	scope := digest.Of(slices.Sorted(slices.Values(s.OriginalPaths())), len(s.Paths) > 0, s.All)
	return cache.Open(root, digest.Of(s.Project), reading, scope)
}

// DiscardCache removes all that is cached for the project.
func (s *Settings) DiscardCache() { cache.Forget(cache.Root(), digest.Of(s.Project)) }

// toolIdentity tells builds of clearai apart, even those with one version.
func toolIdentity(version string) string {
	path, _ := os.Executable() // without one, Stat fails
	info, err := os.Stat(path)
	if err != nil {
		return version
	}
	return digest.Of(version, info.Size(), info.ModTime().UnixNano())
}

// Stamp covers every flag and setting that bears on a result.
func (s *Settings) Stamp() string {
	o := s.Options
	o.Stdin, o.Progress, o.Jobs = nil, nil, 0
	withheld, err := savedfolder.ReadIDs(s.Project, savedfolder.WithheldFile)
	return digest.Of(fmt.Sprintf("%#v", o), s.Flags.ExcludeSessions, s.Config, s.Forgotten.Stamp(), withheld, fmt.Sprint(err))
}
