package shell

import (
	"reflect"
	"slices"
	"strings"

	"clearai/fold/internal/work"
)

// omission stands for the text that Elide leaves out.
const omission = "…"

// Elide analyzes a command line and returns it without the contents of the
// files that it writes. What it returns has the same analysis, and eliding that
// changes nothing.
func Elide(shell, command string, own []work.Check) (string, Line) {
	w := analyze(shell, command, own)
	if !slices.ContainsFunc(w.line.Writes, func(w Write) bool { return !w.Removed && !w.Captured }) {
		return command, w.line
	}
	const shortest, maxTrials = 12, 40
	texts := slices.DeleteFunc(w.texts, func(text string) bool { return len(text) < shortest })
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	same := func(trial string) bool { return reflect.DeepEqual(Analyze(shell, trial, own), w.line) }

	command = strings.ReplaceAll(command, "\r\n", "\n")
	all := command
	for _, text := range texts {
		all = strings.Replace(all, text, omission, 1)
	}
	if len(texts) == 0 || same(all) {
		return all, w.line
	}
	for _, text := range texts[:min(len(texts), maxTrials)] {
		for _, shorter := range []string{omission, skeleton(text)} {
			if trial := strings.Replace(command, text, shorter, 1); trial != command && same(trial) {
				command = trial
				break
			}
		}
	}
	return command, w.line
}

// skeleton keeps those lines of a patch or a program that say which files it writes.
func skeleton(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case writesFiles(line) || len(pathsIn(line)) > 0 || hasAnyPrefix(line, "*** ", "+++ "):
			lines = append(lines, line)
		case len(lines) == 0 || lines[len(lines)-1] != omission:
			lines = append(lines, omission)
		}
	}
	return strings.Join(lines, "\n")
}
