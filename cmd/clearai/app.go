package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"clearai/site/settings"
)

// app holds what the commands share: the streams and the common flags.
type app struct {
	stdout, stderr io.Writer
	progress       *progress

	options settings.Options
	quiet   bool
	strict  bool
	// started is set once the command line has been understood.
	started bool
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{
		stdout:   stdout,
		stderr:   stderr,
		progress: newProgress(stderr),
		options:  settings.Options{Stdin: stdin, Version: toolVersion()},
	}
}

// commonOptions returns the common flags, with paths as the inputs.
func (a *app) commonOptions(paths []string) settings.Options {
	o := a.options
	o.Paths = paths
	if !a.quiet {
		o.Progress = a.progress.update
	}
	return o
}

// inputFlags adds the flags that choose inputs.
func (a *app) inputFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	o := &a.options
	f.BoolVar(&o.All, "all", false, "take every session in the agents' homes, not only this project's")
	f.StringVar(&o.After, "after", "", "leave out sessions that ended before `DATE` (YYYY-MM-DD)")
	f.StringArrayVar(&o.ExcludeSessions, "exclude-session", nil, "leave out the session `ID` and its sub-agents (repeatable)")
	f.StringArrayVar(&o.ExcludePaths, "exclude", nil, "leave out the inputs, and the content of the files, that match `PATTERN` (repeatable)")
	f.BoolVar(&o.NoCache, "no-cache", false, "neither read nor write the cache")
	f.IntVarP(&o.Jobs, "jobs", "j", 0, "work on `N` things at once (default: the number of cores)")
	f.BoolVar(&a.strict, "strict", false, "exit 1 if anything in an input could not be read")
}

// resultsFlag adds --results. It is no setting, so that an old file is never taken by habit.
func (a *app) resultsFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.options.Results, "results", nil,
		"test results for the checked-out tree in `FILE`: JUnit XML, go test -json or TAP (repeatable)")
}

// contentFlags adds the flags that choose how much of the logs is kept.
func (a *app) contentFlags(cmd *cobra.Command, defaultTranscripts string) {
	o := &a.options
	choiceFlag(cmd, &o.Transcripts, "transcripts", "how much of the logs to keep: full, evidence or none (default "+defaultTranscripts+")", "full", "evidence", "none")
	cmd.Flags().BoolVar(&o.Reasoning, "reasoning", false, "keep the model's reasoning in full transcripts")
	cmd.Flags().BoolVar(&o.SystemPrompts, "system-prompts", false, "keep system prompts in full transcripts")
	cmd.Flags().BoolVar(&o.Images, "images", false, "keep images in full transcripts; they cannot be redacted")
}

// choiceFlag adds a flag whose values the shell completes. Its default is the
// variable's present value.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	cmd.Flags().StringVar(value, name, *value, usage)
	must(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// must stops at a fault in how the commands are set up.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// sayf prints a line of a summary.
func (a *app) sayf(format string, args ...any) { a.printf(a.stdout, format, args...) }

// warnf prints a warning.
func (a *app) warnf(format string, args ...any) {
	a.printf(a.stderr, paint(a.stderr, yellow, "warning: ")+format, args...)
}

func (a *app) printf(w io.Writer, format string, args ...any) {
	if !a.quiet {
		a.progress.clear()
		fmt.Fprintf(w, format+"\n", args...)
	}
}

// results returns standard output, with the progress bar out of the way.
func (a *app) results() io.Writer { return clearing{a.progress, a.stdout} }
