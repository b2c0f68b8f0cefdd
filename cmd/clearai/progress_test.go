package main

import (
	"strings"
	"testing"
	"time"
)

func TestProgressIsQuietForAShortRunAndPlainInCI(t *testing.T) {
	for _, c := range []struct {
		terminal bool
		want     string
	}{
		{false, "clearai: reading 50% of 4.0 MB\n"},
		{true, "\rreading [############------------] 50% of 4.0 MB\x1b[K\r\x1b[K"},
	} {
		var out strings.Builder
		now := time.Unix(100, 0)
		p := &progress{w: &out, terminal: c.terminal, now: func() time.Time { return now }}
		p.update("reading", 1e6, 4e6)
		now = now.Add(3 * time.Second)
		p.update("reading", 2e6, 4e6)
		p.update("reading", 3e6, 4e6)
		p.clear()
		if out.String() != c.want {
			t.Errorf("got %q, want %q", out.String(), c.want)
		}
	}
}

func TestLogTextCannotDriveTheTerminal(t *testing.T) {
	if got, want := inert("a\x1b[2J\r\nb\u202ec\u009b"), "a\ufffd[2J  b\ufffdc\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
