package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"clearai/fold/ledger"
	"clearai/site/gate"
)

func (a *app) checkCommand() *cobra.Command {
	o := gate.Options{FailOn: "error", Format: "text"}
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Print findings, and fail if one needs attention",
		Long: `Check prints what needs a person, and exits 1 if a finding fails the gate.
clearai.yaml can change a rule's severity, and waive one finding by its key.`,
		Example: `  clearai check
  clearai check --since origin/main --fail-on warning
  clearai check --format sarif > clearai.sarif`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			o.Options, o.Now = a.commonOptions(paths), time.Now()
			checked, err := gate.Check(cmd.Context(), o, a.results())
			if err != nil {
				return err
			}
			strictErr := a.diagnose(checked.Diagnostics)
			return cmp.Or(a.conclude(checked.Verdict, o.Since), strictErr)
		},
	}
	choiceFlag(cmd, &o.FailOn, "fail-on", "the lowest severity that fails the gate: error, warning or never", "error", "warning", "never")
	choiceFlag(cmd, &o.Format, "format", "text, json, markdown, junit or sarif", "text", "json", "markdown", "junit", "sarif")
	cmd.Flags().StringVar(&o.Since, "since", "", "count only the findings that are new since the git revision `REV`")
	a.inputFlags(cmd)
	a.resultsFlag(cmd)
	return cmd
}

// conclude prints what a report leaves out, and fails if the verdict does.
func (a *app) conclude(v ledger.Verdict, base string) error {
	for _, key := range v.Expired {
		a.warnf("the waiver of %s has expired", key)
	}
	for _, key := range v.Unused {
		a.warnf("the waiver of %s matches no finding; remove it from clearai.yaml", inert(key))
	}
	if v.Old > 0 {
		a.printf(a.stderr, "Not shown: %s that %s had already.", count(v.Old, "finding"), base)
	}
	if n := v.Failing(); n > 0 {
		return gateError("the gate fails on " + count(n, "finding"))
	}
	return nil
}
