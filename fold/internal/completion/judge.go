package completion

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/shell"
	"clearai/fold/internal/work"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// ruling is a claim's standing, with its reason and the checks behind it.
type ruling struct {
	standing ledger.Standing
	reason   string
	checks   []run
}

// rule judges the claim.
func (r *review) rule() ruling {
	settled := slices.DeleteFunc(slices.Clone(r.fresh), func(c run) bool { return !r.settles(c) })
	var out ruling
	if len(settled) > 0 {
		out = r.ruleOnChecks(settled)
	} else {
		out = r.ruleWithoutChecks()
	}
	// Finishing a document or a chore says nothing about the state of the code.
	accuses := out.standing == ledger.Stale || out.standing == ledger.Refuted
	e := effortOf(r.turn)
	isChore := !e.code && (e.other || !e.checked || r.changed < 0 || out.standing == ledger.Stale)
	if r.isGeneral() && (accuses && isChore || out.standing == ledger.Supported && r.changedOnlyCI()) {
		return ruling{ledger.Unverified, "The turn changed no code, and no check bears on what it did.", nil}
	}
	if out.standing == ledger.Stale && r.Rule == ruleReported && r.Hedges {
		return ruling{ledger.Unverified, "No " + r.wanted() + " ran" + r.since() + ", and the answer does not say that the change works.", nil}
	}
	return out
}

// isGeneral reports whether the claim is that work is done, and names no check.
func (r *review) isGeneral() bool { return r.Rule == ruleDone || r.Rule == ruleReported }

// ruleOnChecks judges by the settled checks since the last change, latest first.
func (r *review) ruleOnChecks(settled []run) ruling {
	var passes, failures []run
	for i, c := range settled {
		switch {
		case slices.ContainsFunc(settled[:i], func(later run) bool { return supersedes(later, c) }):
		case c.verdict.Outcome == shell.Passed:
			passes = append(passes, c)
		default:
			failures = append(failures, c)
		}
	}
	if len(failures) == 0 {
		return ruling{ledger.Supported, quote(passes[0]) + " passed" + r.since() + ".", passes}
	}
	failure, all := failures[0], slices.Concat(failures, passes)
	failed := quote(failure) + " failed" + r.since()
	switch {
	case len(passes) > 0 && r.leavesOut(passes, failure):
		return ruling{ledger.Supported, quote(passes[0]) + " passed" + r.since() + "; " + quote(failure) + " failed, which the claim does not cover.", passes}
	case r.Admits && (r.isGeneral() || !isSweeping(r.Sentence)):
		return ruling{ledger.Unverified, failed + ", and the answer itself reports a failure.", failures}
	case len(passes) > 0 && passes[0].follows(failure):
		return ruling{ledger.Unverified, failed + ", though " + quote(passes[0]) + " passed later.", all}
	}
	if doubt := r.excuse(failure, passes); doubt != "" {
		return ruling{ledger.Unverified, failed + ", but " + doubt + ".", failures}
	}
	return ruling{ledger.Refuted, failed + ", and no later check passed.", failures}
}

// excuse says why the last failure may not speak against the claim, if it may not.
func (r *review) excuse(failure run, passes []run) string {
	switch {
	case r.retried(failure):
		return "the outcome of what ran after it is not known"
	case r.changedUnseen(failure):
		return "a later command may have changed the code"
	case r.isNarrower(failure), len(passes) > 0 && failure.verdict.Grade == shell.Probe, slices.ContainsFunc(passes, func(pass run) bool { return r.mayMean(pass, failure) }):
		return "the claim may not cover what failed"
	case !r.isGeneral():
	case failure.call.Signs.Hindered():
		return "its output tells of something missing or denied"
	case r.ranSince(failure, func(m *moment) bool { return m != failure.moment && m.setsUp() }):
		return "a later command may have removed the cause"
	case r.Qualifies:
		return "the answer itself tells of problems that remain"
	case r.Hedges && r.Rule == ruleReported:
		return "the answer does not say that the change works"
	}
	return ""
}

// supersedes reports whether a later check makes an earlier one old news: it is
// the same command, or a pass of the same kind.
func supersedes(later, c run) bool {
	return later.check.Text == c.check.Text || later.verdict.Outcome == shell.Passed && c.verdict.Outcome == shell.Failed && answers(later.step, c.step)
}

// answers reports whether a pass puts a failure to rest.
func answers(pass, failure step) bool {
	switch p, f := pass.verdict.Grade, failure.verdict.Grade; {
	case f == shell.Probe || f == shell.Syntax:
		return p != shell.Syntax || f == p
	case f == shell.Test:
		return p == shell.Test
	case failure.check.Aspect == shell.Lint:
		return pass.check.Aspect == shell.Lint || p != shell.Probe && pass.check.Aspect == shell.Script
	default:
		return p == shell.Build && pass.check.Aspect != shell.Lint || p == shell.Test && failure.check.Aspect != shell.Types
	}
}

func (c run) follows(other run) bool {
	if c.moment == other.moment {
		return c.order > other.order
	}
	return c.at.compare(other.at) >= 0
}

