package codex

import (
	"strconv"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

// counts are tokens as Codex gives them: cached is a part of input.
type counts struct{ input, cached, output int64 }

func countsOf(v jsonl.Value) counts {
	return counts{v.Get("input_tokens").Int(), v.Get("cached_input_tokens").Int(), v.Get("output_tokens").Int()}
}

func (c counts) String() string {
	return strconv.FormatInt(c.input, 36) + " " + strconv.FormatInt(c.cached, 36) + " " + strconv.FormatInt(c.output, 36)
}

// tokens follows the running total.
type tokens struct {
	total counts
	// chain digests every total so far. It is equal in a fork and its parent for
	// exactly the run of totals that the fork copied.
	chain string
	added counts // by the latest total
	// itemised says that each response now has a record of its own, which
	// unlike the totals also covers compactions.
	itemised bool
}

// tokenCount counts the growth of the total, since events are repeated.
func (r *reader) tokenCount(info jsonl.Value) {
	t := &r.tokens
	total := countsOf(info.Get("total_token_usage"))
	last := info.Get("last_token_usage")
	if !r.Countable(info.Get("total_token_usage")) || total == t.total || total == (counts{}) {
		return
	}
	t.added = counts{total.input - t.total.input, max(total.cached-t.total.cached, 0), total.output - t.total.output}
	restarted := t.added.input < 0 || t.added.output < 0
	carriedOver := t.chain == "" && r.Parent != "" // a child can start from its parent's total
	switch {
	case t.itemised:
		t.added = counts{} // still emitted, for a fork that copied only the totals
	case (restarted || carriedOver) && last.Exists():
		t.added = countsOf(last)
	case restarted:
		t.added = total
	}
	t.total = total
	t.chain = digest(t.chain, total.String())
	r.usage(t.chain, t.added)
}

func (r *reader) usageRecord(v jsonl.Value) {
	t := &r.tokens
	used := countsOf(v.Get("usage"))
	if !r.Countable(v.Get("usage")) {
		return
	}
	if !t.itemised && t.chain != "" && used == t.added {
		r.usage(t.chain, counts{}) // the total came first, and this record takes its place
	}
	t.itemised = true
	r.Inherited = r.Inherited || r.Parent != r.thread && r.Parent != "" && v.Get("thread_id").Is(r.Parent)
	r.usage(v.Get("response_id").Str(), used)
}

func (r *reader) usage(id string, c counts) {
	cached := min(c.cached, c.input)
	r.Emit(&event.Event{
		Kind: event.KindUsage, ID: id, Shared: id,
		Usage: &event.Usage{Input: c.input - cached, CacheRead: cached, Output: c.output, Model: r.model},
	})
}
