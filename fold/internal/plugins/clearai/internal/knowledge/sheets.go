package knowledge

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/ledger"
)

// The sheets and cards under clear/ are derived from a log, so they are read
// only for what no log at hand shows.

var patterns = sync.OnceValue(func() (p struct{ title, hypothesis, source, criterion *regexp.Regexp }) {
	p.title = regexp.MustCompile(`^# .*[(（]rev ?(\d+) · (\w+)[)）]`)
	p.hypothesis = regexp.MustCompile("^- `([^`]+)` \\[(\\w+)\\] (.*)")
	p.source = regexp.MustCompile(`^([\w-]+).*?\b(L[0-4])\b`)
	p.criterion = regexp.MustCompile(`^\d+\. `)
	return p
})

// bullet splits "- label: value", where the label may be bold or followed by a remark.
func bullet(line string) (label, value string) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), "- ")
	colon := strings.IndexAny(rest, ":：")
	if !ok || colon < 0 {
		return "", ""
	}
	label = rest[:colon]
	if remark := strings.IndexAny(label, "(（"); remark >= 0 {
		label = label[:remark]
	}
	value = strings.TrimPrefix(strings.TrimPrefix(rest[colon:], ":"), "：")
	return strings.ToLower(strings.Trim(label, "* ")), strings.TrimSpace(value)
}

func (f File) line(n int) ledger.Ref {
	at := f.At
	at.Line = n
	return at
}

func millis(text string) int64 {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune("0123456789-:.TZ+", r) }) {
		if t, err := time.Parse(time.RFC3339, strings.Trim(word, ":")); err == nil {
			return t.UnixMilli()
		}
	}
	return 0
}

// readGoalSheets adds the goals whose sessions are not at hand. A sheet also
// lists the hypotheses of its session's earlier goals, whose ids sort earlier.
func (b *Base) readGoalSheets() {
	sheets := b.filesOfKind(payload.FileGoalSheet)
	if len(sheets) == 0 {
		return
	}
	logged := map[string]bool{}
	for _, r := range b.Runs {
		for _, g := range r.Goals {
			logged[g.ID] = true
		}
		for _, h := range r.Hypotheses {
			logged[h.ID] = true
		}
	}
	for _, f := range sheets {
		if title := patterns().title.FindStringSubmatch(f.Text); title != nil && !logged[f.ID] {
			g := b.unlogged.AddGoal(&replay.Goal{ID: f.ID, Status: title[2], At: f.At})
			g.Revision, _ = strconv.ParseInt(title[1], 10, 64)
			b.readGoalSheet(f, g, logged)
		}
	}
}

func (b *Base) readGoalSheet(f File, g *replay.Goal, logged map[string]bool) {
	var h *replay.Hypothesis
	inCriteria := false
	for i, line := range strings.Split(f.Text, "\n") {
		inCriteria = inCriteria && strings.HasPrefix(line, "  ")
		if inCriteria {
			text := strings.TrimSpace(line)
			if number := patterns().criterion.FindString(text); number != "" {
				g.Criteria = append(g.Criteria, text[len(number):])
			} else {
				g.DoneWhen = payload.Phrase(" ", g.DoneWhen, text)
			}
			continue
		}
		if m := patterns().hypothesis.FindStringSubmatch(line); m != nil {
			h = b.unlogged.Hypothesis(m[1])
			if h == nil && !logged[m[1]] {
				h = b.unlogged.AddHypothesis(&replay.Hypothesis{ID: m[1], Claim: strings.TrimSpace(m[3]), Goal: g, At: f.line(i + 1)})
			}
			if h != nil {
				h.Stored = m[2]
			}
			continue
		}
		switch label, value := bullet(line); {
		case label == "一句话" && value != "(未写)", label == "headline", label == "in one sentence":
			g.Headline = value
		case label == "主张", label == "claim":
			g.Claim = value
		case label == "升格门槛", strings.HasPrefix(label, "promot"):
			g.PromoteAt = value
		case label == "判据", label == "criteria", label == "done criteria":
			inCriteria = true
		case h != nil && (label == "推翻条件" || strings.HasPrefix(label, "refut")):
			h.Notes.Set("refute-when", value)
		}
	}
}

