package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"clearai/site/save"
)

func (a *app) saveCommand() *cobra.Command {
	var o save.Options
	var forget []string
	cmd := &cobra.Command{
		Use:   "save [PATH...]",
		Short: "Store redacted copies of the project's logs in .clearai/, to be committed",
		Long: `Save stores redacted copies of the project's logs in .clearai/, so that CI and
old revisions have them. It adds what is new in each session and never drops one.
Redaction cannot catch every secret: read what you commit.`,
		Example: `  clearai save --dry-run
  clearai save && git add .clearai
  clearai save --forget 58bcbcc7`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			o.Options = a.commonOptions(paths)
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

const ignoredByGit = "git ignores .clearai/, so what is stored there reaches neither commits nor CI; " +
	"`git check-ignore -v .clearai/sessions/new.jsonl` names the rule to remove"

func (a *app) save(ctx context.Context, o save.Options) error {
	saved, err := save.Save(ctx, o)
	if err != nil {
		return err
	}
	err = a.diagnose(saved.Diagnostics)
	changes, stricter := map[string]int{}, 0
	var total int64
	for _, l := range saved.Logs {
		changes[l.Change]++
		total += l.Size
		if l.Stricter != "" {
			stricter++
		}
		if l.Excluded {
			a.warnf("%s is excluded, but %s still holds it; remove it with `clearai save --forget`", inert(l.Session), inert(l.Path))
		}
		if l.Change != "" || o.DryRun {
			a.rowf(cmp.Or(l.Change, "unchanged"), "%s  %s  %s  %s", inert(l.Path), size(l.Size), inert(l.Session), inert(l.Title))
		}
	}
	label := "Saved"
	if o.DryRun {
		label = "Dry run"
	}
	a.rowf(label, "%d added, %d updated, %d unchanged; %s in all, with transcripts: %s",
		changes["added"], changes["updated"], changes[""], size(total), saved.Transcripts)
	if stricter > 0 {
		a.rowf("Kept", "an earlier save's stricter setting for %s; --transcripts %s stores more", count(stricter, "session"), saved.Transcripts)
	}
	if saved.Withheld > 0 {
		a.rowf("Withheld", "%s, also from later saves; to store one, delete its line in .clearai/withheld", count(saved.Withheld, "session"))
	}
	a.summarizeRedaction(saved.Redacted)
	if saved.Ignored {
		return errors.New("the logs are saved, but " + ignoredByGit)
	}
	if !o.DryRun && changes[""] < len(saved.Logs) {
		a.rowf("Next", "read the changes, then commit .clearai/")
	}
	return err
}

func (a *app) forget(ctx context.Context, o save.Options, sessions []string) error {
	for _, session := range sessions {
		f, err := save.Forget(ctx, o, session)
		if err != nil {
			return err
		}
		label := "Forgot"
		if o.DryRun {
			label = "Dry run"
		}
		a.rowf(label, "%s and its sub-agents: %s removed, and kept out of later saves and builds", inert(f.ID), count(len(f.Removed), "saved file"))
		for _, id := range f.Cleaned {
			a.rowf("", "and removed from the saved session %s, which repeated it", inert(id))
		}
		for _, id := range f.Kept {
			a.warnf("it continued the session %s, which is kept; forget that one too if need be", inert(id))
		}
	}
	a.rowf("Note", "git history still holds what was committed; if that was a secret, revoke it")
	return nil
}
