package dsh

import (
	"encoding/base64"
	"testing"
)

const envelope = `{"kind":"dsh-raven-research/task-state","version":2}`

func comment(envelope string) string {
	return "\n\n" + ravenOpener + base64.StdEncoding.EncodeToString([]byte(envelope)) + ravenCloser
}

func ravenResult(text string) string {
	return record("tool/code-dispatch", `{"parentCallId":"p","subCallId":"c","name":"raven_task","content":`+blocks(text)+`}`)
}

func clearaiSource(text string) string {
	return `{"kind":"plugin:clearai","sections":[{"name":"clearai","text":"x"},{"name":"clearai/mutations","text":` + quote(text) + `}]}`
}

func TestClearAICarriers(t *testing.T) {
	source := clearaiSource(`{"mutations":[{"t": "b"}]}`)
	decision := gateMarker + ` {"action":"keep_fact"}` + "\nnote"
	expect(t, input(header,
		record("tool/result", `{"callId":"c","isError":true,"meta":{"kind":"clearai","mutation":{"t":"a"}}}`),
		user(source, "card"),
		record("hook/result", `{"point":"ClearAIFact","handlerId":"clearai-fact-1","notice":{"source":`+source+`}}`),
		record("hook/result", `{"point":"Stop","notice":{"source":`+source+`}}`),
		record("clearai/facts", `{"source":`+source+`}`),
		prompt(decision),
		user(`{"kind":"goal"}`, decision),
		user(clearaiSource(`{"mutations":[`), ""),
	), "result c failed", `record clearai mutations result c [{"t":"a"}]`,
		"context clearai card", `record clearai mutations message [{"t": "b"}]`,
		`record clearai mutations hook [{"t": "b"}]`,
		`record clearai mutations event [{"t": "b"}]`,
		"context clearai "+decision, `record clearai gate message {"action":"keep_fact"}`,
		"context goal "+decision,
		"problem 9 a batch of ClearAI mutations is skipped")
}

func TestRavenCarriers(t *testing.T) {
	const status = "Task: rvn-1 | Outcome: research | Phase: active | Revision: 2"
	whole := comment(envelope)
	expect(t, input(header, record("tool/result", `{"callId":"c","meta":`+envelope+`}`), record(ravenKind, envelope)),
		"result c succeeded", "record raven snapshot result c "+envelope, "record raven snapshot event "+envelope)
	expect(t, input(header, ravenResult("a --> b"+whole)),
		"call c other p", "result c succeeded nested a --> b", "record raven snapshot dispatch c "+envelope)
	expect(t, input(header, ravenResult(status)), "call c other p", "result c succeeded nested "+status)
	for _, rest := range []string{whole[:50] + whole[60:], "\n" + whole[60:]} {
		events := eventsOf(t, input(header, ravenResult(status+rest+spillNotice)))
		if got := brief(events[3]); got != "record raven lost dispatch c "+status || len(events[2].Text) > len(status+spillNotice)+1 {
			t.Errorf("%s after %q", got, events[2].Text)
		}
	}
}

func TestGovernorEvents(t *testing.T) {
	const data = `{"z":1.0,"a":"\u00e9"}`
	expect(t, input(header, record("reliability/attempt", data)), "record governor attempt event "+data)
}
