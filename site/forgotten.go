package site

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"clearai/fold"
	"clearai/ingest/event"
	"clearai/site/internal/redact"
)

const (
	// forgottenFile lists, one id a line, the sessions that are kept out for good.
	forgottenFile = savedDir + "/forgotten"
	// forgottenRecordsDir holds a file for each of them, with a digest of each of
	// its records. By these its copies are known in sessions that resumed it,
	// also when the session itself is long gone.
	forgottenRecordsDir = savedDir + "/forgotten-records"
)

// forgotten is what a project keeps out for good.
type forgotten struct {
	// ids has each id as it was listed, and as a saved copy has it.
	ids map[string]bool
	// records maps a record's digest to the redacted id of its session.
	records map[uint64]string
}

func readForgotten(project string, gate *redact.Gate) (forgotten, error) {
	ids, err := readIDs(project, forgottenFile)
	if err != nil {
		return forgotten{}, fmt.Errorf("cannot tell which sessions are forgotten: %w", err)
	}
	f, owners := forgotten{ids: ids, records: map[uint64]string{}}, map[string]string{}
	for _, id := range slices.Collect(maps.Keys(ids)) {
		f.ids[gate.ID(id)], owners[digest(id)] = true, gate.ID(id)
	}
	files, _ := os.ReadDir(filepath.Join(project, forgottenRecordsDir)) // most projects have none
	for _, file := range files {
		prefix, _, _ := strings.Cut(file.Name(), "-")
		if owners[prefix] == "" {
			continue // the session's line was deleted, which undoes the forgetting
		}
		name := path.Join(forgottenRecordsDir, file.Name())
		lines, err := readLines(project, name)
		if err != nil {
			return f, err
		}
		for i, line := range lines {
			record, err := strconv.ParseUint(line, 16, 64)
			if err != nil {
				return f, fmt.Errorf("%s:%d: this is no digest, so forgotten records could be published; restore the file from git", name, i+1)
			}
			f.records[record] = owners[prefix]
		}
	}
	return f, nil
}

// writeForgottenRecords names the file by its content too, so that two people
// can forget one session without a merge conflict.
func (r *run) writeForgottenRecords(id string, records []uint64) error {
	if len(records) == 0 {
		return nil
	}
	lines := make([]string, len(records))
	for i, record := range records {
		lines[i] = fmt.Sprintf("%016x", record)
	}
	return writeLines(r.abs(path.Join(forgottenRecordsDir, digest(id)+"-"+digest(lines)[:8])), lines)
}

// stamp changes whenever something else is kept out.
func (f forgotten) stamp() string { return digest(f.ids, len(f.records)) }

// kindForgotten counts, among what is redacted, the events that were left out.
const kindForgotten = "forgotten"

// filter returns a function that says, of each redacted event of one input in
// turn, whether it is a copy of something forgotten. The ancestors are the
// redacted ids of the sessions that the input was forked from.
func (f forgotten) filter(ancestors []string) func(*event.Event) bool {
	if len(f.ids) == 0 {
		return func(*event.Event) bool { return false }
	}
	inherits := slices.ContainsFunc(ancestors, func(id string) bool { return f.ids[id] })
	var header event.Header
	turn, found := -1, false // the turn that is being left out
	return func(e *event.Event) bool {
		if e.Header != nil {
			header = *e.Header
			return false
		}
		owner := ""
		if e.Shared != "" {
			owner = f.records[fold.RecordDigest(e.Shared)]
		}
		// Some agents' records have no ids, and only a fork's can be taken for copies.
		isCopy := owner != "" && (header.Shares != event.SharesLineage || slices.Contains(ancestors, owner)) || inherits && e.Inherited
		if e.Kind == event.KindTurnStart && e.Lane == "" {
			turn = -1
		}
		// A saved copy lacks some records, so the rest of a turn goes with its prompt.
		if isCopy && e.Kind == event.KindPrompt && e.Lane == "" && !e.Inherited {
			turn = e.Turn
		}
		found = found || isCopy
		// An agent makes a title or a summary from all that came before.
		isSummary := e.Kind == event.KindSetting && e.Name == event.SettingTitle || e.Kind == event.KindCompaction && e.Text != ""
		isAbout := header.Content == event.ContentJudge && e.Record != nil && f.ids[e.Name]
		return e.Kind != event.KindProblem && (isCopy || e.Turn == turn || found && isSummary || isAbout)
	}
}
