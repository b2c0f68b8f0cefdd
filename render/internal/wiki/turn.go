package wiki

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/markdown"
	"clearai/render/internal/stamp"
	"clearai/render/internal/view"
)

// Bounds of a raw page, in bytes. The log has the rest.
const (
	maxMessage = 20_000
	maxCommand = 600
	maxRecord  = 4_000
	maxTurn    = 200_000
)

// finishedTurn is TurnAt, but nil for a turn that may still grow.
func (w *wiki) finishedTurn(at ledger.Ref) *ledger.Turn {
	t := w.TurnAt(at)
	if t != nil && t.Ended == "open" && !isExtract(t) {
		if history := w.SessionAt(at).History; t == &history[len(history)-1] {
			return nil
		}
	}
	return t
}

// isExtract reports whether t stands for a log that marks no turns, as the
// extracts that people publish do not. Its page is named after its length.
func isExtract(t *ledger.Turn) bool { return t.Number == 0 && t.Ended == "open" }

// turnPath names a page that withholds its turn apart from one that shows it.
func (w *wiki) turnPath(t *ledger.Turn) string {
	name := strings.TrimPrefix(utcDate(t.At.Time)+"-"+t.Key, "-")
	if isExtract(t) {
		name += "-" + strconv.Itoa(t.LastLine)
	}
	if w.Transcripts == "none" {
		name += "-reference"
	}
	return "raw/transcripts/" + name + ".md"
}

func (w *wiki) turnTitle(t *ledger.Turn) string {
	return w.T("wiki.turn", w.ShortID(t.At.Session), t.Number, w.day(t.At.Time))
}

// writeTurns writes a raw page for each turn that a page cites. A session whose
// log and cited turns are as they were is not read again.
func (w *wiki) writeTurns(ctx context.Context, logs view.Logs, out view.Output) error {
	return w.Each(ctx, len(w.Sessions), func(_ context.Context, i int) error {
		s := &w.Sessions[i]
		var turns []*ledger.Turn
		for j := range s.History {
			if t := &s.History[j]; w.turns[t].Path != "" {
				turns = append(turns, t)
			}
		}
		if len(turns) == 0 {
			return nil
		}
		inputs := stamp.Lookups{}.Of(logs.Stamp(s), s.ID, s.Agent, w.Zone.String(), turns)
		_, err := out.Unit("wiki/"+s.Key, inputs, func(out view.Output) ([]byte, error) {
			return nil, (&cutter{w: w, session: s, out: out, turns: turns}).cut(logs)
		})
		return err
	})
}

// cutter cuts the wanted turns out of one session's events.
type cutter struct {
	w       *wiki
	session *ledger.Session
	out     view.Output
	turns   []*ledger.Turn // still to write; the first is being collected

	entries []*entry
	waiting map[string]*entry // calls with no result yet
	answer  *entry
	size    int
	skipped int
}

// entry is one thing that a raw page shows.
type entry struct {
	event.Kind
	line          int
	title, text   string
	isEdit        bool
	outcome, exit string
}

func (c *cutter) cut(logs view.Logs) error {
	c.waiting = map[string]*entry{}
	if c.w.Transcripts != "none" {
		for e, err := range logs.Events(c.session) {
			for err == nil && len(c.turns) > 0 && e.Line > c.turns[0].LastLine {
				err = c.flush()
			}
			if err != nil || len(c.turns) == 0 {
				return err
			}
			if e.Line >= c.turns[0].At.Line && !e.Inherited {
				c.take(e)
			}
		}
	}
	for len(c.turns) > 0 {
		if err := c.flush(); err != nil {
			return err
		}
	}
	return nil
}

func (c *cutter) take(e *event.Event) {
	switch {
	case e.Kind == event.KindPrompt && e.Lane == "":
		c.add(e, "", e.Text, maxMessage)
	case e.Kind == event.KindMessage && e.Lane == "" && strings.TrimSpace(e.Text) != "":
		c.answer = &entry{Kind: e.Kind, line: e.Line, text: clip(e.Text, maxMessage)}
	case e.Call != nil && e.Call.Action == event.ActionShell:
		c.waiting[e.Call.ID] = c.add(e, "", e.Call.Command, maxCommand)
	case e.Call != nil && e.Call.Action == event.ActionEdit:
		call := c.add(e, "", strings.Join(e.Call.Paths, ", "), maxCommand)
		call.isEdit, c.waiting[e.Call.ID] = true, call
	case e.Call != nil:
		delete(c.waiting, e.Call.ID)
	case e.Result != nil && c.waiting[e.Result.Call] != nil:
		call := c.waiting[e.Result.Call]
		call.outcome = string(e.Result.Outcome)
		call.line = e.Line
		if e.Result.Exit.Set {
			call.exit = strconv.FormatInt(e.Result.Exit.N, 10)
		}
	case e.Record != nil && e.Record.Type == "snapshot": // each restates the whole task
		c.add(e, e.Record.Producer+" "+e.Record.Type, "", 0)
	case e.Record != nil:
		c.add(e, e.Record.Producer+" "+e.Record.Type, string(e.Record.Data), maxRecord)
	}
}

