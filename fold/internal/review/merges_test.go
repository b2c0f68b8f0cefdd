package review

import (
	"testing"

	"clearai/ingest/projectinfo"
)

func TestEachHostsMergeIsNamed(t *testing.T) {
	for message, want := range map[[2]string]naming{
		{"Merge pull request #12 from jo/fix/ramp", "Slow the ramp\n\nIt cracked."}:         {12, "Slow the ramp", "fix/ramp"},
		{"Merge pull request #12 from jo/ramp", ""}:                                         {12, "ramp", "ramp"},
		{"Merge pull request 'Slow the ramp' (#3) from ramp into main", ""}:                 {3, "Slow the ramp", "ramp"},
		{"Merged in ramp (pull request #4)", "Slow the ramp"}:                               {4, "Slow the ramp", "ramp"},
		{"Merged PR 5: Slow the ramp", ""}:                                                  {5, "Slow the ramp", ""},
		{"Merge branch 'ramp' into 'main'", "Slow the ramp\n\nSee merge request jo/kiln!6"}: {6, "Slow the ramp", "ramp"},
		{"Merge remote-tracking branch 'origin/ramp'", "# Conflicts:\n#\tramp.go"}:          {0, "ramp", "ramp"},
		{"Slow the ramp (#7)", "* first try"}:                                               {7, "Slow the ramp", ""},
		{"Slow the ramp, as (#7) asked", ""}:                                                {0, "Slow the ramp, as (#7) asked", ""},
	} {
		if got := namingOf(projectinfo.Commit{Subject: message[0], Body: message[1]}); got != want {
			t.Errorf("%q: got %+v, want %+v", message, got, want)
		}
	}
}
