// Package manualrun runs a person's own command, and stores it as evidence.
package manualrun

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"clearai/fold"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
	"clearai/site/internal/input"
	"clearai/site/internal/savedfolder"
	"clearai/site/settings"
)

const (
	// readOutput is how much of the end of a command's output is read for the
	// runner's counts, and keptOutput how much of that is stored.
	readOutput = 1 << 20
	keptOutput = 4 << 10
	// outputDelay is how long the output is awaited after the command has ended.
	// A server that it started may hold the pipes open for ever.
	outputDelay = 2 * time.Second
)

// Options say which command to run.
type Options struct {
	settings.Options
	Command        []string
	Stdout, Stderr io.Writer
}

// Ran describes a command that was run.
type Ran struct {
	// Exit is the command's exit code, in a shell's manner.
	Exit int
	// Path is the file that records it, from the project.
	Path string
	// Ignored says that a rule of git's keeps that file out of commits.
	Ignored bool
}

// Run runs a person's command, and records it in .clearai/ with the state of
// the files that it saw. The exit code holds even when there is an error.
func Run(ctx context.Context, o Options) (Ran, error) {
	set, err := settings.Load(o.Options)
	if err != nil {
		return Ran{}, err
	}
	// The state is taken first: a file that changes while the command runs may not have been seen.
	header, err := runHeader(set)
	if err != nil {
		return Ran{}, fmt.Errorf("cannot list the project's files: %w", err)
	}
	var output outputEnd
	cmd := exec.CommandContext(ctx, o.Command[0], o.Command[1:]...)
	cmd.Dir, cmd.Stdin = set.Start, o.Stdin
	cmd.Stdout = io.MultiWriter(&output, o.Stdout)
	cmd.Stderr = io.MultiWriter(&output, o.Stderr)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = outputDelay
	err = cmd.Run()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return Ran{Exit: startFailure(err)}, cmp.Or(err, ctx.Err())
	}
	result, exit := resultOf(cmd.ProcessState)
	rel, _ := filepath.Rel(set.Project, set.Start) // both are absolute
	call := &event.Call{ID: "run", Tool: "run", Action: event.ActionShell, Shell: "bash", Command: commandLine(o.Command), Dir: filepath.ToSlash(rel)}
	ran := Ran{Exit: exit}
	ran.Path, err = store(set, []*event.Event{
		{Kind: event.KindHeader, Line: 1, Header: header},
		{Kind: event.KindCall, Line: 2, Time: header.Created, Call: call},
		{Kind: event.KindResult, Line: 3, Time: time.Now().UnixMilli(), Result: result, Text: output.String()},
	})
	if err != nil {
		return ran, fmt.Errorf("the run was not recorded: %w", err)
	}
	ran.Ignored = savedfolder.IsIgnored(set.Project)
	return ran, nil
}

func runHeader(set *settings.Settings) (*event.Header, error) {
	states, err := ingest.FileStates(set.Project, "")
	if err != nil {
		return nil, err
	}
	for name, state := range states {
		if set.Withholds(name) {
			states[name] = state.WithoutContent()
		}
	}
	now := time.Now()
	h := &event.Header{
		Content: event.ContentRun, Format: "clearai run", ID: now.UTC().Format("2006-01-02T15:04:05.000000000Z"), Created: now.UnixMilli(),
		Dir: set.Project, Branch: ingest.CurrentBranch(set.Project), Commit: ingest.Head(set.Project),
		Machine: &event.Machine{System: runtime.GOOS + "/" + runtime.GOARCH, Files: projectinfo.Pack(states)},
	}
	return h, nil
}

// store redacts a run as a log is, reads its checks, and saves it.
func store(set *settings.Settings, events []*event.Event) (string, error) {
	header, result := events[0].Header, events[len(events)-1]
	header.Saved = &event.Saved{Lines: result.Line, Events: len(events), Transcripts: set.SavedTranscripts()}
	if name := ingest.UserName(set.Project); name != "" {
		header.Saved.By = []string{name}
	}
	input.Clean(set, events)
	fold.ReadEvidence(events, set.ObserveOptions())
	events[1].Call.Changes = nil // the state of the files says more
	result.Text = lastLines(result.Text, keptOutput)
	if header.Saved.Transcripts == "none" {
		result.Text = ""
	}
	if err := savedfolder.Prepare(set.Project); err != nil {
		return "", err
	}
	name, _, err := savedfolder.WritePart(set.Project, savedfolder.Stem(*header), func(yield func(*event.Event, error) bool) {
		for _, e := range events {
			if !yield(e, nil) {
				return
			}
		}
	}, false)
	return name, err
}

// commandLine joins words as they would be typed to a shell.
func commandLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		// A shell quotes an "=" only to keep it from being an assignment.
		if plain, err := syntax.Quote(strings.ReplaceAll(word, "=", "-"), syntax.LangBash); err != nil || len(plain) != len(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// A shell's exit codes for what is no exit code of the command's own.
const (
	exitCannotRun = 126
	exitNotFound  = 127
	exitSignalled = 128 // plus the signal's number
)

func startFailure(err error) int {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
		return exitNotFound
	}
	return exitCannotRun
}

// resultOf returns how a process ended, and the exit code to pass on.
func resultOf(state *os.ProcessState) (*event.Result, int) {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return &event.Result{Call: "run", Outcome: event.Unknown, Code: status.Signal().String()}, exitSignalled + int(status.Signal())
	}
	result := &event.Result{Call: "run", Outcome: event.Failed, Exit: event.Some(int64(state.ExitCode()))}
	if state.Success() {
		result.Outcome = event.Succeeded
	}
	return result, state.ExitCode()
}

// outputEnd keeps the end of what is written to it, by two streams at once.
type outputEnd struct {
	mu   sync.Mutex
	kept []byte
}

func (o *outputEnd) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.kept = append(o.kept, p...)
	if len(o.kept) > 3*readOutput {
		o.kept = bytes.Clone(o.kept[len(o.kept)-2*readOutput:])
	}
	return len(p), nil
}

func (o *outputEnd) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return strings.ToValidUTF8(lastLines(string(o.kept), readOutput), "\ufffd")
}

// lastLines returns the whole lines in the last bytes of a text. A line that
// was cut could end in a secret without the name by which it is recognised.
func lastLines(text string, size int) string {
	if len(text) <= size {
		return text
	}
	_, rest, _ := strings.Cut(text[len(text)-size-1:], "\n")
	return rest
}
