package event

import "encoding/json"

// The producers of records, each with its types of record.
const (
	// ProducerClearAI has the types "mutations" (Data is the array), "gate"
	// (Data is a person's decision) and "file" (a file under clear/).
	ProducerClearAI = "clearai"
	// ProducerRaven has the types "snapshot" (Data is the envelope) and "lost"
	// (the envelope was destroyed; the event's Text holds the status line, if
	// one survives).
	ProducerRaven = "raven"
	// ProducerGovernor's types are its event names, without "reliability/".
	ProducerGovernor = "governor"
	// ProducerJudge has the type "decision".
	ProducerJudge = "judge"
	// ProducerResults has the type "test" (Data is a Test).
	ProducerResults = "results"
)

// How a record travelled, for Record.Carrier.
const (
	CarrierResult   = "result"
	CarrierDispatch = "dispatch"
	CarrierMessage  = "message"
	CarrierHook     = "hook"
	CarrierEvent    = "event"
)

// Record is a plugin's payload, taken out of its carrier but not decoded. A
// record that a tool result carries follows that result in the stream.
type Record struct {
	Producer string `json:"producer"`
	Type     string `json:"type"`
	Carrier  string `json:"carrier,omitempty"`
	Call     string `json:"call,omitempty"` // the call whose result carried it
	Path     string `json:"path,omitempty"` // of a file, from the workspace root
	// Data is valid JSON with the producer's own bytes, key order and escapes.
	// A file that is not JSON has its content in the event's Text.
	Data json.RawMessage `json:"data,omitempty"`
}
