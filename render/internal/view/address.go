package view

import (
	"sort"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
)

// Addresses are paths from the root of the site. They are made of keys only,
// and stay the same from release to release.

// Page returns the address of the page about a key, or "" when it has none.
func (v *View) Page(key string) string {
	switch {
	case v.ClaimOf[key] != nil:
		return "claims/" + key + ".html"
	case v.TaskOf[key] != nil:
		return "tasks/" + key + ".html"
	case v.ConflictOf[key] != nil:
		return "conflicts/" + key + ".html"
	case v.ConceptOf[key] != nil, v.PredicateOf[key] != nil, v.EntityOf[key] != nil:
		return "ontology/" + key + ".html"
	}
	return ""
}

// SessionPage returns the address of a session's summary.
func SessionPage(s *ledger.Session) string { return "sessions/" + s.Key + ".html" }

// TranscriptPage returns the address of page n, from 1, of a session's transcript.
func TranscriptPage(s *ledger.Session, n int) string {
	if n <= 1 {
		return "transcripts/" + s.Key + ".html"
	}
	return "transcripts/" + s.Key + "-" + strconv.Itoa(n) + ".html"
}

// HasTranscript reports whether the site shows a session's transcript.
func (v *View) HasTranscript(s *ledger.Session) bool { return len(v.pageStarts[s.Key]) > 0 }

// LogLine returns the address of the line that a reference names, or "" when
// no transcript shows it.
func (v *View) LogLine(at ledger.Ref) string {
	s := v.SessionAt(at)
	if s == nil || !v.HasTranscript(s) {
		return ""
	}
	page := sort.SearchInts(v.pageStarts[s.Key], at.Line+1)
	if at.Line == 0 {
		return TranscriptPage(s, page)
	}
	return TranscriptPage(s, page) + "#L" + strconv.Itoa(at.Line)
}

// SessionTitle returns what a session is called wherever it is named.
func (v *View) SessionTitle(s *ledger.Session) string {
	if title := htmltext.Clip(s.Title, 160); title != "" {
		return title
	}
	id, _ := htmltext.Cut(strings.TrimPrefix(s.ID, "session-"), 18)
	return v.T("session.untitled", id)
}

// SectionPage returns the address of the page of an entry of the navigation.
func SectionPage(section string) string {
	if section == "records" {
		return "records/index.html"
	}
	return section + ".html"
}

// CommitPage returns the address of a commit's page.
func CommitPage(c *ledger.Commit) string { return "commits/" + c.Key + ".html" }

// ReleasePage returns the address of the changes that a release made.
func ReleasePage(r *ledger.Release) string { return "releases/" + r.Key + ".html" }

// RecordPage returns the address of a session's verification record.
func RecordPage(s *ledger.Session) string { return "records/" + s.Key + ".html" }
