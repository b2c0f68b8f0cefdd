package projectinfo

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"slices"
	"sort"
)

// A FileState is short, because a run stores one for each of the project's
// files. Its size is a multiple of three, so that in base64 an unchanged file
// gives unchanged text, which git stores once.
const (
	pathBytes  = 4
	stateBytes = 9
)

// FileState is a digest of a file's path, followed by one of its content.
type FileState [stateBytes]byte

// StateOf returns the state of a file, given a digest of its content.
func StateOf(path string, content []byte) FileState {
	var state FileState
	sum := sha256.Sum256([]byte(path))
	copy(state[:pathBytes], sum[:])
	copy(state[pathBytes:], content)
	return state
}

// FileStates is a set of FileState values, sorted and joined.
type FileStates []byte

// Pack returns the set of the files' states.
func Pack(files map[string]FileState) FileStates {
	var set FileStates
	for _, state := range slices.SortedFunc(maps.Values(files), func(a, b FileState) int { return bytes.Compare(a[:], b[:]) }) {
		set = append(set, state[:]...)
	}
	return set
}

// Len counts the files.
func (s FileStates) Len() int { return len(s) / stateBytes }

// Has reports whether the set has a file with this path and content.
func (s FileStates) Has(state FileState) bool { return s.hasPrefix(state[:]) }

// HasPath reports whether the set has a file at a path.
func (s FileStates) HasPath(path string) bool {
	state := StateOf(path, nil)
	return s.hasPrefix(state[:pathBytes])
}

func (s FileStates) hasPrefix(prefix []byte) bool {
	_, found := sort.Find(s.Len(), func(i int) int { return bytes.Compare(prefix, s[i*stateBytes:][:len(prefix)]) })
	return found
}

// WithoutContent returns the state that says only that the file exists. A run
// keeps no more than that of a file which may hold secrets.
func (s FileState) WithoutContent() FileState {
	clear(s[pathBytes:])
	return s
}

// AllExistIn reports whether each file of the set is among some files, changed or not.
func (s FileStates) AllExistIn(files map[string]FileState) bool {
	found := 0
	for _, state := range files {
		if s.hasPrefix(state[:pathBytes]) {
			found++
		}
	}
	return found >= s.Len()
}
