package judge

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

const (
	modeActive = "active"
	modeShadow = "shadow"
	// noVerdict is the reason of every shadow record, whether or not it has a verdict.
	noVerdict = "no-verdict"
	// maxAnswers bounds the answers shown of one decision; admission asks one a chunk.
	maxAnswers = 8
)

// part is what one ledger holds.
type part struct {
	Decisions []decision
}

// decision is one record, without the text that was judged.
type decision struct {
	Pos              producer.Pos
	ID, Point, Mode  string
	Version          int
	Session          string
	Reason           string
	Acted            bool   // the host was handed the judge's verdict
	Outcome, Opinion string // what the host was handed, and what the judge said
	Effect           effect
	Answers          string
	Model            string
	Latency          int64
	Input, Output    int64

	// Claimed and Unverified are the judge's reading of a turn's completion.
	Answered, Claimed, Unverified bool
	// Before and After are the lengths of a result that admission acted on.
	Before, After int64
	HeadKept      bool

	Elided   int
	HasState bool
}

type observer struct{ part }

func newObserver(*producer.Options) producer.Observer { return &observer{} }

func (o *observer) Observe(e *event.Event, pos producer.Pos) {
	if e.Record != nil && e.Record.Producer == event.ProducerJudge {
		d := decode(gjson.ParseBytes(e.Record.Data))
		d.Pos = pos
		o.Decisions = append(o.Decisions, d)
	}
}

func (o *observer) Part() any {
	if len(o.Decisions) == 0 {
		return nil
	}
	return &part{Decisions: o.Decisions}
}

func decode(record gjson.Result) decision {
	var d decision
	var outcome, judged gjson.Result
	record.ForEach(func(key, v gjson.Result) bool {
		switch key.Str {
		case "id":
			d.ID = word(v)
		case "point":
			d.Point = word(v)
		case "version":
			d.Version = int(v.Int())
		case "mode":
			d.Mode = word(v)
		case "source":
			d.Acted = v.Str == "judge"
		case "reason":
			d.Reason = word(v)
		case "outcome":
			outcome = v
		case "judged":
			judged = v
		case "answers":
			d.readAnswers(v)
		case "usage":
			d.Input, d.Output = v.Get("inputTokens").Int(), v.Get("outputTokens").Int()
		case "tiers":
			for _, model := range v.Get("#.modelId").Array() {
				d.Model = word(model)
			}
		case "subject":
			d.Session = word(v.Get("agent"))
			if d.Session == "" {
				d.Session = word(v.Get("session"))
			}
		case "latencyMs":
			d.Latency = v.Int()
		case "elidedStrings":
			d.Elided = int(v.Int())
		case "state":
			d.HasState = true
		}
		return true
	})
	d.readVerdicts(outcome, judged)
	return d
}

func word(v gjson.Result) string { return producer.Title(v.Str, 160) }

func (d *decision) readVerdicts(outcome, judged gjson.Result) {
	if d.Acted {
		judged = outcome
		d.Before, d.After = outcome.Get("bytesBefore").Int(), outcome.Get("bytesAfter").Int()
		d.HeadKept = outcome.Get("headKept").Bool()
	}
	d.Outcome, d.Opinion = verdict(outcome), verdict(judged)
	d.Effect = effectOf(judged)
	if d.Effect.Kind == "" {
		d.Effect = effectOf(outcome)
	}
}

// verdict names an outcome in one word, whether it is a string or an object.
func verdict(v gjson.Result) string {
	switch {
	case !v.IsObject():
		return producer.Title(v.String(), 40)
	case v.Get("mode").Exists():
		return producer.Title(v.Get("mode").String(), 40)
	case v.Get("unavailable").Bool():
		return "unavailable"
	case v.Get("selected").Exists():
		return "selected"
	}
	return "other"
}

// effect holds the figures of an outcome that is an object.
type effect struct {
	Kind, Screener          string
	Part, Of, Before, After int64
}

const (
	effectKept     = "kept"
	effectWithheld = "withheld"
	effectSelected = "selected"
)

func effectOf(v gjson.Result) effect {
	switch {
	case !v.IsObject():
	case v.Get("bytesBefore").Exists(): // despite their names, these count characters
		return effect{Kind: effectKept, Part: v.Get("kept").Int(), Of: v.Get("chunks").Int(), Before: v.Get("bytesBefore").Int(), After: v.Get("bytesAfter").Int()}
	case v.Get("withheldCount").Exists():
		return effect{Kind: effectWithheld, Part: v.Get("withheldCount").Int(), Screener: word(v.Get("screenedBy"))}
	case v.Get("items.#").Int() > 0:
		return effect{Kind: effectSelected, Part: v.Get("selected.#").Int(), Of: v.Get("items.#").Int()}
	}
	return effect{}
}

func (e effect) describe(lang producer.Lang) string {
	switch e.Kind {
	case effectKept:
		return lang.Say("{0} of {1} chunks kept; {2} characters became {3}", e.Part, e.Of, e.Before, e.After)
	case effectWithheld:
		return lang.Say("{0} withheld, screened by the {1}", lang.Count(int(e.Part), "passage"), e.Screener)
	case effectSelected:
		return lang.Say("{0} of {1} items selected", e.Part, e.Of)
	}
	return ""
}

func (d *decision) readAnswers(answers gjson.Result) {
	var parts []string
	answers.ForEach(func(question, answer gjson.Result) bool {
		if len(parts) == maxAnswers {
			parts = append(parts, "…")
			return false
		}
		if p := answer.Get("probability"); p.Type == gjson.Number {
			parts = append(parts, word(question)+" "+strconv.FormatFloat(p.Num, 'g', 3, 64))
		}
		return true
	})
	d.Answers = strings.Join(parts, ", ")
	// The thresholds are those of the judge's own policy.
	done := answers.Get("claims_done.probability")
	verified := answers.Get("verified.probability")
	d.Answered = done.Type == gjson.Number
	d.Claimed = done.Num >= 0.8
	d.Unverified = d.Claimed && verified.Type == gjson.Number && verified.Num <= 0.2
}

// failed reports whether the judge could not be asked, as opposed to declining.
func (d *decision) failed() bool {
	return d.Reason != "" && d.Reason != noVerdict && d.Reason != "abstain"
}
