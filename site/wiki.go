package site

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"clearai/fold/ledger"
	"clearai/site/internal/vault"
)

type (
	// WikiChanges says what a build did to the wiki of BuildOptions.Wiki.
	WikiChanges = vault.Changes
	// WikiReport is what LintWiki found.
	WikiReport = vault.Report
)

// LintWiki checks any llm-wiki against the format's rules. It changes nothing.
func LintWiki(o Options, dir string) (WikiReport, error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(o.Project, dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return WikiReport{}, fmt.Errorf("cannot read the wiki: %w", err)
	}
	defer root.Close()
	report, err := vault.Lint(root.FS())
	if errors.Is(err, vault.ErrNoWiki) {
		if _, statErr := root.Stat("wiki"); statErr == nil {
			return report, fmt.Errorf("%s is not a wiki; try %s", dir, filepath.Join(dir, "wiki"))
		}
		return report, fmt.Errorf("%s is not a wiki: %w", dir, err)
	}
	return report, err
}

// checkWikiFolder refuses a folder for --wiki before anything is written.
func (r *run) checkWikiFolder(wiki, siteDir string) error {
	if wiki == "" {
		return nil
	}
	dir := r.typed(wiki)
	if rel, err := filepath.Rel(siteDir, dir); err == nil && filepath.IsLocal(rel) {
		return fmt.Errorf("--wiki: %s lies in the site's folder, which every build replaces; choose a folder outside it", dir)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("--wiki: %s is not a folder", dir)
	}
	return nil
}

// wikiKeys returns the keys of the things that a wiki may have pages about.
func wikiKeys(l *ledger.Ledger) map[string]bool {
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

// updateWiki merges the wiki of the site that was just written into another.
func (r *run) updateWiki(ctx context.Context, wiki, siteDir string, known map[string]bool) (WikiChanges, error) {
	if wiki == "" {
		return WikiChanges{}, nil
	}
	changes, err := vault.Update(ctx, r.typed(wiki), vault.Source{
		Files:  os.DirFS(filepath.Join(siteDir, "wiki")),
		Redact: r.rules.NewGate().Text,
		Knows:  func(key string) bool { return known[key] },
	})
	if err != nil {
		return changes, fmt.Errorf("the site was written, but the wiki in %s was not fully updated: %w", r.typed(wiki), err)
	}
	return changes, nil
}
