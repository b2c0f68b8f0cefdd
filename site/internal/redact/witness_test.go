package redact

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"testing"
)

// A witness may clear a gate's work only if knowing the values changes nothing.
func TestAWitnessClearsOnlyWhatWouldNotChange(t *testing.T) {
	const value = "kiln7Qx;door9z"
	told := "OVEN_PASSWORD='" + value + "'"
	quoted, _ := json.Marshal(map[string]string{"a": "one\n" + value, "b": "two\nlines, and longer than the first"})
	for _, c := range []struct {
		earlier string
		limit   int
		clears  bool
	}{
		{"nothing of note", 1000, true},
		{told, 1000, true},
		{"nothing of note", 50, false},
		{"open with " + value, 1000, false},
		{"--password=" + value, 1000, false},
		{string(quoted), 1000, false},
		{base64.StdEncoding.EncodeToString([]byte(`{"note":"say ` + value + ` at the door"}`)), 1000, false},
	} {
		first := newGate(t)
		witness := first.Witness(c.limit)
		before, _ := first.maybeJSON(c.earlier), first.Text(told)
		knowing := first.rules.Knowing(first.Learned())
		second := knowing.NewGate()
		after, _ := second.maybeJSON(c.earlier), second.Text(told)
		same := before == after && maps.Equal(first.Counts, second.Counts)
		if clears := witness.Clears(knowing); clears != c.clears || clears && !same {
			t.Errorf("%q: cleared %v, want %v; it read %q, and now %q", c.earlier, clears, c.clears, before, after)
		}
	}
}
