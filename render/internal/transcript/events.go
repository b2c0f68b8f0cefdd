package transcript

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"clearai/ingest/event"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/markdowntohtml"
)

// continued opens a folded part again on a new page.
const continued = `<details class="aside" open><summary>…</summary>`

// entries writes the window. Events that share a line share one element, which
// a link to that line highlights.
func (w *writer) entries() {
	line := -1
	for _, n := range w.held {
		if n.call != nil {
			continue
		}
		if n.anchor != line {
			if line >= 0 {
				w.pop()
			}
			line = n.anchor
			w.cutAt(pageSize)
			w.openLine(n)
		}
		w.cutAt(pageLimit)
		w.event(n)
	}
	if line >= 0 {
		w.pop()
	}
}

func (w *writer) openLine(n *entry) {
	switch {
	case n.Kind == kindGap:
		w.Raw(`<div class="line gap"`)
	case n.Lane != "":
		if n.Lane != w.lane {
			w.Raw(`<p class="lane-name">`).Text(w.v.T("transcript.lane", htmltext.Clip(w.lanes[n.Lane], 80))).Raw("</p>")
		}
		w.lane = n.Lane
		w.Raw(`<div class="line lane"`)
	default:
		w.lane = ""
		w.Raw(`<div class="line"`)
	}
	w.endTag(n)
	w.push(`<div class="line">`, "</div>\n")
}

// endTag ends a start tag, which gets the anchor of the entry's line.
func (w *writer) endTag(n *entry) {
	if !n.first {
		w.Raw(">")
		return
	}
	w.line = max(w.line, n.Line)
	w.Raw(` id="L`).Int(n.Line).Raw(`"><a class="number" href="#L`).Int(n.Line).Raw(`">`).Int(n.Line).Raw("</a>")
}

func (w *writer) event(n *entry) {
	switch n.Kind {
	case event.KindPrompt:
		if n.Name == event.Delegated {
			w.speech(n, `<div class="prompt delegated">`, w.words.delegator)
		} else {
			w.speech(n, `<div class="prompt">`, w.words.person)
		}
	case event.KindMessage:
		w.speech(n, `<div class="message">`, w.words.agent)
	case event.KindCall, event.KindResult:
		w.tool(n)
	case event.KindRecord:
		w.record(n)
	case event.KindTurnStart:
		w.Raw(`<h2 class="turn">`).Text(w.v.T("turn.number", n.Turn))
		if n.Time != 0 {
			w.Raw(` <span class="time">`).Raw(w.v.DateTime(n.Time)).Raw("</span>")
		}
		w.Raw("</h2>")
	case event.KindReasoning, event.KindSystem, event.KindContext, event.KindCompaction, event.KindUnknown:
		w.aside(n)
	case event.KindTodos:
		w.todos(n)
	case event.KindDelivery:
		for _, f := range n.Files {
			w.remark("", w.v.T("transcript.delivery"), f.Path, f.Description)
		}
	case kindSession:
		w.Raw(`<p class="remark child"><b>`).Text(w.v.T("transcript.child")).Raw(`</b> <a href="../`).Attr(n.child.transcript(1))
		w.Raw(`">`).Text(n.child.Title).Raw("</a></p>")
	default:
		w.notice(n)
	}
}

// notice writes the events that take one line.
func (w *writer) notice(n *entry) {
	v := w.v
	name := htmltext.Clip(n.Name, 80)
	switch n.Kind {
	case event.KindTurnEnd:
		w.remark(" caution", v.T("transcript.ended", v.T("status."+cmp.Or(name, "unknown"))), "", n.Text)
	case event.KindRetry:
		w.remark("", v.T("transcript.retry"), "", n.Text)
	case event.KindRollback:
		w.remark(" caution", v.T("transcript.rollback", n.Count), "", "")
	case event.KindSetting:
		w.remark("", v.T("setting."+name), "", n.Text)
	case event.KindGoal:
		w.remark("", v.T("transcript.goal"), name, n.Text)
	case event.KindApproval:
		label := v.T("transcript.approval")
		if n.Approval.Outcome != "" {
			label = v.T("transcript.decision", v.T("status."+htmltext.Clip(n.Approval.Outcome, 80)))
		}
		w.remark("", label, n.Approval.Tool, n.Text)
	case event.KindChild:
		w.remark(" child", v.T("transcript.child"), n.ID, strings.TrimSpace(n.Text+" "+v.T("transcript.absent")))
	case event.KindCommand:
		w.remark("", v.T("transcript.command"), "/"+strings.TrimPrefix(name, "/"), n.Text)
	case event.KindProblem:
		w.remark(" caution", v.T("transcript.problem"), "", n.Text)
	case kindGap:
		w.remark("", "", "", v.T("transcript.gap", strconv.Itoa(n.Line)))
	default:
		w.remark("", v.T("kind."+htmltext.Clip(string(n.Kind), 80)), name, n.Text)
	}
}

