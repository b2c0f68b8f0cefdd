package factsheet

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// How well a name fits a thing. Find gives only the things that fit best.
const (
	byKey = iota
	byID
	byLabel
	byPart // the end of a path, or the start of a hash or a session's id
	noFit
)

// finder collects the things that a name fits best.
type finder struct {
	name  string
	best  int
	found []func() FactSheet
}

func (f *finder) offer(fit int, sheet func() FactSheet) {
	if fit < f.best {
		f.best, f.found = fit, nil
	}
	if fit == f.best && fit != noFit {
		f.found = append(f.found, sheet)
	}
}

// fit compares the name with what a thing is called.
func (f *finder) fit(key, id string, labels ...string) int {
	switch {
	case f.name == key:
		return byKey
	case f.name == id:
		return byID
	case strings.EqualFold(f.name, id), slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(f.name, label) }):
		return byLabel
	}
	return noFit
}

// fitStart is fit for a long id, of which people type the first characters.
func (f *finder) fitStart(key, id string) int {
	const enough = 6
	if len(f.name) >= enough && strings.HasPrefix(strings.TrimPrefix(id, "session-"), f.name) {
		return min(f.fit(key, id), byPart)
	}
	return f.fit(key, id)
}

func (f *finder) fitPath(key, file string) int {
	name := path.Clean(strings.ReplaceAll(f.name, `\`, "/"))
	file = strings.ReplaceAll(file, `\`, "/")
	switch {
	case file == name:
		return byID
	case strings.HasSuffix(file, "/"+name):
		return byPart
	}
	return f.fit(key, "")
}

// Find returns the fact sheets of the things that a key, an id, a label or a path
// names. The name "project" gives the project's.
func (x *Index) Find(name string) []FactSheet {
	f := &finder{name: name, best: noFit}
	f.offer(f.fit("project", ""), func() FactSheet { return x.Project("") })
	x.offerKnowledge(f)
	x.offerWork(f)
	if f.best > byID {
		x.offerOtherFiles(f)
	}
	var sheets []FactSheet
	seen := map[string]bool{}
	for _, sheet := range f.found {
		if d := sheet(); !seen[d.Key] {
			sheets = append(sheets, d)
			seen[d.Key] = true
		}
	}
	return sheets
}

func (x *Index) offerKnowledge(f *finder) {
	for i := range x.Claims {
		c := &x.Claims[i]
		fit := f.fit(c.Key, c.ID)
		if c.Kind == ledger.ClaimFact && c.At.Session == "" {
			fit = min(fit, f.fitPath("", c.At.Source))
		}
		f.offer(fit, func() FactSheet { return x.Claim(x.ClaimOf[x.Current(c.Key)]) })
	}
	for _, t := range x.Terms {
		fit := f.fit(t.Key, t.ID, append([]string{t.Label}, t.Aliases...)...)
		if t.At.Session == "" {
			fit = min(fit, f.fitPath(fileKey(t.Workspace, t.At.Source), t.At.Source))
		}
		f.offer(fit, func() FactSheet { return x.Term(t) })
	}
	for i := range x.Conflicts {
		f.offer(f.fit(x.Conflicts[i].Key, ""), func() FactSheet { return x.Conflict(&x.Conflicts[i]) })
	}
	for i := range x.Items {
		item := &x.Items[i]
		f.offer(f.fit(item.Key, "", item.ID), func() FactSheet { return x.item(item) })
	}
	for i := range x.TruthTables {
		for j := range x.TruthTables[i].Rows {
			r := &x.TruthTables[i].Rows[j]
			f.offer(f.fit(r.Key, r.ID, append([]string{r.Title}, r.FormerKeys...)...), func() FactSheet { return x.row(r) })
		}
	}
}

func (x *Index) offerWork(f *finder) {
	for i := range x.Tasks {
		t := &x.Tasks[i]
		f.offer(f.fit(t.Key, t.ID), func() FactSheet { return x.Task(t) })
	}
	for _, file := range x.Files {
		f.offer(f.fitPath(file.Key, file.Path), func() FactSheet { return x.File(file) })
	}
	for i := range x.Findings {
		f.offer(f.fit(x.Findings[i].Key, ""), func() FactSheet { return x.finding(&x.Findings[i]) })
	}
	for i := range x.Sessions {
		s := &x.Sessions[i]
		f.offer(f.fitStart(s.Key, s.ID), func() FactSheet { return x.session(s) })
	}
	for i := range x.Commits {
		c := &x.Commits[i]
		f.offer(f.fitStart(c.Key, c.Hash), func() FactSheet { return x.commit(c) })
	}
	for i := range x.Reviews {
		r := &x.Reviews[i]
		f.offer(f.fit(r.Key, "#"+strconv.Itoa(r.Number)), func() FactSheet { return x.review(r) })
	}
}

// offerOtherFiles offers the files that no request is known to have changed:
// those that tasks delivered, and those of commits.
func (x *Index) offerOtherFiles(f *finder) {
	history := map[string][]Entry{}
	note := func(file string, e func() Entry) {
		if fit := f.fitPath("", file); fit != noFit && (fit < f.best || len(history) > 0) {
			history[file] = append(history[file], e())
			f.offer(fit, func() FactSheet {
				return FactSheet{
					Entry: Entry{Key: file, Label: x.T("factsheet.file"), Text: file}, Type: "file",
					Fields: []Field{{Label: x.T("factsheet.file-unrecorded")}}, Sections: x.section("history", history[file]),
				}
			})
		}
	}
	for i := range slices.Backward(x.Tasks) {
		for _, file := range x.Tasks[i].Deliverables {
			note(file.Path, func() Entry { return x.TaskEntry(&x.Tasks[i]) })
		}
	}
	for i := range slices.Backward(x.Commits) {
		for _, file := range x.Commits[i].Files {
			note(file.Path, func() Entry { return x.commitEntry(&x.Commits[i]) })
		}
	}
}

// whole returns the fact sheet of a thing whose entry says nearly all.
func whole(kind string, e Entry) FactSheet { return FactSheet{Entry: e, Type: kind, Fields: e.Notes} }

// claimEntries returns the entries of the claims with some keys.
func (x *Index) claimEntries(keys ...string) []Entry {
	var entries []Entry
	for _, key := range keys {
		if c := x.ClaimOf[x.Current(key)]; c != nil {
			entries = append(entries, x.ClaimEntry(c))
		}
	}
	return entries
}

func (x *Index) item(item *ledger.Item) FactSheet {
	d := whole(item.Kind, x.ItemEntry(item))
	d.Fields = append(d.Fields, x.link("factsheet.from", item.Task)...)
	d.Sections = x.section("claims", x.claimEntries(item.Claims...))
	return d
}

// RowEntry shows a promise with its declared status and its last check.
func (x *Index) RowEntry(r *ledger.Row) Entry {
	e := Entry{Key: r.Key, Label: x.T("row." + r.Status), Tags: []string{x.T("factsheet.declared")}, Text: cmp.Or(r.Title, r.ID), At: r.At}
	e.Tone = string(cmp.Or(r.LastCheck, ledger.CheckNone)) // a declaration alone earns no colour
	if r.LastCheck != "" {
		e.Tags = append(e.Tags, x.lastCheck(r.LastCheck))
	}
	e.Notes = x.Field("table.mismatches", r.Mismatch)
	return e
}

func (x *Index) row(r *ledger.Row) FactSheet {
	d := whole("row", x.RowEntry(r))
	d.ID = r.ID
	d.Fields = slices.Concat(x.Field("md.declared", r.RawStatus), x.Field("md.group", r.Group), d.Fields, x.details(r.Details))
	d.Sections = slices.Concat(x.section("evidence", view.Map(r.Cites, x.CitationEntry)), x.section("anchors", view.Map(r.Anchors, x.AnchorEntry)))
	return d
}

// CitationEntry shows a claim, a check or a test that a promise cites.
func (x *Index) CitationEntry(c ledger.Citation) Entry {
	if claim := x.ClaimOf[c.Claim]; claim != nil && c.LastCheck == "" {
		return x.ClaimEntry(claim)
	}
	e := Entry{Label: x.T("standing." + string(c.Standing)), Tone: string(c.Standing), Text: c.Text, Notes: x.Field("factsheet.why", c.Reason), At: c.At}
	if c.LastCheck != "" {
		e.Label = x.lastCheck(c.LastCheck)
		e.Code = true
	}
	return e
}

// AnchorEntry shows what a promise points to, and whether that was found.
func (x *Index) AnchorEntry(a ledger.Anchor) Entry {
	return Entry{Label: x.T("anchor." + a.State), Tone: a.State, Text: a.Text, Code: true}
}

func (x *Index) finding(f *ledger.Finding) FactSheet {
	d := whole("finding", x.FindingEntry(f))
	d.Key = f.Key
	d.Fields = slices.Concat(d.Fields, x.Advice(f.Rule), x.link("factsheet.see", f.Subject))
	d.Sections = x.section("claims", x.claimEntries(f.Subject))
	return d
}

// Advice says what to do about a finding of a rule.
func (x *Index) Advice(rule string) []Field {
	if i := slices.IndexFunc(x.Rules, func(r ledger.Rule) bool { return r.Name == rule }); i >= 0 {
		return []Field{{Label: x.T("md.field", x.T("check.advice"), x.Rules[i].Advice)}}
	}
	return nil
}

func (x *Index) session(s *ledger.Session) FactSheet {
	d := whole("session", Entry{Key: s.Key, Label: x.T("session"), Tags: tags(x.T("agent."+s.Agent), x.Date(s.Start)), Text: x.SessionTitle(s)})
	d.ID = s.ID
	d.Fields = slices.Concat(x.Field("record.branch", s.Branch), x.Field("record.models", x.Enumerate(s.Models...)))
	var tasks []Entry
	for i := range x.Tasks {
		if x.Tasks[i].Session == s.ID {
			tasks = append(tasks, x.workEntry(&x.Tasks[i]))
		}
	}
	d.Sections = x.section("latest", newestFirst(tasks))
	return d
}

func (x *Index) commit(c *ledger.Commit) FactSheet {
	d := whole("commit", x.commitEntry(c))
	d.Body, d.Fields = c.Body, slices.Concat(x.Field("md.date", x.Date(c.Time)), x.link("factsheet.from", c.Task))
	d.Sections = x.section("files", view.Map(c.Files, func(f ledger.CommitFile) Entry { return Entry{Text: f.Path, Code: true} }))
	return d
}

func (x *Index) review(r *ledger.Review) FactSheet {
	d := whole("review", Entry{Key: r.Key, Label: x.T("review.verdict-" + string(r.Verdict)), Tags: tags(x.Date(r.Time)), Text: r.Title})
	d.Fields = x.Field("factsheet.why", r.Answer)
	files := view.Map(r.Files, func(f ledger.ReviewFile) Entry {
		return Entry{Label: x.word("last-check", string(f.LastCheck)), Text: f.Path, Code: true}
	})
	d.Sections = slices.Concat(x.section("claims", x.claimEntries(r.Claims...)), x.section("files", files))
	return d
}
