package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"clearai/site"
)

func (a *app) saveCommand() *cobra.Command {
	var o site.SaveOptions
	var forget []string
	cmd := &cobra.Command{
		Use:   "save [PATH...]",
		Short: "Store redacted copies of the project's logs in .clearai/, to be committed",
		Long: `Save stores redacted copies of the project's logs in .clearai/, one file a
session, so that CI and old revisions have them. It updates a session that grew
and never drops one. Redaction cannot catch every secret: read what you commit.`,
		Example: `  clearai save --dry-run
  clearai save && git add .clearai
  clearai save --forget 58bcbcc7`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			o.Options = a.siteOptions(paths)
			if len(forget) == 0 {
				return a.save(cmd.Context(), o)
			}
			if len(paths) > 0 {
				return errors.New("--forget takes no PATH; repeat the flag for each session")
			}
			return a.forget(cmd.Context(), o, forget)
		},
	}
	cmd.Flags().BoolVarP(&o.DryRun, "dry-run", "n", false, "show what would be stored, and change nothing")
	cmd.Flags().StringArrayVar(&forget, "forget", nil, "remove `SESSION` and keep it out of later saves and builds (repeatable)")
	a.inputFlags(cmd)
	a.contentFlags(cmd, "evidence")
	return cmd
}

func (a *app) save(ctx context.Context, o site.SaveOptions) error {
	saved, err := site.Save(ctx, o)
	if err != nil {
		return err
	}
	err = a.diagnose(saved.Ledger)
	changes := map[string]int{}
	var total int64
	for _, f := range saved.Files {
		changes[f.Change]++
		total += f.Size
		if f.Excluded {
			a.warnf("%s is excluded, but %s still holds it; remove it with `clearai save --forget`", inert(f.Session), inert(f.Path))
		}
		if f.Change != "" {
			a.rowf(f.Change, "%s  %s  %s  %s", inert(f.Path), size(f.Size), inert(f.Session), inert(f.Title))
		} else if o.DryRun {
			a.rowf("unchanged", "%s  %s  %s  %s", inert(f.Path), size(f.Size), inert(f.Session), inert(f.Title))
		}
	}
	label := "Saved"
	if o.DryRun {
		label = "Dry run"
	}
	a.rowf(label, "%d added, %d updated, %d unchanged; %s in all, with transcripts: %s",
		changes["added"], changes["updated"], changes[""], size(total), saved.Transcripts)
	a.summarizeRedaction(saved.Redacted)
	if !o.DryRun && changes[""] < len(saved.Files) {
		a.rowf("Next", "read the changes, then commit .clearai/")
	}
	return err
}

func (a *app) forget(ctx context.Context, o site.SaveOptions, sessions []string) error {
	for _, session := range sessions {
		f, err := site.Forget(ctx, o, session)
		if err != nil {
			return err
		}
		label := "Forgot"
		if o.DryRun {
			label = "Dry run"
		}
		a.rowf(label, "%s and its sub-agents: %s removed, and kept out of later saves and builds", inert(f.ID), count(len(f.Removed), "saved file"))
		for _, fork := range f.Forks {
			a.warnf("%s is a fork of it and may repeat its beginning; forget that one too if need be", inert(fork))
		}
	}
	a.rowf("Note", "git history still holds what was committed; if that was a secret, revoke it")
	return nil
}