func (w *writer) remark(classes, label, code, text string) {
	w.cutAt(pageLimit)
	w.Raw(`<p class="remark`).Raw(classes).Raw(`">`)
	w.push(`<p class="remark">`, "</p>")
	if label != "" {
		w.Raw("<b>").Text(label).Raw("</b> ")
	}
	if code != "" {
		w.Raw("<code>").Text(htmltext.Clip(code, 400)).Raw("</code> ")
	}
	w.long(text, (*htmltext.Buffer).Text)
	w.pop()
}

func (w *writer) speech(n *entry, start, who string) {
	w.Raw(start).Raw(`<p class="who">`).Raw(who)
	if n.Time != 0 {
		w.Raw(` <span class="time">`)
		w.B = time.UnixMilli(n.Time).In(w.v.Zone).AppendFormat(w.B, "15:04")
		w.Raw("</span>")
	}
	if n.Name == event.Interrupted {
		w.Raw(" ").Badge(n.Name, w.v.T("status."+n.Name))
	}
	w.Raw("</p>")
	w.push(start, "</div>")
	w.prose(n.Text)
	w.extras(n)
	w.pop()
}

func (w *writer) prose(text string) {
	if text == "" {
		return
	}
	w.cutAt(pageLimit)
	w.Raw(`<div class="prose">`)
	w.push(`<div class="prose">`, "</div>")
	if !markdowntohtml.Write(&w.Buffer, text) {
		w.Raw(`<p class="verbatim">`)
		w.push(`<p class="verbatim">`, "</p>")
		w.long(text, (*htmltext.Buffer).Text)
		w.pop()
	}
	w.pop()
}

// openAside starts a part that is folded to one line.
func (w *writer) openAside(class, label, about string) {
	w.Raw(`<details class="aside `).Raw(class).Raw(`"><summary><b>`).Text(w.v.T(label)).Raw("</b> <span>").Text(about).Raw("</span></summary>")
	w.push(continued, "</details>")
}

// aside writes text that is no part of the conversation.
func (w *writer) aside(n *entry) {
	name := htmltext.Clip(n.Name, 80)
	if n.Kind == event.KindCompaction {
		name = w.v.T("status." + name)
	}
	w.openAside("is-"+string(n.Kind), "transcript."+string(n.Kind), cmp.Or(name, firstLine(n.Text)))
	switch {
	case n.Text == "" && !n.Trimmed:
		w.Raw(`<p class="remark">`).Raw(w.words.empty).Raw("</p>")
	case n.Kind == event.KindCompaction:
		w.prose(n.Text)
	default:
		w.pre(output, n.Text, (*htmltext.Buffer).Text)
	}
	w.extras(n)
	w.pop()
}

func (w *writer) todos(n *entry) {
	done := 0
	for _, todo := range n.Todos {
		if todo.Status == "completed" {
			done++
		}
	}
	w.openAside("is-todos", "transcript.todos", w.v.T("transcript.done", done, len(n.Todos)))
	for _, todo := range n.Todos {
		w.remark("", w.v.T("status."+htmltext.Clip(todo.Status, 80)), "", todo.Text)
	}
	w.pop()
}

func firstLine(text string) string {
	line, _, more := strings.Cut(strings.TrimSpace(text), "\n")
	clipped := htmltext.Clip(line, 160)
	if more && !strings.HasSuffix(clipped, "…") {
		return clipped + " …"
	}
	return clipped
}
