package shell

import (
	"reflect"
	"slices"
	"strings"

	"clearai/fold/internal/work"
)

// omission stands for the text that Elide leaves out.
const omission = "…"

// shortestContent is the length in bytes below which a quoted text stays.
const shortestContent = 12

// Elide analyzes a command line and returns it without the contents of the
// files that it writes. What it returns has the same analysis, and eliding that
// changes nothing.
func Elide(shell, command string, own []work.Check) (string, Line) {
	// Leaving one text out can make way for another, so go on until none does.
	for range 4 {
		w := analyze(shell, command, own)
		shorter := w.elide(shell, command)
		if shorter == command {
			return command, w.line
		}
		command = shorter
	}
	return command, Analyze(shell, command, own)
}

func (w *walker) elide(shell, command string) string {
	if !slices.ContainsFunc(w.line.Writes, func(w Write) bool { return !w.Removed && !w.Captured }) {
		return command
	}
	const maxTrials = 40
	texts := w.texts
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	same := func(trial string) bool { return reflect.DeepEqual(Analyze(shell, trial, w.own), w.line) }

	if len(texts) == 0 {
		return command
	}
	if plain := strings.ReplaceAll(command, "\r\n", "\n"); plain != command && same(plain) {
		command = plain
	}
	all := command
	for _, text := range texts {
		all = strings.Replace(all, text, omission, 1)
	}
	if same(all) {
		return all
	}
	for _, text := range texts[:min(len(texts), maxTrials)] {
		for _, shorter := range []string{omission, skeleton(text)} {
			if trial := strings.Replace(command, text, shorter, 1); trial != command && same(trial) {
				command = trial
				break
			}
		}
	}
	return command
}

// skeleton keeps those lines of a patch or a program that say which files it writes.
func skeleton(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case writesFiles(line) || len(pathsIn(line)) > 0 || work.HasAnyPrefix(line, "*** ", "+++ "):
			lines = append(lines, line)
		case len(lines) == 0 || lines[len(lines)-1] != omission:
			lines = append(lines, omission)
		}
	}
	return strings.Join(lines, "\n")
}
