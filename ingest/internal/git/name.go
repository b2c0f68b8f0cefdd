package git

import "strings"

// Name returns what the repository is called: the last word of its origin's
// address, which every clone shares, or else the name of its main folder.
func (r *Repo) Name() string {
	place := r.common
	if addresses := settingsOf(r).Section("remote").Subsection("origin").OptionAll("url"); len(addresses) > 0 {
		place, _, _ = strings.Cut(addresses[0], "?")
	}
	const separators = `/\:@`
	place = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(place, separators), ".git"), separators)
	return place[strings.LastIndexAny(place, separators)+1:]
}
