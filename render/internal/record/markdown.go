package record

import (
	"context"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
	"clearai/render/internal/view"
)

// ProjectFile is the address of the project's record in Markdown.
const ProjectFile = "records/verification.md"

// File returns the address of a session's record in Markdown.
func File(s *ledger.Session) string { return "records/" + s.Key + ".md" }

// Write is the stage that writes every record as Markdown.
func Write(ctx context.Context, v *view.View, _ view.Logs, out view.Output) error {
	w := &writer{Words: md.Words{View: v}, digests: map[string]string{}, cited: map[string]bool{}}
	for _, in := range v.Inputs {
		w.digests[in.Source] = in.SHA256
	}
	for i := range v.Sessions {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := out.Write(File(&v.Sessions[i]), w.record(ForSession(v, &v.Sessions[i]))); err != nil {
			return err
		}
	}
	return out.Write(ProjectFile, w.record(ForProject(v)))
}

// writer writes records that link to nothing outside themselves, so that one
// can be copied into any repository.
type writer struct {
	md.Words
	doc     md.Doc
	digests map[string]string // by source
	cited   map[string]bool   // by session id
}

// Where notes which sessions the record refers to.
func (w *writer) Where(at ledger.Ref) md.Inline {
	w.cited[at.Session] = true
	return w.Words.Where(at)
}

// record returns bytes that are good until the next call.
func (w *writer) record(r *Record) []byte {
	d := &w.doc
	d.Reset()
	clear(w.cited)
	d.Heading(1, md.Text(r.Title))
	d.Para(md.Bold(w.Tally(r.Claims)))
	d.Para(w.Say("record.intro"))

	d.Section(2, w.Say("record.environment"))
	var rows [][]md.Inline
	for _, f := range r.Environment {
		convert := md.Text
		if f.Code {
			convert = md.Code
		}
		rows = append(rows, []md.Inline{md.Text(f.Label), w.Series(md.Each(f.Values, convert))})
	}
	d.Table(w.Head("item", "value"), rows)

	d.Section(2, w.Say("record.matrix"))
	groups := r.Matrix
	if r.Session == nil && len(groups) > maxListed {
		groups = slices.DeleteFunc(slices.Clone(groups), Group.isHistory)
		w.leftOut(len(r.Matrix) - len(groups))
	}
	for _, g := range groups {
		w.group(g)
	}
	d.Section(2, w.Say("record.results"))
	if r.Omitted > 0 {
		d.Para(w.Say("record.omitted", r.Omitted))
	}
	for _, s := range r.Sections {
		w.section(s)
	}
	w.gaps(r)
	w.logs(r)
	return d.Bytes()
}

// maxListed bounds the lists of the project's record, so that it stays small
// enough to commit. The sessions' records are complete.
const maxListed = 100

// isHistory reports whether a group is a request with no section in the record.
func (g Group) isHistory() bool {
	return g.Task != nil && g.Task.Kind == ledger.TaskRequest && !slices.ContainsFunc(g.Rows, func(r Row) bool { return r.Section != nil })
}

func (w *writer) leftOut(n int) {
	if n > 0 {
		w.doc.Para(w.Say("record.left-out", n))
	}
}

func sectionLink(id string) md.Inline { return md.Link(id, "#"+strings.ToLower(id)) }

func (s *Section) link() md.Inline {
	if s == nil {
		return ""
	}
	return sectionLink(s.ID)
}

func (w *writer) group(g Group) {
	d := &w.doc
	if t := g.Task; t != nil {
		d.Heading(3, w.Field(w.Word("task-kind", t.Kind), md.Text(t.Title)))
		d.Para(md.Join(" · ", w.Word("status", t.Status), md.Inline(w.Date(t.At.Time)), w.Where(t.At)))
	} else {
		d.Heading(3, w.Say("record.no-task"))
	}
	if len(g.Criteria) == 1 {
		d.Para(w.Say("record.criteria"), md.Text(g.Criteria[0]))
	} else if len(g.Criteria) > 1 {
		d.Para(w.Say("record.criteria"))
		d.List(md.Each(g.Criteria, md.Text)...)
	}
	var rows [][]md.Inline
	sections := map[string]*Section{}
	for _, row := range g.Rows {
		c := row.Claim
		sections[c.Key] = row.Section
		rows = append(rows, []md.Inline{md.Text(md.Cut(c.Text, 240)), w.Kind(c), w.Standing(c.Standing), md.Text(c.Level), w.evidence(row)})
	}
	d.Table(w.Head("claim", "kind", "standing", "level", "evidence"), rows)

	rows = nil
	for _, s := range g.Steps {
		links := md.Each(s.Claims, func(key string) md.Inline { return sections[key].link() })
		var criterion md.Inline
		for _, name := range criteriaDetails {
			criterion = md.Join(" ", criterion, md.Text(md.Cut(md.Detail(s.Details, name), 240)))
		}
		rows = append(rows, []md.Inline{md.Text(s.Title), criterion, w.Word("status", s.Status), w.Series(slices.Compact(links))})
	}
	d.Table(w.Head("step", "criterion", "status", "evidence"), rows)
}

// evidence sums up a row's evidence by its last piece; the section has it all.
func (w *writer) evidence(row Row) md.Inline {
	if n := len(row.Evidence); n > 0 {
		subjects := make([]md.Inline, n)
		subjects[0] = w.Subject(row.Evidence[n-1])
		return md.Join(": ", row.Section.link(), w.Some(subjects, 1))
	}
	return w.Aside(w.NoEvidence(row.Claim), row.Section.link())
}

