package judge

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// addSummaries adds one summary of all decisions, and one for each version of
// each point, since two versions do not ask the same question.
func addSummaries(b *producer.Builder, w *producer.Workspace, decisions []placed) {
	add := func(id, title string, of []placed, details []ledger.Detail) {
		b.Items = append(b.Items, ledger.Item{
			Key: b.Key(w, "item", producerName, "summary", id), ID: id, Kind: "judge-summary", Producer: producerName, Workspace: w.Key,
			Title: title + b.Mark(": ") + b.Count(len(of), "decision"), Details: append(details, cost(b.Lang, of)...), At: of[len(of)-1].at,
		})
	}
	add("all", b.Say("All points"), decisions, overview(b.Lang, decisions))
	byPoint := map[string][]placed{}
	for _, d := range decisions {
		name := d.pointName("en") // it is a part of the id
		byPoint[name] = append(byPoint[name], d)
	}
	for _, name := range slices.Sorted(maps.Keys(byPoint)) {
		of := byPoint[name]
		add("point:"+name, of[0].pointName(b.Lang), of, slices.Concat(byMode(b.Lang, of), completion(b.Lang, of), admission(b.Lang, of)))
	}
}

func (d *decision) pointName(lang producer.Lang) string {
	if d.Version != 1 {
		return lang.Say("{0} (version {1})", d.Point, d.Version)
	}
	return d.Point
}

func overview(lang producer.Lang, decisions []placed) []ledger.Detail {
	loose := unjoined(decisions)
	unlisted := ""
	if loose > maxUnjoined {
		unlisted = lang.Say("the oldest {0} that join no session", loose-maxUnjoined)
	}
	return producer.Details(
		"modes", tally(lang, decisions, func(d placed) string { return d.Mode }),
		"verdicts-used", strconv.Itoa(producer.CountFunc(decisions, func(d placed) bool { return d.Acted })),
		"fallback-reasons", tally(lang, decisions, func(d placed) string { return d.Reason }),
		"joined-to-sessions", strconv.Itoa(len(decisions)-loose),
		"not-listed", unlisted,
		"strings-shortened", nonZero(sum(decisions, func(d placed) int64 { return int64(d.Elided) })),
		"with-stored-state", nonZero(int64(producer.CountFunc(decisions, func(d placed) bool { return d.HasState }))),
	)
}

// byMode sets what the judge did when active beside what it would have done in shadow.
func byMode(lang producer.Lang, decisions []placed) []ledger.Detail {
	differs := producer.CountFunc(decisions, func(d placed) bool { return d.Mode == modeShadow && d.Opinion != "" && d.Opinion != d.Outcome })
	return producer.Details(
		"active-outcomes", tally(lang, decisions, func(d placed) string {
			if d.Mode != modeActive {
				return ""
			} else if !d.Acted {
				return lang.Say("{0} by fallback", d.Outcome)
			}
			return d.Outcome
		}),
		"shadow-verdicts", tally(lang, decisions, func(d placed) string {
			if d.Mode != modeShadow {
				return ""
			}
			return cmp.Or(d.Opinion, "none")
		}),
		"would-change-if-active", nonZero(int64(differs)),
		"unanswered", tally(lang, decisions, func(d placed) string {
			if d.Opinion != "" {
				return ""
			}
			return cmp.Or(d.Reason, noVerdict)
		}),
	)
}

func completion(lang producer.Lang, decisions []placed) []ledger.Detail {
	answered := producer.CountFunc(decisions, func(d placed) bool { return d.Answered })
	if answered == 0 {
		return nil
	}
	return producer.Details("completion-claims", lang.Say("In the judge's opinion, {0} of {1} claimed completion, {2} of them with no check",
		producer.CountFunc(decisions, func(d placed) bool { return d.Claimed }), lang.Count(answered, "answered turn"),
		producer.CountFunc(decisions, func(d placed) bool { return d.Unverified })))
}

func admission(lang producer.Lang, decisions []placed) []ledger.Detail {
	acted := producer.CountFunc(decisions, func(d placed) bool { return d.Before > 0 })
	if acted == 0 {
		return nil
	}
	return producer.Details("output-admitted", lang.Say("{0} of {1} characters in {2}; in {3} no chunk qualified and the first was kept",
		sum(decisions, func(d placed) int64 { return d.After }), sum(decisions, func(d placed) int64 { return d.Before }),
		lang.Count(acted, "result"), producer.CountFunc(decisions, func(d placed) bool { return d.HeadKept })))
}

// cost gives the latency, with percentiles by nearest rank, and the tokens.
func cost(lang producer.Lang, decisions []placed) []ledger.Detail {
	latencies := make([]int64, len(decisions))
	for i, d := range decisions {
		latencies[i] = d.Latency
	}
	slices.Sort(latencies)
	percentile := func(p int) string { return milliseconds(latencies[(len(latencies)*p+99)/100-1]) }
	return producer.Details(
		"latency", lang.Say("median {0}, 95th percentile {1}, total {2}",
			percentile(50), percentile(95), milliseconds(sum(decisions, func(d placed) int64 { return d.Latency }))),
		"input-tokens", nonZero(sum(decisions, func(d placed) int64 { return d.Input })),
		"output-tokens", nonZero(sum(decisions, func(d placed) int64 { return d.Output })),
	)
}

// tally counts decisions by a name, the commonest first. An empty name is not counted.
func tally(lang producer.Lang, decisions []placed, name func(placed) string) string {
	const shown = 8
	counts := map[string]int{}
	for _, d := range decisions {
		counts[name(d)]++
	}
	delete(counts, "")
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var parts []string
	for _, n := range names[:min(len(names), shown)] {
		parts = append(parts, n+" × "+strconv.Itoa(counts[n]))
	}
	if len(names) > shown {
		parts = append(parts, lang.Count(len(names)-shown, "other"))
	}
	return strings.Join(parts, lang.Mark("; "))
}

func sum(decisions []placed, of func(placed) int64) int64 {
	var total int64
	for _, d := range decisions {
		total += of(d)
	}
	return total
}

func nonZero(n int64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

func milliseconds(n int64) string { return strconv.FormatInt(n, 10) + " ms" }
