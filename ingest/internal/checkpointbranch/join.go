package checkpointbranch

import (
	"bytes"
	"cmp"
	"crypto/sha1" //nolint:gosec // git names its objects so
	"encoding/hex"
	"fmt"
	"slices"

	"clearai/ingest/internal/jsonl"
)

// Copy is a session's log, or a chunk of it, as one checkpoint has it.
type Copy struct {
	Object string // its name in git
	Size   int64
}

// Join makes one log of a session's copies, which are given oldest first. It
// does not load a copy that is a prefix of another.
func Join(copies []Copy, load func(object string) ([]byte, error)) ([]byte, error) {
	type whole struct {
		data []byte
		age  int // the place of the oldest copy that it begins with
	}
	var wholes []whole
	longestFirst := slices.SortedStableFunc(slices.Values(copies), func(a, b Copy) int { return cmp.Compare(b.Size, a.Size) })
	for _, c := range longestFirst {
		age := slices.Index(copies, c)
		if i := slices.IndexFunc(wholes, func(w whole) bool { return objectName(w.data[:c.Size]) == c.Object }); i >= 0 {
			wholes[i].age = min(wholes[i].age, age)
			continue
		}
		data, err := load(c.Object)
		if err != nil {
			return nil, err
		}
		wholes = append(wholes, whole{data, age})
	}
	if len(wholes) == 1 {
		return wholes[0].data, nil
	}
	slices.SortFunc(wholes, func(a, b whole) int { return cmp.Compare(a.age, b.age) })
	logs := make([][]byte, len(wholes))
	for i, w := range wholes {
		logs[i] = w.data
	}
	return merge(logs), nil
}

// objectName is the name that git gives to a file with this content. Comparing
// names tells a prefix without inflating it.
func objectName(content []byte) string {
	sum := sha1.New() //nolint:gosec // git names its objects so
	fmt.Fprintf(sum, "blob %d\x00", len(content))
	sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil))
}

// merge appends to the first log the records that each later one adds. A record
// is known by its uuid or, without one, by its bytes.
func merge(logs [][]byte) []byte {
	size := 0
	for _, log := range logs {
		size += len(log) + 1
	}
	merged := make([]byte, 0, size)
	firstIn := map[string]int{}
	var parser jsonl.Parser
	for i, log := range logs {
		for line := range bytes.Lines(log) {
			text, ended := bytes.CutSuffix(line, []byte("\n"))
			id := text
			record, err := parser.Parse(text)
			if err != nil && !ended && slices.ContainsFunc(logs[i+1:], func(later []byte) bool { return bytes.Contains(later, text) }) {
				continue // the agent was still writing it
			}
			if uuid := record.Get("uuid").Word(); len(uuid) > 0 {
				id = uuid
			}
			if first, seen := firstIn[string(id)]; seen && first < i {
				continue
			}
			firstIn[string(id)] = i
			merged = append(append(merged, text...), '\n')
		}
	}
	return merged
}