func (w *writer) section(s *Section) {
	d := &w.doc
	d.Heading(3, md.Inline(s.ID))
	for i, c := range s.Claims {
		if i == 0 || c.Text != s.Claims[i-1].Text {
			d.Quote(c.Text)
		}
		var commit md.Inline
		if c.Commit != "" {
			commit = w.Say("record.at-commit", md.Code(shortHash(c.Commit)))
		}
		d.Para(md.Join(" · ", w.Kind(c), md.Inline(w.DateTime(c.At.Time)), commit, w.Where(c.At)))
	}
	if len(s.Changed) > 0 {
		d.Para(w.Field(w.Say("record.changed"), w.Some(md.Each(s.Changed, w.change), 12)))
	}
	for _, r := range s.Results {
		w.result(r)
	}
	if len(s.OtherRuns) > 0 {
		d.Para(w.Say("record.other-runs"))
		d.List(md.Each(s.OtherRuns, func(r ledger.Run) md.Inline {
			return md.Join(" · ", md.Code(md.Cut(r.Command, 160)), w.Outcome(&r), w.Where(r.At))
		})...)
	}
	w.outcomes(s.Claims)
}

// outcomes gives one outcome for claims that share it, and else one for each.
func (w *writer) outcomes(claims []*ledger.Claim) {
	first := claims[0]
	if !slices.ContainsFunc(claims, func(c *ledger.Claim) bool { return c.Standing != first.Standing || c.Reason != first.Reason }) {
		claims = claims[:1]
	}
	sameText := !slices.ContainsFunc(claims, func(c *ledger.Claim) bool { return c.Text != first.Text })
	for _, c := range claims {
		var about md.Inline
		if !sameText {
			about = md.Text(md.Cut(c.Text, 48))
		} else if len(claims) > 1 {
			about = w.Kind(c)
		}
		outcome := md.Bold(w.Say("record.outcome", strings.ToLower(w.T("standing."+string(c.Standing)))))
		w.doc.Para(w.Aside(outcome, about), "—", md.Text(reason(w.View, c)))
	}
}

func reason(v *view.View, c *ledger.Claim) string {
	if c.Reason != "" {
		return c.Reason
	}
	return v.T("meaning." + string(c.Standing))
}

func (w *writer) change(f ledger.FileChange) md.Inline {
	if f.Inferred {
		return w.Say("md.inferred", md.Code(f.Path))
	}
	return md.Code(f.Path)
}

func (w *writer) result(r Result) {
	d := &w.doc
	switch {
	case r.ShownIn != "":
		d.Para(md.Join(" · ", w.Subject(r.Evidence), w.Verdict(r.Evidence), w.Say("record.see", sectionLink(r.ShownIn))))
		return
	case r.Run != nil:
		d.Console(r.Run.Shell, r.Run.Command, r.Run.Output)
		d.Para(md.Join(" · ", w.Outcome(r.Run), w.Verdict(r.Evidence), w.Where(r.Run.At)))
		d.Para(md.Text(r.Basis))
	default:
		d.Para(md.Join(" · ", w.Field(w.Word("evidence-kind", r.Kind), md.Text(r.Title)), w.Verdict(r.Evidence), w.Where(r.At)))
		d.Quote(r.Basis)
	}
	details := slices.DeleteFunc(slices.Clone(r.Details), func(d ledger.Detail) bool { return d.Value == r.URL })
	d.List(append([]md.Inline{md.URL(r.URL)}, w.Details(details)...)...)
}

func (w *writer) gaps(r *Record) {
	d := &w.doc
	d.Heading(2, w.Say("record.gaps"))
	if len(r.Gaps) == 0 {
		d.Para(w.Say("record.no-gaps"))
	}
	d.Para(w.Say("record.gaps-intro"))
	for _, group := range r.Gaps {
		d.Heading(3, md.Text(group.Title))
		if extra := len(group.Items) - maxListed; r.Session == nil && extra > 0 {
			w.leftOut(extra)
			group.Items = group.Items[extra:]
		}
		d.List(md.Each(group.Items, func(g Gap) md.Inline {
			place := g.Section.link()
			if place == "" {
				place = w.Where(g.At)
			}
			return md.Nested(w.Aside(md.Text(md.Cut(g.Text, 400)), place), md.Text(md.Cut(g.Why, 400)))
		})...)
	}
}

// logs lists the files behind the short names that references use.
func (w *writer) logs(r *Record) {
	var rows [][]md.Inline
	sessions := r.Sessions
	if r.Session == nil && len(sessions) > maxListed {
		sessions = slices.DeleteFunc(slices.Clone(sessions), func(s *ledger.Session) bool { return !w.cited[s.ID] })
	}
	for _, s := range sessions {
		digest := w.digests[s.Source]
		rows = append(rows, []md.Inline{
			md.Code(w.ShortID(s.ID)), md.Inline(w.Date(s.Start)), md.Text(md.Cut(s.Title, 60)), md.Code(s.Source), md.Code(digest[:min(len(digest), 12)]),
		})
	}
	w.doc.Section(2, w.Say("record.logs"))
	w.leftOut(len(r.Sessions) - len(sessions))
	w.doc.Table(w.Head("session", "date", "title", "file", "sha256"), rows)
}
