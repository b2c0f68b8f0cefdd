package extract

import (
	"slices"
	"testing"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

func TestAChangeHoldsTheLinesThatItAdds(t *testing.T) {
	digests := func(lines ...string) (list []event.LineDigest) {
		for _, line := range lines {
			list = append(list, event.DigestLine(line))
		}
		return list
	}
	edit := func(e event.Edit) event.Call { return event.Call{Action: event.ActionEdit, Edits: []event.Edit{e}} }
	for name, c := range map[string]struct {
		call event.Call
		want []event.LineDigest
	}{
		"a whole file":    {edit(event.Edit{Path: "a.go", New: "one\n\none\r\ntwo"}), digests("one", "one", "two")},
		"a replacement":   {edit(event.Edit{Path: "a.go", Old: "kept\nheat()", New: "kept\nif cold {\n\theat()\n}"}), digests("if cold {", "heat()", "}")},
		"a patch":         {edit(event.Edit{Path: "a.go", Patch: " @@ func f() {\n kept\n-old\n+new\n"}), digests("new")},
		"a here-document": {event.Call{Action: event.ActionShell, Command: "cat >> a.go <<'E'\none\ntwo\nE"}, digests("one", "two")},
	} {
		e := &event.Event{Kind: event.KindCall, Call: &c.call}
		NewReader(&producer.Options{}).Read(e)
		if got := e.Call.Changes[0].Added; !slices.Equal(got, c.want) || c.call.Changes != nil {
			t.Errorf("%s: added %v, want %v; or the shared call was changed", name, got, c.want)
		}
	}
	if !event.DigestLine(" a b c d e f g h ").Short() || event.DigestLine("abcdefghi").Short() || event.DigestLine("a b") != event.DigestLine("\tab\r\n") {
		t.Error("a digest must set white space aside, and tell eight characters from nine")
	}
}

func TestACheckDeclaredAfterSavingGoesByItsExitStatus(t *testing.T) {
	saved := []event.Run{{Check: "go vet .", Kind: event.CheckLint, Outcome: event.RunPassed, Step: 1}}
	r := NewReader(&producer.Options{Checks: []producer.Check{{Command: "gate", Grade: "test"}}})
	r.Read(&event.Event{Kind: event.KindCall, Trimmed: true, Call: &event.Call{ID: "c", Action: event.ActionShell, Command: "go vet . | tail; gate"}})
	e := &event.Event{Kind: event.KindResult, Trimmed: true, Result: &event.Result{Call: "c", Outcome: event.Succeeded, Runs: saved}}
	r.Read(e)
	if runs := e.Result.Runs; len(runs) != 2 || runs[0].Outcome != event.RunPassed || runs[1].Kind != event.CheckTest || runs[1].Outcome != event.RunPassed {
		t.Errorf("the runs are %+v", runs)
	}
}

func FuzzEdit(f *testing.F) {
	f.Add("1\tdef test_a():\n2\t    assert x\n", "    assert x\n", " @@ def test_a():\n-a\n+b\n@@")
	f.Fuzz(func(t *testing.T, read, old, patch string) {
		r := NewReader(&producer.Options{})
		r.Read(&event.Event{Kind: event.KindCall, Call: &event.Call{ID: "r", Action: event.ActionRead, Paths: []string{"test_a.py"}}})
		r.Read(&event.Event{Kind: event.KindResult, Text: read, Result: &event.Result{Call: "r", Outcome: event.Succeeded}})
		edits := []event.Edit{{Path: "test_a.py", Old: old, New: patch}, {Path: "test_a.py", Patch: patch}}
		e := &event.Event{Kind: event.KindCall, Call: &event.Call{Action: event.ActionEdit, Edits: edits}}
		r.Read(e)
		if len(e.Call.Changes) != 2 || slices.Contains(e.Call.Changes[0].Added, 0) {
			t.Fatalf("the changes are %+v", e.Call.Changes)
		}
	})
}
