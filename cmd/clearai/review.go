package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"clearai/site/review"
)

func (a *app) reviewCommand() *cobra.Command {
	o := review.Options{FailOn: "error", Format: "text"}
	cmd := &cobra.Command{
		Use:   "review [BASE | A..B | A...B]",
		Short: "Say whether a change is backed",
		Long: `Review reports on one change: which requests wrote each file, what ran after
its last edit, what was claimed, and which tests it weakens. The change runs
from where it parted from BASE to the working tree. BASE is the default branch
unless it is given. The exit code is that of check --since.`,
		Example: `  clearai review
  clearai review origin/main --results junit.xml --format markdown
  clearai review HEAD~1..HEAD --format html > ../review.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Options, o.Now = a.commonOptions(nil), time.Now()
			if len(args) > 0 {
				o.Change = args[0]
			}
			reviewed, err := review.Review(cmd.Context(), o, a.results())
			if err != nil {
				return err
			}
			strictErr := a.diagnose(reviewed.Diagnostics)
			return cmp.Or(a.conclude(reviewed.Gate, reviewed.BaseName), strictErr)
		},
	}
	choiceFlag(cmd, &o.FailOn, "fail-on", "the lowest severity that fails the gate: error, warning or never", "error", "warning", "never")
	choiceFlag(cmd, &o.Format, "format", "text, markdown, json or html", "text", "markdown", "json", "html")
	a.inputFlags(cmd)
	a.resultsFlag(cmd)
	return cmd
}
