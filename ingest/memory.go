package ingest

import (
	"sync"

	"clearai/ingest/internal/checkpointbranch"
)

// Memory is what a search learnt by opening things, so that the next one need
// not open them again. It holds no text of a log, and can be stored with
// encoding/gob. The result of a search never depends on it.
type Memory struct {
	// Metadata and Sizes describe blobs of the checkpoint branch, by object name.
	Metadata map[string]checkpointbranch.Metadata
	Sizes    map[string]int64
	// Moves lists the other directories that a log worked in, by its stamp.
	Moves map[string][]string
}

// recall returns what is known under a key, or else learns it. Either way it is
// kept for the next search, unless learning fails.
func recall[T any](mu *sync.Mutex, known map[string]T, kept *map[string]T, key string, learn func() (T, error)) (T, error) {
	value, ok := known[key]
	if !ok {
		var err error
		value, err = learn()
		if err != nil {
			return value, err
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if *kept == nil {
		*kept = map[string]T{}
	}
	(*kept)[key] = value
	return value, nil
}
