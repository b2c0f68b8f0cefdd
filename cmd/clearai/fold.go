package main

import (
	"github.com/spf13/cobra"

	"clearai/site"
)

func (a *app) foldCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fold [PATH...]",
		Short: "Print ledger.json, the whole model, and write no site",
		Example: `  clearai fold | jq '.claims[] | select(.standing == "refuted")'
  clearai fold session.jsonl.zstd > ledger.json`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			diagnostics, err := site.Fold(cmd.Context(), a.commonOptions(paths), a.results())
			if err != nil {
				return err
			}
			return a.diagnose(diagnostics)
		},
	}
	choiceFlag(cmd, &a.options.Lang, "lang", "the language of the ledger's sentences: en or zh (default en)", "en", "zh")
	a.inputFlags(cmd)
	a.resultsFlag(cmd)
	a.contentFlags(cmd, "full")
	return cmd
}
