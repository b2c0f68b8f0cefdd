// Package format is what a reader of one input format has to provide, and
// what it gets: decoded lines, whatever container or encoding they came in.
package format

import (
	"io/fs"

	"clearai/ingest/event"
)

// Format reads one kind of input. A new one is listed in ingest/formats.go. The
// reader of an agent's JSON lines is best built on conversation.Writer.
type Format struct {
	Name string
	// Sniff says whether the input is in this format, by its content, and
	// gives the header that Read will emit. It reads as few lines as it can.
	Sniff func(in Input) (event.Header, bool)
	// Read emits the header and then every event. What it cannot read becomes
	// a KindProblem event, and reading goes on. It returns only the errors of
	// emit and of opening the input.
	Read func(in Input, emit Emit) error

	// Homes are searched for the project's sessions when no path is given.
	Homes []Home
	// SupersededBy, if set, names the one of in.Siblings that replaces an input
	// in this format, or returns "". It counts only if that file is an input too.
	SupersededBy func(in Input) string
	// Expects, if set, recognises file names that only this format has. Such a
	// file is reported when it cannot be read, even if it was met in a folder.
	Expects func(name string) bool
	// Sidecars, if set, lists the other files of in.Dir that Read may open, so
	// that a change to one is noticed.
	Sidecars func(in Input) []string
	// Moves, if set, lists the working directories that a log records, at far
	// less cost than Read.
	Moves func(in Input) []string
	// SeldomMoves says that few logs have any, and that Read gives a setting for each.
	SeldomMoves bool
}

// Home says where an agent keeps its sessions.
type Home struct {
	Agent    string   // for people
	Variable string   // of the environment, that moves the home
	Default  string   // the home, from the user's own folder
	Folders  []string // in the home
	// ByProject says that each of Folders has one sub-folder for each working
	// directory, so that a log which names none belongs with its neighbours.
	ByProject bool
	// Alternative marks a second default place of a home. It is not searched
	// when Variable is set, nor mentioned when it is not there.
	Alternative bool
	// Ledgers names the files at the top of the home in which plugins keep their
	// records of every project. They are read if a session is found whose
	// Header.Agent is LedgersAbout.
	Ledgers      []string
	LedgersAbout string
	// Repositories is the folder of the home in which a plugin keeps a git
	// repository for each working directory, named by projectinfo.LedgerSlug.
	Repositories string
	// KeptDays, if set, says after how many idle days the agent deletes a log.
	KeptDays func(home, project string) int
}

// Emit takes the next event. Reading stops when it returns an error.
type Emit func(*event.Event) error

// Input is one stream to read.
type Input struct {
	// Path is the slash-separated path of the input inside Dir.
	Path string
	// Dir holds the files around the input, such as sidecars, spilled output
	// and attachments. It follows no link out of its root. It may be nil.
	Dir fs.FS
	// Direct says that a person named this very file, or piped it in.
	Direct bool
	// Siblings are the names in the input's folder, its own among them.
	Siblings []string
	// Open starts at the first line. It may be called more than once.
	Open func() (Lines, error)
	// Want says which costly content to produce.
	Want Want
}

// Want lists the content that is left out unless it is asked for.
type Want struct {
	Reasoning, SystemPrompts, Images bool
	// Progress, when set, is told of the stored bytes as they pass. They may
	// pass more than once.
	Progress func(bytes int)
}

// Lines yields the decoded lines of an input, in the manner of bufio.Scanner.
type Lines interface {
	// Next moves to the next line, blank ones included, and reports whether
	// there is one.
	Next() bool
	// Line is the current line. Its Bytes are valid until the next call of Next.
	Line() Line
	Close() error
}

// Line is one line of valid UTF-8 without its line end, or a hole in the input.
type Line struct {
	Number int // from 1
	Bytes  []byte
	// Unterminated marks a last line that no line end follows. It is a torn
	// tail only if it does not parse.
	Unterminated bool
	// Mended marks a line that was not valid UTF-8, and has U+FFFD in those places.
	Mended bool
	// Problem is set, and Bytes is empty, where the container is damaged or a
	// limit is passed. The reader emits it as a KindProblem event.
	Problem *Problem
}

// Problem says why some lines of an input cannot be given.
type Problem struct {
	Cause string
	// Effect says what is lost and what is kept, unless the cause does.
	Effect string
}

func (p *Problem) String() string {
	if p.Effect == "" {
		return p.Cause
	}
	return p.Cause + "; " + p.Effect
}
