package page

import (
	"cmp"
	"html/template"
	"slices"
	"time"

	"clearai/fold/ledger"
	"clearai/render/internal/markup"
	"clearai/render/internal/view"
)

// usage is how the work went, in a session or in the project.
type usage struct {
	Figures []figure
	// Tools and Output are the rows of two tables.
	Tools, Output template.HTML
	Rankings      []ranking
}

type figure struct{ Label, Value, Note string }

// ranking is the most frequent of some names, as the rows of a table.
type ranking struct {
	Name string
	Rows template.HTML
}

func (s *site) usage(c ledger.Counts, a ledger.Activity) usage {
	number := func(n int) string { return view.Number(int64(n)) }
	u := usage{Figures: []figure{
		{s.T("column.turns"), number(c.Turns), s.T("count.prompts", c.Prompts)},
		{s.T("column.calls"), number(c.ToolCalls), s.T("activity.errors", c.ToolErrors, c.FailedCommands)},
		{s.T("activity.input"), compact(c.InputTokens), s.T("activity.cached", compact(c.CacheReadTokens))},
		{s.T("activity.output"), compact(c.OutputTokens), s.T("count.retries", c.Retries)},
		{s.T("activity.compactions"), number(c.Compactions), s.T("activity.manual", c.ManualCompactions)},
	}}
	u.Tools, u.Output = toolRows(a.Tools), outputRows(a.Tools)
	for _, r := range []ranking{{"files", rankRows(a.Files)}, {"commands", rankRows(a.RepeatedCommands)}, {"reads", rankRows(a.RepeatedReads)}} {
		if r.Rows != "" {
			u.Rankings = append(u.Rankings, r)
		}
	}
	return u
}

func cell(b *markup.Buffer, text string) { b.Raw(`<td class="num">`).Raw(text).Raw("</td>") }

func toolRows(tools []ledger.ToolUse) template.HTML {
	tools = slices.Clone(tools)
	slices.SortStableFunc(tools, func(a, b ledger.ToolUse) int { return b.Calls - a.Calls })
	var b markup.Buffer
	for _, t := range tools {
		b.Raw(`<tr><td><span class="path">`).Text(markup.Clip(t.Tool, 60)).Raw(`</span></td><td class="plot">`)
		meter(&b, int64(tools[0].Calls), portion{"first", int64(t.Calls - t.Failures)}, portion{"bad", int64(t.Failures)})
		cell(b.Raw("</td>"), view.Number(int64(t.Calls)))
		cell(&b, view.Number(int64(t.Failures)))
		cell(&b, view.Number(t.Chars))
		b.Raw("</tr>\n")
	}
	return trusted(b.B)
}

func outputRows(tools []ledger.ToolUse) template.HTML {
	tools = filter(tools, func(t ledger.ToolUse) bool { return t.Large > 0 })
	slices.SortStableFunc(tools, func(a, b ledger.ToolUse) int { return cmp.Compare(b.LargeChars, a.LargeChars) })
	var b markup.Buffer
	for _, t := range tools {
		b.Raw(`<tr><td><span class="path">`).Text(markup.Clip(t.Tool, 60)).Raw(`</span></td><td class="plot">`)
		meter(&b, tools[0].LargeChars, portion{"first", t.DenseChars}, portion{"second", t.NoiseChars}, portion{"rest", t.LargeChars - t.DenseChars - t.NoiseChars})
		cell(b.Raw("</td>"), view.Number(int64(t.Large)))
		cell(&b, view.Number(t.LargeChars))
		for _, chars := range []int64{t.DenseChars, t.NoiseChars} {
			cell(&b, view.Number((chars*100+t.LargeChars/2)/max(t.LargeChars, 1))+"%")
		}
		b.Raw("</tr>\n")
	}
	return trusted(b.B)
}

func rankRows(tallies []ledger.Tally) template.HTML {
	const shown = 15
	tallies = slices.Clone(tallies)
	slices.SortStableFunc(tallies, func(a, b ledger.Tally) int { return b.Count - a.Count })
	tallies, _ = first(tallies, shown)
	var b markup.Buffer
	for _, t := range tallies {
		b.Raw(`<tr><td class="main"><span class="path">`).Text(markup.Clip(t.Name, 160)).Raw(`</span></td><td class="plot">`)
		meter(&b, int64(tallies[0].Count), portion{"first", int64(t.Count)})
		cell(b.Raw("</td>"), view.Number(int64(t.Count)))
		b.Raw("</tr>\n")
	}
	return trusted(b.B)
}

// period is a column of the plots: a day, several days, or a session.
type period struct {
	label  string
	counts []ledger.Counts
}

// maxColumns is as many as a phone can show.
const maxColumns = 60

// periods spreads the project's days along a time axis. With too few days to
// show a course, it returns the latest sessions.
func (s *site) periods() (unit string, periods []period) {
	days := s.Activity.Days
	if len(days) >= 3 {
		day := func(d ledger.Day) int64 {
			t, _ := time.Parse(time.DateOnly, d.Date)
			return t.Unix() / 86400
		}
		start := day(days[0])
		span := max(day(days[len(days)-1])-start, 0)
		step := span/maxColumns + 1
		for i := range span/step + 1 {
			periods = append(periods, period{label: time.Unix((start+i*step)*86400, 0).UTC().Format(time.DateOnly)})
		}
		for _, d := range days {
			p := &periods[min(max(day(d)-start, 0), span)/step]
			p.counts = append(p.counts, d.Counts)
		}
		if step == 1 {
			return s.T("activity.daily"), periods
		}
		return s.T("activity.days", step), periods
	}
	for _, x := range s.Sessions[max(len(s.Sessions)-maxColumns, 0):] {
		periods = append(periods, period{markup.Clip(s.SessionTitle(&x), 28), []ledger.Counts{x.Counts}})
	}
	return s.T("activity.sessions"), periods
}

func (s *site) activity() []page {
	unit, periods := s.periods()
	plots := []plot{
		{"tokens", []series{
			{"first", "input", func(c ledger.Counts) int64 { return c.InputTokens }},
			{"second", "output", func(c ledger.Counts) int64 { return c.OutputTokens }},
		}},
		{"calls", []series{
			{"first", "sound", func(c ledger.Counts) int64 { return int64(max(c.ToolCalls-c.ToolErrors, 0)) }},
			{"bad", "failed", func(c ledger.Counts) int64 { return int64(c.ToolErrors) }},
		}},
		{"turns", []series{{"first", "turns", func(c ledger.Counts) int64 { return int64(c.Turns) }}}},
		{"compactions", []series{
			{"first", "automatic", func(c ledger.Counts) int64 { return int64(c.Compactions - c.ManualCompactions) }},
			{"second", "by-hand", func(c ledger.Counts) int64 { return int64(c.ManualCompactions) }},
		}},
	}
	var b markup.Buffer
	for _, p := range plots {
		s.plot(&b, p, unit, periods)
	}
	return s.section("activity", struct {
		Use   usage
		Plots template.HTML
	}{s.usage(s.Activity.Totals, s.Activity), trusted(b.B)})
}
