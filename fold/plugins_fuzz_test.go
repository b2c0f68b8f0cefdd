package fold

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// pluginSeeds are streams of records, one a line: producer, type and data.
var pluginSeeds = []string{
	`raven snapshot {"version":2,"currentTaskId":"t","state":{"taskId":"t","revision":2,"phase":"completed","request":"Why?","latestArtifact":"So [@s].","finalArtifactSha256":"x","steering":[{"revision":1}],"checkpoints":[{"checkpointId":"c"}],"sources":[{"sourceId":"s","url":"http://a/b","inspectionSha256":"x","resource":{},"check":{"status":"reachable"}}],"claims":[{"claimId":"a","disposition":"supported","sourceIds":["s"],"contradicts":["b"]},{"claimId":"b","derivedFromClaimIds":["a"]}],"limitations":[{"limitationId":"l","sourceId":"s"}],"insightCandidates":[{"insightId":"i"}],"syntheses":[{"ordinal":1}],"drafts":[{"routes":[{}]}],"verification":{"checked":1}}}
raven lost "Task: t | Outcome: research | Phase: active | Revision: 3"
raven snapshot {"version":2,"currentTaskId":"u"}`,
	`governor contract-review {"version":2,"decision":"approved","receipt":"r"}
governor contract {"version":5,"contractId":"c","objective":"o","checks":[{"id":"a","kind":"code_verification_succeeded","profile":"p","minCount":1},{"id":"b","kind":"no_tool_errors"}],"claims":[{"id":"x","checkIds":["a","b"]}],"coverageAssessment":{"claims":[{"claimId":"x"}]},"intent":{},"review":{"reviewReceipt":"r"}}
governor outcome-contract {"outcomeContractId":"o","deliveryContractId":"c","profile":{"guardrails":[{}]},"baseline":{"snapshot":{"metrics":{"m":1}}},"deadlineAt":9}
governor code-verification {"profile":"p","passed":true,"exitCode":0}
governor attempt {"contractId":"c","attempt":1,"passed":true,"results":[{"id":"a","kind":"code_verification_succeeded","passed":true},{"id":"b","kind":"no_tool_errors"}],"receipt":"a"}
governor terminal {"contractId":"c","status":"certified","attemptReceipt":"a"}
governor outcome-observation {"outcomeContractId":"o","probe":{},"evaluation":{"target":{}}}
governor outcome-terminal {"outcomeContractId":"o","status":"missed","observationReceipt":""}`,
	`judge decision {"id":"d","point":"turn.completion","mode":"shadow","outcome":"ok","judged":"nudge","answers":{"claims_done":{"probability":0.9}},"subject":{"agent":"s"},"tiers":[{"modelId":"m"}],"latencyMs":4}
judge decision {"id":"e","point":"tool.admission","mode":"active","source":"judge","outcome":{"mode":"trimmed","bytesBefore":9},"reason":"x"}`,
}

// FuzzPluginRecords takes records of Raven, the governor and the judge through
// sealing, the cache's encoding and the join. Whatever they hold, keys stay
// unique and every claim's evidence is there.
func FuzzPluginRecords(f *testing.F) {
	for _, seed := range pluginSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		options := &Options{}
		seal, observer := NewSealer(), NewObserver(options)
		for _, e := range pluginEvents(stream) {
			seal(e)
			observer.Observe(e)
		}
		var cache bytes.Buffer
		var seen Observation
		if err := gob.NewEncoder(&cache).Encode(observer.Observation()); err != nil || gob.NewDecoder(&cache).Decode(&seen) != nil {
			t.Fatal("the observation cannot be cached", err)
		}
		l := Arrange([]Input{{Input: event.Input{Name: "log", Workspace: "w"}, Seen: &seen}}, options).Join(projectinfo.Answers{})
		keys := map[string]bool{}
		unique := func(key string) {
			if keys[key] {
				t.Fatalf("the key %s is used twice", key)
			}
			keys[key] = true
		}
		for _, e := range l.Evidence {
			unique(e.Key)
		}
		for _, item := range l.Items {
			unique(item.Key)
		}
		for _, c := range l.Claims {
			unique(c.Key)
			for _, key := range c.Evidence {
				if !keys[key] {
					t.Fatalf("the claim %q lacks its evidence", c.ID)
				}
			}
		}
	})
}

func pluginEvents(stream string) []*event.Event {
	events := []*event.Event{{Kind: event.KindHeader, Header: &event.Header{Content: event.ContentSession, ID: "s"}}}
	for line := range strings.Lines(stream) {
		fields := strings.SplitN(line, " ", 3)
		if len(fields) < 3 || !utf8.ValidString(line) || !json.Valid([]byte(fields[2])) {
			continue
		}
		n := len(events)
		events = append(events, &event.Event{
			Kind: event.KindRecord, Line: n, Seq: event.Some(int64(n)), Time: int64(n), Text: strings.Trim(fields[2], "\"\n"),
			Record: &event.Record{Producer: fields[0], Type: fields[1], Data: json.RawMessage(fields[2])},
		})
	}
	return events
}
