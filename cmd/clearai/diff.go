package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"clearai/fold/ledger"
	"clearai/site/diff"
)

func (a *app) diffCommand() *cobra.Command {
	format, failOn := "text", "never"
	gates := []string{"regression", "change", "never"}
	cmd := &cobra.Command{
		Use:   "diff OLD [NEW]",
		Short: "Show what changed between two states, regressions first",
		Long: `Compare the declared rows, lasting claims, conflicts and vocabulary of two
states. Each is a git revision, a built site, a ledger.json or a truth table.
NEW is the working tree unless it is given.`,
		Example: `  clearai diff v1.0 v1.1
  clearai diff origin/main --fail-on regression --format markdown
  clearai diff old/truth-table.json truth-table.json
  clearai diff v1.0 --format html > changes.html`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			failOn = strings.ToLower(failOn)
			if !slices.Contains(gates, failOn) {
				return fmt.Errorf("--fail-on: %q is not one of regression, change and never", failOn)
			}
			o := diff.Options{Options: a.commonOptions(nil), Old: args[0], Format: format}
			if len(args) > 1 {
				o.New = args[1]
			}
			result, err := diff.Diff(cmd.Context(), o, a.results())
			if err != nil {
				return err
			}
			if err := a.diagnose(result.Diagnostics); err != nil {
				return err
			}
			failing := slices.DeleteFunc(result.Changes, func(c ledger.Change) bool { return failOn == "regression" && !c.Regression })
			if failOn != "never" && len(failing) > 0 {
				return gateError("found " + count(len(failing), failOn))
			}
			return nil
		},
	}
	choiceFlag(cmd, &format, "format", "text, json, markdown or html", "text", "json", "markdown", "html")
	choiceFlag(cmd, &failOn, "fail-on", "exit 1 on any regression, on any change, or never", gates...)
	cmd.Flags().BoolVar(&a.options.NoCache, "no-cache", false, "neither read nor write the cache")
	cmd.Flags().IntVarP(&a.options.Jobs, "jobs", "j", 0, "work on `N` things at once (default: the number of cores)")
	cmd.Flags().BoolVar(&a.strict, "strict", false, "exit 1 if anything in an input could not be read")
	return cmd
}
