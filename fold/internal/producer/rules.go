package producer

import "clearai/fold/ledger"

// Rules that more than one producer raises.
var (
	ReceiptMismatch = ledger.Rule{
		Name: "receipt-mismatch", Severity: ledger.Error,
		Summary: "A receipt or hash in a log does not match the record that it covers.",
		Advice:  "The record was changed after it was written. Compare the log with its original, and run the checks again before relying on it.",
	}
	OpenConflict = ledger.Rule{
		Name: "open-conflict", Severity: ledger.Warning,
		Summary: "Two or more claims cannot all hold, and none has been retracted.",
		Advice: "Read the evidence of each side, then ask the agent, in the session that recorded it, to retract the wrong fact or reject the wrong claim. " +
			"Nothing else ends a conflict. If all sides hold, each in its own scope, waive the finding in clearai.yaml.",
	}
	StaleEvidence = ledger.Rule{
		Name: "stale-evidence", Severity: ledger.Warning,
		Summary: "A claim was checked, and the work changed after that check.",
		Advice:  "Run the check again on the files as they are now.",
	}
	FailedCheck = ledger.Rule{
		Name: "failed-check", Severity: ledger.Warning,
		Summary: "The last run of a check failed, and no later run passed.",
		Advice:  "Fix the cause and run the check again.",
	}
)
