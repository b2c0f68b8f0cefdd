// Package keptwiki works on an llm-wiki that is kept on disk, where people and
// agents may also edit it. It merges generated pages into one, and checks one
// against the format.
package keptwiki

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"clearai/fold/ledger"
)

// LintFolder checks any llm-wiki against the format's rules. It changes nothing.
func LintFolder(dir string) (Report, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Report{}, fmt.Errorf("cannot read the wiki: %w", err)
	}
	defer root.Close()
	report, err := Lint(root.FS())
	if errors.Is(err, ErrNoWiki) {
		if _, statErr := root.Stat("wiki"); statErr == nil {
			return report, fmt.Errorf("%s is not a wiki; try %s", dir, filepath.Join(dir, "wiki"))
		}
		return report, fmt.Errorf("%s is not a wiki: %w", dir, err)
	}
	return report, err
}

// Keys returns the keys of the things that a wiki may have pages about.
func Keys(l *ledger.Ledger) map[string]bool {
	known := map[string]bool{}
	for i := range l.Claims {
		known[l.Claims[i].Key] = true
	}
	for _, c := range l.Ontology.Concepts {
		known[c.Key] = true
	}
	for _, p := range l.Ontology.Predicates {
		known[p.Key] = true
	}
	for _, e := range l.Ontology.Entities {
		known[e.Key] = true
	}
	return known
}
