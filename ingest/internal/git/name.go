package git

import (
	"path/filepath"
	"strings"
)

// Name returns what the repository is called: the last word of its origin's
// address, which every clone shares, or else the name of its main folder.
func (r *Repo) Name() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	place := r.gitDir
	if common := pointedTo(filepath.Join(r.gitDir, "commondir"), ""); common != "" {
		place = common
	}
	if config, err := r.own.Config(); err == nil && config.Remotes["origin"] != nil && len(config.Remotes["origin"].URLs) > 0 {
		place, _, _ = strings.Cut(config.Remotes["origin"].URLs[0], "?")
	}
	const separators = `/\:@`
	place = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(place, separators), ".git"), separators)
	return place[strings.LastIndexAny(place, separators)+1:]
}
