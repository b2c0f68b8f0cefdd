package judge

import (
	"strings"
	"testing"

	"clearai/ingest/internal/lines"
	"clearai/ingest/internal/readtest"
)

func TestDecisionsNameTheirSessions(t *testing.T) {
	events := readtest.File(t, Format, "ledger.jsonl")
	readtest.Expect(t, events, "record problem", "record s1", "record s2", "record")
	if id, time := events[0].Header.ID, events[1].Time; id != "d1" || time != 1772445601000 {
		t.Errorf("the ledger is %q and begins at %d", id, time)
	}
}

func TestADecisionAppendedToATornOneIsKept(t *testing.T) {
	records := strings.Split(string(readtest.Samples(t)["ledger.jsonl"]), "\n")
	readtest.Expect(t, readtest.Lines(t, Format, records[2], records[1][:40]+records[0], `{"note":1}`), "record problem",
		"record",
		"problem a record is cut short and was skipped; the one written after it on the same line is kept",
		"record s1",
		"problem line skipped: it is no decision, since it lacks an id or a point")
}

func TestOtherLinesAreNoLedger(t *testing.T) {
	if _, ok := Format.Sniff(lines.FromBytes("judge-ledger.ndjson", []byte(`{"id":"a","point":"north"}`))); ok {
		t.Error("it was taken for a ledger")
	}
}

func TestCutLedgers(t *testing.T) { readtest.Cuts(t, Format) }

func FuzzRead(f *testing.F) { readtest.Fuzz(f, Format) }
