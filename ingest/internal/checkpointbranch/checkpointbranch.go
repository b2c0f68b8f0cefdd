// Package checkpointbranch knows the branch on which Entire keeps agents' logs.
// Each checkpoint there has a copy of every session that was open at one commit.
package checkpointbranch

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"time"
)

// Branch is the name of the branch.
const Branch = "entire/checkpoints/v1"

// Folder is the place of one session in one checkpoint.
type Folder struct {
	Checkpoint string
	// Metadata and Chunks are git object names. A long log has several chunks.
	Metadata string
	Chunks   []string
}

// metadataPath matches the metadata of a numbered session, and that of the
// checkpoint itself, where early versions kept their one session.
var metadataPath = regexp.MustCompile(`^([0-9a-f]{2})/([0-9a-f]{10})/(?:\d+/)?metadata\.json$`)

// Folders finds the sessions among the branch's files, given by path.
func Folders(files map[string]string) []Folder {
	var folders []Folder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		match := metadataPath.FindStringSubmatch(name)
		if match == nil {
			continue
		}
		f := Folder{Checkpoint: match[1] + match[2], Metadata: files[name]}
		log := path.Dir(name) + "/full.jsonl"
		for chunk := log; files[chunk] != ""; {
			f.Chunks = append(f.Chunks, files[chunk])
			chunk = fmt.Sprintf("%s.%03d", log, len(f.Chunks))
		}
		folders = append(folders, f)
	}
	return folders
}

// Metadata is what a checkpoint says of one session.
type Metadata struct {
	// Session is the agent's id of it. It is empty in the summary of a whole checkpoint.
	Session string
	Created int64    // Unix milliseconds; 0 when unknown
	Touched []string // from the top of the repository
}

// datePrefix is what older versions put before the agent's id.
var datePrefix = regexp.MustCompile(`^\d{4}-\d\d-\d\d-`)

// ReadMetadata decodes a metadata.json.
func ReadMetadata(data []byte) (Metadata, error) {
	var stored struct {
		Session  string            `json:"session_id"`
		Created  string            `json:"created_at"`
		Touched  []string          `json:"files_touched"`
		Sessions []json.RawMessage `json:"sessions"`
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		return Metadata{}, err
	}
	switch {
	case stored.Session == "" && stored.Sessions == nil:
		return Metadata{}, errors.New("it names no session")
	case stored.Session == "":
		return Metadata{}, nil
	}
	m := Metadata{Session: datePrefix.ReplaceAllString(stored.Session, ""), Touched: append([]string(nil), stored.Touched...)}
	if created, err := time.Parse(time.RFC3339, stored.Created); err == nil {
		m.Created = created.UnixMilli()
	}
	return m, nil
}
