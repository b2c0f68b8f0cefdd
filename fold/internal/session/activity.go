package session

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// How many names the lists of an Activity hold at most.
const (
	maxFiles   = 200
	maxRepeats = 20
)

// activity adds up the calls of one session, or of all.
type activity struct {
	tools                  map[string]*ledger.ToolUse
	files, commands, reads map[string]int
}

func newActivity() *activity {
	return &activity{map[string]*ledger.ToolUse{}, map[string]int{}, map[string]int{}, map[string]int{}}
}

// add counts the log's own calls. A repeat is the same command or read by the
// same agent with no change to a file in between.
func (a *activity) add(l *producer.Log) {
	type visit struct{ lane, path, digest string }
	seen := map[visit]int{}
	changes, changesOf := 0, map[string]int{}
	again := func(v visit, now int) bool {
		before, ok := seen[v]
		seen[v] = now
		return ok && before == now
	}
	calls := Of(l).Calls
	for i := range calls {
		c := &calls[i]
		if !c.Own(l) {
			continue
		}
		a.use(c)
		switch {
		case c.Outcome == event.Refused:
		case c.Action == event.ActionShell && c.Command != "":
			if again(visit{c.Lane, "", c.Digest}, changes) {
				a.commands[producer.Title(c.Command, titleLength)]++
			}
		case c.Action == event.ActionRead && c.Outcome == event.Succeeded:
			for _, p := range c.Paths {
				if again(visit{c.Lane, p, c.Digest}, changesOf[p]) {
					a.reads[p]++
				}
			}
		}
		for _, p := range c.Changes() {
			a.files[p]++
			changesOf[p]++
			changes++
		}
	}
}

func (a *activity) use(c *Call) {
	t := a.tools[c.Tool]
	if t == nil {
		t = &ledger.ToolUse{Tool: c.Tool}
		a.tools[c.Tool] = t
	}
	t.Calls++
	if c.IsError || c.Outcome == event.Failed {
		t.Failures++
	}
	chars := int64(c.Size.Chars)
	t.Chars += chars
	if chars <= largeOutput {
		return
	}
	t.Large++
	t.LargeChars += chars
	switch distinct, lines := 100*c.Size.Distinct, c.Size.Lines; {
	case distinct < 35*lines || lines == 0:
		t.NoiseChars += chars
	case distinct > 60*lines:
		t.DenseChars += chars
	}
}

func (a *activity) result() ledger.Activity {
	out := ledger.Activity{
		Files:            tallies(a.files, maxFiles),
		RepeatedCommands: tallies(a.commands, maxRepeats),
		RepeatedReads:    tallies(a.reads, maxRepeats),
	}
	for _, t := range a.tools {
		out.Tools = append(out.Tools, *t)
	}
	slices.SortFunc(out.Tools, func(a, b ledger.ToolUse) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Tool, b.Tool))
	})
	return out
}

// tallies returns at most limit of the counted names, the
// most frequent first.
func tallies(counts map[string]int, limit int) []ledger.Tally {
	var list []ledger.Tally
	for name, n := range counts {
		list = append(list, ledger.Tally{Name: name, Count: n})
	}
	slices.SortFunc(list, func(a, b ledger.Tally) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name))
	})
	return list[:min(len(list), limit)]
}

// calendar adds up counts by date.
type calendar struct {
	zone *time.Location
	days map[string]*ledger.Day
	// The latest day and its bounds, since most events fall on it.
	day      *ledger.Day
	from, to int64
}

// on returns the counts of the day of a time. Those of an unknown time are
// part of no day.
func (c *calendar) on(ms int64) *ledger.Counts {
	if ms == 0 {
		return &ledger.Counts{}
	}
	if c.day == nil || ms < c.from || ms >= c.to {
		t := time.UnixMilli(ms).In(c.zone)
		y, m, d := t.Date()
		c.from, c.to = time.Date(y, m, d, 0, 0, 0, 0, c.zone).UnixMilli(), time.Date(y, m, d+1, 0, 0, 0, 0, c.zone).UnixMilli()
		date := t.Format(time.DateOnly)
		if c.days[date] == nil {
			c.days[date] = &ledger.Day{Date: date}
		}
		c.day = c.days[date]
	}
	return &c.day.Counts
}

func (c *calendar) result() []ledger.Day {
	var days []ledger.Day
	for _, date := range slices.Sorted(maps.Keys(c.days)) {
		days = append(days, *c.days[date])
	}
	return days
}