func (c *cutter) add(e *event.Event, title, text string, limit int) *entry {
	added := &entry{Kind: e.Kind, line: e.Line, title: title, text: clip(text, limit)}
	c.size += len(added.text) + 40
	if c.size > maxTurn {
		c.skipped++
	} else {
		c.entries = append(c.entries, added)
	}
	return added
}

// clip returns a copy of at most n bytes of s.
func clip(s string, n int) string {
	if len(s) <= n {
		return strings.Clone(s)
	}
	return strings.ToValidUTF8(s[:n], "") + " …"
}

// flush writes the first turn, and moves on to the next.
func (c *cutter) flush() error {
	w, t := c.w, c.turns[0]
	var d markdown.Doc
	d.Heading(1, w.Say("wiki.turn-heading", t.Number, markdown.Code(c.session.ID)))
	lines := w.Say("wiki.lines", strconv.Itoa(t.At.Line), strconv.Itoa(t.LastLine))
	d.Para(markdown.Join(" · ", w.Word("agent", c.session.Agent), markdown.Inline(w.DateTime(t.At.Time)+" ")+markdown.Text(w.Zone.String()), lines, w.Word("status", t.Ended)))
	capture := "turn"
	if w.Transcripts == "none" {
		capture = "reference-only"
		d.Para(w.Say("wiki.withheld"))
	}
	c.writeEntries(&d)

	var f markdown.Front
	f.Text("source_uri", fmt.Sprintf("%s:%s#turn-%d", c.session.Agent, c.session.ID, t.Number))
	c.turns, c.entries, c.answer, c.size, c.skipped = c.turns[1:], nil, nil, 0, 0
	clear(c.waiting)
	return c.out.Write(root+w.turnPath(t), rawPage(&f, w.day(t.At.Time), capture, d.Bytes()))
}

func (c *cutter) writeEntries(d *markdown.Doc) {
	w := c.w
	line := func(e *entry) markdown.Inline { return w.Say("wiki.line", strconv.Itoa(e.line)) }
	var calls []markdown.Inline // a run of them makes one list
	for _, e := range c.entries {
		if e.Kind == event.KindCall {
			calls = append(calls, markdown.Join(" · ", line(e), c.call(e), c.outcome(e)))
			continue
		}
		d.List(calls...)
		calls = nil
		if e.Kind == event.KindPrompt {
			d.Heading(2, w.Aside(w.Say("wiki.prompt"), line(e)))
			d.Quote(e.text)
			d.Section(2, w.Say("wiki.work"))
		} else {
			d.Para(markdown.Join(" · ", line(e), w.Field(w.Say("wiki.record"), markdown.Text(e.title))))
			d.Fence("json", e.text)
		}
	}
	d.List(calls...)
	if c.skipped > 0 {
		d.Para(w.Say("wiki.skipped", c.skipped))
	}
	if c.answer != nil {
		d.Heading(2, w.Aside(w.Say("wiki.answer"), line(c.answer)))
		d.Prose(c.answer.text, nil)
	}
}

func (c *cutter) call(e *entry) markdown.Inline {
	if e.isEdit {
		return c.w.Say("wiki.edit", markdown.Code(e.text))
	}
	return c.w.Say("wiki.run", markdown.Code(strings.ReplaceAll(strings.TrimSpace(e.text), "\n", " ⏎ ")))
}

// outcome gives an exit status as it is, without saying what it proves.
func (c *cutter) outcome(e *entry) markdown.Inline {
	switch {
	case e.exit != "":
		return c.w.Say("md.exit", e.exit)
	case e.outcome == "":
		return c.w.Say("wiki.no-result")
	case e.isEdit && e.outcome == string(event.Succeeded):
		return ""
	}
	return c.w.Word("outcome", e.outcome)
}