// readFactSheets adds the facts of versions up to 0.3, which kept them only as
// Markdown. The index repeats them, so it serves only for their reviews.
func (b *Base) readFactSheets(filed map[*Fact]*Review) {
	var indexes []File
	for _, file := range b.filesOfKind(payload.FileFactSheet) {
		if file.ID == "INDEX" {
			indexes = append(indexes, file)
		} else {
			b.readFactSheet(file, filed, true)
		}
	}
	for _, file := range indexes {
		b.readFactSheet(file, filed, false)
	}
}

func (b *Base) readFactSheet(file File, filed map[*Fact]*Review, addsFacts bool) {
	var f *Fact
	for i, line := range strings.Split(file.Text, "\n") {
		heading, isHeading := strings.CutPrefix(line, "## ")
		id, text, isFact := strings.Cut(heading, " · ")
		switch reviewed, review := b.reviewOnSheet(line, f); {
		case review != nil:
			if _, hasFile := filed[reviewed]; reviewed != nil && !hasFile {
				review.At = file.line(i + 1)
				review.At.Time, filed[reviewed] = millis(line), review
			}
		case isHeading && isFact:
			f = b.Fact(id)
			if f == nil && addsFacts {
				f = &Fact{ID: id, Text: strings.TrimSpace(text), At: file.line(i + 1), Log: file.log, goalID: file.ID, onSheet: true}
				b.addFact(f)
			}
		default:
			f.readBullet(line)
		}
	}
}

func (f *Fact) readBullet(line string) {
	if f == nil || !f.onSheet {
		return
	}
	switch label, value := bullet(line); label {
	case "假设":
		if m := patterns().source.FindStringSubmatch(value); m != nil {
			f.hypothesisID, f.Level = m[1], m[2]
		}
	case "推翻条件":
		f.Notes.Set("refute-when", value)
	case "升格时间":
		f.At.Time = millis(value)
	}
}

// reviewOnSheet recognises a line that starts by saying that a fact was
// retracted or kept. It is about the fact that it names, or else the last one.
func (b *Base) reviewOnSheet(line string, last *Fact) (*Fact, *Review) {
	head := line
	if end := strings.IndexAny(line, ":：·"); end >= 0 {
		head = line[:end] // what follows is a claim or a reason, which may hold any word
	}
	retracted := strings.Contains(head, "撤回")
	// A line with both words says that the decision is still to be made.
	if retracted == strings.Contains(head, "维持") || strings.IndexAny(line, "#->*") != 0 {
		return nil, nil
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '-' && (r < '0' || r > '9') && (r < 'a' || r > 'z') }) {
		if f := b.Fact(word); f != nil {
			last = f
			break
		}
	}
	return last, &Review{Retracted: retracted, By: "user", Reason: strings.TrimLeft(line, "#->* ")}
}

// readAuditCards indexes the cards, and adds the audits that no log shows.
func (b *Base) readAuditCards() {
	logged := map[string]bool{}
	goals := map[string]*replay.Goal{}
	for _, r := range append(slices.Clip(b.Runs), b.unlogged) {
		for _, g := range r.Goals {
			goals["goal:"+g.ID] = g
		}
		for _, a := range r.Audits {
			logged[a.Child], logged[a.Card] = true, true
		}
	}
	for _, f := range b.filesOfKind(payload.FileAuditCard) {
		o := b.open(f)
		if o == nil {
			continue
		}
		child := cmp.Or(o.Text("auditor_run_id"), f.ID)
		step := o.Text("step_id")
		b.Cards[child] = f
		if !logged[child] && !logged[f.Path] {
			b.unlogged.AddAudit(&replay.Audit{ID: child, Kind: o.Text("kind"), Step: step, Child: child, Verdict: replay.ParseVerdict(o),
				Goal: goals[step], At: f.dated(cmp.Or(o.Int("created_at"), millis(o.Text("created_at"))))})
		}
	}
}
