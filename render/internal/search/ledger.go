package search

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// How much of a text is searched, in columns.
const (
	titleWidth   = 200
	commandWidth = 300 // the rest of a long command is mostly a file's content
)

// OfEvent returns what can be found of an event of a log, and its type: prompt,
// message or command. The text is empty for an event that is not searched.
func OfEvent(e *event.Event) (kind, text string) {
	switch {
	case e.Kind == event.KindPrompt, e.Kind == event.KindMessage:
		return string(e.Kind), e.Text
	case e.Call != nil:
		return "command", htmltext.Clip(e.Call.Command, commandWidth)
	}
	return "", ""
}

// Ledger yields all that can be found in a ledger, in the order of results. It
// needs no page to have been rendered.
func Ledger(v *view.View) iter.Seq[Document] {
	return func(yield func(Document) bool) {
		for _, part := range []func(*view.View) []Document{claims, reviews, tasks, items, terms, rows, findings, files, sessions, commits, checks} {
			for _, d := range part(v) {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// saying returns the document with a title, and with the texts that add to it.
func (d Document) saying(title string, texts ...string) Document {
	d.Title = cmp.Or(htmltext.Clip(title, titleWidth), d.Key)
	adding := slices.DeleteFunc(texts, func(text string) bool { return text == "" || text == d.Title })
	d.Text = strings.Join(adding, "\n")
	return d
}

func claims(v *view.View) (all []Document) {
	for _, c := range slices.Backward(v.Claims) {
		if c.PromotedTo != "" {
			continue
		}
		d := Document{
			Key: c.Key, Type: "claim", Address: v.Page(c.Key), Kind: v.T("claim-kind." + c.Kind), Context: v.Date(c.At.Time),
			Status: v.T("standing." + string(c.Standing)), Tone: htmltext.Tone(string(c.Standing)),
		}
		if c.Kind == ledger.ClaimFact {
			d.Type = ledger.ClaimFact
		}
		all = append(all, d.saying(cmp.Or(c.Text, c.ID), c.Text, c.Scope))
	}
	return all
}

func reviews(v *view.View) (all []Document) {
	for _, r := range slices.Backward(v.Reviews) {
		d := Document{
			Key: r.Key, Type: "review", Address: view.ReviewPage(&r), Kind: v.T("search.review"), Context: v.Date(r.Time),
			Status: v.T("review.verdict-" + string(r.Verdict)), Tone: htmltext.Tone(view.VerdictTone(r.Verdict)),
		}
		all = append(all, d.saying(v.ReviewTitle(&r), r.Branch))
	}
	return all
}

func tasks(v *view.View) (all []Document) {
	for _, t := range slices.Backward(v.Tasks) {
		d := Document{Key: t.Key, Type: "task", Address: v.Page(t.Key), Kind: v.T("task-kind." + t.Kind), Context: v.Date(t.At.Time)}
		d = d.saying(cmp.Or(t.Title, t.ID), t.Text)
		// A whole title at the start of the text is not shown twice.
		if rest, ok := strings.CutPrefix(d.Text, d.Title); ok {
			d.Text = strings.TrimLeft(rest, ".,:; \n")
		}
		all = append(all, d)
	}
	return all
}

// lasting are the kinds of item that say something beyond their task.
var lasting = []string{ledger.ItemLesson, ledger.ItemNegative, ledger.ItemAnswer, ledger.ItemAnomaly}

func items(v *view.View) (all []Document) {
	roots := view.RootItems(v.Items)
	for i, item := range slices.Backward(v.Items) {
		if !item.Open && !slices.Contains(lasting, item.Kind) {
			continue
		}
		d := Document{
			Key: item.Key, Type: item.Kind, Address: cmp.Or(v.Page(roots[i].Task), view.ItemsPage(roots[i].Kind)),
			Kind: v.T("kind." + item.Kind), Context: v.Date(item.At.Time),
		}
		if item.Withdrawn {
			d.Status, d.Tone = v.T("standing.withdrawn"), htmltext.Tone(string(ledger.Withdrawn))
		}
		all = append(all, d.saying(cmp.Or(item.Title, item.ID), item.Text, item.Scope))
	}
	return all
}

func terms(v *view.View) (all []Document) {
	add := func(kind string, t *ledger.Term) {
		d := Document{Key: t.Key, Type: kind, Address: v.Page(t.Key), Kind: v.T("term." + kind)}
		all = append(all, d.saying(cmp.Or(t.Label, t.ID), t.ID, strings.Join(t.Aliases, ", "), t.Gloss))
	}
	for _, c := range v.Ontology.Concepts {
		add("concept", &c.Term)
	}
	for _, p := range v.Ontology.Predicates {
		add("predicate", &p.Term)
	}
	for _, e := range v.Ontology.Entities {
		add("entity", &e.Term)
	}
	for _, c := range v.Conflicts {
		all = append(all, Document{Key: c.Key, Type: "conflict", Address: v.Page(c.Key), Kind: v.T("conflict")}.saying(c.Title))
	}
	return all
}

func rows(v *view.View) (all []Document) {
	for _, table := range v.TruthTables {
		for _, r := range table.Rows {
			d := Document{
				Key: r.Key, Type: "row", Address: view.SectionPage("truth") + "#" + r.Key, Kind: v.T("truth.row"),
				Status: v.T("row." + r.Status), Tone: htmltext.Tone(r.Status),
			}
			all = append(all, d.saying(cmp.Or(r.Title, r.ID), r.ID, r.Mismatch))
		}
	}
	return all
}

func findings(v *view.View) (all []Document) {
	for _, f := range v.Findings {
		severity := f.Severity
		if f.Waiver != nil {
			severity = "waived"
		}
		d := Document{
			Key: f.Key, Type: "finding", Address: view.SectionPage("findings") + "#" + f.Key, Kind: v.T("search.finding"), Context: v.Date(f.At.Time),
			Status: v.T("severity." + severity), Tone: htmltext.Tone(severity),
		}
		all = append(all, d.saying(f.Rule, f.Message, f.Key))
	}
	return all
}

// files returns each changed file once. It leads to the latest task that
// changed it, or else to the latest commit.
func files(v *view.View) (all []Document) {
	seen := map[string]bool{}
	add := func(path, address, context string) {
		if !seen[path] {
			seen[path] = true
			all = append(all, Document{Key: path, Type: "file", Address: address, Kind: v.T("search.file"), Context: htmltext.Clip(context, 60)}.saying(path, path))
		}
	}
	for _, t := range slices.Backward(v.Tasks) {
		for _, f := range slices.Concat(t.Files, t.Deliverables) {
			add(f.Path, v.Page(t.Key), t.Title)
		}
	}
	for _, c := range slices.Backward(v.Commits) {
		for _, f := range c.Files {
			add(f.Path, view.CommitPage(&c), c.Subject)
		}
	}
	return all
}

func sessions(v *view.View) (all []Document) {
	for _, s := range slices.Backward(v.Sessions) {
		d := Document{Key: s.Key, Type: "session", Address: view.SessionPage(&s), Kind: v.T("session"), Context: v.Date(s.Start)}
		all = append(all, d.saying(v.SessionTitle(&s), s.ID))
	}
	return all
}

func commits(v *view.View) (all []Document) {
	for _, c := range slices.Backward(v.Commits) {
		d := Document{Key: c.Key, Type: "commit", Address: view.CommitPage(&c), Kind: v.T("commit"), Context: v.Date(c.Time)}
		all = append(all, d.saying(cmp.Or(c.Subject, c.Hash), c.Hash))
	}
	return all
}

// checks returns each command that is evidence once, with the latest claim that
// cites it. Transcripts hold every command, but a site may have none.
func checks(v *view.View) (all []Document) {
	seen := map[string]bool{}
	for _, c := range slices.Backward(v.Claims) {
		for _, key := range c.Evidence {
			if e := v.EvidenceOf[key]; e != nil && e.Run != nil && !seen[e.Run.Command] {
				seen[e.Run.Command] = true
				d := Document{Key: c.Key, Type: "command", Address: v.Page(c.Key), Kind: v.T("search.command"), Context: v.Date(e.At.Time)}
				all = append(all, d.saying(e.Run.Command))
			}
		}
	}
	return all
}
