package completion

import (
	"cmp"
	"slices"

	"clearai/fold/internal/session"
	"clearai/fold/internal/shell"
	"clearai/fold/internal/work"
	"clearai/fold/ledger"
)

// place orders events across a workspace.
type place struct {
	log *work.Log
	pos work.Pos
}

// after reports whether p is known to be later: by the order of one log, or by time.
func (p place) after(other place) bool {
	if p.log == other.log {
		return p.pos.N > other.pos.N
	}
	return p.pos.Time > other.pos.Time
}

func (c run) place() place { return place{c.log, c.call.Pos} }

// lastPasses keeps the latest pass of each kind of check, in the workspace and
// in each log: all that it takes to tell whether a later one answers a finding.
type lastPasses struct {
	overall []run
	byLog   map[*work.Log][]run
}

func (p *lastPasses) add(c run) {
	keep := func(list []run) []run {
		i := slices.IndexFunc(list, func(o run) bool { return o.verdict.Grade == c.verdict.Grade && o.check.Aspect == c.check.Aspect })
		if i < 0 {
			return append(list, c)
		}
		if c.place().after(list[i].place()) {
			list[i] = c
		}
		return list
	}
	p.overall, p.byLog[c.log] = keep(p.overall), keep(p.byLog[c.log])
}

// closes reports whether a pass that fits came after the place.
func (p *lastPasses) closes(at place, fits func(run) bool) bool {
	later := func(c run) bool { return c.place().after(at) && fits(c) }
	return slices.ContainsFunc(p.overall, later) || slices.ContainsFunc(p.byLog[at.log], later)
}

func (j *joiner) addFindings() {
	passes := &lastPasses{byLog: map[*work.Log][]run{}}
	var failures []run
	for _, l := range j.space.Logs {
		t := j.timelines.of(l)
		for i := range t {
			m := &t[i]
			for _, s := range m.steps {
				switch {
				case s.check == nil || m.log != l || !m.call.Own(l):
				case s.verdict.Outcome == shell.Passed:
					passes.add(run{m, s})
				case m.call.Tool == profileTool: // the governor reports its own failures
				case s.verdict.Outcome == shell.Failed && !(run{m, s}).failsByItself():
					failures = append(failures, run{m, s})
				}
			}
		}
	}
	j.findFailures(failures, passes)
	j.findClaims(ledger.Stale, work.StaleEvidence.Name, passes)
	j.findClaims(ledger.Unverified, "unverified-completion", passes)
}

// findFailures reports the failed checks that no later pass answers: one
// finding for each kind of check, which points to the latest failure and keeps
// its key until a pass closes it.
func (j *joiner) findFailures(failures []run, passes *lastPasses) {
	refuted := map[*session.Call]string{}
	for _, c := range j.judged {
		if c.standing == ledger.Refuted {
			refuted[j.originalOf(c.checks[0].moment).call] = c.key
		}
	}
	slices.SortStableFunc(failures, func(a, b run) int { return cmp.Compare(a.call.Pos.Time, b.call.Pos.Time) })
	var kinds []string
	open := map[string][]run{}
	for _, c := range failures {
		matters := c.verdict.Grade == shell.Test || c.verdict.Grade == shell.Build || refuted[c.call] != ""
		if !matters || passes.closes(c.place(), func(pass run) bool { return answers(pass.step, c.step) }) || onlyProse(c) {
			continue
		}
		kind := string(c.verdict.Grade)
		if c.check.Aspect == shell.Lint {
			kind = shell.Lint
		}
		if open[kind] == nil {
			kinds = append(kinds, kind)
		}
		open[kind] = append(open[kind], c)
	}
	for _, kind := range kinds {
		runs := open[kind]
		last := runs[len(runs)-1]
		f := ledger.Finding{
			Rule: work.FailedCheck.Name, Count: len(runs), Subject: last.log.Key, At: last.log.Ref(last.call.End),
			Message: j.Sayf("%s failed, and no later %s is recorded as passing.", quote(j.Lang, last), j.Word(kind)),
		}
		for _, c := range runs {
			f.Subject = cmp.Or(refuted[c.call], f.Subject)
		}
		j.Find(j.space, f, kind, j.names[runs[0].call])
	}
}

// onlyProse reports whether the turn of a check changed files, all of them prose.
func onlyProse(c run) bool {
	part := session.Of(c.log)
	i := part.TurnAt(c.call.Pos.N)
	if i < 0 {
		return false
	}
	changed := false
	for _, call := range part.Between(part.Turns[i].Pos.N, part.Turns[i].Last.N) {
		for _, p := range call.Changes() {
			if changed = true; !session.IsProse(p) {
				return false
			}
		}
	}
	return changed
}

// findClaims reports the claims of one standing that no later pass answers:
// one finding a session, which points to the latest. A sub-agent reports to its
// parent, whose claim is the one that a person reads.
func (j *joiner) findClaims(standing ledger.Standing, rule string, passes *lastPasses) {
	var logs []*work.Log
	open := map[*work.Log][]judged{}
	for _, c := range j.judged {
		if c.standing != standing || session.IsSubagent(c.log) && c.log.Parent != nil {
			continue
		}
		// Another session's probe tried that session's work.
		answered := func(pass run) bool {
			return c.couldSupport(pass) && (pass.verdict.Grade != shell.Probe || pass.log == c.log)
		}
		if e := effortOf(c.turn); !e.code && (c.isGeneral() || e.other) || passes.closes(place{c.log, c.Pos}, answered) {
			continue
		}
		if open[c.log] == nil {
			logs = append(logs, c.log)
		}
		open[c.log] = append(open[c.log], c)
	}
	for _, l := range logs {
		claims := open[l]
		last := claims[len(claims)-1]
		message := j.Sayf("“%s” is %s. %s", work.Excerpt(last.Sentence, 80), j.Word(string(standing)), last.reason)
		if len(claims) > 1 {
			message += j.Mark(" ") + j.Sayf("The session has %d such claims.", len(claims))
		}
		j.Find(j.space, ledger.Finding{Rule: rule, Count: len(claims), Subject: last.key, Message: message, At: l.Ref(last.Pos)}, claims[0].key)
	}
}
