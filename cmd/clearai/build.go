package main

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clearai/site"
)

func (a *app) buildCommand() *cobra.Command {
	var o site.BuildOptions
	cmd := &cobra.Command{
		Use:   "build [PATH...]",
		Short: "Write the audit site, the wiki, verification records and graphs",
		Long: `Build writes the whole output and prints what was read, what needs attention
and what to open.

With no PATH it reads the project's own records (.clearai/, clear/, truth tables,
git) and the sessions that were recorded in the project's folder. With PATHs it
reads those and nothing else: logs, ledgers, truth tables, export ZIPs, folders,
or - for standard input.`,
		Example: `  clearai build
  clearai build ~/Downloads/dsh-session.zip -o review
  clearai build --transcripts evidence --after 2026-10-01`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			o.Options = a.commonOptions(paths)
			built, err := site.Build(cmd.Context(), o)
			a.warnOfLoss(built, time.Now())
			if err != nil {
				return err
			}
			err = a.diagnose(built.Diagnostics)
			a.warnOfSize(built.Bytes)
			a.summarize(built.Summary)
			a.summarizeWiki(o.Wiki, built.Wiki)
			a.rowf("Open", "%s", shortPath(filepath.Join(built.Dir, "index.html")))
			return err
		},
	}
	a.buildFlags(cmd, &o)
	a.resultsFlag(cmd)
	cmd.Flags().StringVar(&o.Wiki, "wiki", "", "also update the wiki in `DIR`, keeping what others wrote there")
	must(cmd.MarkFlagDirname("wiki"))
	return cmd
}

// pagesLimit is the size in bytes of the largest site that GitHub and GitLab.com publish.
const pagesLimit = 1e9

func (a *app) warnOfSize(bytes int64) {
	if bytes > pagesLimit {
		a.warnf("the site has %.2f GB, and GitHub Pages and GitLab.com Pages allow 1 GB; --transcripts evidence or --after DATE makes it smaller", float64(bytes)/1e9)
	}
}

// warnOfLoss names the sessions that are gone, and the unsaved ones that soon will be.
func (a *app) warnOfLoss(built site.Built, now time.Time) {
	if gone := built.Vanished; len(gone) > 0 {
		a.warnf("the previous site had %s that can no longer be found: %s. Agents delete old logs; `clearai save` keeps them",
			count(len(gone), "session"), inert(strings.Join(gone, ", ")))
	}
	var due []site.Expiring
	for _, e := range built.Expiring {
		if e.DueSoon(now) {
			due = append(due, e)
		}
	}
	if len(due) > 0 {
		a.warnf("%s will be deleted soon: Claude Code keeps a log for %s, and %s has been idle since %s. Run `clearai save` and commit .clearai/",
			count(len(due), "unsaved session"), count(due[0].KeptDays, "day"), inert(due[0].Session), due[0].Active.Format(time.DateOnly))
	}
}

// buildFlags adds the flags that build and serve share.
func (a *app) buildFlags(cmd *cobra.Command, o *site.BuildOptions) {
	cmd.Flags().StringVarP(&o.Output, "output", "o", "", "write the site to `DIR` (default clearai-site)")
	must(cmd.MarkFlagDirname("output"))
	choiceFlag(cmd, &a.options.Lang, "lang", "the language of the site: en or zh (default en)", "en", "zh")
	a.inputFlags(cmd)
	a.contentFlags(cmd, "full")
}

// shortPath returns a path from the current folder, if it lies in it.
func shortPath(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
			return rel
		}
	}
	return path
}
