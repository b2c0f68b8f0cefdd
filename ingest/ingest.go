// Package ingest finds inputs, decodes them into events, and answers
// questions about the project's files and history. It interprets nothing.
package ingest

import (
	"errors"
	"io"
	"slices"
	"time"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
)

// Options say where to look for inputs.
type Options struct {
	// Project is the project's folder, absolute.
	Project string
	// Revision, when set, takes the project's own files from that git revision
	// and reads no agent's home.
	Revision string
	// Base, when set, is the revision that the working tree is compared with. A
	// file that it tracked is missing when deleted, even if it is now ignored.
	Base string
	// Paths, when given, are the only inputs. They are absolute, or "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// Results are files of test results, or patterns for them: absolute, or "-" for Stdin.
	Results []string
	// Extra are further inputs of the project, relative to it. They are read
	// when there are no Paths.
	Extra []string
	// Tables are like Extra, and are meant to be truth tables.
	Tables []string
	// TablesOnly leaves out the project's .clearai/ and clear/ folders.
	TablesOnly bool
	// NoCheckpoints leaves out the sessions on the checkpoint branch.
	NoCheckpoints bool
	// Memory is that of an earlier search of the same project, if there was one.
	Memory Memory
	// AssumeNoMoves spares searching some logs for changes of directory. Reading
	// one that has such a change then fails with ErrMoved.
	AssumeNoMoves bool
	// All takes every session in the agents' homes, not only the project's.
	All bool
	// Folders are recorded working directories that stand for the project, or
	// glob patterns of them.
	Folders []string
	// Exclude holds glob patterns of inputs to skip.
	Exclude []string
	// Getenv reads the environment, to find the agents' homes.
	Getenv func(string) string
}

// Want lists the content that is left out unless it is asked for.
type Want = format.Want

// Inputs is the result of discovery.
type Inputs struct {
	// Sources are sorted by name, which is unique. Skipped ones are included.
	Sources []*Source
	// Searched describes, for a person, each place that was looked in and what
	// it held.
	Searched []string
	// Memory can be given to the next search.
	Memory Memory

	closers []io.Closer
}

// Source is one stream of events: a session, a ledger, a clear/ folder or a table.
type Source struct {
	event.Input
	// Header is the header that Read will emit first.
	Header event.Header
	// Size is the number of stored bytes.
	Size int64
	// Stamp changes whenever the content may have: it covers the place, size
	// and modification time of all that Read opens. It is empty when only
	// reading can tell.
	Stamp string
	// Scope changes when the same bytes may give other events, because the
	// files beside them, or the project's worktrees or folders, have changed.
	Scope string
	// File is the file on disk that holds it, if any.
	File string
	// Modified is when that file last changed. KeptDays is for how long after that
	// its agent keeps it; 0 when it is never deleted.
	Modified time.Time
	KeptDays int

	content content
	// place is where it lies: absolute, with a member's name after a "!".
	place string
	// folder holds it; for a clear/ or .clearai/ folder, it holds that folder.
	folder string
	// replacedBy is the place of the input that supersedes it, if that is found.
	replacedBy string
	// general marks a warning about all the sessions of a folder.
	general bool
	// link marks a link to a folder that is not followed.
	link bool
}

// Close releases what the sources hold open.
func (in *Inputs) Close() error {
	var errs []error
	for _, c := range slices.Backward(in.closers) {
		errs = append(errs, c.Close())
	}
	in.closers = nil
	return errors.Join(errs...)
}
