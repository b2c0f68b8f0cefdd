package codex

import (
	"fmt"
	"testing"

	"clearai/ingest/internal/readtest"
)

func TestAnotherAgentsMessageIsNotTheAgentsOwn(t *testing.T) {
	message := func(phase, content string, wakes bool) string {
		text := fmt.Sprintf(`{"author":"/root","recipient":"/root/kiln","content":%q,"trigger_turn":%v}`, content, wakes)
		return fmt.Sprintf(`{"type":"response_item","payload":{"type":"message","role":"assistant","phase":%s,"content":[{"text":%q}]}}`, phase, text)
	}
	readtest.Expect(t, readtest.Lines(t, Format,
		message("null", "Fire it", true), message("null", "Hurry", true), message("null", "Tests pass", false),
		`{"type":"event_msg","payload":{"type":"task_complete"}}`,
		message(`"commentary"`, "Cool it", true), message(`"final_answer"`, "Cold", true),
	), "turn prompt context message problem",
		"turn delegated", "prompt delegated Fire it", "context /root Hurry", "context /root Tests pass",
		"turn delegated", "prompt delegated Cool it",
		`message {"author":"/root","recipient":"/root/kiln","content":"Cold","trigger_turn":true}`)
}

func TestAutomationsAgentsAndFailedTurns(t *testing.T) {
	events := readtest.Lines(t, Format,
		`{"type":"session_meta","payload":{"id":"s","cwd":"/srv/kiln"}}`,
		`{"type":"event_msg","payload":{"type":"user_message","message":"<heartbeat>\n<id>7</id>\n<instructions>\nCheck the kiln\n</instructions>\n</heartbeat>"}}`,
		`{"type":"event_msg","payload":{"type":"task_complete","error":{"message":"No quota is left."}}}`,
		`{"type":"inter_agent_communication","payload":{"author":"/root","recipient":"/root/a","content":"Try again"}}`,
		`{"type":"event_msg","payload":{"type":"task_complete","error":null}}`)
	readtest.Expect(t, events, "prompt turn-end unknown",
		"prompt Check the kiln", "turn-end error No quota is left.", "prompt delegated Try again", "turn-end completed")
}
