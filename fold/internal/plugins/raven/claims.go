package raven

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// addClaims adds the claims, their sources as evidence, and their conflicts.
func (t *task) addClaims() {
	opponents := t.addConflicts()
	cited := map[string]bool{}
	for i := range t.state.Claims {
		c := &t.state.Claims[i]
		if t.state.claim(c.ClaimID) != c {
			continue // a repeated id, which reportBrokenRules names
		}
		sources := t.sourcesOf(c)
		at := t.origin("claims", c.ClaimID)
		result := ledger.Claim{
			Key: t.keyOf("claim", c.ClaimID), ID: c.ClaimID, Kind: ledger.ClaimResearch, Session: at.Session,
			Workspace: t.w.Key, Task: t.key, Text: c.Text, Status: disposition(c, sources), At: at,
			Details: t.claimDetails(c, sources, opponents[c.ClaimID]),
		}
		result.Standing, result.Reason = t.standing(c, sources, opponents[c.ClaimID])
		if t.ahead != nil {
			result.Reason += t.b.Mark(" ") + t.b.Say("This is as of revision {0}; later snapshots were lost.", t.state.Revision)
		}
		for _, s := range sources {
			result.Evidence = append(result.Evidence, t.keyOf("evidence", s.SourceID))
			if !cited[s.SourceID] {
				cited[s.SourceID] = true
				t.b.Evidence = append(t.b.Evidence, t.evidence(s))
			}
		}
		t.b.Claims = append(t.b.Claims, result)
	}
}

func (t *task) sourcesOf(c *claim) []*source {
	var sources []*source
	for _, id := range c.SourceIDs {
		if s := t.state.source(id); s != nil && !slices.Contains(sources, s) {
			sources = append(sources, s)
		}
	}
	return sources
}

// withStatus returns the ids of the sources whose check ended so.
func withStatus(sources []*source, status string) []string {
	var ids []string
	for _, s := range sources {
		if s.status() == status {
			ids = append(ids, s.SourceID)
		}
	}
	return ids
}

// disposition is the claim's status as Raven reads it back: an accepted claim
// whose sources were checked, and none confirmed, is deferred.
func disposition(c *claim, sources []*source) string {
	checked := len(withStatus(sources, unchecked)) < len(sources)
	if c.accepted() && c.Kind != analysis && checked && len(withStatus(sources, reachable)) == 0 {
		return deferred
	}
	return c.Disposition
}

// standing places a claim on the common scale. The agent's word alone never
// supports it: that takes a source in which Raven found the quoted excerpt.
func (t *task) standing(c *claim, sources []*source, opponents []string) (ledger.Standing, string) {
	confirmed := withStatus(sources, reachable)
	switch {
	case c.Disposition == rejected:
		return ledger.Withdrawn, t.b.Say("The agent rejected it.")
	case len(opponents) > 0:
		other := "“" + producer.Title(t.state.claim(opponents[0]).Text, 120) + "”"
		if len(opponents) > 1 {
			other = t.b.List([]string{other, t.b.Count(len(opponents)-1, "other claim")})
		}
		return ledger.Contested, t.b.Say("The agent recorded that it contradicts {0}, and rejected neither side.", other)
	case len(confirmed) == 0 && len(sources) > 0:
		return ledger.Unverified, t.b.Say("None of its sources is confirmed: {0}.", describeChecks(t.b.Lang, sources))
	case !c.accepted():
		return ledger.Unverified, t.b.Say("The agent has not accepted it; it is {0}.", t.b.Word(cmp.Or(c.Disposition, "undecided")))
	case len(confirmed) == 0 && c.Kind == analysis:
		return ledger.Unverified, t.b.Say("It is the agent's own reasoning, which nothing checks.")
	case len(confirmed) == 0:
		return ledger.Unverified, t.b.Say("It cites no source.")
	}
	found := t.b.List(confirmed)
	switch qualified := c.Disposition == "qualified"; {
	case c.Kind == analysis && qualified:
		return ledger.Supported, t.b.Say("The agent reasoned its way to it with reservations, and Raven found the quoted excerpt in {0}.", found)
	case c.Kind == analysis:
		return ledger.Supported, t.b.Say("The agent reasoned its way to it, and Raven found the quoted excerpt in {0}.", found)
	case qualified:
		return ledger.Supported, t.b.Say("The agent accepted it with reservations, and Raven found the quoted excerpt in {0}.", found)
	}
	return ledger.Supported, t.b.Say("The agent accepted it, and Raven found the quoted excerpt in {0}.", found)
}

