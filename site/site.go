// Package site runs the pipeline: it reads the inputs in parallel through the
// cache, joins them, and writes, checks, saves or serves the result. Each
// command of clearai is one function here.
package site

import (
	"errors"
	"io"
)

// Options select a project and its inputs. A field that is set overrides
// clearai.yaml.
type Options struct {
	// Project is the folder that the command runs in; the current one when empty.
	// The project is the nearest folder of the repository, from there up, that has
	// clearai.yaml or .clearai/, or else this one.
	Project string
	// start keeps that first folder once Project is the project's.
	start string
	// Paths, when given, are the only inputs. "-" stands for Stdin.
	Paths []string
	Stdin io.Reader
	// Results are files of test results for the checked-out tree.
	Results []string
	// All takes every session in the agents' homes, not only the project's.
	All bool
	// After leaves out the sessions that ended before this date.
	After string
	// Exclude leaves out sessions, by id, and paths, by pattern.
	ExcludeSessions, ExcludePaths []string

	Transcripts   string
	Reasoning     bool
	SystemPrompts bool
	Images        bool
	Lang          string

	NoCache bool
	Jobs    int
	// Version is clearai's own, for the manifest and the cache.
	Version string
	// Progress, when set, is told how far a stage has come. The total is 0
	// where it is not known. It may be called from several goroutines.
	Progress func(stage string, done, total int64)
}

// ErrNoInput says that nothing readable was found.
var ErrNoInput = errors.New("found nothing to read")
