package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"clearai/fold/ledger"
	"clearai/site/keptwiki"
)

func (a *app) wikiCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "wiki",
		Short:   "Work with an llm-wiki",
		Example: "  clearai wiki lint docs/wiki",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.wikiLintCommand())
	return cmd
}

func (a *app) wikiLintCommand() *cobra.Command {
	format, failOn := "text", ledger.Error
	formats := []string{"text", "json"}
	gates := []string{ledger.Error, ledger.Warning, "never"}
	cmd := &cobra.Command{
		Use:   "lint DIR",
		Short: "Check any llm-wiki for broken links, orphans and changed sources",
		Long: `Lint checks a wiki in the llm-wiki format, whoever wrote it, and changes nothing.

Errors: broken wikilinks, missing root files, keys or sources, frontmatter that
is not YAML. Warnings: orphans, pages missing from the index, raw files that no
longer have their sha256, unknown tags. Notes: pages to review.`,
		Example: `  clearai wiki lint clearai-site/wiki
  clearai wiki lint docs/wiki --fail-on warning`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if !slices.Contains(formats, format) {
				return fmt.Errorf("--format: %q is not text or json", format)
			}
			if !slices.Contains(gates, failOn) {
				return fmt.Errorf("--fail-on: %q is not error, warning or never", failOn)
			}
			report, err := keptwiki.LintFolder(a.options.Resolve(args[0]))
			if err != nil {
				return err
			}
			counts := map[string]int{}
			for _, issue := range report.Issues {
				counts[issue.Severity]++
			}
			if err := a.printLint(report, counts, args[0], format); err != nil {
				return err
			}
			if failOn != "never" && counts[ledger.Error]+counts[failOn] > 0 {
				return gateError("the wiki breaks the format's rules")
			}
			return nil
		},
	}
	choiceFlag(cmd, &format, "format", "print as text or json", formats...)
	choiceFlag(cmd, &failOn, "fail-on", "exit 1 on an issue this grave: error, warning or never", gates...)
	return cmd
}

func (a *app) printLint(report keptwiki.Report, counts map[string]int, dir, format string) error {
	out := a.results()
	if format == "json" {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	}
	for _, issue := range report.Issues {
		place := filepath.Join(dir, issue.File)
		if issue.Line > 0 {
			place += ":" + strconv.Itoa(issue.Line)
		}
		fmt.Fprintf(out, "%s: %s: %s [%s]\n", inert(place), issue.Severity, inert(issue.Message), issue.Rule)
	}
	_, err := fmt.Fprintf(out, "%s, %s: %s, %s, %s\n", count(report.Pages, "page"), count(report.Raw, "raw file"),
		count(counts[ledger.Error], "error"), count(counts[ledger.Warning], "warning"), count(counts[ledger.Note], "note"))
	return err
}

// summarizeWiki says what build --wiki did.
func (a *app) summarizeWiki(dir string, c keptwiki.Changes) {
	if dir == "" {
		return
	}
	for _, name := range c.Kept {
		a.warnf("%s was edited, so it is kept and not updated; delete it to get a fresh one", inert(filepath.Join(dir, name)))
	}
	for _, name := range c.Rescued {
		a.warnf("a page with a merge conflict was made anew; if someone had edited it, their text is in %s, which you can otherwise delete", inert(filepath.Join(dir, name)))
	}
	var parts []string
	for _, change := range []struct {
		verb  string
		names []string
	}{
		{"added", c.Created}, {"updated", c.Updated}, {"mended", c.Mended}, {"redacted", c.Redacted},
		{"archived", c.Archived}, {"renamed", c.Deleted}, {"kept as edited", c.Kept},
	} {
		if len(change.names) > 0 {
			parts = append(parts, count(len(change.names), "file")+" "+change.verb)
		}
	}
	if parts == nil {
		parts = []string{"up to date"}
	}
	a.rowf("Wiki", "%s: %s", inert(dir), strings.Join(parts, ", "))
	if len(c.Tags) > 0 {
		a.rowf("", "pages go without these tags until SCHEMA.md lists them: %s", strings.Join(c.Tags, ", "))
	}
}
