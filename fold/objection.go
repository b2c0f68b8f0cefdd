package fold

import (
	"slices"

	"clearai/fold/internal/claimtext"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// Objection returns what to tell an agent that has just made a claim, or "" if
// the claim does not say that checks pass, or the record supports it.
func Objection(c ledger.Claim, o *Options) string {
	isSettled := c.Standing == ledger.Supported || c.Standing == ledger.Withdrawn
	if c.Kind != ledger.ClaimCompletion || isSettled || !claimtext.SaysChecksPass(event.Claim{Rule: c.Rule}) {
		return ""
	}
	lang := o.Lang
	space := o.Lang.Mark(" ")
	return lang.Say("clearai: this session's record does not back your claim “{0}”", c.Text) + "\n" + c.Reason + "\n" +
		nextStep(c, o) + space + lang.Say("Then report the result as it is, or say that you could not check.")
}

// nextStep says what would back the claim.
func nextStep(c ledger.Claim, o *Options) string {
	lang := o.Lang
	command := commandFor(c, o.Checks)
	switch {
	case command == "":
		return lang.Say("Run the project's checks that you spoke of.")
	case c.Standing == ledger.Contested:
		return lang.Say("Restore the test, or say why you changed it, and run `{0}` again.", command)
	case c.LastCheck == ledger.CheckFailed:
		return lang.Say("Fix what failed, and run `{0}` again.", command)
	case c.LastCheck == ledger.CheckUnknown:
		return lang.Say("Run `{0}` by itself, with no pipe, and wait for its end.", command)
	}
	return lang.Say("Run `{0}` now.", command)
}

// commandFor returns the check that decided a claim, or else one of the
// project's own that fits it.
func commandFor(c ledger.Claim, own []Check) string {
	for _, step := range slices.Backward(c.Story) {
		if step.Decides && (step.Run.Outcome != event.RunPassed || c.LastCheck == ledger.CheckOutdated || c.LastCheck == ledger.CheckPassed) {
			return step.Run.Check
		}
	}
	for _, check := range own {
		if len(c.Kinds) == 0 || slices.Contains(c.Kinds, event.CheckKind(check.Grade)) {
			return check.Command
		}
	}
	return ""
}
