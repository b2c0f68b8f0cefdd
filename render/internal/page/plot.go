package page

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// Plots have no viewBox and measure their width in percent, so that they fill
// any screen while their text keeps its size.

// plot is columns of stacked series, which sum up things of type T. Its labels
// are activity.<name>.
type plot[T any] struct {
	name   string
	series []series[T]
}

type series[T any] struct {
	class, name string
	value       func(T) int64
}

func (s series[T]) of(p period[T]) (sum int64) {
	for _, member := range p.members {
		sum += s.value(member)
	}
	return sum
}

// period is a column of a plot: a day, several days, or a session.
type period[T any] struct {
	label   string
	members []T
}

// maxColumns is as many as a phone can show.
const maxColumns = 60

// byDays spreads a list that is not empty along a time axis, by dates such as 2026-03-01.
func byDays[T any](v *view.View, list []T, date func(T) string) (unit string, periods []period[T]) {
	const day = 24 * 60 * 60
	days := make([]int64, len(list))
	for i, member := range list {
		t, _ := time.Parse(time.DateOnly, date(member))
		days[i] = t.Unix() / day
	}
	start := slices.Min(days)
	span := slices.Max(days) - start
	step := span/maxColumns + 1
	for i := range span/step + 1 {
		periods = append(periods, period[T]{label: time.Unix((start+i*step)*day, 0).UTC().Format(time.DateOnly)})
	}
	for i, member := range list {
		p := &periods[(days[i]-start)/step]
		p.members = append(p.members, member)
	}
	if step == 1 {
		return v.T("activity.daily"), periods
	}
	return v.T("activity.days", step), periods
}

const plotTop, plotBase = 18, 138

// draw appends a figure, unless it would be empty.
func (p plot[T]) draw(b *htmltext.Buffer, v *view.View, unit string, periods []period[T]) {
	totals := make([]int64, len(periods)+1)
	for i, period := range periods {
		for _, series := range p.series {
			totals[i] += series.of(period)
		}
	}
	peak := slices.Max(totals)
	if peak <= 0 {
		return
	}
	top := roundUp(peak)
	title := v.T("activity." + p.name)
	b.Raw(`<figure class="chart"><figcaption><b>`).Text(title).Raw("</b> ").Text(unit).Raw(`</figcaption><svg width="100%" height="158" role="img" aria-label="`)
	b.Attr(v.T("activity.peak", title, peak, periods[slices.Index(totals, peak)].label)).Raw(`">`)
	for i, value := range []int64{top, top / 2, 0} {
		y := plotTop + i*(plotBase-plotTop)/2
		b.Raw(`<line x2="100%" y1="`).Int(y).Raw(`" y2="`).Int(y).Raw(`"/>`)
		if value > 0 {
			b.Raw(`<text y="`).Int(y - 5).Raw(`">`).Raw(compact(value)).Raw("</text>")
		}
	}
	b.Raw(`<svg x="10%" width="90%">`)
	for i, period := range periods {
		p.column(b, v, period, i, len(periods), top)
	}
	b.Raw(`<text y="154">`).Text(periods[0].label).Raw("</text>")
	if len(periods) > 1 {
		b.Raw(`<text x="100%" y="154" text-anchor="end">`).Text(periods[len(periods)-1].label).Raw("</text>")
	}
	b.Raw(`</svg></svg><p class="key">`)
	for _, series := range p.series {
		b.Raw(`<span class="`).Raw(series.class).Raw(`">`).Text(v.T("activity." + series.name)).Raw("</span> ")
	}
	b.Raw("</p></figure>\n")
}

// column appends the i-th of n stacks, in a plot that reaches up to top.
func (p plot[T]) column(b *htmltext.Buffer, v *view.View, period period[T], i, n int, top int64) {
	// In hundredths of a column's share: few columns do not grow to fill theirs.
	width := min(76, 9*n)
	y := plotBase
	for _, series := range p.series {
		value := series.of(period)
		if value <= 0 {
			continue
		}
		height := max(int(value*(plotBase-plotTop)/top), 1)
		y -= height
		b.Raw(`<rect class="`).Raw(series.class).Raw(`" x="`).Raw(percent(i*100+(100-width)/2, n*100)).Raw(`" width="`).Raw(percent(width, n*100))
		b.Raw(`" y="`).Int(y).Raw(`" height="`).Int(height).Raw(`"><title>`)
		b.Text(period.label + " · " + v.T("activity."+series.name) + ": " + view.Number(value)).Raw("</title></rect>")
	}
}

// portion is a part of a meter.
type portion struct {
	class string
	value int64
}

// meter appends a bar whose full width is whole. The cells beside it say the same in numbers.
func meter(b *htmltext.Buffer, whole int64, portions ...portion) {
	b.Raw(`<svg class="meter" width="100%" height="10" aria-hidden="true">`)
	var before int64
	for _, p := range portions {
		if p.value > 0 {
			b.Raw(`<rect class="`).Raw(p.class).Raw(`" height="10" x="`).Raw(percent(before, whole)).Raw(`" width="`).Raw(percent(p.value, whole)).Raw(`"/>`)
			before += p.value
		}
	}
	b.Raw("</svg>")
}

func percent[N int | int64](part, whole N) string {
	hundredths := int64(part) * 10000 / max(int64(whole), 1)
	return strconv.FormatFloat(float64(hundredths)/100, 'f', -1, 64) + "%"
}

// roundUp returns a round, even number that is at least n.
func roundUp(n int64) int64 {
	for scale := int64(1); scale <= math.MaxInt64/100; scale *= 10 {
		for _, step := range []int64{2, 4, 6, 8, 10, 12, 16, 20, 24, 30, 40, 50} {
			if step*scale >= n {
				return step * scale
			}
		}
	}
	return n
}

// compact writes a number to three figures, as 12.3k or 4.5M.
func compact(n int64) string {
	value := float64(n)
	unit := ""
	for _, next := range []string{"k", "M", "B"} {
		if value < 999.5 {
			break
		}
		value, unit = value/1000, next
	}
	decimals := 1
	if value >= 99.95 {
		decimals = 0
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', decimals, 64), ".0") + unit
}
