package page

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// attention is what the overview says needs its reader.
type attention struct {
	Findings     []*ledger.Finding
	MoreFindings int
	Groups       []looseEnds
}

// looseEnds is work that was left in one way, though no rule reports it.
type looseEnds struct {
	Name, Summary string
	Latest        []brieflyTold
	More          int
	Address       string // of a list that has them all
}

// brieflyTold is a change, a request or a session in one line.
type brieflyTold struct {
	Address, Title, Note string
	Status, Label        string // the word that gives the mark, and what it says
	Time                 int64
}

func (s *site) attention() attention {
	var a attention
	a.Findings, a.MoreFindings = first(view.Filter(pointers(s.Findings), pressing), overviewFindings)
	add := func(name, address string, all []brieflyTold) {
		if len(all) == 0 {
			return
		}
		slices.SortStableFunc(all, func(a, b brieflyTold) int { return cmp.Compare(b.Time, a.Time) })
		group := looseEnds{Name: name, Summary: s.T("attention."+name, len(all)), Address: address}
		group.Latest, group.More = first(all, overviewLooseEnds)
		a.Groups = append(a.Groups, group)
	}
	add("unbacked", view.SectionPage("reviews"), s.unbackedChanges())
	unchecked, disputed := s.doubtedWork()
	add("unchecked", standingAddress(notSupported), unchecked)
	add("disputed", view.SectionPage("claims"), disputed)
	add("errors", view.SectionPage("sessions"), s.endedInError())
	return a
}

// unbackedChanges returns the changes of the last week whose record speaks
// against them, or shows edits and no pass after them.
func (s *site) unbackedChanges() []brieflyTold {
	var all []brieflyTold
	for _, r := range latestFirst(lastWeek(s.merged())) {
		if r.Verdict == ledger.VerdictFailing || r.Verdict == ledger.VerdictWeakened || r.Verdict == ledger.VerdictUnchecked {
			told := s.tellChange(r)
			told.Note = "" // the list of changes beside it has the answer
			all = append(all, told)
		}
	}
	return all
}

// doubtedWork returns the requests whose last completion claim has no pass
// behind it, and those whose last one a person disputed. A supported claim later
// in the session ends the first doubt, since its checks ran over the earlier work too.
func (s *site) doubtedWork() (unchecked, disputed []brieflyTold) {
	seen, checkedLater := map[string]bool{}, map[string]bool{}
	for _, c := range slices.Backward(s.listed) {
		request := cmp.Or(c.Task, c.Key)
		if c.Kind != ledger.ClaimCompletion || c.Standing == ledger.Withdrawn || seen[request] || s.unrelated(c.Session) {
			continue
		}
		seen[request] = true
		supported := c.Standing == ledger.Supported
		checkedLater[c.Session] = checkedLater[c.Session] || supported
		reported := slices.ContainsFunc(s.findings[c.Key], func(f *ledger.Finding) bool { return f.Severity != ledger.Note })
		switch {
		case c.FollowUp != nil:
			disputed = append(disputed, s.tellClaim(c))
		case !reported && !checkedLater[c.Session]:
			unchecked = append(unchecked, s.tellClaim(c))
		}
	}
	return unchecked, disputed
}

// unrelated reports whether a session is someone else's work that this history does not hold.
func (s *site) unrelated(id string) bool {
	session := s.Session(id)
	return session != nil && session.Unrelated
}

// tellClaim names a claim by its request, since "Fixed." says nothing alone.
func (s *site) tellClaim(c *ledger.Claim) brieflyTold {
	claim := s.things[c.Key]
	told := brieflyTold{
		Address: claim.address, Title: cmp.Or(s.things[c.Task], claim).title, Time: c.At.Time,
		Note:   s.T("attention.claimed", htmltext.Clip(claim.title, 100), s.lastCheck(claim)),
		Status: string(c.Standing), Label: s.T("standing." + string(c.Standing)),
	}
	if c.FollowUp != nil {
		told.Status = ledger.Warning
		told.Label = s.T("attention.disputed-claim")
		told.Note += " · " + s.T("claim.follow-up", htmltext.Clip(c.FollowUp.Text, 100))
	}
	return told
}

// endedInError returns the requests whose last turn ended in an error, and the
// sessions that did so outside any request.
func (s *site) endedInError() []brieflyTold {
	const failed = "error"
	var all []brieflyTold
	tell := func(key string, time int64) {
		t := s.things[key]
		all = append(all, brieflyTold{Address: t.address, Title: t.title, Status: failed, Label: s.T("status." + failed), Time: time})
	}
	for _, t := range slices.Backward(s.Tasks) {
		if t.Status == failed && !s.unrelated(t.Session) {
			tell(t.Key, max(t.End, t.At.Time))
		}
	}
	for _, x := range slices.Backward(s.Sessions) {
		if last := len(x.History) - 1; x.Ended == failed && !x.Unrelated && last >= 0 && x.History[last].Task == "" {
			tell(x.Key, x.End)
		}
	}
	return all
}
