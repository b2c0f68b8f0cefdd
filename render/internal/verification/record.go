// Package verification makes verification records: what was claimed, what was
// run to check it, and what remains unchecked. A Record is the model that both
// the Markdown and the HTML are written from.
//
// People commit the project's record, so it holds nothing that the commit itself
// would change: no hash of the checked-out commit, no count of commits, and no
// tie to a commit that is only inferred.
package verification

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/view"
)

// Record is the verification record of a session with its sub-agents, or of
// the project. All its strings are plain text in the site's language.
type Record struct {
	// Session is the id of the session, and empty for the project.
	Session      string
	Title, Tally string
	Environment  []Field
	Attention    List
	Parts        []Part
	// Gaps is "What is not verified here".
	Gaps []List
	// Logs names the files behind a session's record.
	Logs []factsheet.Entry
}

// Field is one row of the environment table.
type Field struct {
	Label  string
	Values []string
	Code   bool // the values are identifiers
}

// List is a titled list, of which the record may have room for only a part.
type List struct {
	Title string
	Lines []Line
	// Total counts the lines with those left out, and Rest is the address of the
	// page that has them all.
	Total int
	Rest  string
}

// LeftOut counts the lines that the record has no room for.
func (l List) LeftOut() int { return l.Total - len(l.Lines) }

// Line is one statement of the record.
type Line struct {
	factsheet.Entry
	// Output is the part of a run's output that says most.
	Output string
	// Evidence is that of a claim which no run decides.
	Evidence []factsheet.Entry
	// See is the ID of the section that has its evidence, or "".
	See string
}

// Part holds the sections of one kind, such as promises or changes.
type Part struct {
	Title    string
	Sections []*Section
	Total    int // as in a List
	Rest     string
}

// LeftOut counts the sections that the record has no room for.
func (p Part) LeftOut() int { return p.Total - len(p.Sections) }

// Section tells of one promise, criterion or change: what ran, on what, and what came back.
type Section struct {
	ID string // R1, R2, ...
	factsheet.Entry
	Lines []Line
	// Omitted counts the lines that only the subject's own page has.
	Omitted int
	// Covers holds the keys of the claims and other things that it has the evidence of.
	Covers []string
	// Urgent says that something in it needs attention.
	Urgent bool
}

// builder makes the record of one scope.
type builder struct {
	*factsheet.Index
	scope *scope
	// raised holds the keys of the things that an error or a warning is about.
	raised map[string]bool
}

// ForSession returns the record of a session and the sub-agents under it.
func ForSession(v *view.View, s *ledger.Session) *Record {
	r := build(v, view.Once(v, newIndex).bySession[s], s)
	r.Session = s.ID
	r.Title = v.T("record.title-of", v.SessionTitle(s))
	r.number()
	return r
}

// ForProject returns the record of everything in the ledger, within maxSize.
func ForProject(v *view.View) *Record {
	return view.Once(v, func(v *view.View) *Record {
		r := build(v, &view.Once(v, newIndex).all, nil)
		r.Title = v.T("record.title")
		if v.Title != "" {
			r.Title = v.T("record.title-of", v.Title)
		}
		r.fit(v)
		r.number()
		return r
	})
}

// Claims returns the claims that the record of a session counts, or for nil those of the project's.
func Claims(v *view.View, s *ledger.Session) []*ledger.Claim {
	if s == nil {
		return view.Once(v, newIndex).all.claims
	}
	return view.Once(v, newIndex).bySession[s].claims
}

func build(v *view.View, sc *scope, session *ledger.Session) *Record {
	b := &builder{Index: factsheet.Of(v), scope: sc, raised: map[string]bool{}}
	r := &Record{Tally: v.Tally(sc.claims), Environment: environment(v, session, sc), Attention: b.attention()}
	changes, requests := b.changes()
	requestsName := "requests"
	if len(changes) == 0 {
		requestsName = "only-requests"
	}
	r.Parts = slices.Concat(
		b.part("tree", "inputs", b.treeChecks()),
		b.part("promises", "truth", b.promises()),
		b.part("criteria", "tasks", b.criteria()),
		b.part("changes", "reviews", changes),
		b.part(requestsName, "tasks", requests),
	)
	r.Gaps = b.gaps()
	if session != nil {
		r.Logs = b.logs()
	}
	return r
}

