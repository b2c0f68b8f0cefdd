package savedfolder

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
	"clearai/site/internal/digest"
	"clearai/site/internal/redact"
)

const (
	// ForgottenFile lists, one id a line, the sessions that are kept out for good.
	ForgottenFile = Name + "/forgotten"
	// forgottenRecordsDir holds a file for each of them, with a digest of each of
	// its records. By these its copies are known in sessions that resumed it,
	// also when the session itself is long gone.
	forgottenRecordsDir = Name + "/forgotten-records"
)

// Forgotten is what a project keeps out for good.
type Forgotten struct {
	// IDs has each id as it was listed, and as a saved copy has it.
	IDs map[string]bool
	// records maps a record's digest to the redacted id of its session.
	records map[uint64]string
}

// ReadForgotten reads what a project has forgotten. The gate redacts ids as a save does.
func ReadForgotten(project string, gate *redact.Gate) (Forgotten, error) {
	ids, err := ReadIDs(project, ForgottenFile)
	if err != nil {
		return Forgotten{}, fmt.Errorf("cannot tell which sessions are forgotten: %w", err)
	}
	f := Forgotten{IDs: ids, records: map[uint64]string{}}
	owners := map[string]string{} // by the start of their files' names
	for _, id := range slices.Collect(maps.Keys(ids)) {
		f.IDs[gate.ID(id)] = true
		owners[digest.Of(id)] = gate.ID(id)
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

// WriteForgottenRecords names the file by its content too, so that two people
// can forget one session without a merge conflict.
func WriteForgottenRecords(project, id string, records []uint64) error {
	if len(records) == 0 {
		return nil
	}
	lines := make([]string, len(records))
	for i, record := range records {
		lines[i] = fmt.Sprintf("%016x", record)
	}
	return writeLines(filepath.Join(project, forgottenRecordsDir, digest.Of(id)+"-"+digest.Of(lines)[:8]), lines)
}

// Stamp changes whenever something else is kept out.
func (f Forgotten) Stamp() string { return digest.Of(f.IDs, len(f.records)) }

// Filter returns a function that says, of each redacted event of one input in
// turn, whether it is a copy of something forgotten. The ancestors are the
// redacted ids of the sessions that the input was forked from.
func (f Forgotten) Filter(ancestors []string) func(*event.Event) bool {
	if len(f.IDs) == 0 {
		return func(*event.Event) bool { return false }
	}
	inherits := slices.ContainsFunc(ancestors, func(id string) bool { return f.IDs[id] })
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
		isAbout := header.Content == event.ContentJudge && e.Record != nil && f.IDs[e.Name]
		return e.Kind != event.KindProblem && (isCopy || e.Turn == turn || found && isSummary || isAbout)
	}
}