// retried reports whether something after a failure may have passed unseen.
func (r *review) retried(failure run) bool {
	// A poll after a failure is most often the one that fetched its result.
	unseen := func(m *moment) bool { return m.unseen != reachPoll && m.at.compare(failure.at) > 0 }
	return slices.ContainsFunc(r.doubts, unseen) || slices.ContainsFunc(r.fresh, func(c run) bool {
		return c.moment != failure.moment && c.follows(failure) && r.mayHavePassed(c)
	})
}

// mayHavePassed reports whether a check with an unknown outcome could back the claim.
func (r *review) mayHavePassed(c run) bool {
	return c.verdict.Outcome == shell.Inconclusive && !c.verdict.NeverRan && (r.couldSupport(c) || c.check.Aspect == shell.Script && c.verdict.Grade == shell.Build)
}

// ruleWithoutChecks judges a claim that nothing since the last change settles.
func (r *review) ruleWithoutChecks() ruling {
	unverified := func(reason string, checks ...run) ruling { return ruling{ledger.Unverified, reason, checks} }
	if i := slices.IndexFunc(r.fresh, r.mayHavePassed); i >= 0 {
		return unverified(quote(r.fresh[i])+" ran"+r.since()+", but "+r.fresh[i].verdict.Basis+".", r.fresh[i])
	}
	if i := slices.IndexFunc(r.fresh, func(c run) bool { return r.couldSupport(c) && c.verdict.Outcome == shell.Failed }); i >= 0 {
		return unverified(quote(r.fresh[i])+" failed"+r.since()+", which may be a fault of its own.", r.fresh[i])
	}
	if r.earlier != nil {
		return r.ruleOnEarlier(*r.earlier)
	}
	if i := slices.IndexFunc(r.fresh, r.couldSupport); i >= 0 {
		return unverified(quote(r.fresh[i])+" proves nothing, because "+r.fresh[i].verdict.Basis+".", r.fresh[i])
	}
	switch wanted := r.wanted(); {
	case len(r.fresh) > 0:
		return unverified("No " + wanted + " ran" + r.since() + "; " + quote(r.fresh[0]) + " is a " + string(r.fresh[0].verdict.Grade) + " check.")
	case len(r.doubts) > 0 && len(r.turn) > 0 && r.doubts[0].at.compare(r.turn[0].at) >= 0:
		return unverified("No known " + wanted + " ran" + r.since() + ", though " + r.doubts[0].name() + " may have checked the work.")
	default:
		return unverified("No " + wanted + " ran" + r.since() + ".")
	}
}

// ruleOnEarlier judges by a check that the code has changed since.
func (r *review) ruleOnEarlier(c run) ruling {
	changes := slices.DeleteFunc(slices.Clone(r.changes), func(change run) bool { return !r.bears(change, c) })
	// "Done" speaks of what its own turn changed.
	bears := len(changes) > 0 && (!r.isGeneral() || len(r.turn) > 0 && changes[0].at.compare(r.turn[0].at) >= 0)
	if !bears {
		changes = r.changes
	}
	changed := "`" + changes[0].path + "`"
	if slices.ContainsFunc(changes, func(other run) bool { return other.path != changes[0].path }) {
		changed += " and other files"
	}
	var doubt string
	switch {
	case c.verdict.Outcome == shell.Failed:
		return ruling{ledger.Unverified, quote(c) + " failed, then " + changed + " changed, and no " + r.wanted() + " passed after that.", []run{c}}
	case len(r.doubts) > 0:
		doubt = r.doubts[0].name() + " may have checked the work since"
	case r.soured != nil:
		doubt = quote(*r.soured) + " seems to have failed in between"
	case !bears:
		doubt = "the change may not concern that check"
	case r.ranSince(changes[0], func(m *moment) bool { return m.call.Line.Reverts }):
		doubt = "the change may have been undone"
	case r.triedOtherWork(c, changes):
		doubt = "that run tried the work of an earlier turn"
	default:
		return ruling{ledger.Stale, quote(c) + " passed, but " + changed + " changed after it, and no " + r.wanted() + " passed since.", []run{c}}
	}
	return ruling{ledger.Unverified, changed + " changed after " + quote(c) + " passed, though " + doubt + ".", []run{c}}
}

// wanted names the kind of check that would settle the claim.
func (r *review) wanted() string {
	switch r.Rule {
	case ruleTests:
		return "test"
	case ruleBuild:
		return "build, lint or type check of that kind"
	case ruleSyntax:
		return "syntax check"
	}
	return "test, build or probe"
}

func (r *review) since() string {
	if r.changed < 0 {
		return " before the claim"
	}
	return " after the last change"
}

// quotable drops backquotes, and shows the parser's mark for a bracket as an omission.
var quotable = strings.NewReplacer("`", "", "$()", "(…)")

func quote(c run) string {
	if c.check.Aspect == shell.Inline {
		return "an inline `" + c.check.Text + "` script"
	}
	return "`" + work.Title(quotable.Replace(c.check.Text), 80) + "`"
}

func (m *moment) name() string {
	switch m.call.Action {
	case event.ActionShell:
		return "`" + strings.ReplaceAll(cmp.Or(m.call.Line.Unknown, m.call.Line.Tries), "`", "") + "`"
	case event.ActionDelegate:
		return "a sub-agent whose log is not at hand"
	default:
		return "`" + m.call.Tool + "`"
	}
}
