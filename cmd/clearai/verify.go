package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"clearai/site/verify"
)

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify DIR [PATH...]",
		Short: "Check a built site against its manifest",
		Long: `Verify names each file of a built site that was changed, removed or added. Where
the site's inputs are at hand, it also checks that they give the site's ledger;
absent inputs are not checked, which is no failure. Give the build's PATHs again
if they lay outside the project.

Hashes are not signatures: whoever can change a site can change its manifest.`,
		Example: "  clearai verify clearai-site",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			v, err := verify.Verify(cmd.Context(), a.commonOptions(args[1:]), args[0])
			if err != nil {
				return err
			}
			a.reportVerified(v)
			if !v.OK() {
				return gateError(inert(args[0]) + " does not match its manifest")
			}
			return nil
		},
	}
}

func (a *app) reportVerified(v verify.Verified) {
	for _, group := range []struct {
		label string
		names []string
	}{{"changed", v.Changed}, {"missing", v.Missing}, {"extra", v.Extra}, {"changed input", v.ChangedInputs}} {
		for _, name := range group.names {
			fmt.Fprintf(a.results(), "%s: %s\n", group.label, inert(name))
		}
	}
	a.rowf("Files", "%d of %d match", v.Files-len(v.Changed)-len(v.Missing), v.Files)
	inputs := fmt.Sprintf("%d of %d match", v.Inputs-len(v.ChangedInputs)-len(v.AbsentInputs), v.Inputs)
	if len(v.AbsentInputs) > 0 {
		inputs += fmt.Sprintf("; %d absent, not checked", len(v.AbsentInputs))
	}
	a.rowf("Inputs", "%s", inputs)
	switch {
	case v.LedgerDiffers:
		a.rowf("Ledger", "differs: the same inputs and settings give another ledger.json")
	case v.NotChecked != "":
		a.rowf("Ledger", "not checked: %s", inert(v.NotChecked))
	default:
		a.rowf("Ledger", "the inputs give this ledger.json")
	}
	a.rowf("Note", "hashes are not signatures: they show that the site is consistent, not who built it")
}