func describeChecks(lang producer.Lang, sources []*source) string {
	var parts []string
	for _, s := range sources {
		text := s.SourceID + " " + lang.Word(s.status())
		if s.Check.Detail != "" {
			text = lang.Say("{0} ({1})", text, producer.Title(s.Check.Detail, 120))
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, lang.Mark("; "))
}

// independence says whether several sources are more than one voice.
func independence(lang producer.Lang, sources []*source) string {
	if len(sources) < 2 {
		return ""
	}
	family := sources[0].SourceFamily
	switch {
	case slices.ContainsFunc(sources, func(s *source) bool { return s.SourceFamily == "" }):
		return lang.Say("independence unverified: a source does not say who originated it")
	case slices.ContainsFunc(sources, func(s *source) bool { return s.SourceFamily != family }):
		return lang.Word("independent")
	}
	return lang.Say("single family: every source comes from {0}", family)
}

func (t *task) claimDetails(c *claim, sources []*source, opponents []string) []ledger.Detail {
	details := producer.Details(
		"claim-kind", c.Kind,
		"importance", c.Importance,
		"independence", independence(t.b.Lang, sources),
		"deferred-from", c.DeferredFrom,
		"assumptions", strings.Join(c.Assumptions, "\n"),
	)
	link := func(name string, ids []string) {
		for _, id := range ids {
			if other := t.state.claim(id); other != nil {
				details = append(details, ledger.Detail{Name: name, Value: id + ": " + producer.Title(other.Text, 120), Link: t.keyOf("claim", id)})
			}
		}
	}
	link("contradicts", opponents)
	link("derived-from", c.DerivedFromClaimIDs)
	return details
}

// evidence makes a source evidence. A failed check does not refute a claim: it
// says only that the quotation could not be found.
func (t *task) evidence(s *source) ledger.Evidence {
	e := ledger.Evidence{
		Key: t.keyOf("evidence", s.SourceID), ID: s.SourceID, Verdict: ledger.Inconclusive, Kind: "source",
		Title: s.name(), Basis: s.Excerpt, URL: s.webAddress(), At: t.origin("sources", s.SourceID),
		Details: append(producer.Details("check", s.status()), s.details()...),
	}
	if s.status() == reachable {
		e.Verdict = ledger.Support
	}
	return e
}

func (s *source) details() []ledger.Detail {
	resolved := s.Check.ResolvedURL
	if resolved == s.URL {
		resolved = ""
	}
	return producer.Details(
		"url", s.URL, "resolved-url", resolved, "locator", s.Locator, "source-role", s.Role,
		"source-family", s.SourceFamily, "source-origin", s.Resource.Origin, "as-of", s.AsOf,
		"inspected-at", s.InspectedAt, "verified-at", s.Check.CheckedAt, "check-detail", s.Check.Detail,
	)
}

// addConflicts adds each declared contradiction once, whichever side declares
// it, and returns each claim's opponents in those that are still open.
func (t *task) addConflicts() map[string][]string {
	opponents, seen := map[string][]string{}, map[[2]string]bool{}
	for _, c := range t.state.Claims {
		for _, id := range c.Contradicts {
			pair := [2]string{min(c.ClaimID, id), max(c.ClaimID, id)}
			if seen[pair] || id == c.ClaimID || t.state.claim(id) == nil {
				continue
			}
			seen[pair] = true
			a, b := t.state.claim(pair[0]), t.state.claim(pair[1])
			conflict := t.conflict(a, b, t.origin("claims", c.ClaimID))
			t.b.Conflicts = append(t.b.Conflicts, conflict)
			if a.Disposition == rejected || b.Disposition == rejected {
				continue
			}
			opponents[a.ClaimID] = append(opponents[a.ClaimID], b.ClaimID)
			opponents[b.ClaimID] = append(opponents[b.ClaimID], a.ClaimID)
			t.b.Find(t.w, ledger.Finding{
				Rule: producer.OpenConflict.Name, Subject: conflict.Key, At: conflict.At,
				Message: t.b.Say("Two research claims contradict each other: {0}", conflict.Title),
			}, conflict.Key)
		}
	}
	return opponents
}

func (t *task) conflict(a, b *claim, at ledger.Ref) ledger.Conflict {
	keyA, keyB := t.keyOf("claim", a.ClaimID), t.keyOf("claim", b.ClaimID)
	return ledger.Conflict{
		Key: t.keyOf("conflict", a.ClaimID, b.ClaimID), Kind: ledger.ConflictContested, Workspace: t.w.Key, At: at,
		Title:  t.b.Say("“{0}” against “{1}”", producer.Title(a.Text, 80), producer.Title(b.Text, 80)),
		Claims: []string{keyA, keyB},
		Sides:  []ledger.Side{{Value: a.Text, Claims: []string{keyA}}, {Value: b.Text, Claims: []string{keyB}}},
	}
}
