package raven

import (
	"strconv"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/jsjson"
	"clearai/ingest/event"
)

// sealContent digests a whole state, to tell two of one revision apart. Every
// other seal is named after the field whose value it recomputes.
const sealContent = "content"

func newSealer() func(*event.Event) {
	return func(e *event.Event) {
		if e.Record == nil || e.Record.Producer != event.ProducerRaven || e.Inherited {
			return
		}
		if state := gjson.GetBytes(e.Record.Data, "state"); state.IsObject() {
			e.Seals = append(e.Seals, event.Seal{Name: sealContent, Got: jsjson.Hash(jsjson.Canonical(nil, state))})
			e.Seals = append(e.Seals, artifactSeals(state)...)
			e.Seals = append(e.Seals, inspectionSeals(state)...)
		}
	}
}

// artifactSeals recomputes all that a snapshot states about its artifact.
func artifactSeals(state gjson.Result) []event.Seal {
	artifact := state.Get("latestArtifact")
	checkpoints := state.Get("checkpoints").Array()
	if artifact.Type != gjson.String || len(checkpoints) == 0 {
		return nil
	}
	units := jsjson.Units(artifact.Raw)
	last := checkpoints[len(checkpoints)-1]
	hash := jsjson.Hash(jsjson.UTF8(units))
	seals := []event.Seal{
		{Name: "artifactSha256", Want: jsjson.Stated(last.Get("artifactSha256")), Got: hash},
		{Name: "artifactChars", Want: strconv.FormatInt(last.Get("artifactChars").Int(), 10), Got: strconv.Itoa(len(units))},
	}
	if final := state.Get("finalArtifactSha256"); final.Type != gjson.Null {
		seals = append(seals,
			event.Seal{Name: "finalArtifactSha256", Want: jsjson.Stated(final), Got: hash},
			event.Seal{Name: "verification.artifactSha256", Want: jsjson.Stated(state.Get("verification.artifactSha256")), Got: hash})
	}
	return seals
}

// inspectionSeals recomputes the hash of what was read of each source that has one.
func inspectionSeals(state gjson.Result) []event.Seal {
	var seals []event.Seal
	for i, s := range state.Get("sources").Array() {
		stated := s.Get("inspectionSha256")
		if stated.Type == gjson.Null {
			continue
		}
		text := appendFields([]byte(`{"resource":`), s.Get("resource"), "origin", "uri", "mediaType", "sourceName")
		text = appendFields(append(text, `,"representation":`...), s.Get("representation"),
			"format", "derivation", "coverage", "producedBy", "inspectionCallId", "markdown")
		seals = append(seals, event.Seal{
			Name: "sources." + strconv.Itoa(i) + ".inspectionSha256",
			Want: jsjson.Stated(stated), Got: jsjson.Hash(append(text, '}')),
		})
	}
	return seals
}

// appendFields writes an object with the given keys, in that order.
func appendFields(dst []byte, object gjson.Result, keys ...string) []byte {
	if !object.IsObject() {
		return append(dst, "null"...)
	}
	separator := byte('{')
	for _, key := range keys {
		dst = append(strconv.AppendQuote(append(dst, separator), key), ':')
		dst = jsjson.Canonical(dst, object.Get(key))
		separator = ','
	}
	return append(dst, '}')
}
