package claude

import (
	"fmt"
	"testing"

	"clearai/ingest/internal/readtest"
)

// exchange writes a prompt, a test run and an answer, as records whose uuids begin with a prefix.
func exchange(prefix, parent, id string) []string {
	var records []string
	for i, rest := range []string{
		`"user","message":{"content":"Run the tests"}`,
		`"assistant","message":{"id":"m` + id + `","usage":{"output_tokens":1},"content":[{"type":"tool_use","id":"c` + id + `","name":"Bash","input":{"command":"make test"}}]}`,
		`"user","message":{"content":[{"type":"tool_result","tool_use_id":"c` + id + `"}]}`,
		`"assistant","message":{"id":"n` + id + `","content":[{"type":"text","text":"They pass."}]}`,
	} {
		uuid := fmt.Sprint(prefix, i)
		records = append(records, fmt.Sprintf(`{"sessionId":"s","uuid":%q,"parentUuid":%q,"type":%s}`, uuid, parent, rest))
		parent = uuid
	}
	return records
}

func TestHistoryThatIsWrittenAgainCountsOnce(t *testing.T) {
	turn := func(id string) []string {
		return []string{"prompt Run the tests", "call c" + id + " shell bash make test", "result c" + id + " succeeded", "message They pass."}
	}
	for name, rest := range map[string][]string{
		"a copy, and then new work":     append(exchange("b", "", "1"), exchange("c", "b3", "2")...),
		"a copy that begins in a turn":  append(exchange("b", "", "1")[1:], exchange("c", "b3", "2")...),
		"a rewind to the same question": exchange("b", "", "2"),
	} {
		t.Run(name, func(t *testing.T) {
			events := readtest.Lines(t, Format, append(exchange("a", "", "1"), rest...)...)
			readtest.Expect(t, events, "prompt call result message", append(turn("1"), turn("2")...)...)
		})
	}
}