// part returns a part with a name, or none when it has no section. rest names
// the entry of the site's navigation that lists the same things.
func (b *builder) part(name, rest string, sections []*Section) []Part {
	if len(sections) == 0 {
		return nil
	}
	for _, s := range sections {
		s.Urgent = s.Urgent || slices.ContainsFunc(s.Covers, func(key string) bool { return b.raised[key] })
	}
	return []Part{{Title: b.T("record.part-" + name), Sections: sections, Total: len(sections), Rest: view.SectionPage(rest)}}
}

// attention lists the errors and warnings that nobody has waived, and notes what they are about.
func (b *builder) attention() List {
	l := List{Title: b.T("factsheet.attention"), Rest: view.SectionPage("findings")}
	for _, f := range b.scope.findings {
		if f.Fails(ledger.Warning) {
			e := b.FindingEntry(f)
			e.Key = b.subjectOf(f)
			b.raised[e.Key] = true
			l.Lines = append(l.Lines, Line{Entry: e})
		}
	}
	l.Total = len(l.Lines)
	return l
}

// subjectOf returns what a section must cover to have a finding's evidence: its
// claim or promise, or else the request that it arose in, or else its file.
func (b *builder) subjectOf(f *ledger.Finding) string {
	if c := b.ConflictOf[f.Subject]; c != nil && len(c.Claims) > 0 {
		return c.Claims[len(c.Claims)-1]
	}
	if b.ClaimOf[f.Subject] != nil || b.TaskOf[f.Subject] != nil || f.At.Session == "" {
		return cmp.Or(b.Current(f.Subject), f.At.Source)
	}
	// A sub-agent's turn belongs to the request that started the sub-agent.
	at := f.At
	for range len(b.Sessions) {
		if turn := b.TurnAt(at); turn != nil && turn.Task != "" {
			return turn.Task
		}
		s := b.SessionAt(at)
		if s == nil {
			break
		}
		at = s.StartedAt
	}
	return f.Subject
}

// number gives the sections their IDs, and leads to them from the lists and from other sections.
func (r *Record) number() {
	ids, n := map[string]string{}, 0
	for _, part := range r.Parts {
		for _, s := range part.Sections {
			n++
			s.ID = "R" + strconv.Itoa(n)
			for _, key := range s.Covers {
				ids[key] = cmp.Or(ids[key], s.ID)
			}
		}
	}
	delete(ids, "")
	quotedIn := map[string]string{} // the section that first quotes a run's output
	for _, part := range r.Parts {
		for _, s := range part.Sections {
			for i := range s.Lines {
				line := &s.Lines[i]
				id := ids[line.Key]
				if run := fmt.Sprint(line.At, line.Output); line.Output != "" && quotedIn[run] != "" {
					id = quotedIn[run]
					line.Output = ""
				} else if line.Output != "" {
					quotedIn[run] = s.ID
				}
				if id != s.ID {
					line.See = id
				}
			}
		}
	}
	for _, list := range append([]List{r.Attention}, r.Gaps...) {
		for i := range list.Lines {
			list.Lines[i].See = ids[list.Lines[i].Key]
		}
	}
}

func (b *builder) logs() []factsheet.Entry {
	digests := view.Once(b.View, newIndex).digests
	var logs []factsheet.Entry
	for _, s := range b.scope.sessions {
		logs = append(logs, factsheet.Entry{
			Text: s.Source, Code: true,
			Notes: slices.Concat(b.Field("md.session", s.ID), b.Field("md.sha256", digests[s.Source])),
		})
	}
	return logs
}
