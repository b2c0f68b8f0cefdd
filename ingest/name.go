package ingest

import "clearai/ingest/internal/git"

// RepositoryName returns the name of the repository that a project lies in, or "".
func RepositoryName(project string) string {
	repo, err := git.Open(project)
	if err != nil {
		return ""
	}
	return repo.Name()
}
