package clearai

import (
	"clearai/fold/internal/plugins/clearai/internal/knowledge"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

const (
	ruleDanglingAudit   = "dangling-audit"
	ruleNoVerdict       = "audit-without-verdict"
	ruleDanglingScout   = "dangling-scout"
	ruleOrphanFork      = "orphan-fork"
	ruleForkResidue     = "fork-residue"
	ruleBlockedPlan     = "blocked-plan"
	rulePendingFact     = "pending-fact"
	ruleRepeatedFact    = "repeated-fact"
	ruleUnstructured    = "unstructured-facts"
	ruleUnusedTerms     = "unused-terms"
	ruleMissingArtifact = "missing-artifact"
	ruleMissingCode     = "missing-code"
	ruleIntegrity       = "untrusted-file"
)

func warning(name, summary, advice string) ledger.Rule {
	return ledger.Rule{Name: name, Severity: ledger.Warning, Summary: summary, Advice: advice}
}

func note(name, summary, advice string) ledger.Rule {
	return ledger.Rule{Name: name, Severity: ledger.Note, Summary: summary, Advice: advice}
}

var rules = []ledger.Rule{
	producer.OpenConflict,
	producer.StaleEvidence,
	warning(ruleDanglingAudit, "An audit was started, and its end was never recorded.",
		"If the session has ended, deliver the step again. A recovered verdict is shown on the audit, but changes no claim's standing."),
	note(ruleNoVerdict, "An audit ended without a verdict, and no later audit gave one.",
		"Deliver the step again, so that an evaluator judges it."),
	note(ruleDanglingScout, "A scout was dispatched and never reported.",
		"Read the scout's own session for what it found."),
	warning(ruleOrphanFork, "A fork is undecided, and its step has been voided.",
		"Abandon the fork, or adopt one of its worldlines, so that its working copies are cleaned up."),
	note(ruleForkResidue, "A worldline branch or folder belongs to a fork that is in none of the logs that were read.",
		"Add the session's log, or delete the branch or folder if its work is not needed."),
	warning(ruleBlockedPlan, "The plan of an open goal is blocked after repeated refusals.",
		"Read why the delivery was refused, then revise the step or abandon the goal."),
	warning(rulePendingFact, "A fact was refuted or questioned, or a term in it has changed its meaning, and nobody has reviewed it.",
		"Retract the fact, keep it with a reason, or test it again."),
	note(ruleRepeatedFact, "One hypothesis was promoted to a fact more than once.",
		"Count the two as one. To withdraw it, retract both."),
	note(ruleUnstructured, "Some facts have no typed assertions, so they join no graph and no conflict can be found among them.",
		"Add assertions to a hypothesis before it is promoted."),
	note(ruleUnusedTerms, "Some concepts or predicates are used by no entity, claim or other term.",
		"Use them or deprecate them."),
	warning(ruleMissingArtifact, "A file that an advanced step declared as its artifact is gone.",
		"Restore or commit the file. If it was removed on purpose, waive the finding."),
	warning(ruleMissingCode, "A code value names a file that is gone.",
		"Restore the file, or retract the fact and state it again with the new path."),
	warning(ruleIntegrity, "ClearAI distrusts one of its own files, because it does not match its receipt.",
		"Restore the file from history. ClearAI leaves it out of its knowledge until then."),

	note(replay.RuleUnknownStep, "A record names a step that no plan declares.",
		"Check that the log is whole. Evidence on an unknown step reaches a hypothesis only if it names one."),
	warning(replay.RuleUnadmitted, "A step was advanced with no admission check before it.",
		"Check that the log is whole and that the step's artifacts exist."),
	warning(replay.RuleVoidAdvanced, "A step was advanced after it had been voided.",
		"Do not rely on the step's result until it is delivered under a live step."),
	note(replay.RuleUndispatched, "The log records the end of an audit or a scout, but not its start.",
		"Check that the log is whole. That end is not counted."),
	warning(replay.RuleUnsupported, "A fact was promoted without support at the level that its goal requires.",
		"Test the hypothesis at that level, or retract the fact."),
	warning(replay.RuleSelfJudged, "Evidence at L3 or L4 was not judged by an independent evaluator.",
		"Treat it as L2 at most, and have the step audited."),
	warning(replay.RuleUnreleased, "Evidence at L4 has no release by a person.",
		"Confirm the result yourself. If the project turns releases off, turn this rule off too."),
	warning(replay.RuleSelfWritten, "Evidence at L4 cites a file that the session wrote itself.",
		"L4 needs a source from outside. If the project turns this check off, turn this rule off too."),
	warning(replay.RuleMissingRecord, "A ClearAI tool was called from a code-mode program, where its records are not logged.",
		"Call ClearAI's tools directly. The session's goals and facts may be incomplete."),

	warning(knowledge.RuleInvalidFile, "A file under clear/ cannot be used, so what it describes is left out.",
		"Correct the file as the message says; clear/ontology/SCHEMA.json lists the fields."),
	note(knowledge.RuleVocabulary, "The vocabulary has a reference that leads nowhere, a cycle, or a statement that does not fit it.",
		"Add the missing term, or correct the one that refers to it."),
	note(knowledge.RuleDeprecated, "A fact uses a deprecated concept or predicate.",
		"The fact stays valid. State it again with the replacement when you next test it."),
	note(knowledge.RuleAlias, "Two entities may be one thing under two names.",
		"If they are, declare them the same in clearai.yaml, so that their facts are compared."),
}
