package page

import (
	"cmp"
	"html/template"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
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
	u.Tools = toolRows(a.Tools)
	u.Output = outputRows(a.Tools)
	for _, r := range []ranking{{"files", rankRows(a.Files)}, {"commands", rankRows(a.RepeatedCommands)}, {"reads", rankRows(a.RepeatedReads)}} {
		if r.Rows != "" {
			u.Rankings = append(u.Rankings, r)
		}
	}
	return u
}

func cell(b *htmltext.Buffer, text string) { b.Raw(`<td class="num">`).Raw(text).Raw("</td>") }

func toolRows(tools []ledger.ToolUse) template.HTML {
	tools = slices.Clone(tools)
	slices.SortStableFunc(tools, func(a, b ledger.ToolUse) int { return b.Calls - a.Calls })
	var b htmltext.Buffer
	for _, t := range tools {
		b.Raw(`<tr><td><span class="path">`).Text(htmltext.Clip(t.Tool, 60)).Raw(`</span></td><td class="plot">`)
		meter(&b, int64(tools[0].Calls), portion{"first", int64(t.Calls - t.Failures)}, portion{"bad", int64(t.Failures)})
		cell(b.Raw("</td>"), view.Number(int64(t.Calls)))
		cell(&b, view.Number(int64(t.Failures)))
		cell(&b, view.Number(t.Chars))
		b.Raw("</tr>\n")
	}
	return trusted(b.B)
}

func outputRows(tools []ledger.ToolUse) template.HTML {
	tools = view.Filter(tools, func(t ledger.ToolUse) bool { return t.Large > 0 })
	slices.SortStableFunc(tools, func(a, b ledger.ToolUse) int { return cmp.Compare(b.LargeChars, a.LargeChars) })
	var b htmltext.Buffer
	for _, t := range tools {
		b.Raw(`<tr><td><span class="path">`).Text(htmltext.Clip(t.Tool, 60)).Raw(`</span></td><td class="plot">`)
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
	var b htmltext.Buffer
	for _, t := range tallies {
		b.Raw(`<tr><td class="main"><span class="path">`).Text(htmltext.Clip(t.Name, 160)).Raw(`</span></td><td class="plot">`)
		meter(&b, int64(tallies[0].Count), portion{"first", int64(t.Count)})
		cell(b.Raw("</td>"), view.Number(int64(t.Count)))
		b.Raw("</tr>\n")
	}
	return trusted(b.B)
}

// periods spreads the project's days along a time axis. With too few days to
// show a course, it returns the latest sessions.
func (s *site) periods() (unit string, periods []period[ledger.Day]) {
	if days := s.Activity.Days; len(days) >= 3 {
		return byDays(s.View, days, func(d ledger.Day) string { return d.Date })
	}
	for _, x := range s.Sessions[max(len(s.Sessions)-maxColumns, 0):] {
		periods = append(periods, period[ledger.Day]{htmltext.Clip(s.SessionTitle(&x), 28), []ledger.Day{{Counts: x.Counts}}})
	}
	return s.T("activity.sessions"), periods
}

func (s *site) activity() []page {
	unit, periods := s.periods()
	plots := []plot[ledger.Day]{
		{"tokens", []series[ledger.Day]{
			{"first", "input", func(c ledger.Day) int64 { return c.InputTokens }},
			{"second", "output", func(c ledger.Day) int64 { return c.OutputTokens }},
		}},
		{"calls", []series[ledger.Day]{
			{"first", "sound", func(c ledger.Day) int64 { return int64(max(c.ToolCalls-c.ToolErrors, 0)) }},
			{"bad", "failed", func(c ledger.Day) int64 { return int64(c.ToolErrors) }},
		}},
		{"turns", []series[ledger.Day]{{"first", "turns", func(c ledger.Day) int64 { return int64(c.Turns) }}}},
		{"compactions", []series[ledger.Day]{
			{"first", "automatic", func(c ledger.Day) int64 { return int64(c.Compactions - c.ManualCompactions) }},
			{"second", "by-hand", func(c ledger.Day) int64 { return int64(c.ManualCompactions) }},
		}},
	}
	var b htmltext.Buffer
	for _, p := range plots {
		p.draw(&b, s.View, unit, periods)
	}
	return s.section("activity", struct {
		Use   usage
		Plots template.HTML
	}{s.usage(s.Activity.Totals, s.Activity), trusted(b.B)})
}
